//! Dicts, and `./3`, which the loader puts in place of their functional notation.

use ferrolog_engine::effects::{Effects, Operand};
use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::{Compound, Dict, DictFunction, Fallible, Heap, Solved, Stop, Term, names};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::semidet(".(+,+,?)", evaluate).pure().depends_on(&[(1, Operand::DictFunction)]),
    Builtin::semidet("is_dict(@)", |_, a| Ok(a[0].as_dict().is_some())).pure(),
    Builtin::semidet("is_dict(@,?)", |m, a| Ok(a[0].as_dict().is_some_and(|dict| m.unify(a[1], dict.tag())))).pure(),
    Builtin::semidet("get_dict(+,+,?)", |m, a| get_dict(m, a[0], a[1], a[2])).pure(),
    Builtin::semidet("get_dict_ex(+,+,?)", |m, a| get_existing(m, a[0], a[1], a[2])).pure(),
    Builtin::semidet("get_dict(+,+,?,?,?)", exchange).pure(),
    Builtin::det("put_dict(+,+,?)", |m, a| merged(m, a[0], a[1]).map(|dict| m.unify(a[2], dict))).pure(),
    Builtin::det("put_dict(+,+,?,?)", put_dict).pure(),
    Builtin::semidet("del_dict(+,+,?,?)", del_dict).pure(),
    Builtin::det("dict_create(?,?,+)", |m, a| from_data(m, a[1], a[2]).map(|dict| m.unify(a[0], dict))).pure(),
    Builtin::det("dict_pairs(?,?,?)", dict_pairs).pure(),
    Builtin::semidet("dict_same_keys(?,?)", dict_same_keys).pure(),
    Builtin::semidet(":<(+,+)", |m, a| both(m, a).map(|[part, whole]| select(m, part, whole))).pure(),
    Builtin::semidet(">:<(+,+)", unify_common).pure(),
    Builtin::semidet("select_dict(+,+,?)", select_dict).pure(),
    Builtin::det("b_set_dict(+,+,@)", |m, a| set(m, a, |m, dict, index, value| m.set_argument(dict, index, value)))
        .does(Effects::CHANGES_TERMS),
    Builtin::det("nb_set_dict(+,+,@)", |m, a| set(m, a, Machine::link_copy))
        .does(Effects::CHANGES_TERMS.and(Effects::KEEPS_CHANGES)),
    Builtin::det("nb_link_dict(+,+,@)", |m, a| set(m, a, Machine::link_term))
        .does(Effects::CHANGES_TERMS.and(Effects::KEEPS_CHANGES)),
];

/// `data` if it is a dict, or else the dict of a list of `Key:Value`, `Key=Value`, `Key-Value` and `Key(Value)`.
fn from_data(heap: &mut Heap, tag: Term, data: Term) -> Fallible<Term> {
    if data.as_dict().is_some() {
        return Ok(data);
    }
    if !is_list_like(data) {
        return Err(heap.type_error("dict-data", data));
    }
    let entries = heap.expect_list(data)?.map(|item| match item.as_compound().map(|it| (it, it.name(), it.arity())) {
        Some((pair, names::COLON | names::EQUALS | names::MINUS, 2)) => Ok((pair.arg(0), pair.arg(1))),
        Some((option, key, 1)) if key != names::DICT => Ok((key.into(), option.arg(0))),
        _ => Err(heap.type_error("key-value", item)),
    });
    let entries = entries.collect::<Fallible<_>>()?;
    heap.dict(tag, entries)
}

fn is_list_like(term: Term) -> bool {
    term.is_cons() || term == Term::NIL
}

/// The dict that `data` is, or else one with an unbound tag that is made from it.
#[inline]
fn to_dict(heap: &mut Heap, data: Term) -> Fallible<Dict> {
    if let Some(dict) = data.as_dict() {
        return Ok(dict);
    }
    let tag = heap.new_var();
    from_data(heap, tag, data).and_then(|dict| heap.expect_dict(dict))
}

/// The first two arguments as dicts.
fn both(heap: &mut Heap, arguments: &[Term]) -> Fallible<[Dict; 2]> {
    Ok([to_dict(heap, arguments[0])?, to_dict(heap, arguments[1])?])
}

/// `Key-Value` for each entry.
fn pairs(heap: &mut Heap, dict: Dict) -> Fallible<Vec<Term>> {
    heap.ensure_room(5 * dict.size())?;
    Ok(dict.entries().map(|(key, value)| heap.structure(names::MINUS, [key, value])).collect())
}

fn get_dict(m: &mut Machine, key: Term, dict: Term, value: Term) -> Solved {
    let dict = m.expect_dict(dict)?;
    if key.is_var() {
        let (pattern, pairs) = (m.structure(names::MINUS, [key, value]), pairs(m, dict)?);
        return m.solutions(pattern, &pairs);
    }
    m.expect_dict_key(key)?;
    m.dict_value(dict, key).map_or(Ok(false), |found| m.unify_checked(value, found))
}

