//! Running directives, and the goals that they leave for later.

use ferrolog_reader::Diagnostic;

use crate::database::{ModuleId, Place};
use crate::term::{Stored, names};
use crate::{Fallible, Machine, Stop, Term};

/// A goal that is to run later.
#[derive(Clone)]
pub(crate) struct Deferred {
    pub(crate) goal: Stored,
    pub(crate) module: ModuleId,
    place: Option<Place>,
}

impl Deferred {
    fn bytes(&self) -> usize {
        2 * size_of::<Deferred>() + size_of_val(self.goal.cells())
    }
}

/// When a goal of `initialization/2` runs.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum When {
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

impl Machine {
    /// Runs a directive of the current file.
    pub(super) fn load_directive(&mut self, goal: Term, place: Place) -> Fallible<()> {
        self.loader.load().place = place;
        let module = self.loader.module();
        self.note_directive(goal, place);
        self.count_if_asked_by(goal);
        if !self.is_declaration(goal, module) {
            self.loader.ran_goals = true;
            self.loader.started |= self.strip_module(goal, module).1 == names::MAIN.into();
        }
        self.run_goal(goal, module, Some(place), Occasion::Directive)
    }

    /// Runs a goal once, and reports its failure or its error.
    fn run_goal(&mut self, goal: Term, module: ModuleId, place: Option<Place>, occasion: Occasion) -> Fallible<()> {
        let is_declaration = self.is_declaration(goal, module);
        if !is_declaration {
            if self.loader.is_stopped && occasion != Occasion::Halt {
                return Ok(());
            }
            if self.is_rehearsing() {
                place.inspect(|&place| self.rehearse_goal(goal, module, place));
                return Ok(());
            }
            self.tell_observer(|observer, m| observer.before_goal(m));
        }
        self.loader.goals_running += usize::from(!is_declaration);
        let solved = match self.is_rehearsing() {
            true => self.rehearse_declaration(goal, module, place),
            false => self.once_reclaiming(goal, module),
        };
        self.loader.goals_running -= usize::from(!is_declaration);
        let goal_failed = |m: &mut Machine| {
            let arguments = [m.atom("directive"), m.qualified(module, goal)];
            m.term("goal_failed", &arguments)
        };
        match (solved, occasion) {
            (Ok(true), _) => Ok(()),
            (Ok(false), _) => {
                // What a rule set has failed to do may have been to deny something.
                let complaint = if self.loader.is_loading_set() { Diagnostic::error } else { Diagnostic::warning };
                let complaint = complaint(format!("the directive failed: {}", self.quoted(goal)));
                self.report_loading(complaint, place, |m| match occasion {
                    Occasion::Initialization => m.initialization_message("initialization_failure", &[goal], place),
                    Occasion::Directive | Occasion::Halt => goal_failed(m),
                })
            }
            (Err(Stop::Throw(ball)), Occasion::Directive) if !self.ends_load(ball) => {
                self.report_exception(ball, place)?;
                let warning = Diagnostic::warning(format!("the directive failed: {}", self.shown(goal)));
                self.offer_to_hook(&warning, goal_failed).map(drop)
            }
            (Err(Stop::Throw(ball)), Occasion::Initialization | Occasion::Halt) if !self.is_interruption(ball) => {
                let error = Diagnostic::error(self.describe_exception(ball));
                self.report_loading(error, place, |m| match occasion {
                    Occasion::Initialization => m.initialization_message("initialization_error", &[goal, ball], place),
                    Occasion::Directive | Occasion::Halt => ball,
                })
            }
            (Err(stop), _) => Err(stop),
        }
    }

    /// `Name(Arguments..., File:Line)`.
    fn initialization_message(&mut self, name: &str, arguments: &[Term], place: Option<Place>) -> Term {
        let place = place.map_or(names::MINUS.into(), |place| self.place_term(place));
        self.term(name, &[arguments, &[place]].concat())
    }

    /// Whether an exception comes from outside the goal that it stops.
    fn is_interruption(&self, ball: Term) -> bool {
        let is_time_limit = ball.as_atom().is_some_and(|name| self.atoms.name(name) == "time_limit_exceeded");
        ball == names::ABORTED.into() || is_time_limit && !self.loader.is_reading_program()
    }

    /// Whether an exception goes on to whoever has asked for the load. An `error/2` costs only the term that raised it.
    pub(super) fn ends_load(&self, ball: Term) -> bool {
        let has_caller = self.loader.loads.last().is_some_and(|load| load.options.has_caller);
        self.is_interruption(ball)
            || has_caller && !self.loader.is_reading_program() && ball.as_struct::<2>(names::ERROR).is_none()
    }

    /// `initialization/2`.
    pub(crate) fn initialization(&mut self, goal: Term, module: ModuleId, when: When) -> Fallible<()> {
        match when {
            When::Main => self.loader.main = Some(Deferred { goal: self.store(goal), module, place: None }),
            _ if self.loader.place().is_none() => return self.run_goal(goal, module, None, Occasion::Initialization),
            When::AfterLoad => self.defer(goal, module).map(|goal| self.loader.initializations.push(goal))?,
            When::Program => self.defer(goal, module).map(|goal| self.loader.program_goals.push(goal))?,
        }
        Ok(())
    }

    /// Runs the goals of the load that has just ended, which are those from position `first` on.
    pub(super) fn run_initializations(&mut self, first: usize) -> Fallible<()> {
        if self.loader.loads.is_empty() {
            self.loader.initializations.append(&mut self.loader.program_goals);
        }
        for position in first..self.loader.initializations.len() {
            let deferred @ Deferred { module, place, .. } = self.loader.initializations[position].clone();
            let goal = self.take_up(&deferred);
            self.loader.started = true;
            self.run_goal(goal, module, place, Occasion::Initialization)?;
        }
        Ok(())
    }

    /// `at_halt/1`. The goals of directives run in their order, and after those that the running program gave.
    pub(crate) fn at_halt(&mut self, goal: Term, module: ModuleId) -> Fallible<()> {
        let deferred = self.defer(goal, module)?;
        match deferred.place {
            Some(_) => self.loader.at_halt_mut().push_back(deferred),
            None => self.loader.at_halt_mut().push_front(deferred),
        }
        Ok(())
    }

    /// Keeps a goal for later. It is charged to the program space until [`Machine::take_up`].
    fn defer(&mut self, goal: Term, module: ModuleId) -> Fallible<Deferred> {
        let deferred = Deferred { goal: self.store(goal), module, place: self.loader.place() };
        self.reserve_program_space(deferred.bytes()).map(|()| deferred)
    }

    fn take_up(&mut self, deferred: &Deferred) -> Term {
        self.program_space.reserved -= deferred.bytes();
        self.load(&deferred.goal)
    }

    /// Runs the goals of `at_halt/1`.
    pub fn run_halt_hooks(&mut self) {
        while let Some(deferred @ Deferred { module, place, .. }) = self.loader.at_halt_mut().pop_front() {
            let goal = self.take_up(&deferred);
            // The program is halting already.
            let _ = self.run_goal(goal, module, place, Occasion::Halt);
        }
    }
}
