% Big integers, and terms and runs that are large, cyclic or endless.

:- use_module(library(clpfd)).
:- include(support).

main :-
    forall(case_key([], Goal, Key), left(Goal, run_case(Key))),
    forall(case_key([Name], _, Key), report(Name, Key)).

case(_ #= 2 ^ 100 + 1).
case((_ #= X * Y, X = 1099511627776, Y = X)).
case((_ #= X + 1, X is 2 ^ 60 - 1)).
case((X * 3 #= Y, Y is 3 ^ 50, integer(X))).
case((X * Y #= 10 ^ 40, Y is 10 ^ 25, integer(X))).
case(3 * _ #= 10 ^ 30).
case((X #> 10 ^ 30, X is 10 ^ 30)).
case((X #> 10 ^ 30, X is 10 ^ 30 + 1)).
case(_ #< -(10 ^ 30)).
case((X #\= Y, X is 10 ^ 30, Y is 10 ^ 30)).
case((all_different([X, Y]), X is 10 ^ 30, Y is 10 ^ 30)).
case((all_different([X, Y]), X is 10 ^ 30, Y is 10 ^ 31)).
case((X #< Y #<==> _, X is 10 ^ 31, Y is 10 ^ 30)).
case((X in 1..sup, X is 10 ^ 30)).
case((X in 1..9, X is 10 ^ 30)).
case(_ in 0..1152921504606846975).
case(_ in 0..1152921504606846976).
case(_ in -100000000000000000000..0).
case(tuples_in([[_]], [[100000000000000000000]])).
case(_ #= 7 ^ (10 ^ 15)).
case((X #= -9223372036854775808 mod X, X #=< -1)).
case(\+ \+ ( Z #= _ rem Y, Z #= abs(Y), Z #> 0 )).

report(Name, Key) :-
    (   catch(run_case(Key), Ball, true)
    ->  outcome(Ball, Outcome)
    ;   Outcome = false
    ),
    format("~w: ~w~n", [Name, Outcome]).

outcome(Ball, true) :- var(Ball), !.
outcome(error(Error, _), Name) :- !, functor(Error, Name, _).
outcome(Ball, Ball).

case(cyclic_sum, ( X = 1 + X, _ #= X )).
case(cyclic_function, ( X = abs(X), _ #< X )).
case(cyclic_formula, ( X = (#\ X), X #\/ _ )).
case(cyclic_domain, ( X = 1 \/ X, _ in X )).
case(deep_sum, ( nested(20000, S, 1 + S, X, Sum), Sum #= 20005, X == 5 )).
case(deep_function, ( nested(5000, S, abs(S), X, Abs), Y #= Abs, X = -3, Y == 3 )).
case(deep_formula, ( nested(5000, S, (0 #\ S), X, Xor), call(Xor), X == 1 )).
case(endless_propagation, call_with_time_limit(0.05, ( [X, Y] ins 0..1000000000000000, X #< Y, Y #< X ))).
case(endless_search, call_with_time_limit(0.05, ( length(L, 30), L ins 1..29, all_different(L), label(L) ))).
case(survives_collection, survives_collection).

nested(0, _, _, Term, Term) :-
    !.
nested(Depth, Hole, Context, Inner, Term) :-
    copy_term(Hole-Context, Inner-Outer),
    Less is Depth - 1,
    nested(Less, Hole, Context, Outer, Term).

% Enough garbage to make the solver compact itself, between a choice and its retry.
survives_collection :-
    litter(100),
    X in 1..300,
    X #\= 150,
    Y #= X + 1,
    (   X #> 200,
        litter(400),
        fd_dom(Y, 202..301),
        fail
    ;   fd_dom(Y, 2..150 \/ 152..301),
        Y = 8,
        X == 7
    ).

litter(0) :-
    !.
litter(Count) :-
    length(Vars, 200),
    Vars ins 0..9,
    sum(Vars, #>, 3),
    Less is Count - 1,
    litter(Less).
