% Heads that bind different parts are changed and called at random, in and out of transactions. The answers are those
% of a search through a list of the same heads.

:- dynamic rule/2.

below(Limit, Value) :-
    nb_getval(seed, Old),
    New is Old * 48271 mod 2147483647,
    nb_setval(seed, New),
    Value is New // 7 mod Limit.

head(Id, rule(Term, Id)) :-
    below(3, Kind),
    below(25, Key),
    nth0(Kind, [is(class(Key, _)), is(edge(_, [a, Key|_])), is(edge(Key, b))], Term0),
    (   below(60, 0)
    ->  true
    ;   Term = Term0
    ).

pattern(Id, rule(Term, Id)) :-
    below(5, Kind),
    below(25, Key),
    nth0(Kind, [is(class(Key, c)), is(edge(1, [a, Key, c])), is(edge(Key, b)), is(edge(_, [_, Key])), _], Term).

matches(Pattern, Heads, Ids) :-
    findall(Id, ( member(Head, Heads), \+ Head \= Pattern, arg(2, Head, Id) ), Ids).

steps(0, _, Heads, Heads) :- !.
steps(Count, Depth, Heads0, Heads) :-
    below(20, Kind),
    step(Kind, Depth, Heads0, Heads1),
    pattern(Id, Pattern),
    findall(Id, Pattern, Ids),
    matches(Pattern, Heads1, Ids),
    Left is Count - 1,
    steps(Left, Depth, Heads1, Heads).

% Outside a transaction the predicate grows, and inside one it shrinks.
step(Kind, Depth, Heads0, Heads) :-
    flag(id, Id, Id + 1),
    head(Id, New),
    Inner is Depth + 1,
    (   Kind == 19, Depth < 2
    ->  (   below(4, 0)
        ->  transaction(steps(8, Inner, Heads0, Heads))
        ;   snapshot(steps(8, Inner, Heads0, _)),
            Heads = Heads0
        )
    ;   Kind < 3
    ->  asserta(New),
        Heads = [New|Heads0]
    ;   ( Kind < 6 ; Kind < 16, Depth == 0 )
    ->  assertz(New),
        append(Heads0, [New], Heads)
    ;   ( Kind mod 3 =:= 0 -> pattern(Gone, Pattern) ; Pattern = rule(_, Gone) ),
        retract(Pattern)
    ->  selectchk(rule(_, Gone), Heads0, Heads)
    ;   Heads = Heads0
    ).

main :-
    nb_setval(seed, 1),
    steps(400, 0, [], Heads),
    length(Heads, Count),
    writeln(Count).
