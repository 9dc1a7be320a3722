//! `bagof/3` and `setof/3`: `findall/3` of each instance with its *witness*, the goal's free variables, and then one
//! solution for each group of instances whose witnesses are variants.

use ferrolog_engine::builtin::Goals;
use ferrolog_engine::database::ModuleId;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::{Fallible, Solved, Stop, Term, Variables, names};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::sorting::{Entries, Keyed, Order, arrange, sorted};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::nondet("bagof(?,^,?)", |m, a| collect(m, a, false)).pure().with(Goals::Run { kept: 0 }),
    Builtin::nondet("setof(?,^,?)", |m, a| collect(m, a, true)).pure().with(Goals::Run { kept: 0 }),
    Builtin::nondet("$$bag_groups(+,+,?,?)", groups).pure(),
];

/// Only a goal with more prefixes `Variables^` is suspected of being cyclic.
const USUAL_QUANTIFIERS: usize = 16;

fn collect(m: &mut Machine, arguments: &[Term], is_set: bool) -> Solved {
    let (template, (mut module, mut goal)) = (arguments[0], m.strip_module(arguments[1], m.context));
    let mut variables = Variables::default();
    variables.add_all(m, template);
    let (mut depth, mut passed) = (0, FxHashSet::default());
    while let Some([quantified, inner]) = goal.as_struct(names::CARET) {
        depth += 1;
        if depth > USUAL_QUANTIFIERS && !passed.insert(goal) {
            return Err(m.representation_error("acyclic_term"));
        }
        variables.add_all(m, quantified);
        (module, goal) = m.strip_module(inner, module);
    }
    m.expect_callable(goal)?;
    m.expect_partial_list(arguments[2])?;
    let bound = variables.len();
    variables.add_all(m, goal);
    let witness = m.list(variables[bound..].iter().copied());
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
    let pairs = found.list_prefix().0.filter_map(Term::as_cons);
    // Once all witnesses draw their variables from one pool, in order, those that were variants are identical.
    let mut pool = Vec::new();
    for [witness, _] in pairs.clone() {
        for (index, var) in m.variables(witness).into_iter().enumerate() {
            match pool.get(index) {
                Some(&shared) => _ = m.unify(var, shared),
                None => pool.push(var),
            }
        }
    }
    let mut entries: Entries = pairs.map(|[witness, item]| Keyed { key: witness.deref(), item }).collect();
    arrange(m, &mut entries, Order::ASCENDING)?;
    let (mut rest, mut solutions) = (&entries[..], SmallVec::<[Term; 8]>::new());
    while let Some(&Keyed { key, .. }) = rest.first() {
        let run;
        (run, rest) = rest.split_at(1 + rest[1..].iter().take_while(|entry| m.identical(entry.key, key)).count());
        let instances = run.iter().map(|entry| entry.item.deref());
        let bag = if is_set { set_of(m, instances)? } else { m.list(instances) };
        solutions.push(m.cons(key, bag));
    }
    let pattern = m.cons(witness, result);
    m.solutions(pattern, &solutions)
}

fn set_of(m: &mut Machine, instances: impl Iterator<Item = Term>) -> Fallible<Term> {
    sorted(m, &mut instances.map(|item| Keyed { key: item, item }).collect(), Order::UNIQUE)
}
