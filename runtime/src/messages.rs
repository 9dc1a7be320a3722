//! Messages for the user: where they go, and what exceptions mean.

use ferrolog_reader::{Diagnostic, Severity};

use crate::database::{Definition, ModuleId};
use crate::flags::OnMessage;
use crate::session::FAILURE;
use crate::stream::StreamId;
use crate::term::{View, names};
use crate::write::{ARGUMENT_PRIORITY, WriteOptions};
use crate::{Fallible, Functor, Machine, Stop, Term};

/// How much of a term a message shows.
const DEPTH: usize = 12;
/// The most characters that it may take.
const LENGTH: usize = 400;

impl Machine {
    /// Shows a diagnostic on `user_error`, after any output that came before it.
    pub fn report(&mut self, diagnostic: &Diagnostic) {
        if let Some(withheld) = &mut self.loader.withheld {
            return withheld.push(diagnostic.clone());
        }
        let terminal = self.streams.state(self.streams.user(StreamId::ERROR)).is_some_and(|state| state.terminal);
        self.announce(&(diagnostic.rendered(terminal) + "\n"));
    }

    /// Counts an error or a warning that has been shown, and halts if the flag `on_error` or `on_warning` says so.
    pub(crate) fn count_message(&mut self, severity: Severity) -> Fallible<()> {
        let (count, reaction) = match severity {
            Severity::Error => (&mut self.clocks.errors, self.flags.on_error),
            Severity::Warning | Severity::Note => (&mut self.clocks.warnings, self.flags.on_warning),
        };
        *count += 1;
        if reaction == OnMessage::Halt && !self.is_rehearsing() { Err(Stop::Halt(FAILURE)) } else { Ok(()) }
    }

    /// The exit status that the flags `on_error` and `on_warning` ask for.
    pub(crate) fn status_by_flags(&self) -> i32 {
        let counts = [(self.flags.on_error, self.clocks.errors), (self.flags.on_warning, self.clocks.warnings)];
        if counts.iter().any(|&(reaction, count)| reaction == OnMessage::Status && count > 0) { FAILURE } else { 0 }
    }

    /// Writes to `user_error` from the start of a line, after any output that came before it.
    pub(crate) fn announce(&mut self, text: &str) {
        let stream = self.streams.user(StreamId::ERROR);
        let shares_screen = self.streams.state(stream).is_some_and(|state| state.terminal)
            && self.streams.state(StreamId::OUTPUT).is_some_and(|state| state.terminal);
        if shares_screen && self.column(StreamId::OUTPUT) > 0 {
            let _ = self.put_text(StreamId::OUTPUT, "\n");
        }
        let text = format!("{}{text}", if self.column(stream) > 0 { "\n" } else { "" });
        // The first attempt may only find that standard output cannot be flushed.
        let _ = self.put_text(stream, &text).or_else(|_| self.put_text(StreamId::ERROR, &text));
    }

    /// What an exception means, in words: the program's own if it has defined `prolog:message//1` or
    /// `prolog:error_message//1` for it.
    pub fn describe_exception(&mut self, ball: Term) -> String {
        let ball = ball.deref();
        self.programs_words(ball).unwrap_or_else(|| self.own_words(ball))
    }

    fn programs_words(&mut self, ball: Term) -> Option<String> {
        let module = self.database.find_module(self.atoms.lookup("prolog")?)?;
        let mut rules = ["message", "error_message"].into_iter().filter_map(|name| self.atoms.lookup(name));
        rules.find_map(|name| self.database.visible(module, Functor::new(name, 3)))?;
        let words = self.new_var();
        let goal = self.term("$programs_words", &[ball, words]);
        self.once(goal, ModuleId::SYSTEM).ok().filter(|&found| found).and_then(|_| self.text_of(words))
    }

    /// What an exception means, in ferrolog's words.
    pub fn own_words(&self, ball: Term) -> String {
        let Some([formal, context]) = ball.as_struct(names::ERROR).map(|parts| parts.map(Term::deref)) else {
            return match ball.as_atom().map(|atom| self.atoms.name(atom)) {
                Some("$aborted") => "execution aborted".to_owned(),
                Some("time_limit_exceeded") => "time limit exceeded".to_owned(),
                _ => format!("unhandled exception: {}", self.shown(ball)),
            };
        };
        let (place, reason) = self.context_words(context);
        let text = match self.formal_words(formal) {
            Some(("", words)) => words,
            Some((class, words)) => format!("{class} error{place}: {words}"),
            None => format!("unhandled exception{place}: {}", self.shown(formal)),
        };
        text + &reason
    }

