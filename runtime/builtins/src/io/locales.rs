//! Locales, which say how `~:d` and `~:f` write numbers. The system's own are not used: each starts from `C`.

use ferrolog_engine::effects::Effects;
use ferrolog_engine::machine::Extension;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::{AtomMarks, BlobKind, Fallible, Solved, Stored, Term};

use crate::handles::{Handled, Handles};
use crate::options::{Setting, settings};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("locale_create(-,+,+)", create).does(Effects::STATE),
    Builtin::det("locale_destroy(+)", destroy).does(Effects::STATE),
    Builtin::nondet("locale_property(?,?)", property).does(Effects::STATE),
    Builtin::det("set_locale(+)", set_locale).does(Effects::STATE),
    Builtin::det("current_locale(-)", |m, a| current_handle(m).map(|it| m.unify(a[0], it))).does(Effects::STATE),
    Builtin::det("setlocale(+,-,?)", set_system_locale).does(Effects::READS_STATE),
];

/// The names of the only system locale. The empty one asks for the default.
const PLAIN: &[&str] = &["", "C", "POSIX", "C.UTF-8", "C.utf8"];
const CATEGORIES: &[&str] = &["all", "collate", "ctype", "messages", "monetary", "numeric", "time"];

#[derive(Clone)]
struct Locale {
    decimal_point: String,
    thousands_separator: String,
    /// The sizes of the groups of digits, from the right.
    groups: Vec<usize>,
    /// The size of all further groups, if there are any.
    repeated: Option<usize>,
}

impl Default for Locale {
    fn default() -> Locale {
        Locale { decimal_point: ".".into(), thousands_separator: String::new(), groups: Vec::new(), repeated: None }
    }
}

impl Handled for Locale {
    const KIND: BlobKind = BlobKind::Locale;

    fn bytes(&self) -> usize {
        self.decimal_point.len() + self.thousands_separator.len() + size_of_val(&self.groups[..])
    }
}

type Locales = Handles<Locale>;

/// The handle that `set_locale/1` was last given, and a copy of its locale.
#[derive(Clone, Default)]
struct CurrentLocale(Option<(Stored, Locale)>);

impl Extension for CurrentLocale {
    fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.0.iter().for_each(|(handle, _)| marks.stored(handle));
    }

    fn save(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }
}

impl Locale {
    /// A number in plain decimal notation, as this locale has it.
    fn spell(&self, number: &str) -> String {
        let (sign, unsigned) = number.split_at(usize::from(number.starts_with('-')));
        let (mut digits, rest) = unsigned.split_at(unsigned.bytes().take_while(u8::is_ascii_digit).count());
        let mut sizes = self.groups.iter().copied().chain(self.repeated.into_iter().cycle());
        let mut groups = Vec::new();
        while let Some(size) = sizes.next().filter(|&size| 0 < size && size < digits.len()) {
            let (higher, group) = digits.split_at(digits.len() - size);
            groups.push(group);
            digits = higher;
        }
        groups.push(digits);
        groups.reverse();
        [sign, &groups.join(&self.thousands_separator), &rest.replacen('.', &self.decimal_point, 1)].concat()
    }

    fn set_grouping(&mut self, m: &mut Machine, option: &Setting) -> Fallible<()> {
        (self.groups, self.repeated) = (Vec::new(), None);
        for item in m.expect_list(option.value)? {
            match m.atoms.lookup("repeat").and_then(|repeat| item.as_struct(repeat)) {
                _ if self.repeated.is_some() => return Err(option.invalid(m)),
                Some([size]) => self.repeated = Some(m.expect_count(size.deref())?),
                None => self.groups.push(m.expect_count(item)?),
            }
        }
        Ok(())
    }
}

/// Rewrites the number at the end of `text`, from `start` on, as the current locale has it.
pub(super) fn localise(m: &mut Machine, text: &mut String, start: usize) -> Fallible<()> {
    let Some(CurrentLocale(Some((_, locale)))) = m.extensions.find::<CurrentLocale>().cloned() else { return Ok(()) };
    m.ensure_room((text.len() - start).saturating_mul(locale.thousands_separator.len()) / 8)?;
    let number = text.split_off(start);
    text.push_str(&locale.spell(&number));
    Ok(())
}

