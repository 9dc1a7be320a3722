% Lists: quicksort, run-length coding, a sieve, and the library's everyday predicates.
% options: -- 5

randoms(0, Seed, Seed, []) :- !.
randoms(N, Seed0, Seed, [X|Xs]) :-
    Seed1 is (Seed0 * 1103515245 + 12345) mod 2147483648,
    X is (Seed1 >> 16) mod 200 + 2,
    M is N - 1,
    randoms(M, Seed1, Seed, Xs).

quicksort([], []).
quicksort([Pivot|Xs], Sorted) :-
    split(Xs, Pivot, Small, Large),
    quicksort(Small, Front),
    quicksort(Large, Back),
    append(Front, [Pivot|Back], Sorted).

split([], _, [], []).
split([X|Xs], Pivot, [X|Small], Large) :-
    X =< Pivot,
    !,
    split(Xs, Pivot, Small, Large).
split([X|Xs], Pivot, Small, [X|Large]) :-
    split(Xs, Pivot, Small, Large).

encode([], []).
encode([X|Xs], [X-Count|Runs]) :-
    run(Xs, X, 1, Count, Rest),
    encode(Rest, Runs).

run([X|Xs], X, Count0, Count, Rest) :-
    !,
    Count1 is Count0 + 1,
    run(Xs, X, Count1, Count, Rest).
run(Rest, _, Count, Count, Rest).

sieve([], []).
sieve([X|Xs], [X|Kept]) :-
    strike(Xs, X, Rest),
    sieve(Rest, Kept).

strike([], _, []).
strike([X|Xs], Factor, Rest) :-
    (   X mod Factor =:= 0
    ->  Rest = Rest1
    ;   Rest = [X|Rest1]
    ),
    strike(Xs, Factor, Rest1).

interleave([], Ys, Ys).
interleave([X|Xs], Ys, [X|Zs]) :-
    interleave(Ys, Xs, Zs).

hash([], Hash, Hash).
hash([X|Xs], Hash0, Hash) :-
    Hash1 is (Hash0 * 31 + X) mod 1000000007,
    hash(Xs, Hash1, Hash).

rounds(0, _, Hash, Hash) :- !.
rounds(N, Seed0, Hash0, Hash) :-
    randoms(400, Seed0, Seed, Xs),
    quicksort(Xs, Sorted),
    encode(Sorted, Runs),
    pairs_keys_values(Runs, Keys, Counts),
    sieve(Keys, Coprime),
    reverse(Counts, Backwards),
    subtract(Keys, Coprime, Struck),
    interleave(Struck, Backwards, Mixed),
    nth1(200, Sorted, Median),
    sum_list(Coprime, Sum),
    flatten([Median, [Mixed, [Sum]], Coprime], All),
    hash(All, Hash0, Hash1),
    M is N - 1,
    rounds(M, Seed, Hash1, Hash).

main :-
    size(Rounds),
    rounds(Rounds, 42, 0, Hash),
    writeln(Hash).

size(Size) :-
    current_prolog_flag(argv, Argv),
    last(Argv, Argument),
    atom_number(Argument, Size),
    !.
size(1200).
