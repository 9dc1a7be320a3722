//! Which clauses the indexes offer to a call.

use ferrolog_runtime::INTERPRETER;
use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::load::read_goal;
use ferrolog_runtime::{Machine, Options, new_machine};

fn run(m: &mut Machine, goal: &str) {
    let goal = read_goal(m, goal).unwrap();
    assert!(matches!(m.once(goal, ModuleId::USER), Ok(true)));
}

/// Asserts each of a list of clauses for each `X` and `Y` from 1 to 30.
fn fill(m: &mut Machine, clauses: &str) {
    run(m, &format!("forall((between(1, 30, X), between(1, 30, Y), member(C, [{clauses}])), assertz(C))"));
}

fn filled(clauses: &str) -> Box<Machine> {
    let mut m = new_machine(&Options::default(), &INTERPRETER).unwrap();
    fill(&mut m, clauses);
    m
}

fn count(m: &mut Machine, call: &str) -> usize {
    let call = read_goal(m, call).unwrap();
    let predicate = m.database.find(ModuleId::USER, call.functor().unwrap()).unwrap();
    let mut cursor = m.candidates_for(predicate, call);
    std::iter::from_fn(|| cursor.next()).count()
}

/// How many clauses `call` is offered, in a machine that is filled with `clauses`.
fn offered(clauses: &str, call: &str) -> usize {
    count(&mut filled(clauses), call)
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
fn a_variable_in_the_heads_leaves_their_other_parts_indexed() {
    assert_eq!(offered("p(_-Y)", "p(3-4)"), 30);
    assert_eq!(offered("(p(class(X-Y, V), V) :- V \\== none)", "p(class(3-4, a), _)"), 1);
    assert_eq!(offered("p([a, b, c, d, e, f, g, h, i, _, X, Y|_])", "p([a, b, c, d, e, f, g, h, _, j, 3, 4, k])"), 1);
}

#[test]
fn heads_that_bind_different_parts_are_each_indexed_on_their_own() {
    let m = &mut filled("p(is(class(X-Y, _))), p(is(edge(_, X-Y))), p([X, Y|_]), p([0, X, Y|_])");
    run(m, "assertz(p(_)), assertz(p(is(edge(_, _))))");
    assert_eq!(count(m, "p(is(class(3-4, a)))"), 2);
    assert_eq!(count(m, "p(is(edge(a, 3-4)))"), 3);
    assert_eq!(count(m, "p([3, 4, 5, 6])"), 2);
    assert_eq!(count(m, "p([0, 4, 5, 6])"), 2);
}

#[test]
fn an_index_follows_a_change_in_what_the_heads_bind() {
    let m = &mut filled("p(f(X-Y, a))");
    assert_eq!(count(m, "p(f(3-4, a))"), 1);
    fill(m, "p(f(X-Y, _))");
    assert_eq!(count(m, "p(f(3-4, a))"), 2);
}

#[test]
fn a_call_leaves_the_index_of_earlier_calls_if_that_offers_too_many() {
    let m = &mut filled("p(f(a), g(X-Y), a), p(f(a), g(a), h(X-Y)), p(f(a), g(a), h(a))");
    run(m, "assertz(p(f(a), one, h(a))), assertz(p(f(a), g(a), h(one)))");
    (0..2000).for_each(|_| assert_eq!(count(m, "p(f(a), one, h(a))"), 1));
    assert_eq!(count(m, "p(f(a), g(a), h(one))"), 1);
}

#[test]
fn a_clause_with_a_variable_there_is_always_offered() {
    assert_eq!(offered("p(_-Y)", "p(3-_)"), 900);
    assert_eq!(offered("p(X-Y), p(_)", "p(0)"), 900);
}