/// The alias of the first locale, which is made if need be.
fn default_handle(m: &mut Machine) -> Fallible<Term> {
    let handle = m.atom("default");
    if Locales::find(m, handle)?.is_none() {
        Locales::create(m, handle, None, Locale::default())?;
    }
    Ok(handle)
}

fn current_handle(m: &mut Machine) -> Fallible<Term> {
    match m.extension::<CurrentLocale>().0.clone() {
        Some((handle, _)) => Ok(m.load(&handle)),
        None => default_handle(m),
    }
}

/// The handle that a program means, where `current_locale` stands for that.
fn meant(m: &mut Machine, handle: Term) -> Fallible<Term> {
    default_handle(m)?;
    if handle == m.atom("current_locale") { current_handle(m) } else { Ok(handle) }
}

fn create(m: &mut Machine, arguments: &[Term]) -> Solved {
    let base = meant(m, arguments[1])?;
    let mut locale = match m.text_of(base).filter(|_| !base.is_atom()) {
        Some(name) if PLAIN.contains(&name.as_str()) => Locale::default(),
        Some(_) => return Err(m.existence_error("locale", base)),
        None => Locales::expect(m, base)?.clone(),
    };
    let mut alias = None;
    for option in settings(m, arguments[2], "locale_option")? {
        match &*option.name {
            "alias" => alias = Some(m.expect_atom(option.value)?),
            "decimal_point" => locale.decimal_point = option.atom(m)?.to_string(),
            "thousands_sep" => locale.thousands_separator = option.atom(m)?.to_string(),
            "grouping" => locale.set_grouping(m, &option)?,
            _ => option.unknown(m)?,
        }
    }
    Locales::create(m, arguments[0], alias, locale)
}

fn destroy(m: &mut Machine, arguments: &[Term]) -> Solved {
    let handle = meant(m, arguments[0])?;
    if handle != current_handle(m)? {
        return Locales::destroy(m, handle);
    }
    // The current locale lives on without its alias.
    let (locale, anonymous) = (Locales::expect(m, handle)?.clone(), m.new_var());
    Locales::destroy(m, handle)?;
    Locales::create(m, anonymous, None, locale)?;
    set_locale(m, &[anonymous.deref()])
}

fn set_locale(m: &mut Machine, arguments: &[Term]) -> Solved {
    let handle = meant(m, arguments[0])?;
    let current = (m.store(handle), Locales::expect(m, handle)?.clone());
    m.extension::<CurrentLocale>().0 = Some(current);
    Ok(true)
}

fn property(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (handle, names) = (meant(m, arguments[0])?, ["alias", "decimal_point", "thousands_sep", "grouping"]);
    Locales::properties(m, [handle, arguments[1]], &names, |m, handle| {
        let locale = Locales::expect(m, handle)?.clone();
        let mut values = vec![("decimal_point", m.atom(&locale.decimal_point))];
        if !locale.thousands_separator.is_empty() {
            values.push(("thousands_sep", m.atom(&locale.thousands_separator)));
        }
        let mut sizes: Vec<Term> = locale.groups.into_iter().map(Term::count).collect();
        sizes.extend(locale.repeated.map(|size| m.term("repeat", &[Term::count(size)])));
        if !sizes.is_empty() {
            values.push(("grouping", m.list(sizes)));
        }
        Ok(values.into_iter().map(|(name, value)| m.term(name, &[value])).collect())
    })
}

fn set_system_locale(m: &mut Machine, arguments: &[Term]) -> Solved {
    let category = m.expect_atom(arguments[0])?;
    if !CATEGORIES.contains(&m.atoms.name(category)) {
        return Err(m.domain_error("category", arguments[0]));
    }
    if !arguments[2].is_var() && !PLAIN.contains(&m.expect_text(arguments[2])?.as_str()) {
        let error = m.existence_error("locale", arguments[2]);
        return Err(m.with_reason(error, "ferrolog does not use the system's locales"));
    }
    Ok(super::unify_atom(m, arguments[1], "C"))
}
