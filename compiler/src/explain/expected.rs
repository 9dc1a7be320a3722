//! The mode that a reader would expect of a predicate that nothing calls.
//!
//! An argument is an input if the clauses tell cases apart by it, if a body needs its value before giving it one, or
//! if a fact only passes it on to a later argument. The rest are outputs. What a body needs depends on what its callees
//! need, so this is repeated until nothing changes, which happens because arguments only ever become inputs.

use ferrolog_runtime::Machine;
use ferrolog_runtime::form::{Expr, Goal, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use super::reasons::reread;
use crate::Given;
use crate::program::{Clause, Predicate, PredicateIndex, Program, Target};
use crate::written::Neck;

/// What is asked of an argument, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
enum Need {
    Nothing,
    Term,
    Number,
}

pub(super) struct Modes {
    needs: Vec<Vec<Need>>,
    /// The predicates that another calls.
    called: FxHashSet<PredicateIndex>,
}

impl Modes {
    pub(super) fn of(m: &Machine, program: &Program) -> Modes {
        let needs = program.predicates.iter().map(|predicate| needs_of_heads(m, predicate)).collect();
        let mut modes = Modes { needs, called: FxHashSet::default() };
        loop {
            let before = modes.needs.clone();
            for (index, predicate) in program.predicates.iter().enumerate().rev() {
                predicate.clauses.iter().for_each(|clause| modes.learn(program, PredicateIndex(index), clause));
            }
            if modes.needs == before {
                return modes;
            }
        }
    }

    pub(super) fn is_called(&self, predicate: PredicateIndex) -> bool {
        self.called.contains(&predicate)
    }

    /// The expected mode, or the one asked for with its ground arguments taken for integers where they are numbers.
    pub(super) fn of_predicate(&self, predicate: PredicateIndex, asked: Option<&[Given]>) -> Vec<Given> {
        let given = |(position, need)| match (asked.map(|asked| asked[position]), need) {
            (None | Some(Given::Ground), Need::Number) => Given::Int,
            (Some(given), _) => given,
            (None, Need::Term) => Given::Ground,
            (None, Need::Nothing) => Given::Output,
        };
        let mut needs = self.needs[predicate.0].clone();
        // A relation with nothing else to go by is read from left to right.
        if needs.len() > 1 && needs.iter().all(|&need| need == Need::Nothing) {
            needs[0] = Need::Term;
        }
        needs.into_iter().enumerate().map(given).collect()
    }

    fn learn(&mut self, program: &Program, index: PredicateIndex, clause: &Clause) {
        // What the first goal that mentions each variable asks of it.
        let mut first: FxHashMap<Var, Need> = FxHashMap::default();
        let (mut goals, mut negated) = (Vec::new(), Vec::new());
        clause.for_each_goal(&mut |goal| goals.push(goal));
        for goal in goals {
            let mut meet = |need: Need, var: Var| _ = first.entry(var).or_insert(need);
            match goal {
                Goal::Is(result, value) => {
                    value.for_each_var(&mut |var| meet(Need::Number, var));
                    result.for_each_var(&mut |var| meet(Need::Nothing, var));
                }
                Goal::Compare(..) => goal.for_each_var(&mut |var| meet(Need::Number, var)),
                Goal::Test(..) | Goal::Identical(..) => goal.for_each_var(&mut |var| meet(Need::Term, var)),
                Goal::Unify(..) => goal.for_each_var(&mut |var| meet(Need::Nothing, var)),
                Goal::Call(module, functor, arguments) => {
                    let needs = self.needs_of_call(index, program.targets.get(&(*module, *functor)));
                    for (position, argument) in arguments.iter().enumerate() {
                        let need = within(argument, needs.get(position).copied().unwrap_or(Need::Nothing));
                        argument.for_each_var(&mut |var| meet(need, var));
                    }
                }
                // A negation binds nothing.
                Goal::If(test) if test.then == [Goal::Fail] && !test.condition.contains(&Goal::Fail) => {
                    goal.for_each_var(&mut |var| {
                        if !first.contains_key(&var) {
                            negated.push(var);
                        }
                    });
                }
                Goal::Or(_) | Goal::If(_) | Goal::Cut | Goal::Barrier(_) | Goal::Fail => {}
            }
        }
        for var in negated {
            first.entry(var).and_modify(|need| *need = Need::Term.max(*need));
        }
        let needs = &mut self.needs[index.0];
        // A variable that stands in several arguments gets its value from one that is an input already, or the first.
        let mut positions: Vec<usize> = (0..needs.len()).collect();
        positions.sort_by_key(|&position| needs[position] == Need::Nothing);
        for position in positions {
            let argument = &clause.head[position];
            argument.for_each_var(&mut |var| {
                needs[position] = needs[position].max(within(argument, first.remove(&var).unwrap_or(Need::Nothing)));
            });
        }
    }

    fn needs_of_call(&mut self, caller: PredicateIndex, target: Option<&Target>) -> Vec<Need> {
        match target {
            Some(&Target::Compiled(callee)) => {
                if callee != caller {
                    self.called.insert(callee);
                }
                self.needs[callee.0].clone()
            }
            Some(Target::Builtin(builtin, _)) if !builtin.name().starts_with('$') => {
                builtin.modes().map(|mode| if matches!(mode, '-' | '?') { Need::Nothing } else { Need::Term }).collect()
            }
            Some(Target::Builtin(..) | Target::Interpreted { .. }) | None => Vec::new(),
        }
    }
}

/// What a need means across the boundary of a compound term: neither it nor its part need be a number.
fn within(term: &Expr, need: Need) -> Need {
    if matches!(term, Expr::Var(_)) { need } else { need.min(Need::Term) }
}

fn needs_of_heads(m: &Machine, predicate: &Predicate) -> Vec<Need> {
    let (arity, clauses) = (predicate.functor.arity(), &predicate.clauses);
    let mut needs = vec![Need::Nothing; arity];
    let written = clauses.first().and_then(|clause| reread(m, clause.place?, Some(predicate.id), 0));
    if arity >= 2 && written.is_some_and(|written| written.rule().neck == Neck::Grammar) {
        needs[arity - 2] = Need::Term;
        return needs;
    }
    let is_switched = |position: usize| match position {
        0 => clauses.iter().any(|clause| clause.head[0].key().is_some()),
        _ => clauses.iter().any(|clause| recurses_on(predicate, clause, position)),
    };
    if let Some(position) = (0..arity).find(|&position| is_switched(position)) {
        needs[position] = Need::Term;
    }
    for head in clauses.iter().filter(|clause| clause.body.iter().all(|goal| *goal == Goal::Cut)).map(|it| &it.head) {
        let is_passed_on =
            |&position: &usize| head[position].key().is_none() && head[position + 1..].contains(&head[position]);
        (0..arity).filter(is_passed_on).for_each(|position| needs[position] = Need::Term);
    }
    needs
}

/// Whether a clause calls its own predicate on a part of the argument at `position`.
fn recurses_on(predicate: &Predicate, clause: &Clause, position: usize) -> bool {
    let Expr::Compound(_, parts) = &clause.head[position] else { return false };
    clause.body.iter().any(|goal| {
        matches!(goal, Goal::Call(_, functor, arguments)
            if *functor == predicate.functor && parts.contains(&arguments[position]))
    })
}
