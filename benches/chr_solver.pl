% Constraint Handling Rules on variables: a solver for bounds and order, which
% is woken by unification and undone by search.
% options: -- 2

:- use_module(library(chr)).

:- chr_option(debug, off).
:- chr_option(optimize, full).

:- chr_constraint range/3, before/2, apart/3.

range(X, Low, High) <=> nonvar(X) | Low =< X, X =< High.
range(_, Low, High) <=> Low > High | fail.
range(X, Only, Only) <=> X = Only.
range(X, A, B) \ range(X, C, D) <=> C =< A, B =< D | true.
range(X, A, B), range(X, C, D) <=> Low is max(A, C), High is min(B, D), range(X, Low, High).

before(X, Y) <=> nonvar(X) | Low is X + 1, range(Y, Low, 1000).
before(X, Y) <=> nonvar(Y) | High is Y - 1, range(X, 0, High).
before(X, Y), range(X, Least, _) ==> Low is Least + 1, range(Y, Low, 1000).
before(X, Y), range(Y, _, Most) ==> High is Most - 1, range(X, 0, High).

apart(X, Y, Gap) <=> nonvar(X), nonvar(Y) | Y - X =\= Gap.

% Rising sequences in which no two steps in a row add up to Gap.
sequence(Gap, Marks) :-
    length(Marks, 6),
    maplist(mark, Marks),
    rising(Marks, Gap),
    maplist(between(1, 13), Marks).

mark(Mark) :-
    range(Mark, 1, 13).

rising([A, B|Marks], Gap) :-
    before(A, B),
    (   Marks = [C|_]
    ->  apart(A, C, Gap),
        rising([B|Marks], Gap)
    ;   true
    ).

main :-
    size(Size),
    aggregate_all(count, (between(1, Size, Round), Gap is Round mod 5 + 2, sequence(Gap, _)), Count),
    format("~d~n", [Count]).

size(Size) :-
    current_prolog_flag(argv, Argv),
    last(Argv, Argument),
    atom_number(Argument, Size),
    !.
size(60).
