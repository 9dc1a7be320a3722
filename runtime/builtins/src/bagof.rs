//! `bagof/3` and `setof/3`: `findall/3` of each instance with its *witness*, the goal's free variables, and then one
//! solution for each group of instances whose witnesses are variants.

use ferrolog_engine::builtin::Goals;
use ferrolog_engine::database::ModuleId;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::{Fallible, Solved, Stop, Term, names};
use rustc_hash::FxHashSet;

use crate::lists::{Keyed, Order, arrange, sorted};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::nondet("bagof(?,^,?)", |m, a| collect(m, a, false)).pure().with(Goals::Run { kept: 0 }),
    Builtin::nondet("setof(?,^,?)", |m, a| collect(m, a, true)).pure().with(Goals::Run { kept: 0 }),
    Builtin::nondet("$$bag_groups(+,+,?,?)", groups).pure(),
];

fn collect(m: &mut Machine, arguments: &[Term], is_set: bool) -> Solved {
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
        m.structure(names::BAG_GROUPS, [Term::count(is_set.into()), found, witness, arguments[2]]),
    ];
    let steps = m.structure(names::COMMA, steps);
    Err(Stop::Call(m.qualified(ModuleId::SYSTEM, steps)))
}

fn groups(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (is_set, found, witness, result) = (arguments[0] == Term::int(1), arguments[1], arguments[2], arguments[3]);
    if witness == Term::NIL {
        let bag = if is_set { set_of(m, found.list_prefix().0)? } else { found };
        return Ok(bag != Term::NIL && m.unify(bag, result));
    }
    let pairs: Vec<[Term; 2]> = found.list_prefix().0.filter_map(Term::as_cons).collect();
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
    let mut entries = pairs.into_iter().map(|[witness, item]| Keyed { key: witness.deref(), item }).collect();
    arrange(m, &mut entries, Order::ASCENDING)?;
    let runs: Vec<_> = entries.chunk_by(|a, b| m.identical(a.key, b.key)).collect();
    let group = |run: &[Keyed]| {
        let instances = run.iter().map(|entry| entry.item.deref());
        let bag = if is_set { set_of(m, instances)? } else { m.list(instances) };
        Ok(m.cons(run[0].key, bag))
    };
    let solutions = runs.into_iter().map(group).collect::<Fallible<Vec<Term>>>()?;
    let pattern = m.cons(witness, result);
    m.solutions(pattern, &solutions)
}

fn set_of(m: &mut Machine, instances: impl Iterator<Item = Term>) -> Fallible<Term> {
    sorted(m, instances.map(|item| Keyed { key: item, item }).collect(), Order::UNIQUE)
}
