//! The toplevel: it reads queries, runs them, and prints their answers as SWI-Prolog does.
//!
//! On a terminal, [`editor`] reads the queries and the user asks for each further answer. Otherwise the queries come
//! from standard input with no prompts, and each gets all its answers up to [`ANSWER_LIMIT`].
//!
//! This crate must not know how a process starts and ends: `halt/1` is returned to its caller.

mod answer;
mod completion;
mod editor;
mod help;
mod recall;
mod typein;
mod undefined;

use std::sync::Arc;

use ferrolog_builtins::{abort_on_ctrl_c, write_options_of};
use ferrolog_debugger::{restart_tracer, set_tracing, untraced};
use ferrolog_engine::database::ModuleId;
use ferrolog_engine::effects::Effects;
use ferrolog_engine::machine::{Outcome, Query, set_delays};
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_io::messages::{announce, report, shown};
use ferrolog_io::stream::{StreamId, Streams, Style, column, put_text, read_key, styled, with_input, with_output};
use ferrolog_io::write::WriteOptions;
use ferrolog_loader::backtrace::uncaught;
use ferrolog_loader::{expand_goal, operators_of, syntax_of, term_read_in};
use ferrolog_platform::interrupt::Interrupt;
use ferrolog_platform::signal::{INTERRUPT, take_signal};
use ferrolog_reader::chars::is_symbol;
use ferrolog_reader::{Diagnostic, Source, read_clause};
use ferrolog_term::{Fallible, Stop, Term, names};

use self::editor::Editor;

/// The built-ins of this crate.
pub static TOPICS: &[&[Builtin]] = &[&[
    Builtin::det("help", help::help).does(DESCRIBING),
    Builtin::det("help(+)", help::help).does(DESCRIBING),
    Builtin::det("apropos(+)", help::apropos).does(DESCRIBING),
    Builtin::det("list_undefined", undefined::list_undefined).does(DESCRIBING),
    Builtin::det("print_toplevel_variables", recall::print_values).does(Effects::READS_STATE.and(Effects::WRITES)),
    Builtin::semidet("$current_typein_module(-)", typein::current_module).does(Effects::READS_STATE),
    Builtin::det("module(+)", typein::set_module).does(Effects::STATE),
    Builtin::control("prolog", nested_toplevel).at_most_once().does(CONVERSING),
    Builtin::control("break", nested_toplevel).at_most_once().does(CONVERSING),
]];

/// The effects of telling about predicates.
const DESCRIBING: Effects = Effects::READS_CLAUSES.and(Effects::WRITES);
/// The effects of a toplevel, which runs any goal and takes over Ctrl-C.
const CONVERSING: Effects =
    Effects::UNKNOWN.and(Effects::READS).and(Effects::WRITES).and(Effects::WAITS).and(Effects::HANDLES_SIGNALS);

/// The most answers that a query gets when there is nobody to ask.
const ANSWER_LIMIT: usize = 100;

const BANNER: &str = concat!(
    "ferrolog ",
    env!("CARGO_PKG_VERSION"),
    ". End a query with a dot. [file]. loads file.pl; halt. or Ctrl-D leaves.\n\n"
);

const KEYS: &str = "help
    ; or space   next answer        a   all the answers
    . or Enter   stop               t   trace the search for the next answer
    w            write in full      p   abbreviate again
";

/// A variable of a query.
type Binding = (String, Term);

/// How the answers after the one on the screen are asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pace {
    /// By a key for each.
    Asking,
    /// They all follow.
    All,
    /// So many more follow.
    UpTo(usize),
}

struct Toplevel<'m> {
    m: &'m mut Machine,
    /// None if the input is not a terminal.
    editor: Option<Editor>,
    /// Whether the user has asked for answers without abbreviations.
    in_full: bool,
}

/// Answers queries until the input ends. An error is `halt/1`, or trouble with the standard streams.
pub fn toplevel(m: &mut Machine) -> Fallible<()> {
    let editor = Streams::of_mut(m).has_keyboard().then(Editor::new).flatten();
    if editor.is_some() {
        abort_on_ctrl_c(m);
        announce(m, BANNER);
    }
    Toplevel { m, editor, in_full: false }.converse()
}

