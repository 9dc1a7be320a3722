//! `format/1,2,3`, and output that becomes a term.

use std::iter::repeat_n;
use std::str::Chars;

use ferrolog_engine::builtin::Goals;
use ferrolog_engine::database::ModuleId;
use ferrolog_engine::effects::{Effects, Operand};
use ferrolog_engine::machine::Extension;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::stream::{Content, Direction, Position, capture_output, compose, redirect_output, stream_for};
use ferrolog_io::write::{WriteOptions, append_term};
use ferrolog_number::format::{self as numeric, Grouping};
use ferrolog_number::{Error, Number};
use ferrolog_platform::sorting::sort_by_key;
use ferrolog_term::text::{Text, code_of};
use ferrolog_term::{AtomMarks, Fallible, Functor, Heap, ListItems, Solved, Stop, Term, text};
use rustc_hash::FxHashMap;

use super::locales::localise;
use super::optional_stream;
use super::writing::{Request, print_options};
use crate::subtext::find;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("format(+)", |m, arguments| format(m, &[arguments[0], Term::NIL]))
        .does(Effects::WRITES)
        .depends_on(&[(0, Operand::Template)]),
    Builtin::det("format(+,@)", format).does(Effects::WRITES).depends_on(&[(0, Operand::Template)]),
    Builtin::det("format(?,+,@)", format).does(Effects::WRITES).depends_on(&[(1, Operand::Template)]),
    // A block, so that no compiled caller holds an atom while the goal runs.
    Builtin::control("with_output_to(?,0)", |m| {
        let callee = m.callee;
        let solved = with_output_to(m, &m.arguments::<2>().map(Term::deref));
        m.conclude(solved, callee)
    })
    .at_most_once()
    .does(Effects::STATE)
    .with(Goals::Run { kept: 2 }),
    Builtin::det("format_predicate(+,:)", format_predicate).does(Effects::UNKNOWN),
    Builtin::nondet("current_format_predicate(?,:)", current_format_predicate).does(Effects::READS_STATE),
];

/// The distance to the next column stop if `~+` does not say.
const COLUMN_WIDTH: usize = 8;

fn format(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (sink, [template, values]) = optional_stream(arguments);
    if let Some(sink) = sink.and_then(|sink| TermSink::of(m, sink)) {
        return m.with_buffer(|m, text| Ok(format_into(m, text, 0, template, values)? && sink.unify(m, text)?));
    }
    let stream = stream_for(m, sink, Direction::Output, Content::Text)?;
    let column = ferrolog_io::stream::column(m, stream);
    compose(m, stream, |m, text| format_into(m, text, column, template, values))
}

fn with_output_to(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (goal, module) = (arguments[1], m.context);
    let Some(sink) = TermSink::of(m, arguments[0]) else {
        let stream = stream_for(m, Some(arguments[0]), Direction::Output, Content::Any)?;
        return redirect_output(m, stream, |m| m.once_reclaiming(goal, module));
    };
    let (succeeded, text) = capture_output(m, 0, |m| m.once_reclaiming(goal, module))?;
    Ok(succeeded && sink.unify(m, &text)?)
}

/// The directives that the program has defined, each with the predicate that carries it out.
#[derive(Clone, Default)]
struct Directives(FxHashMap<char, (ModuleId, Functor)>);

impl Extension for Directives {
    fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.0.values().for_each(|(_, functor)| marks.atom(functor.name()));
    }

    fn save(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }
}

fn format_predicate(m: &mut Machine, arguments: &[Term]) -> Solved {
    let letter =
        code_of(arguments[0]).or(m.char_of(arguments[0])).ok_or_else(|| m.type_error("character", arguments[0]))?;
    let (module, head) = m.strip_module(arguments[1], m.context);
    let functor = head.as_compound().ok_or_else(|| m.type_error("compound", head))?.functor();
    if ferrolog_loader::Loader::of(m).is_loading_set() && !m.loading_library() {
        let error = m.permission_error("define", "format_directive", arguments[0]);
        return Err(m.with_reason(error, "a rule set may not change how others format text"));
    }
    m.extension::<Directives>().0.insert(letter, (module, functor));
    Ok(true)
}

