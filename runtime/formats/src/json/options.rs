//! The options of reading and writing. As in SWI-Prolog, the last of a name counts, and unknown ones are passed over.

use ferrolog_term::text::Form;
use ferrolog_term::{Atom, Fallible, Heap, Stop, Term, names};

/// The constants of JSON, in the order of [`Options::constants`].
pub(super) const CONSTANTS: [&str; 3] = ["null", "true", "false"];

pub(super) struct Options {
    /// Whether objects are read as dicts.
    pub as_dicts: bool,
    /// The name in `json(Pairs)`.
    pub json: Atom,
    /// The name in `'$json_dict'(Tag, Pairs)`, which the library makes of a dict when a hook gives the order of keys.
    pub ordered_dict: Atom,
    /// The terms that stand for [`CONSTANTS`].
    pub constants: [Term; 3],
    /// What a string that is not a key is read as.
    pub strings: Form,
    /// What the end of the stream is read as, unless it is an error.
    pub end_of_file: Option<Term>,
    /// The key whose value is the tag of a dict.
    pub tag: Option<Term>,
    pub default_tag: Option<Term>,
    /// The width to stay within, or 0 for one line.
    pub width: usize,
    pub indent: usize,
    pub step: usize,
    pub tab: usize,
    pub serialize_unknown: bool,
}

impl Options {
    pub fn parse(heap: &mut Heap, style: Term, list: Term) -> Fallible<Options> {
        let as_dicts = style.deref() == heap.atom("dict");
        let mut options = Options {
            as_dicts,
            json: heap.atoms.intern("json"),
            ordered_dict: heap.atoms.intern("$json_dict"),
            constants: CONSTANTS.map(|name| {
                let name = heap.atom(name);
                if as_dicts { name } else { heap.structure(names::IN_CONTEXT, [name]) }
            }),
            strings: if as_dicts { Form::String } else { Form::Atom },
            end_of_file: None,
            tag: None,
            default_tag: None,
            width: 72,
            indent: 0,
            step: 2,
            tab: 8,
            serialize_unknown: false,
        };
        for option in heap.expect_list(list)? {
            if option.is_var() {
                return Err(heap.instantiation_error());
            } else if let Some(option) = option.as_compound().filter(|option| option.arity() == 1) {
                options.set(heap, option.name(), option.arg(0).deref())?;
            }
        }
        Ok(options)
    }

    fn set(&mut self, heap: &mut Heap, name: Atom, value: Term) -> Fallible<()> {
        let word = value.as_atom().map(|atom| heap.atoms.shared_name(atom));
        let word = word.as_deref();
        match &*heap.atoms.shared_name(name) {
            "null" => self.constants[0] = ground(heap, value)?,
            "true" => self.constants[1] = ground(heap, value)?,
            "false" => self.constants[2] = ground(heap, value)?,
            "end_of_file" => self.end_of_file = Some(ground(heap, value)?).filter(|_| word != Some("error")),
            "value_string_as" if word == Some("atom") => self.strings = Form::Atom,
            "value_string_as" if word == Some("string") => self.strings = Form::String,
            "value_string_as" => return Err(not_a_form(heap, value)),
            "tag" => self.tag = Some(heap.expect_atom(value)?.into()).filter(|_| word != Some("")),
            "default_tag" if value.is_var() => self.default_tag = None,
            "default_tag" => self.default_tag = Some(heap.expect_atom(value)?.into()),
            "width" => self.width = at_least(heap, value, 0, "nonneg")?,
            "indent" => self.indent = at_least(heap, value, 0, "nonneg")?,
            "step" => self.step = at_least(heap, value, 1, "positive_integer")?,
            "tab" => self.tab = at_least(heap, value, 1, "positive_integer")?,
            "serialize_unknown" => self.serialize_unknown = heap.expect_switch(value)?,
            _ => {}
        }
        Ok(())
    }
}

fn ground(heap: &mut Heap, value: Term) -> Fallible<Term> {
    if heap.is_ground(value) { Ok(value) } else { Err(heap.instantiation_error()) }
}

fn at_least(heap: &mut Heap, value: Term, least: i64, kind: &str) -> Fallible<usize> {
    let count = value.as_small_int().filter(|&count| count >= least);
    count.map(|count| count as usize).ok_or_else(|| heap.type_error(kind, value))
}

fn not_a_form(heap: &mut Heap, value: Term) -> Stop {
    if value.is_var() {
        return heap.instantiation_error();
    }
    let forms = ["atom", "string"].map(|form| heap.atom(form));
    let forms = heap.list(forms);
    let expected = heap.term("oneof", &[forms]);
    heap.error("type_error", &[], &[expected, value])
}
