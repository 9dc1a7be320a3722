//! Messages for the user: where they go, and what exceptions mean.

use ferrolog_engine::Machine;
use ferrolog_engine::database::{Definition, ModuleId};
use ferrolog_engine::flags::OnMessage;
use ferrolog_engine::hooks::Warning;
use ferrolog_engine::machine::Extension;
use ferrolog_number::Number;
use ferrolog_platform::sorting::sort;
use ferrolog_reader::{Diagnostic, Severity};
use ferrolog_term::{AtomMarks, Fallible, Functor, Heap, Stop, Term, View, names};

use crate::stream::{StreamId, Streams, as_stream, column, put_text};
use crate::write::{ARGUMENT_PRIORITY, WriteOptions, excerpt, lettered_variables, quoted};

/// How much of a term a message shows.
const DEPTH: usize = 12;
/// The most characters that it may take.
const LENGTH: usize = 400;
/// The most frames of a backtrace that it shows.
const FRAMES: usize = 32;

/// The exit status of a goal that failed, and of a program that could not be loaded cleanly.
pub const FAILURE: i32 = 1;

/// Where a machine's messages go, and how many it has shown.
#[derive(Default)]
pub struct Messages {
    /// If there is a list here, messages are added to it instead of being shown.
    pub withheld: Option<Vec<Diagnostic>>,
    /// Whether the program is only being loaded for a build, which no message halts.
    pub is_rehearsal: bool,
    /// The errors that have been shown.
    pub errors: usize,
    /// The warnings that have been shown.
    pub warnings: usize,
}

impl Messages {
    /// The messages of a machine.
    #[inline]
    pub fn of(m: &Machine) -> &Messages {
        m.extensions.get()
    }

    /// The messages of a machine, to change.
    #[inline]
    pub fn of_mut(m: &mut Machine) -> &mut Messages {
        m.extensions.get_mut()
    }
}

impl Extension for Messages {
    fn keep_atoms(&self, _: &mut AtomMarks) {}

    fn save(&self) -> Option<Box<dyn Extension>> {
        None
    }
}

/// Shows one of the engine's warnings.
pub fn warn(m: &mut Machine, warning: Warning) -> Fallible<()> {
    match warning {
        Warning::UnknownProcedure(indicator) => {
            report(m, &Diagnostic::warning(format!("unknown procedure {}", quoted(m, indicator))));
            Ok(())
        }
        Warning::Error(ball) => {
            report(m, &Diagnostic::warning(own_words(m, ball)));
            count_message(m, Severity::Warning)
        }
    }
}

/// Shows a diagnostic on `user_error`, after any output that came before it.
pub fn report(m: &mut Machine, diagnostic: &Diagnostic) {
    if let Some(withheld) = &mut Messages::of_mut(m).withheld {
        return withheld.push(diagnostic.clone());
    }
    let streams = Streams::of_mut(m);
    let terminal = streams.is_terminal(streams.user(StreamId::ERROR));
    announce(m, &(diagnostic.rendered(terminal) + "\n"));
}

/// Counts an error or a warning that has been shown, and halts if the flag `on_error` or `on_warning` says so.
pub fn count_message(m: &mut Machine, severity: Severity) -> Fallible<()> {
    let (reaction, messages) = match severity {
        Severity::Error => (m.flags.on_error, Messages::of_mut(m)),
        Severity::Warning | Severity::Note => (m.flags.on_warning, Messages::of_mut(m)),
    };
    *if severity == Severity::Error { &mut messages.errors } else { &mut messages.warnings } += 1;
    if reaction == OnMessage::Halt && !messages.is_rehearsal { Err(Stop::Halt(FAILURE)) } else { Ok(()) }
}

/// The exit status that the flags `on_error` and `on_warning` ask for.
pub fn status_by_flags(m: &Machine) -> i32 {
    let counts = [(m.flags.on_error, Messages::of(m).errors), (m.flags.on_warning, Messages::of(m).warnings)];
    if counts.iter().any(|&(reaction, count)| reaction == OnMessage::Status && count > 0) { FAILURE } else { 0 }
}

