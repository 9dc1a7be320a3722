% A function on a dict is no list and no call, and may bind its arguments or fail.

P.scaled(Factor) := point{x: X} :- X is P.x * Factor.
P.first() := P.x.

total(Dict, Key, Sum) :- Sum is Dict.Any + 1, Key = Any.
run(Dict) :- Dict.goal, call(Dict.closure, 1), maplist(Dict.closure, [1]).
shown(Dict) :- write(Dict.get(name)), !.
shown(_).
last(Node) :- last(Node.next).
kind(_{a: _}, a) :- !.
kind(_{b: _}, a).