/// As `get_dict/3`, but a key that is given must be there.
fn get_existing(m: &mut Machine, key: Term, dict: Term, value: Term) -> Solved {
    if !key.is_dict_key() {
        return get_dict(m, key, dict, value);
    }
    m.expect_dict_value(dict, key).and_then(|found| m.unify_checked(value, found))
}

/// `get_dict(Key, Dict, Value, NewDict, NewValue)`.
fn exchange(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (key, dict) = (m.expect_dict_key(arguments[0])?, to_dict(m, arguments[1])?);
    let Some(old) = m.dict_value(dict, key) else { return Ok(false) };
    let new = m.dict_with(dict, key, arguments[4])?;
    Ok(m.unify_checked(arguments[2], old)? && m.unify_checked(arguments[3], new)?)
}

fn put_dict(m: &mut Machine, arguments: &[Term]) -> Solved {
    let dict = to_dict(m, arguments[1])?;
    m.dict_with(dict, arguments[0], arguments[2]).map(|new| m.unify(arguments[3], new))
}

/// `old` with the entries of `new` in place of its own, or beside them.
fn merged(heap: &mut Heap, new: Term, old: Term) -> Fallible<Term> {
    let [new, old] = both(heap, &[new, old])?;
    let (mut entries, mut kept) = (Vec::with_capacity(new.size() + old.size()), old.entries().peekable());
    for (key, value) in new.entries() {
        while let Some(earlier) = kept.next_if(|&(own, _)| heap.compare(own, key).is_lt()) {
            entries.push(earlier);
        }
        kept.next_if(|&(own, _)| own == key);
        entries.push((key, value));
    }
    entries.extend(kept);
    heap.ordered_dict(old.tag(), entries.len(), |entry| entries[entry])
}

fn del_dict(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (key, dict) = (m.expect_dict_key(arguments[0])?, to_dict(m, arguments[1])?);
    let Ok(deleted) = m.dict_entry(dict, key) else { return Ok(false) };
    let rest = m.ordered_dict(dict.tag(), dict.size() - 1, |entry| {
        let entry = entry + usize::from(entry >= deleted);
        (dict.key(entry), dict.value(entry))
    })?;
    Ok(m.unify(arguments[2], dict.value(deleted)) && m.unify(arguments[3], rest))
}

fn dict_pairs(m: &mut Machine, arguments: &[Term]) -> Solved {
    if !arguments[0].is_var() {
        let dict = to_dict(m, arguments[0])?;
        let list = pairs(m, dict).map(|pairs| m.list(pairs))?;
        return Ok(m.unify(arguments[1], dict.tag()) && m.unify(arguments[2], list));
    }
    let entries = m.expect_list(arguments[2])?.map(|pair| match pair.as_struct(names::MINUS) {
        Some([key, value]) => Ok((key, value)),
        None => Err(m.type_error("pair", pair)),
    });
    let entries = entries.collect::<Fallible<_>>()?;
    m.dict(arguments[1], entries).map(|dict| m.unify(arguments[0], dict))
}

/// Either dict may be unbound, and is then given the keys of the other.
fn dict_same_keys(m: &mut Machine, arguments: &[Term]) -> Solved {
    let [given, other] = if arguments[0].is_var() { [1, 0] } else { [0, 1] }.map(|position| arguments[position]);
    let given = m.expect_dict(given)?;
    if !other.is_var() {
        let keys = |dict: Dict| dict.entries().map(|(key, _)| key);
        return Ok(keys(given).eq(keys(m.expect_dict(other)?)));
    }
    m.ensure_room(given.size())?;
    let (tag, values): (_, Vec<Term>) = (m.new_var(), (0..given.size()).map(|_| m.new_var()).collect());
    m.ordered_dict(tag, given.size(), |entry| (given.key(entry), values[entry])).map(|made| m.unify(other, made))
}

/// Unifies the tags, and each value of `part` with the one that `whole` must have for its key.
fn select(m: &mut Machine, part: Dict, whole: Dict) -> bool {
    m.unify(part.tag(), whole.tag())
        && part.entries().all(|(key, value)| m.dict_value(whole, key).is_some_and(|found| m.unify(value, found)))
}

fn select_dict(m: &mut Machine, arguments: &[Term]) -> Solved {
    let [part, whole] = both(m, arguments)?;
    if !select(m, part, whole) {
        return Ok(false);
    }
    let rest: Vec<_> = whole.entries().filter(|&(key, _)| m.dict_value(part, key).is_none()).collect();
    let tag = m.new_var();
    m.ordered_dict(tag, rest.len(), |entry| rest[entry]).map(|rest| m.unify(arguments[2], rest))
}