    /// Where an error happened, and the reason that its context gives. Each is empty or starts with a space.
    fn context_words(&self, context: Term) -> (String, String) {
        let parts: Vec<Term> = context.arguments().take(5).collect();
        let unless_unbound = |term: Term, words: String| if term.is_var() { String::new() } else { words };
        let place = match (self.name_of(context), &parts[..]) {
            ("context", &[culprit, reason]) => {
                let place = unless_unbound(culprit, format!(" in {}", self.shown(culprit)));
                return (place, unless_unbound(reason, format!(" ({})", self.plain(reason))));
            }
            ("file" | "stream", &[source, line, column, _]) => {
                let column = column.as_small_int().map_or(String::new(), |column| format!(":{}", column + 1));
                format!(" at {}:{}{column}", self.stream_name(source), self.plain(line))
            }
            ("string", &[text, offset]) => format!(" at character {} of {}", self.plain(offset), self.shown(text)),
            ("/" | ":", [_, _]) => format!(" in {}", self.shown(context)),
            _ if context.is_atom() || context.is_string() => {
                return (String::new(), format!(" ({})", self.plain(context)));
            }
            _ => String::new(),
        };
        (place, String::new())
    }

    /// The class of an error, and what went wrong. An empty class needs no introduction.
    fn formal_words(&self, formal: Term) -> Option<(&'static str, String)> {
        let parts: Vec<Term> = formal.arguments().take(4).collect();
        let first = parts.first().map_or("", |&first| self.name_of(first));
        Some(match (self.name_of(formal), &parts[..]) {
            ("instantiation_error", []) => {
                ("instantiation", "expected a value, but found an unbound variable".to_owned())
            }
            ("uninstantiation_error", &[found]) => {
                ("instantiation", format!("expected an unbound variable, but found {}", self.described(found)))
            }
            ("type_error", &[_, found]) if first == "evaluable" => {
                ("type", format!("{} is not a number or an arithmetic function", self.shown(found)))
            }
            ("type_error", &[expected, found]) => ("type", self.mismatch(expected, found)),
            ("domain_error", &[expected, found]) if first == "row_arity" && expected.is_compound() => {
                let expected = expected.arguments().map(|count| self.plain(count)).collect::<String>();
                ("", format!("the number of fields in a row is {} instead of {expected}", self.shown(found)))
            }
            ("determinism_error", &[predicate, _, observed, _]) => {
                let ending = if self.name_of(observed) == "fail" { "failed" } else { "left a choice point" };
                ("", format!("{} is declared det, and has {ending}", self.shown(predicate)))
            }
            ("timeout_error", &[action, stream]) => {
                ("", format!("timed out waiting to {} {}", self.noun(action), self.stream_name(stream)))
            }
            ("permission_error", &[action, _, culprit]) if first == "import_into" && action.is_compound() => {
                let module = action.arguments().map(|module| self.plain(module)).collect::<String>();
                ("permission", format!("cannot import {} into {module}", self.shown(culprit)))
            }
            ("domain_error", &[expected, found]) => ("domain", self.mismatch(expected, found)),
            ("existence_error", &[_, missing]) if first == "procedure" => {
                ("", format!("unknown procedure {}{}", self.shown(missing), self.namesakes(missing)))
            }
            ("existence_error", &[_, goal]) if first == "matching_rule" => {
                ("existence", format!("no rule matches {}", self.shown(goal)))
            }
            ("existence_error", &[kind, missing]) => {
                ("existence", format!("the {} {} does not exist", self.noun(kind), self.shown(missing)))
            }
            ("existence_error", &[kind, missing, scope]) => (
                "existence",
                format!("there is no {} {} in {}", self.noun(kind), self.shown(missing), self.shown(scope)),
            ),
            ("permission_error", &[_, kind, stream]) if matches!(first, "input" | "output") => {
                let stream = self.stream_name(stream);
                (
                    "permission",
                    match (first, self.name_of(kind)) {
                        (_, "past_end_of_stream") => format!("cannot read past the end of {stream}"),
                        ("input", _) => format!("cannot read from the {} {stream}", self.noun(kind)),
                        _ => format!("cannot write to the {} {stream}", self.noun(kind)),
                    },
                )
            }
            ("permission_error", &[action, kind, culprit]) => {
                ("permission", format!("cannot {} the {} {}", self.noun(action), self.noun(kind), self.shown(culprit)))
            }
            ("representation_error", &[limit]) => (
                "representation",
                match first {
                    "encoding" => "the encoding of the stream lacks a character".to_owned(),
                    _ if first.starts_with("max_") || first.starts_with("min_") => {
                        format!("the limit {first} is passed")
                    }
                    _ => format!("not a valid {}", self.noun(limit)),
                },
            ),
            ("evaluation_error", &[what]) => (
                "arithmetic",
                match first {
                    "zero_divisor" => "division by zero".to_owned(),
                    "undefined" => "the result is undefined".to_owned(),
                    _ => self.noun(what),
                },
            ),
            ("resource_error", &[resource]) => (
                "resource",
                match first {
                    "memory" | "program_space" if self.shared_bytes().is_some() => {
                        format!("out of memory (the engine's limit is {} MB)", self.memory_limit() >> 20)
                    }
                    "integer_work" => "an operation on integers would outlast the limit on time or steps".to_owned(),
                    "memory" => format!(
                        "out of memory (the limit is {} MB; see FERROLOG_MEMORY_LIMIT)",
                        self.memory_limit() >> 20
                    ),
                    "program_space" => format!(
                        "out of room for clauses, atoms, tries and streams (the limit is {} MB; see the flag \
                         program_space_limit)",
                        self.program_space.limit >> 20
                    ),
                    "nested_queries" | "nested_loads" => format!("too many {}", self.noun(resource)),
                    _ => format!("out of {}", self.noun(resource)),
                },
            ),
            ("syntax_error", &[what]) => (
                "syntax",
                match first {
                    "end_of_file" | "end_of_clause" => format!("unexpected {}", self.noun(what)),
                    _ => self.noun(what),
                },
            ),
            ("not_implemented", &[kind, culprit]) => {
                ("", format!("ferrolog does not support the {} {}", self.noun(kind), self.shown(culprit)))
            }
            ("system_error", []) => ("system", "the operating system reports a failure".to_owned()),
            ("rust_error", &[message]) => ("Rust", self.plain(message)),
            ("system_error", &[what]) => ("system", self.plain(what)),
            ("io_error", &[action, stream]) => {
                ("I/O", format!("cannot {} {}", self.noun(action), self.stream_name(stream)))
            }
            ("format", &[words]) => ("format", self.plain(words)),
            ("format_argument_type", &[directive, found]) => {
                ("format", format!("~{} cannot write {}", self.plain(directive), self.described(found)))
            }
            ("assertion_error" | "assertion_failed", [.., goal]) => {
                ("", format!("assertion failed: {}", self.shown(*goal)))
            }
            _ => return None,
        })
    }