fn current_format_predicate(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (asking, head) = m.strip_module(arguments[1], m.context);
    let mut solutions = Vec::new();
    let mut directives = Vec::from_iter(m.extension::<Directives>().0.clone());
    sort_by_key(&mut directives, |&(letter, _)| letter);
    for (letter, (module, functor)) in directives {
        let own = m.skeleton(functor);
        let is_plain = module == asking && head.as_struct::<2>(ferrolog_term::names::COLON).is_none();
        let own = if is_plain { own } else { m.qualified(module, own) };
        solutions.push(m.cons(text::code(letter), own));
    }
    let pattern = m.cons(arguments[0], head);
    m.solutions(pattern, &solutions)
}

/// `atom(A)` and its kin: a term that is to be unified with the output.
#[derive(Clone, Copy)]
enum TermSink {
    Atom(Term),
    String(Term),
    Codes { list: Term, tail: Term },
    Chars { list: Term, tail: Term },
}

impl TermSink {
    fn of(heap: &Heap, term: Term) -> Option<TermSink> {
        let sink = term.as_compound()?;
        let (list, tail) = (term.arguments().next()?, term.arguments().nth(1).unwrap_or(Term::NIL));
        match (heap.atoms.name(sink.name()), sink.arity()) {
            ("atom", 1) => Some(TermSink::Atom(list)),
            ("string", 1) => Some(TermSink::String(list)),
            ("codes", 1 | 2) => Some(TermSink::Codes { list, tail }),
            ("chars", 1 | 2) => Some(TermSink::Chars { list, tail }),
            _ => None,
        }
    }

    fn unify(self, heap: &mut Heap, text: &str) -> Solved {
        let is_list = matches!(self, TermSink::Codes { .. } | TermSink::Chars { .. });
        heap.ensure_room(if is_list { 2 * text.len() } else { text.len() / 8 })?;
        let (target, value) = match self {
            TermSink::Atom(atom) => (atom, heap.atom(text)),
            TermSink::String(string) => (string, heap.string(text)),
            TermSink::Codes { list, tail } => (list, heap.list_with_tail(text.chars().map(text::code), tail)),
            TermSink::Chars { list, tail } => {
                (list, heap.map_list(text.chars(), tail, |heap, character| heap.char_atom(character)))
            }
        };
        Ok(heap.unify_in_line(target, value))
    }
}

/// Adds what `format/2` would write at `column` to `out`. Fails if the goal of a `~@` does.
fn format_into(m: &mut Machine, out: &mut String, column: u64, template: Term, values: Term) -> Solved {
    let template = textual(m, template).ok_or_else(|| m.not_text(template, "text"))?;
    let values = values.as_list().unwrap_or_else(|| m.list([values]).list_prefix().0);
    let position = Position { column, ..Position::default() };
    let columns = Columns { position, counted: out.len(), stop: 0, fills: Vec::new() };
    Formatter { m, out, values, columns }.run(&template)
}

/// Any text but a number.
#[inline(always)]
fn textual(heap: &Heap, term: Term) -> Option<Text> {
    heap.any_text(term).filter(|_| !term.deref().is_number())
}

/// Column stops. The text is measured only when a directive asks where it ends.
struct Columns {
    /// Where the first `counted` bytes of the text end.
    position: Position,
    counted: usize,
    /// The column of the previous stop on this line.
    stop: usize,
    /// Where `~t` has stood since the previous stop, and what it fills with.
    fills: Vec<(usize, char)>,
}

impl Columns {
    /// The column at the end of `text`.
    fn current(&mut self, text: &str) -> usize {
        let line = self.position.line;
        self.position.pass_text(&text[self.counted..]);
        self.counted = text.len();
        if self.position.line != line {
            self.stop = 0;
        }
        self.position.column as usize
    }

    /// Shares `padding` among the fill points, the later ones taking what is left over.
    fn pad(&mut self, text: &mut String, padding: usize) {
        if self.fills.is_empty() {
            self.fills.push((text.len(), ' '));
        }
        let (share, left_over) = (padding / self.fills.len(), padding % self.fills.len());
        for (index, (offset, fill)) in self.fills.drain(..).rev().enumerate() {
            text.insert_str(offset, &fill.encode_utf8(&mut [0; 4]).repeat(share + usize::from(index < left_over)));
        }
        self.position.column += padding as u64;
        (self.counted, self.stop) = (text.len(), self.position.column as usize);
    }
}

