% Goals with parts that are known only when they run, and goals that are looked at.

:- include('../support').

:- meta_predicate tagged(:).

tagged(_:a). tagged(_:b). tagged(_:c).

same(X, X).

in_user(G, X) :- member(X, [1, 2]), user:G, call(G).

or_other(G, X) :- user:(G ; X = other), call(G).

in_module(M, X) :- member(X, [1, 2]), M:(true, !), call(M).

user.

run(G) :- call(G).

a --> [a].
a --> [a], a.

try(1, X) :- in_user(!, X).
try(2, X) :- or_other((true -> true), X).
try(3, X) :- same(lists, M), catch(M:member(X, [1, 2]), _, true).
try(4, Xs) :- same(lists, M), setof(X, M:(Y^member(X-Y, [1-a, 2-b])), Xs).
try(5, X) :- same(!, G), catch(( member(X, [1, 2]), user:G ), _, true).
try(6, Rest) :- same(!, G), phrase((a, G), [a, a], Rest).
try(7, Rest) :- same(!, G), phrase((a, {G}), [a, a], Rest).
try(8, Rest) :- same((a -> []), G), phrase((G ; []), [a, a], Rest).
try(9, none) :- same(1, G), phrase((a, G), [b]).
try(10, Y) :- tagged(X), Y = X.
try(11, Goal) :- freeze(X, []>>write(a)), frozen(X, Goal).
try(12, X) :- in_module(user, X).
try(13, X) :- same(!, G), run(( member(X, [1, 2]), user:G )).
try(14, X) :- same(!, G), maplist([Y]>>( member(Y, [1, 2]), user:G ), [X]).

main :- forall(between(1, 14, N), show(try(N, _))).
