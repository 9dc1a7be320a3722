//! The function of a declaration.

use ferrolog::{BigInt, ErrorKind, FromTerm, Term, ToTerm};

use crate::{Outcome, all, formal, on_small_stack, term};

ferrolog::include_prolog!("tests/programs/integers.pl");
ferrolog::include_prolog!("tests/programs/roman.pl");

#[derive(ToTerm, FromTerm, PartialEq, Debug)]
enum Tree<T> {
    Leaf,
    Node(Box<Tree<T>>, T, Box<Tree<T>>),
}

ferrolog::prolog! {
    :- pred app(list(int)::in, list(int)::in, list(int)::out) is det.
    :- pred app(list(atom)::out, list(atom)::out, list(atom)::in) is multi as splits.
    :- pred app(list(int)::in, term::out, list(int)::in) is semidet as after_prefix, private.
    app([], Ys, Ys).
    app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).

    :- pred power(bigint::in, int::in, bigint::out) is det.
    power(Base, Exponent, Power) :- Power is Base ^ Exponent.

    :- pred mean(float::in, float::in, float::out) is det.
    mean(A, B, Mean) :- Mean is (A + B) / 2.

    :- pred divide(int::in, int::in, int::out, int::out) is det.
    divide(A, B, Quotient, Rest) :- Quotient is A div B, Rest is A mod B.

    :- pred even(int::in) is semidet as match.
    even(N) :- N mod 2 =:= 0.

    :- pred texts(atom::in, string::in, codes::in, chars::in, char::in, bool::in, term::out) is det.
    texts(A, B, C, D, E, F, [A, B, C, D, E, F]).

    :- pred same(term::in, int::out) is det as as_int.
    :- pred same(term::in, list(pair(atom, float))::out) is det as as_pairs.
    :- pred same(term::in, codes::out) is det as as_codes.
    :- pred same(term::in, "Tree<u8>"::out) is det as as_tree.
    :- pred same(list(pair(atom, list(string)))::in, term::out) is det as of_pairs.
    same(X, X).

    :- pred mirror("Tree<i64>"::in, "Tree<i64>"::out) is det.
    mirror(leaf, leaf).
    mirror(node(L, X, R), node(R1, X, L1)) :- mirror(L, L1), mirror(R, R1).

    :- pred spine(int::in, "Tree<i64>"::out) is det.
    spine(0, leaf) :- !.
    spine(N, node(Tree, N, leaf)) :- M is N - 1, spine(M, Tree).

    :- pred natural(int::out) is multi.
    natural(N) :- between(0, inf, N).

    :- pred mixed(int::out) is nondet.
    mixed(1). mixed(two). mixed(3). mixed(_) :- throw(enough). mixed(5).

    :- pred positive(int::in, int::out) is multi.
    positive(N, N) :- N > 0.

    :- pred stop is det.
    stop :- halt(3).

    :- pred guarded(int::in, int::out) is det.
    guarded(N, R) :- catch(R is 100 div N, error(_, _), R = 0).
}

ferrolog::prolog! {
    :- pred depth(int::in, int::out) is det.
    depth(N, Depth) :- numlist(1, N, List), len(List, Depth).
    len([], 0).
    len([_|T], N) :- len(T, M), N is M + 1.

    :- pred alternating(int::in, int::out) is det.
    alternating(0, 0).
    alternating(N, S) :- N > 0, M is N - 1, alternating(M, R), S is N - R.

    :- pred choices(int::in, int::out) is nondet.
    choices(N, 0) :- N =< 0.
    choices(N, S) :- N >= 0, M is N - 1, choices(M, R), S is R + 1.

    :- pred colour(atom::out) is nondet.
    :- dynamic colour/1.
    colour(red). colour(green).

    :- pred path(atom::in, atom::out) is nondet.
    :- table path/2.
    path(X, Z) :- path(X, Y), edge(Y, Z).
    path(X, Y) :- edge(X, Y).
    edge(a, b). edge(b, a). edge(b, c).

    :- pred atom_length(atom::in, int::out) is det.
    :- use_module(library(lists)).
    :- pred lists:sum_list(list(int)::in, int::out) is det.
}

#[test]
fn integer_predicates_allocate_nothing() {
    let mut results = None;
    let counted =
        allocation_counter::measure(|| results = Some((fact(20), fact(0), gcd(1071, 462), fib(90), collatz(27))));
    assert_eq!(results, Some((Ok(Some(2432902008176640000)), Ok(None), Ok(21), Ok(2880067194370816120), Ok(111))));
    assert_eq!(counted.count_total, 0);
}