struct Formatter<'a> {
    m: &'a mut Machine,
    out: &'a mut String,
    values: ListItems,
    columns: Columns,
}

impl Formatter<'_> {
    fn run(mut self, mut template: &str) -> Solved {
        while let Some(tilde) = find(template, "~") {
            text::append(self.out, &template[..tilde]);
            let mut rest = template[tilde + 1..].chars();
            let count = self.count(&mut rest)?;
            // A colon asks for the locale's way of writing a number.
            let (has_colon, start) = (rest.as_str().starts_with(':'), self.out.len());
            let directive =
                rest.find(|&c| c != ':').ok_or_else(|| self.format_error("truncated format specification"))?;
            template = rest.as_str();
            match self.goal_of(directive, count)? {
                Some((goal, module)) if !self.call(goal, module)? => return Ok(false),
                Some(_) => {}
                None if has_colon && matches!(directive, 'd' | 'f') => {
                    self.directive(directive, count)?;
                    localise(self.m, self.out, start)?;
                }
                None => self.directive(directive, count)?,
            }
        }
        text::append(self.out, template);
        if self.values.len() > 0 { Err(self.format_error("too many arguments")) } else { Ok(true) }
    }

    /// The number between the tilde and the directive: digits, `*` for the next value, or a backquoted character.
    #[inline(always)]
    fn count(&mut self, rest: &mut Chars<'_>) -> Fallible<Option<usize>> {
        let text = rest.as_str();
        match text.as_bytes().first() {
            Some(b'`') => Ok(rest.nth(1).map(|c| c as usize)),
            Some(b'*') => {
                rest.next();
                let count = self.value()?.as_i64().and_then(|count| count.try_into().ok());
                count.map(Some).ok_or_else(|| self.format_error("no or negative integer for `*' argument"))
            }
            Some(b'0'..=b'9') => {
                let (digits, after) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
                *rest = after.chars();
                Ok(Some(digits.parse().unwrap_or(usize::MAX)))
            }
            _ => Ok(None),
        }
    }

    fn directive(&mut self, directive: char, count: Option<usize>) -> Fallible<()> {
        let digits = count.unwrap_or(numeric::USUAL_DIGITS);
        match directive {
            'w' => {
                let value = self.value()?;
                if value.is_number() && !value.is_integer() || !self.m.append_atomic(self.out, value) {
                    append_term(self.m, self.out, value, &WriteOptions::write())?;
                }
            }
            'q' => self.term(&WriteOptions::writeq())?,
            'p' => print_options(self.m).and_then(|options| self.term(&options))?,
            'k' => {
                let term = self.value()?;
                let options = WriteOptions::canonical(self.m, term);
                append_term(self.m, self.out, term, &options)?;
            }
            'W' => {
                let (term, options) = (self.value()?, self.value()?);
                Request::new(self.m, options)?.append(self.m, self.out, term)?;
            }
            'a' => {
                let value = self.value()?;
                if !self.m.append_atomic(self.out, value) {
                    return Err(self.mistyped(directive, value));
                }
            }
            's' => {
                let value = self.value()?;
                let text = textual(self.m, value).ok_or_else(|| self.mistyped(directive, value))?;
                self.out.extend(text.chars().take(count.unwrap_or(usize::MAX)));
            }
            'c' => {
                let value = self.value()?;
                let character = code_of(value).ok_or_else(|| self.mistyped(directive, value))?;
                self.repeat(character, count)?;
            }
            'd' if count.is_none() && self.values.clone().next().is_some_and(Term::is_integer) => {
                let value = self.value()?;
                self.m.append_atomic(self.out, value);
            }
            'd' => self.integer(directive, |number| numeric::decimal(number, count.unwrap_or(0), None))?,
            'D' => self
                .integer(directive, |number| numeric::decimal(number, count.unwrap_or(0), Some(Grouping::THOUSANDS)))?,
            'I' => self.integer(directive, |number| {
                numeric::decimal(number, 0, Some(Grouping { separator: '_', size: count.unwrap_or(3) }))
            })?,
            'r' | 'R' => {
                let base = count.unwrap_or(8).try_into().unwrap_or(u32::MAX);
                self.integer(directive, |number| numeric::radix(number, base, directive == 'R'))?;
            }
            'e' => self.number(|number| numeric::exponent(number, digits))?,
            'E' => self.number(|number| numeric::exponent(number, digits).map(|text| text.to_uppercase()))?,
            'f' => self.number(|number| numeric::fixed(number, digits))?,
            'g' => self.number(|number| numeric::general(number, digits))?,
            'i' => drop(self.value()?),
            '~' => self.out.push('~'),
            'n' => self.repeat('\n', count)?,
            'N' => {
                if self.columns.current(self.out) > 0 {
                    self.out.push('\n');
                }
            }
            't' => {
                let fill = count.and_then(|code| char::from_u32(code.try_into().ok()?));
                self.columns.fills.push((self.out.len(), fill.unwrap_or(' ')));
            }
            '|' | '+' => {
                let current = self.columns.current(self.out);
                let stop = match directive {
                    '|' => count.unwrap_or(current),
                    _ => self.columns.stop.saturating_add(count.unwrap_or(COLUMN_WIDTH)),
                };
                self.m.ensure_room(stop / 2)?;
                self.columns.pad(self.out, stop.saturating_sub(current));
            }
            _ => {
                let unknown = self.m.char_atom(directive);
                return Err(self.m.existence_error("format_character", unknown));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn value(&mut self) -> Fallible<Term> {
        self.values.next().ok_or_else(|| self.format_error("not enough arguments"))
    }

    fn term(&mut self, options: &WriteOptions) -> Fallible<()> {
        let term = self.value()?;
        append_term(self.m, self.out, term, options)
    }

    /// The goal that `~@`, or a directive of the program's own, runs.
    #[inline(always)]
    fn goal_of(&mut self, directive: char, count: Option<usize>) -> Fallible<Option<(Term, ModuleId)>> {
        let Some(&(module, functor)) = self.m.extensions.find::<Directives>().and_then(|own| own.0.get(&directive))
        else {
            return (directive == '@').then(|| Ok((self.value()?, self.m.context))).transpose();
        };
        let count = count.and_then(|count| Term::small_int(count.try_into().ok()?));
        let mut arguments = vec![count.unwrap_or_else(|| self.m.atom("default"))];
        for _ in 1..functor.arity() {
            arguments.push(self.value()?);
        }
        Ok(Some((self.m.compound(functor.name(), &arguments), module)))
    }

    /// Adds what a goal writes, and undoes its bindings.
    fn call(&mut self, goal: Term, module: ModuleId) -> Solved {
        let column = self.columns.current(self.out);
        let goal = self.m.term("\\+", &[goal]);
        let (failed, text) = capture_output(self.m, column as u64, |m| m.once(goal, module))?;
        self.out.push_str(&text);
        Ok(!failed)
    }

    fn repeat(&mut self, character: char, count: Option<usize>) -> Fallible<()> {
        let count = count.unwrap_or(1);
        self.m.ensure_room(count / 2)?;
        self.out.extend(repeat_n(character, count));
        Ok(())
    }

    fn number(&mut self, spell: impl FnOnce(&Number) -> Result<String, Error>) -> Fallible<()> {
        let value = self.value()?;
        let text = spell(&self.m.evaluate(value)?).map_err(|error| self.m.arithmetic_error(error))?;
        self.out.push_str(&text);
        Ok(())
    }

    fn integer(&mut self, directive: char, spell: impl FnOnce(&Number) -> Result<String, Error>) -> Fallible<()> {
        let value = self.value()?;
        let text = match self.m.evaluate(value)? {
            Number::Rational(_) | Number::Float(_) => return Err(self.mistyped(directive, value)),
            number => spell(&number).map_err(|error| self.m.arithmetic_error(error))?,
        };
        self.out.push_str(&text);
        Ok(())
    }

    fn format_error(&mut self, words: &str) -> Stop {
        self.m.error("format", &[words], &[])
    }

    fn mistyped(&mut self, directive: char, value: Term) -> Stop {
        self.m.error("format_argument_type", &[directive.encode_utf8(&mut [0; 4])], &[value])
    }
}
