//! Running directives, and the goals that they leave for later.

use ferrolog_engine::Machine;
use ferrolog_engine::database::{ModuleId, Place};
use ferrolog_engine::form::count_if_asked_by;
use ferrolog_io::messages::{report, shown};
use ferrolog_io::write::quoted;
use ferrolog_reader::Diagnostic;
use ferrolog_term::{Fallible, Stop, Stored, Term, names};

use crate::Loader;
use crate::backtrace::uncaught;
use crate::declarations::is_declaration;
use crate::lacks::{is_for_want_of_foreign_code, skips_foreign_code};
use crate::observer::tell_observer;
use crate::rehearsal::{note_directive, rehearse_declaration, rehearse_goal};
use crate::reports::{offer_to_hook, place_term, report_exception, report_loading};

/// A goal that is to run later.
#[derive(Clone)]
pub struct Deferred {
    pub goal: Stored,
    pub module: ModuleId,
    place: Option<Place>,
}

impl Deferred {
    fn bytes(&self) -> usize {
        2 * size_of::<Deferred>() + self.goal.bytes()
    }
}

/// When a goal of `initialization/2` runs.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum When {
    /// After its file.
    AfterLoad,
    /// After the outermost file.
    Program,
    /// As the program's main goal.
    Main,
}

/// What a goal is run as, which messages about it say.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Occasion {
    Directive,
    Initialization,
    Halt,
}

/// Runs a directive of the current file.
pub(crate) fn load_directive(m: &mut Machine, goal: Term, place: Place) -> Fallible<()> {
    let loader = Loader::of_mut(m);
    loader.load().place = place;
    let module = loader.module();
    if skips_foreign_code(m, goal) {
        return Ok(());
    }
    note_directive(m, goal, place);
    count_if_asked_by(m, goal);
    let is_declaration = is_declaration(m, goal, module);
    if !is_declaration {
        let is_main = m.strip_module(goal, module).1 == names::MAIN.into();
        let loader = Loader::of_mut(m);
        loader.ran_goals = true;
        loader.started |= is_main;
    }
    let outer = std::mem::replace(&mut Loader::of_mut(m).load().is_declaring, is_declaration);
    let ran = run_goal(m, goal, module, Some(place), Occasion::Directive);
    Loader::of_mut(m).load().is_declaring = outer;
    ran
}

/// Runs a goal once, and reports its failure or its error.
fn run_goal(m: &mut Machine, goal: Term, module: ModuleId, place: Option<Place>, occasion: Occasion) -> Fallible<()> {
    let is_declaration = is_declaration(m, goal, module);
    if !is_declaration {
        if Loader::of(m).is_stopped && occasion != Occasion::Halt {
            return Ok(());
        }
        if Loader::of(m).is_rehearsing() {
            if let Some(place) = place {
                rehearse_goal(m, goal, module, place);
            }
            return Ok(());
        }
        if place.is_none_or(|place| Loader::of(m).folder_kind(place.file).is_none()) {
            tell_observer(m, |observer, m| observer.before_goal(m));
        }
    }
    Loader::of_mut(m).goals_running += usize::from(!is_declaration);
    let solved = match Loader::of(m).is_rehearsing() {
        true => rehearse_declaration(m, goal, module, place),
        false => m.once_reclaiming(goal, module),
    };
    Loader::of_mut(m).goals_running -= usize::from(!is_declaration);
    let goal_failed = |m: &mut Machine| {
        let arguments = [m.atom("directive"), m.qualified(module, goal)];
        m.term("goal_failed", &arguments)
    };
    match (solved, occasion) {
        (Ok(true), _) => Ok(()),
        (Err(Stop::Throw(ball)), _) if place.is_some_and(|it| is_for_want_of_foreign_code(m, ball, it.file)) => Ok(()),
        (Ok(false), _) => {
            // In a rule set this is an error, because the directive may have been meant to deny something.
            let complaint = if Loader::of(m).is_loading_set() { Diagnostic::error } else { Diagnostic::warning };
            let complaint = complaint(format!("the directive failed: {}", quoted(m, goal)));
            report_loading(m, complaint, place, |m| match occasion {
                Occasion::Initialization => initialization_message(m, "initialization_failure", &[goal], place),
                Occasion::Directive | Occasion::Halt => goal_failed(m),
            })
        }
        (Err(Stop::Throw(ball)), Occasion::Directive) if !ends_load(m, ball) => {
            report_exception(m, ball, place)?;
            let warning = Diagnostic::warning(format!("the directive failed: {}", shown(m, goal)));
            offer_to_hook(m, &warning, goal_failed).map(drop)
        }
        (Err(Stop::Throw(ball)), Occasion::Halt) if ball.deref().as_struct::<1>(names::CANCEL_HALT).is_some() => {
            Err(Stop::Throw(ball))
        }
        (Err(Stop::Throw(ball)), Occasion::Initialization | Occasion::Halt) if !is_interruption(m, ball) => {
            let error = uncaught(m, ball);
            report_loading(m, error, place, |m| match occasion {
                Occasion::Initialization => initialization_message(m, "initialization_error", &[goal, ball], place),
                Occasion::Directive | Occasion::Halt => ball,
            })
        }
        (Err(stop), _) => Err(stop),
    }
}

