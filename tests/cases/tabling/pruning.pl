% A cut, a negation or a condition over an incomplete table is an error only if it makes an answer wrong.

:- table liar/0, win/1, branch/1, soft/1, red/1, holds/1, green/2, unreached/1, sub/2.

liar :- \+ liar.

move(a, b). move(b, a).
win(X) :- move(X, Y), \+ win(Y).

branch(X) :- ( branch(Y), Y == 1 -> X = then ; X = else ).
branch(1).

soft(X) :- ( soft(Y), Y == 1 *-> X = then ; X = else ).
soft(1).

red(X) :- red(Y), Y == base, !, X = cut.
red(other).
red(base).

% Here the answer `both` would be lost.
holds(both) :- forall(member(X, [left, right]), ( holds(Y), Y == X )).
holds(left).
holds(right).

edge(1, 2). edge(2, 1). edge(2, 3).
green(X, Y) :- edge(X, Z), green(Z, Y), !.
green(X, Y) :- edge(X, Y).

unreached(1).
unreached(2) :- \+ ( unreached(X), X == 3 ).

sub(X, Y) :- edge(X, Y).
sub(X, Y) :- sub(X, Z), ( Z == 2 -> edge(Z, Y) ; fail ).

all(Goal) :-
    catch(findall(Goal, Goal, Answers), error(permission_error(Action, Kind, _), _), Answers = [Action, Kind]),
    print(Answers), nl.

main :-
    maplist(all, [liar, liar, win(a), branch(_), soft(_), red(_), holds(_)]),
    ( current_table(liar, _) -> writeln(kept) ; writeln(abolished) ),
    maplist(all, [green(1, 3), green(2, 3), green(1, 4), unreached(_), sub(1, _)]).
