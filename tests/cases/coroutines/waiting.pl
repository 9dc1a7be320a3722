:- include('../harness').

main :- forall(case_key([], Goal, Key), residual(Goal, Key)).

% residual(+Goal, +Key): prints each solution of a case with the goals that are still waiting.
residual(Goal, Key) :-
    catch(findall(Copy-Waiting, ( run_case(Key), copy_term(Goal, Copy, Waiting) ), Found),
          error(Error, _), Found = Error),
    show_line('~q', [Found]).

domain(X, Values) :- put_attr(Y, user, Values), X = Y.

attr_unify_hook(Values, Other) :-
    (   get_attr(Other, user, More)
    ->  intersection(Values, More, Common),
        ( Common = [Only] -> Other = Only ; Common \== [], put_attr(Other, user, Common) )
    ;   memberchk(Other, Values)
    ).

attribute_goals(X) --> { get_attr(X, user, Values) }, [domain(X, Values)].

left_waiting(Count) :- call_residue_vars(( freeze(_, true), freeze(X, true), X = 1 ), Vars), length(Vars, Count).

case(freeze(_, true)).
case(( freeze(X, Y = woken), X = 1, nonvar(Y) )).
case(( freeze(X, member(_, [1, 2])), X = 1 )).
case(( freeze(X, fail), member(X, [1, 2]) )).
case(( freeze(X, write(a)), freeze(X, writeln(b)), X = 1 )).
case(( freeze(X, true), frozen(X, _) )).
case(( freeze(List, List = [1, 2]), memberchk(2, [a|List]) )).
case(dif(_, a)).
case(( dif(X, Y), X = Y )).
case(( dif(f(X, Y), f(1, 2)), X = 1, member(Y, [2, 3]) )).
case(( dif(f(X, _), f(1, 2)), X = 2 )).
case(( dif(X, Y), permutation([1, 1, 2], [X, Y, _]) )).
case(( when(ground(X + Y), _ is X + Y), X = 1, Y = 2 )).
case(( when(( nonvar(X) ; nonvar(Y) ), writeln(once)), X = 1, Y = 2 )).
case(( when(?=(X, Y), writeln(decided)), X = f(A), Y = f(B), A = B )).
case(when(nonvar(_), true)).
case(when(_, true)).
case(when(sometime, true)).
case(( domain(X, [a, b, c]), domain(X, [b, c, d]) )).
case(( domain(X, [a, b]), domain(X, [b, c]) )).
case(( domain(X, [a, b]), member(X, [c, b]) )).
case(( domain(X, [a, b]), findall(X, true, [Y]), Y = c )).
case(( domain(X, [a]), del_attr(X, user), X = b )).
case(left_waiting(_)).
