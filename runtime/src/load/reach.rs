//! What running a goal could come to, judged from the clauses loaded so far. A build asks before it reads on past a
//! directive that it will not run, and before it trusts an expansion hook.

use rustc_hash::FxHashSet;

use crate::database::{Definition, MetaArgument, ModuleId, PredicateId};
use crate::term::{Functor, names};
use crate::{Fallible, Machine, Term};

/// Built-ins that change how text is read.
const READING: &[&str] =
    &["op", "char_conversion", "consult", "ensure_loaded", "use_module", "reexport", "load_files", ".", "apply"];
/// The flags that do.
pub(super) const READING_FLAGS: &[&str] = &["double_quotes", "back_quotes", "character_escapes", "iso"];
/// Built-ins that only look at what has been loaded and declared.
#[rustfmt::skip]
const INSPECTING: &[&str] = &[
    "clause", "current_arithmetic_function", "current_module", "current_op", "current_predicate", "exists_source",
    "predicate_property", "prolog_load_context", "source_location",
];
/// Built-ins that change that, beside the asserts.
const CHANGING: &[&str] = &["abolish", "create_prolog_flag", "dynamic", "erase", "retract", "retractall"];
/// The flags that differ from one process to the next.
const PROCESS_FLAGS: &[&str] = &["argv", "os_argv", "pid", "executable", "cpu_count", "tty_control", "color_term"];

/// What a goal can reach.
#[derive(Default)]
pub(super) struct Reach {
    /// Something that changes how text is read, or a goal that is not known.
    pub(super) reading: bool,
    /// A side effect, or the state of the world outside the program.
    pub(super) state: bool,
    /// A look at clauses that may change, or at flags.
    pub(super) inspects: bool,
    /// A change to clauses or flags.
    pub(super) changes: bool,
    /// The predicates with clauses that it reaches.
    pub(super) seen: FxHashSet<PredicateId>,
    waiting: Vec<(Term, ModuleId, MetaArgument)>,
}

impl Reach {
    /// What an unknown goal can reach.
    pub(super) fn unknown() -> Reach {
        Reach { reading: true, ..Reach::default() }
    }
}

impl Machine {
    pub(super) fn reach(&mut self, goal: Term, module: ModuleId) -> Fallible<Reach> {
        let mut reach = Reach { waiting: vec![(goal, module, MetaArgument::Closure(0))], ..Reach::default() };
        while let Some((goal, module, usage)) = reach.waiting.pop().filter(|_| !reach.reading) {
            let (module, goal) = self.strip_module(goal, module);
            let goal = match usage {
                MetaArgument::Grammar if !goal.is_var() => {
                    let (before, after) = (self.new_var(), self.new_var());
                    self.translate_body(goal, before, after).unwrap_or(names::TRUE.into())
                }
                _ => goal,
            };
            // A library's variable goals are meta arguments, which were looked at where it was called.
            reach.reading |= goal.is_var() && !self.database.module(module).is_library;
            let extra = if let MetaArgument::Closure(extra) = usage { extra.into() } else { 0 };
            let Some(functor) = goal.functor() else { continue };
            let functor = Functor::new(functor.name(), Functor::MAX_ARITY.min(functor.arity() + extra));
            match self.resolve(module, functor)? {
                Some(id) => self.reach_predicate(id, goal, module, &mut reach),
                None => reach.inspects = true,
            }
        }
        Ok(reach)
    }

    fn reach_predicate(&mut self, id: PredicateId, goal: Term, module: ModuleId, reach: &mut Reach) {
        let mut arguments = goal.arguments();
        let mut calls = false;
        for usage in self.meta_arguments(id) {
            let argument = arguments.next();
            if !matches!(usage, MetaArgument::Plain | MetaArgument::Qualified) {
                // An argument that a closure will be given later is not known.
                reach.waiting.push((argument.unwrap_or_else(|| self.new_var()), module, usage));
                calls = true;
            }
        }
        let predicate = self.database.predicate(id);
        let name = self.atoms.shared_name(predicate.functor.name());
        let first = goal.arguments().next().map(|first| self.strip_module(first, module).1);
        let predicate = self.database.predicate(id);
        match (predicate.definition, first) {
            (Definition::Builtin(_), Some(flag)) if &*name == "set_prolog_flag" => {
                reach.reading |= flag.as_atom().is_none_or(|flag| READING_FLAGS.contains(&self.atoms.name(flag)));
                (reach.state, reach.changes) = (true, true);
            }
            (Definition::Builtin(_), Some(flag)) if &*name == "current_prolog_flag" => {
                reach.state |= flag.as_atom().is_none_or(|flag| PROCESS_FLAGS.contains(&self.atoms.name(flag)));
                reach.inspects = true;
            }
            (Definition::Builtin(_), _) if INSPECTING.contains(&&*name) => reach.inspects = true,
            (Definition::Builtin(_), Some(clause)) if name.starts_with("assert") => {
                let [head, body] = clause.as_struct(names::NECK).unwrap_or([clause, names::TRUE.into()]);
                let head = self.strip_module(head, module).1.functor().map(Functor::name);
                reach.reading |= matches!(head, Some(names::TERM_EXPANSION | names::GOAL_EXPANSION));
                reach.reading |= head.is_some_and(|name| self.atoms.name(name) == "file_search_path");
                reach.waiting.push((body, module, MetaArgument::Closure(0)));
                (reach.state, reach.changes) = (true, true);
            }
            (Definition::Builtin(builtin), _) => {
                let is_arithmetic =
                    builtin.signature.ends_with("(+,+)") && name.contains(['<', '>', '=']) || &*name == "is";
                reach.changes |= CHANGING.contains(&&*name);
                reach.reading |= READING.contains(&&*name);
                reach.state |= !(builtin.pure || calls || is_arithmetic || &*name == "throw");
            }
            _ if reach.seen.insert(id) => {
                let is_hook = matches!(predicate.functor.name(), names::TERM_EXPANSION | names::GOAL_EXPANSION);
                reach.inspects |= predicate.dynamic && !is_hook;
                for clause in predicate.clauses().filter(|clause| clause.is_rule()).cloned().collect::<Vec<_>>() {
                    let [_, body] = clause.load(self);
                    reach.waiting.push((body, clause.module, MetaArgument::Closure(0)));
                }
            }
            _ => {}
        }
    }
}
