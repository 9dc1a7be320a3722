% Cuts to a named choice point, and checks of determinism.

:- include('../harness').

main :- show_cases.

case(first_even(_)).
case(keeps_later_clause(_)).
case(through_catch(_)).
case(through_condition(_)).
case(solve(( member(_, [1, 2]), !, member(_, [a, b]) ))).
case(cleaned(_)).
case(cleaned_in_catch(_)).
case(cut_inside_cleanup(_)).
case(cut_branch(_)).
case(setup_call_cleanup(true, Goal, writeln(done))) :- member(Goal, [first_even(_), kind([a])]).
case(declared(X)) :- member(X, [one, two, none]).
case(first_of_two(_)).
case(prolog_cut_to(Reference)) :- member(Reference, [foo, _, -1]).
case(reports(_, _)).
case(guarded(X)) :- member(X, [one, two, none]).
case(in_branch(X)) :- member(X, [one, two, none]).
case(cut_again(_)).
case(countdown(3000)).
case($(solutions(X))) :- member(X, [one, two, none]).
case(catch(( member(_, [1, 2]), $, true ), _, fail)).

first_even(X) :- prolog_current_choice(C), between(1, 9, X), X mod 2 =:= 0, prolog_cut_to(C).

keeps_later_clause(X) :- prolog_current_choice(C), member(X, [1, 2]), prolog_cut_to(C).
keeps_later_clause(3).

through_catch(X-Y) :-
    prolog_current_choice(C),
    member(X, [1, 2]),
    catch(( prolog_cut_to(C), member(Y, [a, b]), throw(ball) ), ball, Y = caught).

through_condition(X) :-
    prolog_current_choice(C),
    member(X, [1, 2]),
    (   prolog_cut_to(C), X > 1
    ->  true
    ;   true
    ).

solve(Goal) :- prolog_current_choice(C), solve(Goal, C).
solve(!, C) :- !, prolog_cut_to(C).
solve(( A, B ), C) :- !, solve(A, C), solve(B, C).
solve(Goal, _) :- call(Goal).

cleaned(X) :-
    prolog_current_choice(C),
    setup_call_catcher_cleanup(true, member(X, [1, 2]), How, writeln(How)),
    prolog_cut_to(C),
    writeln(after).

cleaned_in_catch(X) :-
    prolog_current_choice(C),
    setup_call_catcher_cleanup(true, member(X, [1, 2]), How, writeln(How)),
    catch(( prolog_cut_to(C), writeln(after) ), _, true).

cut_inside_cleanup(X) :-
    setup_call_cleanup(true, ( prolog_current_choice(C), member(X, [1, 2]), prolog_cut_to(C), writeln(inside) ), writeln(done)).

cut_branch(X) :- prolog_current_choice(C), ( X = 1 ; X = 2 ), prolog_cut_to(C).

kind([a|_]).
kind([b|_]).

:- det(declared/1).
declared(X) :- solutions(X), atom(X).

first_of_two(Det) :- deterministic(Det), atom(Det).
first_of_two(second).

reports(X, Det) :- member(X, [1, 2]), deterministic(Det), atom(Det).

solutions(one).
solutions(two).
solutions(two).

guarded(X) :- $, solutions(X), atom(X).
guarded(other).

in_branch(X) :- ( atom(X), $ ; true ), solutions(X), atom(X).

cut_again(X) :- $, member(X, [1, 2]), !.

countdown(0) :- !.
countdown(N) :- $, M is N - 1, countdown(M).