#[test]
fn an_overflow_is_an_error_only_in_the_result() {
    let found = term("51090942171709440000");
    assert_eq!(fact(21), Err(ErrorKind::Mismatch { expected: "i64", found }.into()));
    assert_eq!(fib(92), Ok(7540113804746346429));
    assert_eq!(power(&BigInt::from(2), 100), Ok(BigInt::ONE << 100));
    assert_eq!(divide(i64::MAX, -1), Ok((-i64::MAX, 0)));
    assert!(divide(i64::MIN, -1).is_err());
}

#[test]
fn each_determinism_has_its_result() -> Outcome {
    assert_eq!(app(&[1], &[2, 3])?, [1, 2, 3]);
    assert_eq!((after_prefix(&[1], &[1, 2])?, after_prefix(&[2], &[1, 2])?), (Some(term("[2]")), None));
    assert_eq!((r#match(4)?, r#match(5)?), (true, false));
    assert_eq!(all(splits(&["a"])), [(vec![], vec!["a".to_owned()]), (vec!["a".to_owned()], vec![])]);
    assert_eq!((divide(-7, 2)?, mean(1.0, 2.0)?, roman(1994)?), ((-4, 1), 1.5, "MCMXCIV".to_owned()));
    assert_eq!((guarded(5)?, guarded(0)?), (20, 0));
    Ok(())
}

#[test]
fn a_broken_promise_an_exception_and_a_halt_are_errors() {
    assert_eq!(gcd(1, -1).unwrap_err().to_string(), "gcd/3 is declared det, but has failed");
    assert_eq!(positive(0).collect::<Vec<_>>(), [Err(ErrorKind::Failed.into())]);
    assert_eq!(formal(divide(1, 0)), "evaluation_error(zero_divisor)");
    assert_eq!([stop(), stop()], [3, 3].map(|status| Err(ErrorKind::Halted(status).into())));
    let mismatch = ErrorKind::Mismatch { expected: "integer", found: term("two") };
    let expected = [Ok(1), Err(mismatch.into()), Ok(3), Err(ErrorKind::Exception(term("enough")).into())];
    assert_eq!(mixed().collect::<Vec<_>>(), expected);
}

#[test]
fn values_convert_both_ways() -> Outcome {
    assert_eq!(texts("A b", "s", "é", "xy", '\n', true)?, term(r#"['A b', "s", [233], [x, y], '\n', true]"#));
    assert_eq!(as_pairs(&term("[a-1.5, b-2]"))?, [("a".to_owned(), 1.5), ("b".to_owned(), 2.0)]);
    assert_eq!(of_pairs(&[("k", vec!["v".to_owned()])])?, term(r#"[k-["v"]]"#));
    assert_eq!(as_codes(&term("[104, 105]"))?, "hi");
    let node = |left, value, right| Tree::Node(Box::new(left), value, Box::new(right));
    assert_eq!(
        mirror(&node(node(Tree::Leaf, 1, Tree::Leaf), 2, Tree::Leaf))?.to_term(),
        term("node(leaf,2,node(leaf,1,leaf))")
    );
    let complaints = [
        as_int(&term("1.0")).unwrap_err(),
        as_int(&Term::variable()).unwrap_err(),
        as_pairs(&term("[a-1|b]")).unwrap_err(),
        as_pairs(&term("[a-9007199254740993]")).unwrap_err(),
        as_tree(&term("node(leaf, 256, leaf)")).unwrap_err(),
        as_tree(&term("node(leaf)")).unwrap_err(),
    ];
    let expected = [
        ("integer", "1.0"),
        ("integer", "_"),
        ("list", "[a-1|b]"),
        ("float", "9007199254740993"),
        ("u8", "256"),
        ("tree", "node(leaf)"),
    ];
    let expected = expected.map(|(ty, found)| format!("expected a term of type {ty}, but found {found}"));
    assert_eq!(complaints.map(|error| error.to_string()), expected);
    Ok(())
}

#[test]
fn predicates_that_are_not_compiled_are_called_by_name() -> Outcome {
    assert_eq!(all(colour()), ["red", "green"]);
    let mut reached = all(path("a"));
    reached.sort();
    assert_eq!(reached, ["a", "b", "c"]);
    assert_eq!((atom_length("four")?, sum_list(&[1, 2])?), (4, 3));
    Ok(())
}

#[test]
fn iterators_are_lazy_and_independent() -> Outcome {
    let (mut first, mut second) = (natural(), natural());
    assert_eq!(all(first.by_ref().take(3)), [0, 1, 2]);
    assert_eq!((second.next(), app(&[], &[7])?), (Some(Ok(0)), vec![7]));
    drop(second);
    std::mem::forget(natural());
    assert_eq!(std::thread::spawn(move || first.nth(100_000)).join().unwrap(), Some(Ok(100_003)));
    Ok(())
}

#[test]
fn recursion_a_million_deep_fits_a_small_stack() -> Outcome {
    on_small_stack(|| {
        assert_eq!((depth(1_000_000)?, alternating(1_000_000)?), (1_000_000, 500_000));
        assert_eq!(choices(1_000_000).next(), Some(Ok(1_000_000)));
        assert_eq!(formal(spine(100_000)), "resource_error(rust_stack)");
        Ok(())
    })
}

#[test]
fn eight_threads_run_queries_at_once() {
    let barrier = std::sync::Barrier::new(8);
    let sum = |thread: usize| {
        let mut numbers = natural();
        numbers.next();
        barrier.wait();
        all(numbers.take(1000 * thread)).into_iter().sum::<i64>() + depth(10_000).unwrap()
    };
    let sums = std::thread::scope(|scope| {
        [1, 2, 3, 4, 5, 6, 7, 8].map(|thread| scope.spawn(move || sum(thread))).map(|thread| thread.join().unwrap())
    });
    assert_eq!(sums, [1, 2, 3, 4, 5, 6, 7, 8].map(|n| 500 * n * (1000 * n + 1) + 10_000));
}

#[cfg(feature = "constraints")]
#[test]
fn constraints_are_solved_though_the_macro_has_no_solver() -> Outcome {
    ferrolog::prolog! {
        :- use_module(library(clpfd)).

        :- pred legs(int::in, int::in, int::out, int::out) is semidet.
        legs(Heads, Legs, Hens, Cows) :- [Hens, Cows] ins 0..Heads, Hens + Cows #= Heads, 2*Hens + 4*Cows #= Legs.

        :- pred digit(int::out) is nondet.
        digit(D) :- fd_domain(D, 1, 3), D #~= 2, label([D]).
    }
    assert_eq!((legs(30, 74)?, legs(30, 75)?, all(digit())), (Some((23, 7)), None, vec![1, 3]));
    Ok(())
}

// The hook writes enough predicates for the Rust to be divided among modules.
ferrolog::prolog!(
    r#"
    :- pred weighted(list(int)::in, int::out) is semidet.
    weighted(Xs, Sum) :- step1(Xs, Sum).

    step(N, Clause) :-
        succ(N, M), atom_concat(step, N, This), atom_concat(step, M, Next),
        Empty =.. [This, [], 0], Head =.. [This, [X|Xs], Sum], Call =.. [Next, Xs, Rest],
        member(Clause, [Empty, (Head :- Call, Sum is Rest + X * N)]).
    term_expansion(steps, Clauses) :- findall(Clause, (between(1, 200, N), step(N, Clause)), Clauses).

    steps.
    step201([], 0).
    "#
);

#[test]
fn a_large_program_calls_across_its_parts() -> Outcome {
    assert_eq!(weighted(&[1; 200])?, Some(20100));
    assert_eq!(weighted(&[1; 201])?, None);
    Ok(())
}

/// Each of these would be a compile error if the check against Rust types were too strict.
mod well_typed {
    use ferrolog::{FromTerm, Term, ToTerm};

    struct ByHand;

    impl ToTerm for ByHand {
        fn to_term(&self) -> Term {
            Term::Int(7)
        }
    }

    #[derive(ToTerm)]
    struct Pack<'a, T>(&'a str, #[prolog(atom)] String, T, Vec<ByHand>, Option<(f64, char, Term)>);

    #[derive(FromTerm, PartialEq, Debug)]
    struct Label(String, f64);

    ferrolog::prolog! {
        :- pred label("Pack<'_, i64>"::in, Label::out) is semidet.
        label(pack("a", b, Any, [7|_], some(0.5-c-f(_))), label(an_atom, 1)) :- Any = 3.

        :- pred either(ByHand::in) is semidet.
        :- pred either(Label::out) is semidet as either_label.
        either(7).
    }

    #[test]
    fn what_can_match_is_accepted() {
        let pack = Pack("a", "b".into(), 3, vec![ByHand], Some((0.5, 'c', "f(x)".parse().unwrap())));
        assert_eq!((label(&pack), either(&ByHand)), (Ok(Some(Label("an_atom".into(), 1.0))), Ok(true)));
    }
}