/// Writes to `user_error` from the start of a line, after any output that came before it.
pub fn announce(m: &mut Machine, text: &str) {
    let streams = Streams::of_mut(m);
    let stream = streams.user(StreamId::ERROR);
    let shares_screen = streams.is_terminal(stream) && streams.is_terminal(StreamId::OUTPUT);
    if shares_screen && column(m, StreamId::OUTPUT) > 0 {
        let _ = put_text(m, StreamId::OUTPUT, "\n");
    }
    let text = format!("{}{text}", if column(m, stream) > 0 { "\n" } else { "" });
    // The first attempt may only find that standard output cannot be flushed.
    let _ = put_text(m, stream, &text).or_else(|_| put_text(m, StreamId::ERROR, &text));
}

/// What an exception means, in words: the program's own if it has defined `prolog:message//1` or
/// `prolog:error_message//1` for it.
pub fn describe_exception(m: &mut Machine, ball: Term) -> String {
    let ball = ball.deref();
    programs_words(m, ball).unwrap_or_else(|| own_words(m, ball))
}

fn programs_words(m: &mut Machine, ball: Term) -> Option<String> {
    let module = m.database.find_module(m.atoms.lookup("prolog")?)?;
    let mut rules = ["message", "error_message"].into_iter().filter_map(|name| m.atoms.lookup(name));
    rules.find_map(|name| m.database.visible(module, Functor::new(name, 3)))?;
    let words = m.new_var();
    let goal = m.term("$programs_words", &[ball, words]);
    m.once(goal, ModuleId::SYSTEM).ok().filter(|&found| found).and_then(|_| m.text_of(words))
}

/// What an exception means, in ferrolog's words.
pub fn own_words(m: &Machine, ball: Term) -> String {
    let Some([formal, context]) = ball.as_struct(names::ERROR).map(|parts| parts.map(Term::deref)) else {
        return match ball.as_atom().map(|atom| m.atoms.name(atom)) {
            Some("$aborted") => "execution aborted".to_owned(),
            Some("time_limit_exceeded") => "time limit exceeded".to_owned(),
            _ => format!("unhandled exception: {}", shown(m, ball)),
        };
    };
    // The place of a fault in JSON is just past the character to blame.
    let is_past = name_of(m, formal) == "syntax_error" && formal.arguments().any(|what| name_of(m, what) == "json");
    let (mut place, mut reason) = context_words(m, context, i64::from(!is_past));
    let has_reason = !reason.is_empty();
    if let Some(stack) = stack_of(m, ball) {
        let (culprit, callers) = stack_words(m, stack);
        (place, reason) = (culprit, reason + &callers);
    }
    let text = match formal_words(m, formal, has_reason) {
        Some(("", words)) => words,
        Some((class, words)) => format!("{class} error{place}: {words}"),
        None => format!("unhandled exception{place}: {}", shown(m, formal)),
    };
    text + &reason
}

/// The frames that `catch_with_backtrace/3` has given an error.
pub fn stack_of(m: &Machine, ball: Term) -> Option<Term> {
    let [_, context] = ball.deref().as_struct(names::ERROR)?;
    let [culprit, _] = context.deref().as_struct(names::CONTEXT)?;
    culprit.deref().as_struct(m.atoms.lookup("prolog_stack")?).map(|[frames]| frames)
}

/// The built-in that has raised an error with these frames, as [`context_words`] gives it, and a line for each caller.
fn stack_words(m: &Machine, frames: Term) -> (String, String) {
    let (mut culprit, mut callers) = (String::new(), Vec::<(Term, Option<String>, usize)>::new());
    for site in frames.list_prefix().0.take(FRAMES).filter_map(|frame| frame.deref().arguments().nth(1)) {
        let mut parts = site.arguments();
        let (Some(predicate), place) = (parts.next(), parts.next()) else { continue };
        let place = place.and_then(|place| place.as_struct(names::COLON));
        let place = place.map(|[file, line]| format!("{}:{}", plain(m, file.deref()), plain(m, line.deref())));
        match (predicate.as_struct(names::COLON), callers.last_mut()) {
            (Some([module, indicator]), None) if module.deref() == names::SYSTEM.into() => {
                culprit = format!(" in {}", shown(m, indicator.deref()));
            }
            (_, Some(last)) if m.identical(last.0, predicate) && last.1 == place => last.2 += 1,
            _ => callers.push((predicate, place, 1)),
        }
    }
    let line = |(depth, (predicate, place, times))| {
        format!("\n  = {}", caller_note(depth, &shown(m, predicate), place, times))
    };
    (culprit, callers.into_iter().enumerate().map(line).collect())
}

