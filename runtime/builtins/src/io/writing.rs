//! Writing terms.

use ferrolog_engine::database::ModuleId;
use ferrolog_engine::effects::{Effects, Operand};
use ferrolog_engine::flags::{FloatFormat, changed_flag};
use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::stream::{Content, Direction, Streams, capture_output, compose, put_text, stream_for};
use ferrolog_io::write::{Portray, TERM_PRIORITY, WriteOptions, append_term, term_text};
use ferrolog_loader::{syntax_of, with_operators_for};
use ferrolog_reader::chars::is_variable_name;
use ferrolog_term::{Fallible, Heap, Solved, Term, names};

use super::{optional_stream, text_output};
use crate::options::{Setting, settings};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("nl", nl).does(Effects::WRITES),
    Builtin::det("nl(+)", nl).does(Effects::WRITES),
    Builtin::det("write(@)", write).does(Effects::WRITES),
    Builtin::det("write(+,@)", write).does(Effects::WRITES),
    Builtin::det("writeln(@)", writeln).does(Effects::WRITES),
    Builtin::det("writeln(+,@)", writeln).does(Effects::WRITES),
    Builtin::det("writeq(@)", writeq).does(Effects::WRITES),
    Builtin::det("writeq(+,@)", writeq).does(Effects::WRITES),
    Builtin::det("print(@)", print).does(Effects::WRITES),
    Builtin::det("print(+,@)", print).does(Effects::WRITES),
    Builtin::det("write_canonical(@)", write_canonical).does(Effects::WRITES),
    Builtin::det("write_canonical(+,@)", write_canonical).does(Effects::WRITES),
    Builtin::det("display(@)", display).does(Effects::WRITES),
    Builtin::det("display(+,@)", display).does(Effects::WRITES),
    Builtin::det("write_term(@,+)", write_term).does(Effects::WRITES).depends_on(&[(1, Operand::WriteOptions)]),
    Builtin::det("write_term(+,@,+)", write_term).does(Effects::WRITES).depends_on(&[(2, Operand::WriteOptions)]),
    Builtin::semidet("write_length(@,-,+)", write_length)
        .does(Effects::READS_STATE)
        .depends_on(&[(2, Operand::WriteOptions)]),
];

fn nl(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (stream, []) = text_output(m, arguments)?;
    put_text(m, stream, "\n").map(|()| true)
}

fn write_with(m: &mut Machine, arguments: &[Term], options: &WriteOptions) -> Solved {
    let (stream, [term]) = text_output(m, arguments)?;
    ferrolog_io::write::write_term(m, stream, term, options).map(|()| true)
}

fn write(m: &mut Machine, arguments: &[Term]) -> Solved {
    write_with(m, arguments, &WriteOptions::write())
}

fn writeln(m: &mut Machine, arguments: &[Term]) -> Solved {
    write(m, arguments)?;
    nl(m, &arguments[..arguments.len() - 1])
}

fn writeq(m: &mut Machine, arguments: &[Term]) -> Solved {
    write_with(m, arguments, &WriteOptions::writeq())
}

fn print(m: &mut Machine, arguments: &[Term]) -> Solved {
    let options = print_options(m)?;
    write_with(m, arguments, &options)
}

/// What the `print_write_options` flag says.
pub(super) fn print_options(m: &mut Machine) -> Fallible<WriteOptions> {
    let Some(list) = changed_flag(m, "print_write_options") else { return Ok(WriteOptions::print()) };
    Request::new(m, list).map(|request| request.options)
}

/// The options of `write_term/2` that a flag holds.
pub fn write_options_of(m: &mut Machine, flag: &str) -> Fallible<WriteOptions> {
    let list = crate::prolog_flags::flag(m, flag).unwrap_or(Term::NIL);
    Request::new(m, list).map(|request| request.options)
}

fn write_canonical(m: &mut Machine, arguments: &[Term]) -> Solved {
    let options = WriteOptions::canonical(m, arguments[arguments.len() - 1]);
    write_with(m, arguments, &options)
}

