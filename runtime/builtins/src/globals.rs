//! Global variables, and the counters of `flag/3`.

use ferrolog_engine::effects::Effects;
use ferrolog_engine::machine::{COUNTER_BYTES, Counters};
use ferrolog_engine::{Builtin, Machine, Remedy, ask_exception_hook};
use ferrolog_loader::{Holding, Loader, hold};
use ferrolog_platform::sorting::sort_by;
use ferrolog_term::{Compound, Fallible, Heap, Solved, Stored, Term, names};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("b_setval(+,@)", |m, a| {
        assign(m, a, |m, compound, index, value| m.set_argument(compound, index, value))
    })
    .does(Effects::STATE),
    Builtin::det("nb_setval(+,@)", |m, a| assign(m, a, Machine::link_copy)).does(Effects::STATE),
    Builtin::det("nb_linkval(+,@)", |m, a| assign(m, a, Machine::link_term))
        .does(Effects::CHANGES_STATE.and(Effects::KEEPS_CHANGES)),
    Builtin::det("b_getval(+,?)", getval).does(Effects::READS_STATE),
    Builtin::det("nb_getval(+,?)", getval).does(Effects::READS_STATE),
    Builtin::semidet("nb_current(+,?)", nb_current).does(Effects::READS_STATE),
    Builtin::det("nb_delete(+)", nb_delete).does(Effects::STATE),
    Builtin::det("flag(+,-,+)", flag).does(Effects::STATE),
    Builtin::det("get_flag(+,-)", get_flag).does(Effects::READS_STATE),
    Builtin::det("set_flag(+,+)", |m, a| set_flag(m, a[0], a[1])).does(Effects::STATE),
    Builtin::nondet("current_flag(?)", current_flag).does(Effects::READS_STATE),
];

/// The value of a variable whose first assignment has been undone.
const UNSET: Term = Term::atom(names::TUPLE);

#[inline(always)]
fn assign(m: &mut Machine, arguments: &[Term], change: fn(&mut Machine, Compound, usize, Term)) -> Solved {
    let key = m.expect_atom(arguments[0])?;
    if Loader::of(m).is_loading_set() {
        hold(m, Holding::Global(m.atoms.name(key).into()), m.global(key).is_none());
    }
    let holder = m.global(key).unwrap_or_else(|| {
        let holder = m.ensure_global(key);
        m.link_argument(holder, 0, UNSET);
        holder
    });
    change(m, holder, 0, arguments[1]);
    Ok(true)
}

fn value_of(m: &Machine, key: Term) -> Option<Term> {
    Some(m.global(key.as_atom()?)?.arg(0)).filter(|&value| value != UNSET)
}

fn getval(m: &mut Machine, arguments: &[Term]) -> Solved {
    match value_of(m, arguments[0]) {
        Some(value) => Ok(m.unify(arguments[1], value)),
        None => missing_variable(m, arguments),
    }
}

#[cold]
fn missing_variable(m: &mut Machine, arguments: &[Term]) -> Solved {
    m.expect_atom(arguments[0])?;
    match (ask_exception_hook(m, "undefined_global_variable", arguments[0])?, value_of(m, arguments[0])) {
        (Remedy::Retry, Some(value)) => Ok(m.unify(arguments[1], value)),
        (Remedy::Fail, _) => Ok(false),
        (Remedy::Retry | Remedy::None, _) => Err(m.existence_error("variable", arguments[0])),
    }
}

fn nb_current(m: &mut Machine, arguments: &[Term]) -> Solved {
    if !arguments[0].is_var() {
        return Ok(value_of(m, arguments[0]).is_some_and(|value| m.unify(arguments[1], value)));
    }
    let keys = m.global_names().filter(|&key| !m.atoms.name(key).starts_with('$')).map(Term::atom);
    let mut found: Vec<[Term; 2]> = keys.filter_map(|key| Some([key, value_of(m, key)?])).collect();
    sort_by(&mut found, |[a, _], [b, _]| m.compare(*a, *b));
    let pairs: Vec<Term> = found.into_iter().map(|pair| m.structure(names::MINUS, pair)).collect();
    let pattern = m.compound(names::MINUS, arguments);
    m.solutions(pattern, &pairs)
}

fn nb_delete(m: &mut Machine, arguments: &[Term]) -> Solved {
    let key = m.expect_atom(arguments[0])?;
    m.remove_global(key);
    Ok(true)
}

/// Of a compound key, only the name and arity count.
fn key_of(heap: &mut Heap, key: Term) -> Fallible<u64> {
    let is_key = key.is_symbol() || key.is_compound() || key.is_small_int();
    if is_key { Ok(key.key()) } else { Err(heap.type_error("key", key)) }
}

fn get_flag(m: &mut Machine, arguments: &[Term]) -> Solved {
    let key = key_of(m, arguments[0])?;
    let stored = m.extension::<Counters>().0.get(&key).map(|(_, value)| value.clone());
    let value = stored.map_or(Term::int(0), |value| m.load(&value));
    Ok(m.unify(arguments[1], value))
}

fn set_flag(m: &mut Machine, name: Term, value: Term) -> Solved {
    let key = key_of(m, name)?;
    if !value.is_symbol() && !value.is_number() {
        return Err(m.type_error("flag_value", value));
    }
    let value = m.store(value);
    if Loader::of(m).is_loading_set() {
        let is_new = !m.extension::<Counters>().0.contains_key(&key);
        hold(m, Holding::Counter(key), is_new);
    }
    if let Some((_, old)) = m.extension::<Counters>().0.get_mut(&key) {
        *old = value;
    } else {
        m.reserve_program_space(COUNTER_BYTES)?;
        let general = name.functor().filter(|functor| functor.arity() > 0).map_or(name, |functor| m.skeleton(functor));
        let general = m.store(general);
        m.extension::<Counters>().0.insert(key, (general, value));
    }
    Ok(true)
}

fn flag(m: &mut Machine, arguments: &[Term]) -> Solved {
    if !get_flag(m, arguments)? {
        return Ok(false);
    }
    let new = arguments[2].deref();
    let new = if new.is_symbol() { new } else { m.evaluate(new).map(|value| m.number(&value))? };
    set_flag(m, arguments[0], new)
}

fn current_flag(m: &mut Machine, arguments: &[Term]) -> Solved {
    let stored: Vec<Stored> = m.extension::<Counters>().0.values().map(|(key, _)| key.clone()).collect();
    let mut keys: Vec<Term> = stored.iter().map(|key| m.load(key)).collect();
    sort_by(&mut keys, |&a, &b| m.compare(a, b));
    m.solutions(arguments[0], &keys)
}