    fn mismatch(&self, expected: Term, found: Term) -> String {
        let noun = self.noun(expected);
        let article = match self.name_of(expected) {
            "text" => "",
            _ if expected.is_compound() => "",
            _ if noun.starts_with(['a', 'e', 'i', 'o', 'u']) => "an ",
            _ => "a ",
        };
        format!("expected {article}{noun}, but found {}", self.described(found))
    }

    /// The predicates that have the name of a missing one, as a remark.
    fn namesakes(&self, indicator: Term) -> String {
        let unqualified = indicator.as_struct(names::COLON).map_or(indicator, |[_, rest]| rest.deref());
        let name = unqualified.arguments().next().and_then(Term::as_atom);
        let mut arities: Vec<usize> = (self.database.predicates().map(|id| self.database.predicate(id)))
            .filter(|other| matches!(other.definition, Definition::Clauses | Definition::Builtin(_)))
            .filter(|other| {
                matches!(other.module, ModuleId::USER | ModuleId::SYSTEM) && Some(other.functor.name()) == name
            })
            .map(|other| other.functor.arity())
            .collect();
        arities.sort_unstable();
        arities.dedup();
        let name = name.map_or_else(String::new, |name| self.quoted(name.into()));
        let indicators: Vec<String> = arities.iter().map(|arity| format!("{name}/{arity}")).collect();
        if indicators.is_empty() { String::new() } else { format!(" (did you mean {}?)", indicators.join(" or ")) }
    }

    fn name_of(&self, term: Term) -> &str {
        term.functor().map_or("", |functor| self.atoms.name(functor.name()))
    }

    /// The name of a type, a domain or a kind of object, as words.
    fn noun(&self, name: Term) -> String {
        let words = match self.name_of(name) {
            _ if !name.is_atom() => return self.shown(name),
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
    fn described(&self, term: Term) -> String {
        let kind = match term.view() {
            View::Var(_) => return "an unbound variable".to_owned(),
            View::Atom(names::NIL) => return "the empty list".to_owned(),
            View::Atom(_) => "the atom ",
            View::Number(_) if term.is_float() => "the float ",
            View::Number(_) => "the integer ",
            View::String(_) => "the string ",
            View::Compound(_) => "",
        };
        format!("{kind}{}", self.shown(term))
    }

    /// A stream by its file or its alias, if it has one.
    fn stream_name(&self, stream: Term) -> String {
        Machine::as_stream(stream)
            .and_then(|id| self.streams.name(id))
            .map_or_else(|| self.plain(stream), str::to_owned)
    }

    fn plain(&self, term: Term) -> String {
        self.atomic_text(term).map_or_else(|| self.shown(term), String::from)
    }

    /// A term as it would be typed, cut short if it is large.
    pub(crate) fn shown(&self, term: Term) -> String {
        let variable_names = self.lettered_variables(term);
        let options =
            WriteOptions { max_depth: DEPTH, priority: ARGUMENT_PRIORITY, variable_names, ..WriteOptions::writeq() };
        self.excerpt(term, &options, LENGTH)
    }
}
