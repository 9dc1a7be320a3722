% A large store is indexed. Partners come in the same order as in a small one, also
% after backtracking, and once a key that was not ground has been bound.

:- use_module(library(chr)).

:- chr_constraint entry/2, drop/1, list/1.

drop(Key) \ entry(Key, _) <=> true.
drop(_) <=> true.

list(Key), entry(Key, Value) ==> write(Value), write(' ').
list(_) <=> nl.

fill(From, To) :-
    (   From =< To
    ->  Key is From mod 20,
        entry(Key, From),
        entry(key(Key), From),
        Next is From + 1,
        fill(Next, To)
    ;   true
    ).

main :-
    fill(1, 100),
    list(7),
    \+ \+ ( drop(7), fill(101, 200), list(7), list(key(7)) ),
    list(7),
    entry(Late, late),
    list(Late),
    Late = 7,
    list(7),
    fill(101, 300),
    numlist(8, 19, Keys),
    maplist(drop, Keys),
    list(7),
    list(8),
    aggregate_all(count, find_chr_constraint(_), Count),
    writeln(Count).
