% The propagation history of CHR: which rule has fired on which constraints.
%
% Each predicate records a firing, and fails if it has been recorded before. The
% record is kept by the newest of the constraints, and so goes when that does.
%
% A history is a digital search tree whose empty branches are unbound. It grows by
% binding one, which backtracking undoes.

:- module('$chr_history', [record_many/2, record_one/2, record_two/5]).

% record_one(+Rule, +History)
record_one(Rule, History) :-
    add(History, Rule, Rule, alone).

% record_two(+Rule, +Id1, +History1, +Id2, +History2)
record_two(Rule, Id1, History1, Id2, History2) :-
    (   Id1 > Id2
    ->  add(History1, Id2, Id2, Rule)
    ;   Mirrored is -Rule,
        add(History2, Id1, Id1, Mirrored)
    ).

% record_many(+Rule, +Entries), with Id-History for each head.
record_many(Rule, Entries) :-
    summary(Entries, -1, _, History, Rule, Hash, Ids),
    add(History, Hash, Hash, [Rule|Ids]).

summary([], _, History, History, Hash, Hash, []) :- !.
summary([Id-Own|Entries], Newest, History0, History, Hash0, Hash, [Id|Ids]) :-
    Hash1 is (Hash0 * 40503 + Id) /\ 0xffffffffff,
    (   Id > Newest
    ->  summary(Entries, Id, Own, History, Hash1, Hash, Ids)
    ;   summary(Entries, Newest, History0, History, Hash1, Hash, Ids)
    ).

% add(+Tree, +Path, +Hash, +Key): a record is the pair of Hash and Key.
add(Tree, Path, Hash, Key) :-
    (   var(Tree)
    ->  Tree = node(_, _, _, _, Hash, Key)
    ;   Tree = node(_, _, _, _, OtherHash, OtherKey),
        \+ ( OtherHash == Hash, OtherKey == Key ),
        Branch is (Path /\ 3) + 1,
        Rest is Path >> 2,
        arg(Branch, Tree, Subtree),
        add(Subtree, Rest, Hash, Key)
    ).
