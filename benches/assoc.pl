% library(assoc): counts random keys, looks up as many, and deletes a third of them.
% options: -- 300

:- use_module(library(assoc)).

randoms(0, _, _, []) :- !.
randoms(N, Range, Seed0, [X|Xs]) :-
    Seed is Seed0 * 48271 mod 2147483647,
    X is Seed mod Range,
    M is N - 1,
    randoms(M, Range, Seed, Xs).

count(Key, Counts0, Counts) :-
    (   get_assoc(Key, Counts0, Count0)
    ->  Count is Count0 + 1
    ;   Count = 1
    ),
    put_assoc(Key, Counts0, Count, Counts).

look_up(Counts, Key, Sum0, Sum) :-
    (   get_assoc(Key, Counts, Count)
    ->  Sum is Sum0 + Count
    ;   Sum = Sum0
    ).

discard(Key, Counts0, Counts) :-
    (   Key mod 3 =:= 0,
        del_assoc(Key, Counts0, _, Counts1)
    ->  Counts = Counts1
    ;   Counts = Counts0
    ).

hash(Key-Count, Hash0, Hash) :-
    Hash is (Hash0 * 31 + Key * Count) mod 1000000007.

main :-
    size(Size),
    randoms(Size, Size, 1, Keys),
    empty_assoc(Empty),
    foldl(count, Keys, Empty, Counts),
    randoms(Size, Size, 2, Probes),
    foldl(look_up(Counts), Probes, 0, Found),
    foldl(discard, Probes, Counts, Left),
    assoc_to_list(Left, Pairs),
    foldl(hash, Pairs, 0, Hash),
    format("~d ~d~n", [Found, Hash]).

size(Size) :-
    current_prolog_flag(argv, Argv),
    last(Argv, Argument),
    atom_number(Argument, Size),
    !.
size(100000).