/// `Name(Arguments..., File:Line)`.
fn initialization_message(m: &mut Machine, name: &str, arguments: &[Term], place: Option<Place>) -> Term {
    let place = place.map_or(names::MINUS.into(), |place| place_term(m, place));
    m.term(name, &[arguments, &[place]].concat())
}

/// Whether an exception comes from outside the goal that it stops.
fn is_interruption(m: &Machine, ball: Term) -> bool {
    let is_time_limit = ball.as_atom().is_some_and(|name| m.atoms.name(name) == "time_limit_exceeded");
    ball == names::ABORTED.into() || is_time_limit && !Loader::of(m).is_reading_program()
}

/// Whether an exception goes on to whoever has asked for the load. An `error/2` costs only the term that raised it.
pub(crate) fn ends_load(m: &Machine, ball: Term) -> bool {
    let has_caller = Loader::of(m).loads.last().is_some_and(|load| load.options.has_caller);
    is_interruption(m, ball)
        || has_caller && !Loader::of(m).is_reading_program() && ball.as_struct::<2>(names::ERROR).is_none()
}

/// `initialization/2`.
pub fn initialization(m: &mut Machine, goal: Term, module: ModuleId, when: When) -> Fallible<()> {
    match when {
        When::Main => Loader::of_mut(m).main = Some(Deferred { goal: m.store(goal), module, place: None }),
        _ if Loader::of(m).place().is_none() => return run_goal(m, goal, module, None, Occasion::Initialization),
        When::AfterLoad => defer(m, goal, module).map(|goal| Loader::of_mut(m).initializations.push(goal))?,
        When::Program => defer(m, goal, module).map(|goal| Loader::of_mut(m).program_goals.push(goal))?,
    }
    Ok(())
}

/// Runs the goals of the load that has just ended, which are those from position `first` on.
pub(crate) fn run_initializations(m: &mut Machine, first: usize) -> Fallible<()> {
    let loader = Loader::of_mut(m);
    if loader.loads.is_empty() {
        loader.initializations.append(&mut loader.program_goals);
    }
    for position in first..loader.initializations.len() {
        let deferred @ Deferred { module, place, .. } = Loader::of(m).initializations[position].clone();
        // As after a directive, what backtracking would undo is undone, such as the values of `b_setval/2`.
        let checkpoint = m.checkpoint();
        let goal = load_deferred(m, &deferred);
        Loader::of_mut(m).started = true;
        // An exception that ends the load is on the heap.
        run_goal(m, goal, module, place, Occasion::Initialization).inspect_err(|_| m.commit(checkpoint))?;
        m.roll_back(checkpoint);
    }
    Ok(())
}

/// `at_halt/1`. The goals of directives run in their order, and after those that the running program gave.
pub fn at_halt(m: &mut Machine, goal: Term, module: ModuleId) -> Fallible<()> {
    let deferred = defer(m, goal, module)?;
    let goals = Loader::of_mut(m).at_halt_mut();
    match deferred.place {
        Some(_) => goals.push_back(deferred),
        None => goals.push_front(deferred),
    }
    Ok(())
}

/// Keeps a goal for later. It is charged to the program space until [`load_deferred`].
fn defer(m: &mut Machine, goal: Term, module: ModuleId) -> Fallible<Deferred> {
    let deferred = Deferred { goal: m.store(goal), module, place: Loader::of(m).place() };
    m.reserve_program_space(deferred.bytes()).map(|()| deferred)
}

fn load_deferred(m: &mut Machine, deferred: &Deferred) -> Term {
    m.program_space.reserved -= deferred.bytes();
    m.load(&deferred.goal)
}

/// Whether `halt/1` is to run the goals of `at_halt/1` before it stops anything, so that one of them can cancel it.
pub fn halt_runs_hooks(m: &Machine) -> bool {
    let loader = Loader::of(m);
    loader.may_cancel_halt && !loader.at_halt.is_empty() && !loader.is_rehearsing()
}

/// Runs the goals of `at_halt/1`, and says whether to halt. A goal that cancels that stays for the next time.
pub fn run_halt_hooks(m: &mut Machine) -> bool {
    let may_cancel = std::mem::take(&mut Loader::of_mut(m).may_cancel_halt);
    while let Some(deferred @ Deferred { module, place, .. }) = Loader::of_mut(m).at_halt_mut().pop_front() {
        let goal = m.load(&deferred.goal);
        // The program is halting already, so any other way of stopping ends only the goal.
        if let Err(Stop::Throw(ball)) = run_goal(m, goal, module, place, Occasion::Halt)
            && let Some([reason]) = ball.deref().as_struct(names::CANCEL_HALT).filter(|_| may_cancel)
        {
            let note = Diagnostic::note(format!("the halt is cancelled: {}", shown(m, reason)));
            report(m, &note);
            let loader = Loader::of_mut(m);
            loader.at_halt_mut().push_front(deferred);
            loader.may_cancel_halt = true;
            return false;
        }
        m.program_space.reserved -= deferred.bytes();
    }
    true
}
