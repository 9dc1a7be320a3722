//! Option lists, with ISO's errors.

use std::sync::Arc;

use ferrolog_engine::Machine;
use ferrolog_engine::database::ModuleId;
use ferrolog_reader::Quoted;
use ferrolog_term::{Fallible, Heap, Stop, Term, names};

/// The values of `double_quotes`, as an option and as a flag.
pub(crate) const QUOTED: &[(&str, Quoted)] =
    &[("codes", Quoted::Codes), ("chars", Quoted::Chars), ("atom", Quoted::Atom), ("string", Quoted::String)];

/// The same for `back_quotes`.
pub(crate) const BACK_QUOTED: &[(&str, Option<Quoted>)] = &[
    ("codes", Some(Quoted::Codes)),
    ("chars", Some(Quoted::Chars)),
    ("atom", Some(Quoted::Atom)),
    ("string", Some(Quoted::String)),
    ("symbol_char", None),
];

/// What a name means among `choices`.
pub(crate) fn meaning_of<T: Copy>(choices: &[(&str, T)], name: &str) -> Option<T> {
    choices.iter().find(|(known, _)| *known == name).map(|&(_, meaning)| meaning)
}

/// The first name that has a meaning among `choices`.
pub(crate) fn name_of<T: PartialEq>(choices: &[(&'static str, T)], meaning: T) -> Option<&'static str> {
    choices.iter().find(|(_, known)| *known == meaning).map(|&(name, _)| name)
}

/// One element of an option list.
pub(crate) struct Setting {
    pub(crate) name: Arc<str>,
    /// Its dereferenced argument.
    pub(crate) value: Term,
    whole: Term,
    /// The domain in errors about it, such as `write_option`.
    domain: &'static str,
}

/// The options in a list or a dict. Outside ISO mode, `Name = Value` is `Name(Value)` and `Name` is `Name(true)`.
pub(crate) fn settings(m: &mut Machine, list: Term, domain: &'static str) -> Fallible<Vec<Setting>> {
    if let Some(dict) = list.deref().as_dict() {
        m.ensure_room(3 * dict.size())?;
        let options: Vec<Term> = dict.entries().map(|(key, value)| m.structure(names::EQUALS, [key, value])).collect();
        return options.into_iter().map(|option| Setting::new(m, option, domain)).collect();
    }
    let items = m.expect_list(list)?;
    if items.clone().any(Term::is_var) {
        return Err(m.instantiation_error());
    }
    items.map(|item| Setting::new(m, item, domain)).collect()
}

impl Setting {
    pub(crate) fn new(m: &mut Machine, whole: Term, domain: &'static str) -> Fallible<Setting> {
        let lenient = !m.syntax.iso;
        let parts = match (whole.as_struct(names::EQUALS), whole.as_compound()) {
            (Some([name, value]), _) if lenient => name.deref().as_atom().map(|name| (name, value.deref())),
            (_, Some(option)) if option.arity() == 1 || lenient && option.arity() > 1 => {
                Some((option.name(), option.arg(0)))
            }
            _ => whole.as_atom().filter(|_| lenient).map(|name| (name, names::TRUE.into())),
        };
        let (name, value) = parts.ok_or_else(|| m.domain_error(domain, whole))?;
        Ok(Setting { name: m.atoms.shared_name(name), value, whole, domain })
    }

    /// The error for an option that makes no sense.
    pub(crate) fn invalid(&self, heap: &mut Heap) -> Stop {
        heap.domain_error(self.domain, self.whole)
    }

    /// The error for an option that SWI-Prolog knows and ferrolog cannot honour.
    pub(crate) fn unsupported(&self, heap: &mut Heap) -> Stop {
        heap.not_implemented("option", self.whole)
    }

    /// Whether the value is this atom.
    pub(crate) fn is(&self, m: &Machine, word: &str) -> bool {
        self.value.as_atom().is_some_and(|atom| m.atoms.name(atom) == word)
    }

    /// Accepts the one value that ferrolog can honour.
    pub(crate) fn only(&self, m: &mut Machine, word: &str) -> Fallible<()> {
        if self.is(m, word) { Ok(()) } else { Err(self.unsupported(m)) }
    }

    /// Handles an option that the predicate does not know: only ISO mode minds.
    pub(crate) fn unknown(&self, m: &mut Machine) -> Fallible<()> {
        if m.syntax.iso { Err(self.invalid(m)) } else { Ok(()) }
    }

    /// The error for the value, or a part of it, that is not of the type `expected`.
    pub(crate) fn mistyped(&self, heap: &mut Heap, expected: &str, part: Term) -> Stop {
        if heap.syntax.iso && !part.is_var() { self.invalid(heap) } else { heap.type_error(expected, part) }
    }

    /// The value, which must be an atom.
    pub(crate) fn atom(&self, m: &mut Machine) -> Fallible<Arc<str>> {
        self.value.as_atom().map(|atom| m.atoms.shared_name(atom)).ok_or_else(|| self.mistyped(m, "atom", self.value))
    }

    /// What `parse` makes of the value, which must be an atom that it knows.
    pub(crate) fn parsed<T>(&self, m: &mut Machine, parse: impl FnOnce(&str) -> Option<T>) -> Fallible<T> {
        parse(&self.atom(m)?)
            .ok_or_else(|| if m.syntax.iso { self.invalid(m) } else { m.domain_error(&self.name, self.value) })
    }

    /// The meaning of the value, which must be one of `choices`.
    pub(crate) fn choice<T: Copy>(&self, m: &mut Machine, choices: &[(&str, T)]) -> Fallible<T> {
        self.parsed(m, |name| meaning_of(choices, name))
    }

    /// The module that the value names, or `user` if there is no such module.
    pub(crate) fn module(&self, m: &mut Machine) -> Fallible<ModuleId> {
        let name = m.expect_atom(self.value)?;
        Ok(m.database.find_module(name).unwrap_or(ModuleId::USER))
    }

    /// The value, which must be a Boolean.
    pub(crate) fn flag(&self, heap: &mut Heap) -> Fallible<bool> {
        match self.value.as_atom().map(|atom| heap.atoms.name(atom)) {
            Some("true") => Ok(true),
            Some("false") => Ok(false),
            Some(name @ ("on" | "off")) if !heap.syntax.iso => Ok(name == "on"),
            _ => Err(self.mistyped(heap, "bool", self.value)),
        }
    }

    /// The value, which must be an integer that is not negative.
    pub(crate) fn count(&self, m: &mut Machine) -> Fallible<usize> {
        if self.value.is_integer() { m.expect_count(self.value) } else { Err(self.mistyped(m, "integer", self.value)) }
    }
}
