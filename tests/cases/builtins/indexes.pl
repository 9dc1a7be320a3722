% Random changes and calls, of every shape, give what a search through a list of the same facts gives.

:- dynamic fact/3.

below(Limit, Value) :-
    nb_getval(seed, Old),
    New is Old * 48271 mod 2147483647,
    nb_setval(seed, New),
    Value is New // 7 mod Limit.

% term(+Depth, +Blanks, -Term): Blanks of each hundred subterms are variables.
term(Depth, Blanks, Term) :-
    below(100, Roll),
    (   Roll < Blanks
    ->  true
    ;   Kinds is 3 + min(Depth, 1) * 9,
        below(Kinds, Kind),
        Below is Depth - 1,
        term_of(Kind, Below, Blanks, Term)
    ).

term_of(Kind, Depth, Blanks, Term) :-
    (   nth0(Kind, [a, 1, "text"], Term)
    ->  true
    ;   Index is Kind mod 3,
        nth0(Index, [f(_), _-_, [_|_]], Term),
        term_variables(Term, Parts),
        maplist(term(Depth, Blanks), Parts)
    ).

head(Blanks, Id, fact(Left, Right, Id)) :-
    term(3, Blanks, Left),
    term(1, Blanks, Right).

matches(Pattern, Facts, Ids) :-
    findall(Id, ( member(Fact, Facts), \+ Fact \= Pattern, arg(3, Fact, Id) ), Ids).

has_id(Ids, fact(_, _, Id)) :- memberchk(Id, Ids).

step(Blanks, Id, Facts0, Facts) :-
    below(10, Kind),
    head(Blanks, Id, New),
    head(15, Found, Pattern),
    matches(Pattern, Facts0, Ids),
    (   Kind < 3
    ->  assertz(New),
        append(Facts0, [New], Facts)
    ;   Kind < 5
    ->  asserta(New),
        Facts = [New|Facts0]
    ;   Kind < 6, length(Ids, Count), Count < 4
    ->  findall(Found, retract(Pattern), Ids),
        exclude(has_id(Ids), Facts0, Facts)
    ;   % The call does not see what is added while it runs, and leaves no trace.
        findall(Found, ( call(Pattern), asserta(Pattern, Front), assertz(Pattern, Back), erase(Front), erase(Back) ), Ids),
        Facts = Facts0
    ).

main :-
    nb_setval(seed, 1),
    numlist(1, 700, Ids),
    forall(member(Blanks, [0, 3]),
           ( foldl(step(Blanks), Ids, [], Facts),
             findall(fact(A, B, C), fact(A, B, C), Left),
             Left =@= Facts,
             retractall(fact(_, _, _)),
             length(Facts, Count),
             writeln(Count) )).