/// `>:</2`.
fn unify_common(m: &mut Machine, arguments: &[Term]) -> Solved {
    let [left, right] = both(m, arguments)?;
    Ok(m.unify(left.tag(), right.tag())
        && left.entries().all(|(key, value)| m.dict_value(right, key).is_none_or(|found| m.unify(value, found))))
}

fn set(m: &mut Machine, arguments: &[Term], change: fn(&mut Machine, Compound, usize, Term)) -> Solved {
    let (key, dict) = (m.expect_dict_key(arguments[0])?, m.expect_dict(arguments[1])?);
    let entry = m.dict_entry(dict, key).map_err(|_| m.error("existence_error", &["key"], &arguments[..2]))?;
    let (compound, index) = dict.place(entry);
    change(m, compound, index, arguments[2]);
    Ok(true)
}

/// `.(Dict, Function, Value)`. A list stands for the dict that can be made from it.
fn evaluate(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (mut term, result) = (arguments[0], arguments[2]);
    if is_list_like(term) {
        let tag = m.new_var();
        term = from_data(m, tag, term)?;
    }
    let dict = m.expect_dict(term)?;
    match DictFunction::of(arguments[1]) {
        DictFunction::Key(key) => get_existing(m, key, term, result),
        DictFunction::Get(path, default) => get_path(m, term, path, default, result),
        DictFunction::PutAll(new) => merged(m, new, term).map(|new| m.unify(result, new)),
        DictFunction::Put(path, value) => put_path(m, dict, path, value).map(|new| m.unify(result, new)),
        DictFunction::Defined(call) => {
            let all: Vec<Term> = call.arguments().chain([term, result]).collect();
            let functor = m.room_for_compound(call.name().into(), all.len())?;
            let goal = m.build(functor, |index, _| all[index]);
            Err(Stop::Call(m.structure(names::COLON, [dict.tag(), goal])))
        }
    }
}

/// The keys of `Key1/Key2/...`, from the outermost dict inwards.
fn keys_of(heap: &mut Heap, mut path: Term) -> Fallible<Vec<Term>> {
    heap.ensure_tree(path)?;
    let mut keys = Vec::new();
    while let Some([before, key]) = path.as_struct(names::SLASH) {
        keys.push(key.deref());
        path = before.deref();
    }
    keys.push(path);
    keys.reverse();
    Ok(keys)
}

fn get_path(m: &mut Machine, dict: Term, path: Term, default: Option<Term>, result: Term) -> Solved {
    let keys = if path.is_compound() { &keys_of(m, path)? } else { std::slice::from_ref(&path) };
    if keys.iter().any(|key| key.is_var()) {
        return Err(Stop::Call(search(m, dict, keys, default, result)?));
    }
    let mut found = dict;
    for &key in keys {
        let (inner, key) = (m.expect_dict(found)?, m.expect_dict_key(key)?);
        match m.dict_value(inner, key) {
            Some(value) => found = value,
            None => return Ok(default.is_some_and(|default| m.unify(result, default))),
        }
    }
    Ok(m.unify(result, found))
}

/// The goal that follows a path with unbound keys: `get_dict(Key1, Dict, Inner), ... *-> Result = ... ; Otherwise`.
fn search(heap: &mut Heap, dict: Term, keys: &[Term], default: Option<Term>, result: Term) -> Fallible<Term> {
    heap.ensure_room(8 * keys.len())?;
    let (mut steps, mut found) = (Term::from(names::TRUE), dict);
    for &key in keys {
        let inner = std::mem::replace(&mut found, heap.new_var());
        let step = heap.term("get_dict", &[key, inner, found]);
        steps = heap.structure(names::COMMA, [steps, step]);
    }
    let then = heap.structure(names::EQUALS, [result, found]);
    let otherwise = default.map_or(names::FAIL.into(), |default| heap.structure(names::EQUALS, [result, default]));
    let conditional = heap.structure(names::SOFT_ARROW, [steps, then]);
    let goal = heap.structure(names::SEMICOLON, [conditional, otherwise]);
    Ok(heap.structure(names::COLON, [names::SYSTEM.into(), goal]))
}

/// `dict` with `value` at the end of a path. Whatever is on the way and is no dict is replaced by a new one.
fn put_path(heap: &mut Heap, dict: Dict, path: Term, value: Term) -> Fallible<Term> {
    if !path.is_compound() {
        return heap.dict_with(dict, path, value);
    }
    let (mut steps, mut next) = (Vec::new(), Some(dict));
    for key in keys_of(heap, path)? {
        let inner = next.map_or_else(|| to_dict(heap, Term::NIL), Ok)?;
        steps.push((inner, key));
        next = heap.dict_value(inner, key).and_then(Term::as_dict);
    }
    steps.into_iter().try_rfold(value, |value, (inner, key)| heap.dict_with(inner, key, value))
}
