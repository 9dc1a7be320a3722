% Sorting records: the built-in sorts, predsort/3, and a merge sort in Prolog.
% options: -- 300

records(0, _, []) :- !.
records(N, Seed0, [employee(N, Department, Salary)|Records]) :-
    Seed is Seed0 * 48271 mod 2147483647,
    Index is Seed mod 5,
    nth0(Index, [sales, research, support, legal, works], Department),
    Salary is 20000 + Seed mod 80021,
    M is N - 1,
    records(M, Seed, Records).

by_salary(Order, employee(Id1, _, Salary1), employee(Id2, _, Salary2)) :-
    compare(Order, Salary1-Id1, Salary2-Id2).

merge_sort([], []).
merge_sort([X], [X]) :- !.
merge_sort([X, Y|Zs], Sorted) :-
    halve([X, Y|Zs], Left, Right),
    merge_sort(Left, SortedLeft),
    merge_sort(Right, SortedRight),
    merge_sorted(SortedLeft, SortedRight, Sorted).

halve([], [], []).
halve([X|Xs], [X|Left], Right) :-
    halve(Xs, Right, Left).

merge_sorted([], Ys, Ys) :- !.
merge_sorted(Xs, [], Xs) :- !.
merge_sorted([X|Xs], [Y|Ys], [Z|Zs]) :-
    (   X @=< Y
    ->  Z = X,
        merge_sorted(Xs, [Y|Ys], Zs)
    ;   Z = Y,
        merge_sorted([X|Xs], Ys, Zs)
    ).

hash(employee(Id, _, _), Hash0, Hash) :-
    Hash is (Hash0 * 31 + Id) mod 1000000007.

main :-
    size(Size),
    records(Size, 1, Records),
    predsort(by_salary, Records, Rising),
    sort(3, @>=, Records, Falling),
    msort(Rising, ById),
    map_list_to_pairs(arg(2), Falling, Pairs),
    keysort(Pairs, SortedPairs),
    pairs_values(SortedPairs, ByDepartment),
    merge_sort(Falling, Merged),
    foldl(foldl(hash), [Rising, ById, ByDepartment, Merged], 0, Hash),
    maplist(arg(3), Records, Salaries),
    sort(Salaries, Distinct),
    length(Distinct, Count),
    format("~d ~d~n", [Count, Hash]).

size(Size) :-
    current_prolog_flag(argv, Argv),
    last(Argv, Argument),
    atom_number(Argument, Size),
    !.
size(80000).
