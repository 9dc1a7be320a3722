//! `bagof/3` and `setof/3`: `findall/3` of each instance with its *witness*, the goal's free variables, and then one
//! solution for each group of instances whose witnesses are variants.

use rustc_hash::FxHashSet;

use super::Builtin;
use crate::term::names;
use crate::{Machine, Solved, Stop, Term};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::nondet("bagof(?,^,?)", |m, a| collect(m, a, false)),
    Builtin::nondet("setof(?,^,?)", |m, a| collect(m, a, true)),
    Builtin::nondet("$$bag_groups(+,+,?,?)", groups),
];

fn collect(m: &mut Machine, arguments: &[Term], sorted: bool) -> Solved {
    let (template, (mut module, mut goal)) = (arguments[0], m.strip_module(arguments[1], m.context));
    let mut bound: FxHashSet<Term> = m.variables(template).into_iter().collect();
    let mut passed = FxHashSet::default();
    while let Some([quantified, inner]) = goal.as_struct(names::CARET) {
        if !passed.insert(goal) {
            return Err(m.representation_error("acyclic_term"));
        }
        bound.extend(m.variables(quantified));
        (module, goal) = m.strip_module(inner, module);
    }
    m.expect_callable(goal)?;
    m.expect_partial_list(arguments[2])?;
    let mut free = m.variables(goal);
    free.retain(|var| !bound.contains(var));
    let witness = m.list(free);
    let instance = if witness == Term::NIL { template } else { m.cons(witness, template) };
    let (goal, found) = (m.qualified(module, goal), m.new_var());
    let steps = [
        m.structure(names::FINDALL, [instance, goal, found]),
        m.structure(names::BAG_GROUPS, [Term::count(sorted.into()), found, witness, arguments[2]]),
    ];
    let steps = m.structure(names::COMMA, steps);
    Err(Stop::Call(m.qualified(crate::database::ModuleId::SYSTEM, steps)))
}

fn groups(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (sorted, found, witness, result) = (arguments[0] == Term::int(1), arguments[1], arguments[2], arguments[3]);
    if witness == Term::NIL {
        let bag = if sorted { set_of(m, found.list_prefix().0.collect()) } else { found };
        return Ok(bag != Term::NIL && m.unify(bag, result));
    }
    let mut pairs: Vec<[Term; 2]> = found.list_prefix().0.filter_map(Term::as_cons).collect();
    // Once all witnesses draw their variables from one pool, in order, those that were variants are identical.
    let mut pool = Vec::new();
    for &[witness, _] in &pairs {
        for (index, var) in m.variables(witness).into_iter().enumerate() {
            match pool.get(index) {
                Some(&shared) => _ = m.unify(var, shared),
                None => pool.push(var),
            }
        }
    }
    pairs.sort_by(|a, b| m.compare(a[0], b[0]));
    let runs: Vec<_> = pairs.chunk_by(|a, b| m.identical(a[0], b[0])).collect();
    let group = |run: &[[Term; 2]]| {
        let instances = run.iter().map(|&[_, instance]| instance);
        let bag = if sorted { set_of(m, instances.collect()) } else { m.list(instances) };
        m.cons(run[0][0], bag)
    };
    let solutions: Vec<Term> = runs.into_iter().map(group).collect();
    let pattern = m.cons(witness, result);
    m.solutions(pattern, &solutions)
}

fn set_of(m: &mut Machine, mut instances: Vec<Term>) -> Term {
    instances.sort_by(|&a, &b| m.compare(a, b));
    instances.dedup_by(|a, b| m.identical(*a, *b));
    m.list(instances)
}