/// The words for a caller that has `depth` others inside it.
pub fn caller_note(depth: usize, predicate: &str, place: Option<String>, times: usize) -> String {
    let place = place.map_or_else(String::new, |place| format!(" at {place}"));
    let times = if times > 1 { format!(", {times} times") } else { String::new() };
    format!("{} {predicate}{place}{times}", if depth == 0 { "in" } else { "called from" })
}

/// Where an error happened, and the reason that its context gives. Each is empty or starts with a space.
/// `shift` is added to a column.
fn context_words(m: &Machine, context: Term, shift: i64) -> (String, String) {
    let parts: Vec<Term> = context.arguments().take(5).collect();
    let unless_unbound = |term: Term, words: String| if term.is_var() { String::new() } else { words };
    let place = match (name_of(m, context), &parts[..]) {
        ("context", &[culprit, reason]) => {
            let place = unless_unbound(culprit, format!(" in {}", shown(m, culprit)));
            return (place, unless_unbound(reason, format!(" ({})", plain(m, reason))));
        }
        ("file" | "stream", &[source, line, column, _]) => {
            let column = column.as_small_int().map_or(String::new(), |column| format!(":{}", (column + shift).max(1)));
            format!(" at {}:{}{column}", stream_name(m, source), plain(m, line))
        }
        ("string", &[text, offset]) => format!(" at character {} of {}", plain(m, offset), shown(m, text)),
        ("/" | ":", [_, _]) => format!(" in {}", shown(m, context)),
        _ if context.is_atom() || context.is_string() => {
            return (String::new(), format!(" ({})", plain(m, context)));
        }
        _ => String::new(),
    };
    (place, String::new())
}

