//! Which clauses the indexes offer to a call.

use ferrolog_runtime::INTERPRETER;
use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::load::read_goal;
use ferrolog_runtime::{Options, new_machine};

/// How many clauses `call` is offered, once `fact` has been asserted for each `X` and `Y` from 1 to 30.
fn offered(fact: &str, call: &str) -> usize {
    let mut m = new_machine(&Options::default(), &INTERPRETER).unwrap();
    let fill = read_goal(&mut m, &format!("forall((between(1, 30, X), between(1, 30, Y)), assertz({fact}))")).unwrap();
    assert!(matches!(m.once(fill, ModuleId::USER), Ok(true)));
    let call = read_goal(&mut m, call).unwrap();
    let predicate = m.database.find(ModuleId::USER, call.functor().unwrap()).unwrap();
    let mut cursor = m.candidates_for(predicate, call);
    std::iter::from_fn(|| cursor.next()).count()
}

#[test]
fn a_call_is_offered_only_the_clauses_that_agree_with_what_it_has_bound() {
    assert_eq!(offered("p(X-Y)", "p(3-4)"), 1);
    assert_eq!(offered("p([a, b, c, d, e, X, Y], v)", "p([a, b, c, d, e, 3, 4], _)"), 1);
    assert_eq!(offered("p(f(g(X), Y))", "p(f(g(_), 4))"), 30);
    assert_eq!(offered("p(a, b, c, d, X, Y)", "p(_, _, _, _, 3, 4)"), 1);
    assert_eq!(offered("(p(X-Y) :- X < Y)", "p(3-4)"), 1);
}

#[test]
fn a_clause_with_a_variable_there_is_always_offered() {
    assert_eq!(offered("p(_-Y)", "p(3-4)"), 900);
}
