//! Arithmetic as predicates.

use ferrolog_engine::arithmetic::{Comparison, Function};
use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_number::{Binary, Constant, Number, Ternary, Unary};
use ferrolog_term::{Fallible, Functor, Heap, Solved, Term, names};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("is(-,+)", is).pure(),
    Builtin::semidet("<(+,+)", |m, a| m.compare_values(Comparison::Less, a[0], a[1])).pure(),
    Builtin::semidet(">(+,+)", |m, a| m.compare_values(Comparison::Greater, a[0], a[1])).pure(),
    Builtin::semidet("=<(+,+)", |m, a| m.compare_values(Comparison::AtMost, a[0], a[1])).pure(),
    Builtin::semidet(">=(+,+)", |m, a| m.compare_values(Comparison::AtLeast, a[0], a[1])).pure(),
    Builtin::semidet("=:=(+,+)", |m, a| m.compare_values(Comparison::Equal, a[0], a[1])).pure(),
    Builtin::semidet("=\\=(+,+)", |m, a| m.compare_values(Comparison::Unequal, a[0], a[1])).pure(),
    Builtin::semidet("succ(-,-)", succ).pure(),
    Builtin::det("plus(-,-,-)", plus).pure(),
    Builtin::det("divmod(+,+,-,-)", divmod).pure(),
    Builtin::semidet("$range(@,@)", |m, a| {
        is_range(m, a[0], a[1]).inspect_err(|stop| {
            let between = Functor::new(m.atoms.intern("between"), 3);
            m.blame(stop.into_ball(), between);
        })
    })
    .pure(),
    Builtin::control("between(+,+,-)", |m| m.attempt(between)).pure(),
    Builtin::semidet("current_arithmetic_function(:)", current_function).does(Effects::READS_CLAUSES),
];

fn current_function(m: &mut Machine, arguments: &[Term]) -> Solved {
    fn named<T>(table: &'static [(&'static str, T)], arity: usize) -> impl Iterator<Item = (&'static str, usize)> {
        table.iter().map(move |&(name, _)| (name, arity))
    }
    let (_, head) = m.strip_module(arguments[0], m.context);
    if !head.is_var() {
        return m.expect_callable(head).map(|functor| m.function(functor).is_some());
    }
    let all =
        named(Constant::ALL, 0).chain(named(Unary::ALL, 1)).chain(named(Binary::ALL, 2)).chain([("roundtoward", 2)]);
    let skeleton = |(name, arity)| {
        let functor = Functor::new(m.atoms.intern(name), arity);
        m.skeleton(functor)
    };
    let heads: Vec<Term> = all.chain(named(Ternary::ALL, 3)).map(skeleton).collect();
    m.solutions(head, &heads)
}

fn is(m: &mut Machine, arguments: &[Term]) -> Solved {
    let value = m.evaluate(arguments[1])?;
    let value = m.number(&value);
    Ok(m.unify(arguments[0], value))
}

fn integer(heap: &mut Heap, term: Term) -> Fallible<Number> {
    term.as_number().filter(Number::is_integer).ok_or_else(|| heap.type_error("integer", term))
}

/// Unifies `result` with a function of two numbers.
fn compute(m: &mut Machine, result: Term, function: Binary, operands: [Number; 2]) -> Solved {
    let value = m.apply(Function::Binary(function), &operands)?;
    let value = m.number(&value);
    Ok(m.unify(result, value))
}

fn succ(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (before, after) = (arguments[0], arguments[1]);
    for &bound in arguments.iter().filter(|argument| !argument.is_var()) {
        m.expect_count(bound)?;
    }
    let known = integer(m, if before.is_var() { after } else { before })?;
    match before.is_var() {
        false => compute(m, after, Binary::Add, [known, Number::Int(1)]),
        true => Ok(!known.is_zero() && compute(m, before, Binary::Sub, [known, Number::Int(1)])?),
    }
}

fn plus(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (function, result, operands) = match *arguments {
        [x, y, z] if x.is_var() => (Binary::Sub, x, [z, y]),
        [x, y, z] if y.is_var() => (Binary::Sub, y, [z, x]),
        _ => (Binary::Add, arguments[2], [arguments[0], arguments[1]]),
    };
    let operands = [integer(m, operands[0])?, integer(m, operands[1])?];
    if !result.is_var() {
        integer(m, result)?;
    }
    compute(m, result, function, operands)
}

fn divmod(m: &mut Machine, arguments: &[Term]) -> Solved {
    let operands = [integer(m, arguments[0])?, integer(m, arguments[1])?];
    Ok(compute(m, arguments[2], Binary::Div, operands.clone())? && compute(m, arguments[3], Binary::Mod, operands)?)
}

/// Whether there is an integer from `low` to `high`.
fn is_range(heap: &mut Heap, low: Term, high: Term) -> Solved {
    integer(heap, low)?;
    if !matches!(high.as_atom(), Some(names::INF | names::INFINITE)) {
        integer(heap, high)?;
    }
    // Every atom comes after every number, so the standard order serves for `inf` too.
    Ok(heap.compare(low, high).is_le())
}

fn between(m: &mut Machine) -> Fallible<Next> {
    let [low, high, value] = m.arguments().map(Term::deref);
    let is_range = is_range(m, low, high)?;
    if !value.is_var() {
        integer(m, value)?;
        return Ok(m.proceed_if(m.compare(low, value).is_le() && m.compare(value, high).is_le()));
    }
    Ok(if is_range { count_from(m, [low, high, value]) } else { m.fail() })
}

fn count_from(m: &mut Machine, [low, high, value]: [Term; 3]) -> Next {
    if !m.identical(low, high) {
        m.push_choice(count_on, [low, high, value]);
    }
    let unified = m.unify(value, low);
    m.proceed_if(unified)
}

fn count_on(m: &mut Machine) -> Next {
    m.rewind();
    let saved = m.saved_words();
    let (last, high, value) = (saved[0], saved[1], saved[2]);
    let Some(next) = last.as_small_int().and_then(|last| Term::small_int(last + 1)) else {
        m.pop_choice();
        let next =
            last.as_number().and_then(|last| Some(m.number(&(&*last.to_big().ok()? + 1_u8).into()))).unwrap_or(high);
        return count_from(m, [next, high, value]);
    };
    saved[0] = next;
    if next == high {
        m.pop_choice();
    }
    let unified = m.unify(value, next);
    m.proceed_if(unified)
}