fn display(m: &mut Machine, arguments: &[Term]) -> Solved {
    write_with(m, arguments, &WriteOptions { ignore_ops: true, ..WriteOptions::default() })
}

fn write_term(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (stream, [term, options]) = optional_stream(arguments);
    if stream.is_some_and(Term::is_var) {
        return Err(m.instantiation_error());
    }
    let mut request = Request::new(m, options)?;
    let stream = stream_for(m, stream, Direction::Output, Content::Text)?;
    if let Some(output) = Streams::of_mut(m).output(stream) {
        request.options.last_plain = output.state.encoding.last_character();
        request.options.after = output.last.filter(|_| request.continues);
    }
    with_operators_for(m, options, |m| compose(m, stream, |m, text| request.append(m, text, term))).map(|()| true)
}

fn write_length(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (request, mut text) = (Request::new(m, arguments[2])?, String::new());
    request.append(m, &mut text, arguments[0])?;
    let length = text.chars().count();
    Ok(length <= request.max_length && m.unify(arguments[1], Term::count(length)))
}

/// What the option list of `write_term/2` asks for.
pub(super) struct Request {
    pub(super) options: WriteOptions,
    newline: bool,
    allows_cycles: bool,
    /// Whether the term goes on from text that is written already.
    continues: bool,
    max_length: usize,
    attributes: Attributes,
}

/// What is shown of the attributes of a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Attributes {
    Nothing,
    /// `{...}`.
    Dots,
    /// The term `att(Module, Value, More)`.
    Written,
    /// The value of each, as its module's `attr_portray_hook/2` writes it.
    Portrayed,
}

const ATTRIBUTES: &[(&str, Attributes)] = &[
    ("ignore", Attributes::Nothing),
    ("dots", Attributes::Dots),
    ("write", Attributes::Written),
    ("portray", Attributes::Portrayed),
];

impl Request {
    pub(super) fn new(m: &mut Machine, list: Term) -> Fallible<Request> {
        Request::starting_from(m, list, WriteOptions::default())
    }

    pub(super) fn starting_from(m: &mut Machine, list: Term, options: WriteOptions) -> Fallible<Request> {
        let mut request = Request {
            options,
            newline: false,
            allows_cycles: true,
            continues: false,
            max_length: usize::MAX,
            attributes: Attributes::Nothing,
        };
        let (options, mut numbervars) = (&mut request.options, None);
        (options.brace_terms, options.unicode_escapes) = (!m.syntax.iso, true);
        for setting in settings(m, list, "write_option")? {
            match &*setting.name {
                "quoted" => options.quoted = setting.flag(m)?,
                "ignore_ops" => {
                    options.ignore_ops = setting.flag(m)?;
                    options.no_lists |= options.ignore_ops && WriteOptions::ignores_lists(m);
                }
                "numbervars" => numbervars = Some(setting.flag(m)?),
                "no_lists" => options.no_lists = setting.flag(m)?,
                "dotlists" => options.dotlists = setting.flag(m)?,
                "brace_terms" => options.brace_terms = setting.flag(m)?,
                "portray" | "portrayed" => {
                    options.portray = if setting.flag(m)? { Portray::Everything } else { Portray::Nothing };
                }
                "portray_goal" => options.portray_goal = Some([m.qualified(m.context, setting.value), list]),
                "blobs" => {
                    options.portray = setting.choice(m, &[("default", options.portray), ("portray", Portray::Blobs)])?
                }
                "quote_non_ascii" => options.quote_non_ascii = setting.flag(m)?,
                "character_escapes_unicode" => options.unicode_escapes = setting.flag(m)?,
                "character_escapes" => options.character_escapes = Some(setting.flag(m)?),
                "module" => {
                    let of_module = setting.module(m).map(|module| syntax_of(m, module).character_escapes)?;
                    options.character_escapes.get_or_insert(of_module);
                }
                "back_quotes" => options.string_quote = if setting.is(m, "string") { '`' } else { '"' },
                "float_format" => options.float_format = FloatFormat::expect(m, setting.value)?,
                "attributes" => request.attributes = setting.choice(m, ATTRIBUTES)?,
                "partial" => request.continues = setting.flag(m)?,
                "spacing" => options.spaced = setting.choice(m, &[("standard", false), ("next_argument", true)])?,
                "space_args" => options.spaced = setting.flag(m)?,
                "max_depth" => options.max_depth = setting.count(m)?,
                "priority" => match setting.count(m)?.try_into() {
                    Ok(priority @ ..=TERM_PRIORITY) => options.priority = priority,
                    _ => return Err(m.domain_error("operator_priority", setting.value)),
                },
                "variable_names" => name_variables(m, &setting, options)?,
                "fullstop" => options.fullstop = setting.flag(m)?,
                "nl" => request.newline = setting.flag(m)?,
                "cycles" => request.allows_cycles = setting.flag(m)?,
                "max_length" => request.max_length = setting.count(m)?,
                _ => setting.unknown(m)?,
            }
        }
        if options.portray_goal.is_some() && options.portray == Portray::Nothing {
            options.portray = Portray::Everything;
        }
        options.numbervars = numbervars.unwrap_or(options.portray == Portray::Everything);
        Ok(request)
    }

