% Reversing a list. A predicate is a relation, so one definition answers
% questions in both directions.

% reversed(?List, ?Backwards): Backwards is List from last to first.
reversed(List, Backwards) :-
    as_long(List, Backwards),
    stack(List, [], Backwards).

% Without this goal, asking for a second List would try longer and longer
% lists for ever.
as_long([], []).
as_long([_|Xs], [_|Ys]) :-
    as_long(Xs, Ys).

% stack(?List, ?Pile, ?Result): moves the elements one by one onto Pile.
stack([], Pile, Pile).
stack([X|Xs], Pile, Result) :-
    stack(Xs, [X|Pile], Result).

main :-
    forall(reversed([a, b, c, d], Backwards),
           format("[a,b,c,d] reversed is ~w~n", [Backwards])),
    forall(reversed(List, [1, 2, 3]),
           format("[1,2,3] is the reverse of ~w~n", [List])),
    % A palindrome is its own reverse, which fills in the missing letters.
    Word = [l, e, v, _, _],
    reversed(Word, Word),
    format("the palindrome is ~w~n", [Word]).
