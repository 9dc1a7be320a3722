% Long lists are sorted by abbreviations of their keys' parts. Each kind of key
% must come out as it does from a sort that only uses compare/3.

main :-
    forall(clause(key(Kind, _, _), _), check(Kind)),
    cyclic.

key(numbers, N, Key) :-
    pick(N, [0, 0.0, -0.0, 1, 1.0, -1, -1.5, 1.0e300, -1.0e300, 9007199254740993,
             9007199254740992, 4611686018427387905, 4611686018427387904, inf, -inf, nan], Expression),
    Key is Expression.
key(large_numbers, N, Key) :-
    pick(N, [1, 2.5, 1r3, 2**70, -(2**70), 1.0e30], Expression),
    Key is Expression.
key(atoms, N, Key) :-
    pick(N, ['', a, b, 'B', abcdefg, abcdefgh, abcdefgi, abcdefghi, abcdefghj, 'a\0\', '\xe9\', '\x3b1\'], Key).
key(strings, N, Key) :-
    pick(N, ["", "a", "ab", "abcdefgh", "abcdefgi", "abcdefghi", "\xe9\"], Text),
    string_concat(Text, "", Key).
key(kinds, N, Key) :-
    pick(N, [1, 2.0, "s", a, [], f(), f(x), [x], a+b, g(1, 2, 3), long_name_1(a), long_name_2(a)], Key).
key(records, N, record(same, f(), Group, point(X, [Y|Z]))) :-
    pick(N, [a, "b", g(1), g(2)], Group),
    X is N // 7 mod 2,
    Y is N // 31 mod 2,
    Z is N // 101 mod 3.
key(long_prefix, N, Key) :-
    Last is N mod 5,
    append(`a long common prefix`, [Last], Key).
key(equal, _, f(a, [b])).

pick(N, Choices, Choice) :-
    length(Choices, Count),
    Index is N mod Count,
    nth0(Index, Choices, Choice).

check(Kind) :-
    findall(Key-I, ( between(1, 600, I), N is I * I * 7919 mod 10007, key(Kind, N, Key) ), Pairs),
    predsort(by_key(<), Pairs, Ascending),
    predsort(by_key(>), Pairs, Descending),
    pairs_keys(Pairs, Keys),
    predsort(compare, Keys, Unique),
    (   keysort(Pairs, Sorted), Sorted == Ascending,
        msort(Pairs, Whole), Whole == Ascending,
        sort(1, @>=, Pairs, Reversed), Reversed == Descending,
        sort(Keys, Set), Set == Unique
    ->  length(Set, Count),
        format("~w: ~d different~n", [Kind, Count])
    ;   format("~w: misplaced~n", [Kind])
    ).

by_key(First, Order, A-I, B-J) :-
    (   A == B
    ->  compare(Order, I, J)
    ;   compare(First, A, B)
    ->  Order = (<)
    ;   Order = (>)
    ).

cyclic :-
    numlist(1, 50, Numbers),
    maplist([N, Key]>>( Digit is N mod 3, Loop = f(Loop), Key = k(Loop, Digit) ), Numbers, Keys),
    sort(Keys, Set),
    maplist(arg(2), Set, Digits),
    writeln(Digits).