fn nested_toplevel(m: &mut Machine) -> Next {
    let callee = m.callee;
    let ended = toplevel(m);
    m.conclude(ended.map(|()| true), callee)
}

impl Toplevel<'_> {
    fn converse(&mut self) -> Fallible<()> {
        while let Some(text) = self.next_query()? {
            // A Ctrl-C that came too late for the last query is not meant for this one.
            self.m.signals.withdraw(Interrupt::Abort);
            let checkpoint = self.m.checkpoint();
            let goes_on = self.respond(&text).or_else(|stop| self.complain(stop).map(|()| true))?;
            self.m.roll_back(checkpoint);
            if !goes_on {
                break;
            }
            self.say("\n")?;
        }
        Ok(())
    }

    /// The text of the next query; none at the end of the input.
    fn next_query(&mut self) -> Fallible<Option<String>> {
        let m = &mut *self.m;
        let (tracing, syntax) = (restart_tracer(m), m.syntax);
        let Some(editor) = &mut self.editor else {
            return with_input(m, StreamId::INPUT, |reading| {
                let text = reading.get_clause(syntax)?;
                // What the query reads starts on the next line.
                if reading.peek_char()? == Some('\n') {
                    reading.get_char()?;
                }
                Ok(Some(text))
            });
        };
        with_output(m, StreamId::OUTPUT, |output| Ok(output.flush()?))?;
        if let Some(input) = Streams::of_mut(m).input(StreamId::INPUT) {
            input.discard();
        }
        let prompt = match (tracing, m.flags.debug) {
            (true, _) => "[trace] ?- ",
            (false, true) => "[debug] ?- ",
            (false, false) => "?- ",
        };
        Ok(editor.query(m, prompt))
    }

    /// Runs a query, and says whether to read another.
    fn respond(&mut self, text: &str) -> Fallible<bool> {
        let (text, module) = (text.trim_start(), typein::module(self.m));
        let syntax = if module == ModuleId::USER { self.m.syntax } else { syntax_of(self.m, module) };
        let mut parsed = match read_clause(text, &mut 0, operators_of(self.m, module), syntax) {
            None => return Ok(false),
            Some(Ok(parsed)) => parsed,
            Some(Err(error)) => {
                let source = Arc::new(Source::new("query".to_owned(), text.to_owned()));
                report(self.m, &Diagnostic::syntax(source, &error));
                return Ok(true);
            }
        };
        let recalled = recall::take_marks(&mut parsed);
        let (goal, variables) = term_read_in(self.m, &parsed, module)?;
        for number in recalled {
            recall::recall(self.m, parsed.variables[number].name, variables[number])?;
        }
        if goal == names::END_OF_FILE.into() {
            return Ok(false);
        }
        let named = parsed.variables.iter().zip(variables).filter(|(written, _)| written.name != "_");
        let bindings: Vec<Binding> = named.map(|(written, variable)| (written.name.to_owned(), variable)).collect();
        // A query may be pasted with its prompt.
        let goal = goal.as_struct(names::QUERY).map_or(goal, |[goal]| goal);
        let goal = untraced(self.m, |m| expand_goal(m, goal, module))?;

        // A directive may have had an undefined solution.
        set_delays(self.m, Term::NIL);
        let mut query = self.m.open_query(goal, module)?;
        self.m.allow_reclaiming();
        let ended = match self.answers(&mut query, &bindings) {
            Ok(outcome) => outcome,
            Err(Stop::Halt(status)) => Outcome::Halted(status),
            Err(stop) => Outcome::Raised(self.m.store(stop.into_ball())),
        };
        match self.m.close_query(query, false).unwrap_or(ended) {
            Outcome::Succeeded | Outcome::Failed => Ok(true),
            Outcome::Raised(ball) => Err(Stop::Throw(self.m.load(&ball))),
            Outcome::Halted(status) => Err(Stop::Halt(status)),
        }
    }

    /// Prints as many answers as are wanted, and returns how the search for the last one ended.
    fn answers(&mut self, query: &mut Query, bindings: &[Binding]) -> Fallible<Outcome> {
        let mut pace = if self.editor.is_some() { Pace::Asking } else { Pace::UpTo(ANSWER_LIMIT - 1) };
        loop {
            match self.m.next_solution(query) {
                Outcome::Succeeded => {}
                Outcome::Failed => {
                    let no = styled(self.m, StreamId::OUTPUT, Style::Failure, "false.");
                    return self.say_afresh(&(no + "\n")).map(|()| Outcome::Failed);
                }
                trouble => return Ok(trouble),
            }
            recall::remember(self.m, bindings);
            let has_more = self.m.has_alternatives();
            let sticks_to_dot = self.show(bindings)?.ends_with(is_symbol);
            if !has_more {
                return self.say(if sticks_to_dot { " .\n" } else { ".\n" }).map(|()| Outcome::Succeeded);
            }
            let next = match pace {
                Pace::Asking => self.ask(bindings)?,
                Pace::All => self.say(" ").map(|()| Some(Pace::All))?,
                Pace::UpTo(more) => self.say(" ").map(|()| more.checked_sub(1).map(Pace::UpTo))?,
            };
            self.say(if next.is_some() { ";\n" } else { ".\n" })?;
            match (next, pace) {
                (Some(next), _) => pace = next,
                (None, Pace::UpTo(_)) => {
                    let remark = format!("% Stopped after {ANSWER_LIMIT} answers; there may be more.\n");
                    return self.say(&remark).map(|()| Outcome::Succeeded);
                }
                (None, _) => return Ok(Outcome::Succeeded),
            }
        }
    }

    /// Prints the answer that the query stands at, and returns its text.
    fn show(&mut self, bindings: &[Binding]) -> Fallible<String> {
        let options = write_options_of(self.m, "answer_write_options")?;
        let options = WriteOptions { max_depth: if self.in_full { 0 } else { options.max_depth }, ..options };
        let mut text = untraced(self.m, |m| answer::text(m, bindings, options))?;
        if text.is_empty() {
            text = styled(self.m, StreamId::OUTPUT, Style::Strong, "true");
        }
        self.say_afresh(&text).map(|()| text)
    }

    /// Asks whether to go on, and at what pace.
    fn ask(&mut self, bindings: &[Binding]) -> Fallible<Option<Pace>> {
        loop {
            match read_key(self.m, StreamId::OUTPUT, " ")? {
                Some(';' | ' ' | '\t' | 'n' | 'r') => return Ok(Some(Pace::Asking)),
                Some('a') => return Ok(Some(Pace::All)),
                Some('t') => {
                    set_tracing(self.m, true);
                    return Ok(Some(Pace::Asking));
                }
                Some('.' | '\r' | '\n' | 'c' | 'q' | '\x03' | '\x04') | None => return Ok(None),
                Some(key @ ('w' | 'p')) => {
                    self.in_full = key == 'w';
                    self.say(if self.in_full { "write\n" } else { "print\n" })?;
                }
                Some('h' | '?') => self.say(KEYS)?,
                Some(_) => self.say("unknown key (h for help)\n")?,
            }
            self.show(bindings)?;
        }
    }

    /// Reports an exception that nothing caught. Only `halt/1` gets through.
    fn complain(&mut self, stop: Stop) -> Fallible<()> {
        let Stop::Throw(ball) = stop else { return Err(stop) };
        let ball = ball.deref();
        if ball == names::ABORTED.into() {
            // The terminal has echoed any Ctrl-C on this line.
            if take_signal(INTERRUPT) && column(self.m, StreamId::OUTPUT) == 0 {
                self.say("\n")?;
            }
            announce(self.m, "% Execution aborted\n");
            return Ok(());
        }
        let (mut error, term) = (untraced(self.m, |m| uncaught(m, ball)), shown(self.m, ball));
        if !error.message.contains(&term) {
            error.notes.push(format!("term: {term}"));
        }
        report(self.m, &error);
        Ok(())
    }

    fn say(&mut self, text: &str) -> Fallible<()> {
        put_text(self.m, StreamId::OUTPUT, text)
    }

    /// Like [`Toplevel::say`], at the start of a line.
    fn say_afresh(&mut self, text: &str) -> Fallible<()> {
        if column(self.m, StreamId::OUTPUT) > 0 {
            self.say("\n")?;
        }
        self.say(text)
    }
}
