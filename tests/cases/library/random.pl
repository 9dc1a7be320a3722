:- include('../harness').

main :- show_cases.

% With this many draws, every possible outcome turns up. It is expanded in place so that Goal is compiled.
goal_expansion(outcomes(Template, Goal, Outcomes),
               (   set_random(seed(1)),
                   findall(Template, ( between(1, 500, _), Goal ), Drawn),
                   sort(Drawn, Outcomes)
               )).

case(outcomes(X, random_between(1, 3, X), _)).
case(outcomes(X, random(1, 3, X), _)).
case(outcomes(x, ( random(X), X > 0.0, X < 1.0 ), _)).
case(outcomes(X, ( random(1.0, 3.0, F), X is floor(F) ), _)).
case(outcomes(X, random_member(X, [a, b, c]), _)).
case(outcomes(X-R, random_select(X, [a, b], R), _)).
case(outcomes(L, random_select(x, L, [a, b]), _)).
case(outcomes(P, random_permutation([a, b, c], P), _)).
case(outcomes(P, random_permutation(P, [a, b]), _)).
case(outcomes(X-Y, random_perm2(a, b, X, Y), _)).
case(outcomes(S-R, random_subseq([a, b], S, R), _)).
case(outcomes(S, randset(2, 4, S), _)).
case(outcomes(S, randseq(2, 3, S), _)).
case(outcomes(L, random_numlist(0.5, 1, 2, L), _)).
case(outcomes(X, ( maybe -> X = yes ; X = no ), _)).
case(maybe(0.0)).
case(maybe(3, 3)).
case(maybe(2)).
case(maybe(3, 2)).
case(random_between(2, 1, _)).
case(random_between(1.0, 2, _)).
case(random_member(_, [])).
case(random_member(_, a)).
case(random_select(_, _, _)).
case(random_permutation(_, _)).
case(randset(3, 2, _)).
case(replays).

replays :-
    getrand(State),
    randseq(5, 1000, Numbers),
    setrand(State),
    randseq(5, 1000, Numbers).