    pub(super) fn append(&self, m: &mut Machine, text: &mut String, term: Term) -> Fallible<()> {
        if !self.allows_cycles && self.options.max_depth == 0 && !m.is_acyclic(term) {
            return Err(m.domain_error("cyclic_term", term));
        }
        match self.attributes {
            Attributes::Nothing => append_term(m, text, term, &self.options)?,
            _ => self.with_attributes(m, term).and_then(|options| append_term(m, text, term, &options))?,
        }
        if self.newline {
            text.push('\n');
        } else if self.options.fullstop {
            text.push(' ');
        }
        Ok(())
    }

    /// The options under which each attributed variable of a term has its attributes in its name.
    fn with_attributes(&self, m: &mut Machine, term: Term) -> Fallible<WriteOptions> {
        let plain = WriteOptions { fullstop: false, after: None, priority: TERM_PRIORITY, ..self.options.clone() };
        let mut options = self.options.clone();
        for variable in m.variables(term) {
            let Some(attributes) = variable.attributes() else { continue };
            let shown = match self.attributes {
                Attributes::Nothing | Attributes::Dots => "...".to_owned(),
                Attributes::Written => term_text(m, attributes, &plain),
                Attributes::Portrayed => {
                    let goal = m.term("$portray_attributes", &[attributes, variable]);
                    capture_output(m, 0, |m| m.once(goal, ModuleId::SYSTEM))?.1
                }
            };
            options.variable_names.insert(variable, format!("{}{{{shown}}}", term_text(m, variable, &plain)));
        }
        Ok(options)
    }
}

/// Takes in `variable_names([Name = Variable, ...])`. The first name for a variable counts.
fn name_variables(heap: &mut Heap, setting: &Setting, options: &mut WriteOptions) -> Fallible<()> {
    let (pairs, tail) = setting.value.list_prefix();
    for pair in pairs {
        let Some([name, variable]) = pair.as_struct(names::EQUALS).map(|parts| parts.map(Term::deref)) else {
            return Err(if pair.is_var() { heap.instantiation_error() } else { setting.invalid(heap) });
        };
        let text =
            name.as_atom().ok_or_else(|| setting.mistyped(heap, "atom", name)).map(|name| heap.atoms.name(name))?;
        if !heap.syntax.iso && !is_variable_name(text) {
            return Err(heap.domain_error("variable_name", name));
        }
        options.variable_names.entry(variable).or_insert_with(|| text.to_owned());
    }
    match tail {
        Term::NIL => Ok(()),
        _ if tail.is_var() => Err(heap.instantiation_error()),
        _ => Err(setting.invalid(heap)),
    }
}
