% Helpers that the cases share.

% show(:Goal): prints each solution of Goal, or that it fails or raises. The
% output has neither the system's variable names nor an error's context.
show(Goal) :-
    catch(findall(Goal, Goal, Solutions), error(Error, _), true),
    show_outcome(Goal, Error, Solutions).

show_outcome(Goal, Error, Solutions) :-
    (   nonvar(Error)
    ->  show_line('~q raises ~q', [Goal, Error])
    ;   Solutions == []
    ->  show_line('~q fails', [Goal])
    ;   forall(member(Solution, Solutions), show_line('~q', [Solution]))
    ).

show_line(Format, Terms) :-
    maplist(with_letters, Terms, Lettered),
    format(Format, Lettered),
    nl.

with_letters(Term, Copy) :-
    copy_term(Term, Copy, _),
    numbervars(Copy, 0, _).

% scrambled(+Count, -Numbers): 1 to Count in a fixed, irregular order.
scrambled(Count, Numbers) :-
    findall(Key-N, ( between(1, Count, N), Key is N * N * 7919 mod 1009 ), Pairs),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Numbers).