/// The class of an error, and what went wrong. An empty class needs no introduction. A reason in the context stands
/// in for the usual limit on memory.
fn formal_words(m: &Machine, formal: Term, has_reason: bool) -> Option<(&'static str, String)> {
    let parts: Vec<Term> = formal.arguments().take(4).collect();
    let first = parts.first().map_or("", |&first| name_of(m, first));
    Some(match (name_of(m, formal), &parts[..]) {
        ("instantiation_error", []) => ("instantiation", "expected a value, but found an unbound variable".to_owned()),
        ("uninstantiation_error", &[found]) => {
            ("instantiation", format!("expected an unbound variable, but found {}", described(m, found)))
        }
        ("type_error", &[_, found]) if first == "evaluable" => {
            ("type", format!("{} is not a number or an arithmetic function", shown(m, found)))
        }
        ("type_error", &[expected, found]) => ("type", mismatch(m, expected, found)),
        ("domain_error", &[expected, found]) if first == "row_arity" && expected.is_compound() => {
            let expected = expected.arguments().map(|count| plain(m, count)).collect::<String>();
            ("", format!("the number of fields in a row is {} instead of {expected}", shown(m, found)))
        }
        ("determinism_error", &[culprit, _, observed, source]) => {
            let ending = if name_of(m, observed) == "fail" { "failed" } else { "left a choice point" };
            let promise = match name_of(m, source) {
                "property" => "is declared det",
                "goal" => "is marked with $",
                _ => "is past a $",
            };
            ("", format!("{} {promise}, and has {ending}", shown(m, culprit)))
        }
        ("process_error", &[program, status]) => {
            ("", format!("the process {} has ended with {}", shown(m, program), shown(m, status)))
        }
        ("occurs_check", [_, _]) => ("", format!("a unification would make a cyclic term: {}", shown(m, formal))),
        ("timeout_error", &[action, stream]) => {
            ("", format!("timed out waiting to {} {}", noun(m, action), stream_name(m, stream)))
        }
        ("permission_error", &[action, _, culprit]) if first == "import_into" && action.is_compound() => {
            let module = action.arguments().map(|module| plain(m, module)).collect::<String>();
            ("permission", format!("cannot import {} into {module}", shown(m, culprit)))
        }
        ("domain_error", &[expected, found]) => ("domain", mismatch(m, expected, found)),
        ("existence_error", &[_, missing]) if first == "procedure" => {
            ("", format!("unknown procedure {}{}", shown(m, missing), namesakes(m, missing)))
        }
        ("existence_error", &[_, goal]) if first == "matching_rule" => {
            ("existence", format!("no rule matches {}", shown(m, goal)))
        }
        ("existence_error", &[kind, missing]) => {
            ("existence", format!("the {} {} does not exist", noun(m, kind), shown(m, missing)))
        }
        ("existence_error", &[kind, missing, scope]) => {
            ("existence", format!("there is no {} {} in {}", noun(m, kind), shown(m, missing), shown(m, scope)))
        }
        ("permission_error", &[_, kind, stream]) if matches!(first, "input" | "output") => {
            let stream = stream_name(m, stream);
            (
                "permission",
                match (first, name_of(m, kind)) {
                    (_, "past_end_of_stream") => format!("cannot read past the end of {stream}"),
                    ("input", _) => format!("cannot read from the {} {stream}", noun(m, kind)),
                    _ => format!("cannot write to the {} {stream}", noun(m, kind)),
                },
            )
        }
        ("permission_error", &[action, kind, culprit]) => {
            ("permission", format!("cannot {} the {} {}", noun(m, action), noun(m, kind), shown(m, culprit)))
        }
        ("representation_error", &[limit]) => (
            "representation",
            match first {
                "encoding" => "the encoding of the stream lacks a character".to_owned(),
                _ if first.starts_with("max_") || first.starts_with("min_") => {
                    format!("the limit {first} is passed")
                }
                _ => format!("not a valid {}", noun(m, limit)),
            },
        ),
        ("evaluation_error", &[what]) => (
            "arithmetic",
            match first {
                "zero_divisor" => "division by zero".to_owned(),
                "undefined" => "the result is undefined".to_owned(),
                _ => noun(m, what),
            },
        ),
        ("resource_error", &[resource]) => (
            "resource",
            match first {
                "memory" if has_reason => "out of memory".to_owned(),
                "memory" | "program_space" if m.shared_bytes().is_some() => {
                    format!("out of memory (the engine's limit is {} MB)", m.memory_limit() >> 20)
                }
                "integer_work" => "an operation on integers would outlast the limit on time or steps".to_owned(),
                "memory" => {
                    format!("out of memory (the limit is {} MB; see FERROLOG_MEMORY_LIMIT)", m.memory_limit() >> 20)
                }
                "program_space" => format!(
                    "out of room for clauses, atoms, tries and streams (the limit is {} MB; see the flag \
                     program_space_limit)",
                    m.program_space.limit >> 20
                ),
                "nested_queries" | "nested_loads" => format!("too many {}", noun(m, resource)),
                _ => format!("out of {}", noun(m, resource)),
            },
        ),
        ("syntax_error", &[what]) => (
            "syntax",
            match first {
                "end_of_file" | "end_of_clause" => format!("unexpected {}", noun(m, what)),
                "json" if what.is_compound() => what.arguments().map(|fault| json_fault(m, fault)).collect(),
                _ => noun(m, what),
            },
        ),
        ("yaml_error", &[_, words]) => ("YAML", plain(m, words)),
        ("not_implemented", &[kind, culprit]) => {
            ("", format!("ferrolog does not support the {} {}", noun(m, kind), shown(m, culprit)))
        }
        ("system_error", []) => ("system", "the operating system reports a failure".to_owned()),
        ("rust_error", &[message]) => ("Rust", plain(m, message)),
        ("system_error", &[what]) => ("system", plain(m, what)),
        ("io_error", &[action, stream]) => ("I/O", format!("cannot {} {}", noun(m, action), stream_name(m, stream))),
        ("format", &[words]) => ("format", plain(m, words)),
        ("format_argument_type", &[directive, found]) => {
            ("format", format!("~{} cannot write {}", plain(m, directive), described(m, found)))
        }
        ("assertion_error" | "assertion_failed", [.., goal]) => ("", format!("assertion failed: {}", shown(m, *goal))),
        _ => return None,
    })
}

fn json_fault(m: &Machine, fault: Term) -> String {
    match (name_of(m, fault), fault.arguments().next()) {
        ("json_expected", Some(constant)) => format!("expected the JSON constant {}", plain(m, constant)),
        ("illegal_array", _) => "expected a comma or ] in a JSON array".to_owned(),
        ("illegal_object", _) => "expected a comma or } in a JSON object".to_owned(),
        ("illegal_json", _) => "not valid JSON".to_owned(),
        ("eof_in_string", _) => "a JSON string is not closed".to_owned(),
        _ => format!("{} in JSON", noun(m, fault)),
    }
}

fn mismatch(m: &Machine, expected: Term, found: Term) -> String {
    let noun = noun(m, expected);
    let article = match name_of(m, expected) {
        "text" => "",
        _ if expected.is_compound() => "",
        _ if noun.starts_with(['a', 'e', 'i', 'o', 'u']) => "an ",
        _ => "a ",
    };
    format!("expected {article}{noun}, but found {}", described(m, found))
}

/// The predicates that have the name of a missing one, as a remark.
fn namesakes(m: &Machine, indicator: Term) -> String {
    let unqualified = indicator.as_struct(names::COLON).map_or(indicator, |[_, rest]| rest.deref());
    let name = unqualified.arguments().next().and_then(Term::as_atom);
    let mut arities: Vec<usize> = (m.database.predicates().map(|id| m.database.predicate(id)))
        .filter(|other| matches!(other.definition, Definition::Clauses | Definition::Builtin(_)))
        .filter(|other| matches!(other.module, ModuleId::USER | ModuleId::SYSTEM) && Some(other.functor.name()) == name)
        .map(|other| other.functor.arity())
        .collect();
    sort(&mut arities);
    arities.dedup();
    let name = name.map_or_else(String::new, |name| quoted(m, name.into()));
    let indicators: Vec<String> = arities.iter().map(|arity| format!("{name}/{arity}")).collect();
    if indicators.is_empty() { String::new() } else { format!(" (did you mean {}?)", indicators.join(" or ")) }
}

/// The name of an atom or a compound, and otherwise nothing.
pub fn name_of(heap: &Heap, term: Term) -> &str {
    term.functor().map_or("", |functor| heap.atoms.name(functor.name()))
}

/// The name of a type, a domain or a kind of object, as words.
fn noun(m: &Machine, name: Term) -> String {
    let words = match name_of(m, name) {
        _ if !name.is_atom() => return shown(m, name),
        "atomic" => "atomic term",
        "bool" | "boolean" => "Boolean, true or false",
        "callable" => "callable term",
        "compound" => "compound term",
        "in_byte" => "byte or -1",
        "in_character" => "character or end_of_file",
        "in_character_code" => "character code or -1",
        "io_mode" => "mode of opening",
        "max_files" => "file handles",
        "nonneg" | "not_less_than_zero" => "number that is not negative",
        "source_sink" => "file",
        other => other,
    };
    words.replace('_', " ")
}

/// A term, with what kind of term it is.
fn described(m: &Machine, term: Term) -> String {
    let kind = match term.view() {
        View::Var(_) => return "an unbound variable".to_owned(),
        View::Atom(names::NIL) => return "the empty list".to_owned(),
        View::Atom(_) => "the atom ",
        View::Number(Number::Rational(_)) => "the rational number ",
        View::Number(Number::Float(_)) => "the float ",
        View::Number(Number::Int(_) | Number::Big(_)) => "the integer ",
        View::String(_) => "the string ",
        View::Blob(_) | View::Compound(_) => "",
    };
    format!("{kind}{}", shown(m, term))
}

/// A stream by its file or its alias, if it has one.
fn stream_name(m: &Machine, stream: Term) -> String {
    as_stream(stream).and_then(|id| Streams::of(m).name(id)).map_or_else(|| plain(m, stream), str::to_owned)
}

fn plain(m: &Machine, term: Term) -> String {
    m.atomic_text(term).map_or_else(|| shown(m, term), String::from)
}

/// A term as it would be typed, cut short if it is large.
pub fn shown(m: &Machine, term: Term) -> String {
    let variable_names = lettered_variables(m, term);
    let options =
        WriteOptions { max_depth: DEPTH, priority: ARGUMENT_PRIORITY, variable_names, ..WriteOptions::writeq() };
    excerpt(m, term, &options, LENGTH)
}
