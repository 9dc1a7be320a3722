% Functional notation: where it is evaluated, the predefined functions, and those that a program defines.

:- include('../support').

M.scaled(Factor) := user{x: X} :- X is M.x * Factor.
M.either() := M.x.
M.either() := Negated :- Negated is -M.x.
shape:S.area() := Area :- Area is S.side ** 2.

x_of(Dict, Dict.x).
moved(Dict, Dict.put(x, X)) :- X is Dict.x + 1.
name(Dict) --> [Dict.first], { Last = Dict.last }, [Last].
sign(Dict, Sign), Dict.x < 0 => Sign = Dict.below.
sign(_, Sign) => Sign = other.

:- print(t{directive: works}.directive), nl.
:- if(t{on: true}.on == true).
conditional(taken).
:- endif.

key(Dict, Key, Dict.Key).
get(Dict, Path, Dict.get(Path)).
get(Dict, Path, Default, Dict.get(Path, Default)).
put(Dict, New, Dict.put(New)).
put(Dict, Path, Value, Dict.put(Path, Value)).

scaled(X) :- X = user{x: 2}.scaled(3).scaled(2).x.
either(X) :- X = user{x: 2}.either().
area(X) :- X = shape{side: 3}.area().
branch(Dict, X) :- ( is_dict(Dict) -> X = Dict.x ; X = none ).
negated(Dict) :- \+ _ = Dict.get(y).
all(Dicts, Xs) :- findall(X, ( member(D, Dicts), X = D.x ), Xs).
grouped(Dicts, Y, Xs) :- bagof(X, D^( member(D, Dicts), X = D.x, Y = D.y ), Xs).
closure(Dict, Sums) :- maplist(plus(Dict.x), [1, 2], Sums).
caught(Error) :- catch(_ = t{}.x, error(Error, _), true).
goal(Dict) :- Dict.goal.
changed(Before, After) :- D = t{x: 1, own: _}, Before = D.x, b_set_dict(x, D, 2), After = D.x.

main :-
    forall(case(Goal), show(Goal)).

case(x_of(Dict, _)) :- member(Dict, [t{x: 1}, t{y: 1}, [x = 1], none, _]).
case(moved(t{x: 1, y: 2}, _)).
case(phrase(name(t{first: a, last: b}), _)).
case(sign(t{x: X, below: minus}, _)) :- member(X, [-1, 1]).
case(conditional(_)).
case(key(t{a: 1, 2: b}, Key, _)) :- member(Key, [2, c]).
case(key(t{a: 1, b: 2}, _, _)).
case(get(t{a: t{b: 1}, c: t{b: 2}}, Path, _)) :- member(Path, [a, z, a/b, a/z, a/b/c, _/b, f(x)]).
case(get(t{a: t{b: 1}}, Path, none, _)) :- member(Path, [a/b, z/b, _/b, _/z]).
case(get(t{a: 1}, a, none, none)).
case(put(t{a: 1, c: 3}, New, _)) :- member(New, [u{b: 2, c: 4}, [d-1, a(0)], none]).
case(put(t{a: u{b: 1}, c: 2}, Path, new, _)) :- member(Path, [b, a/b, a/c, c/d/e, _]).
case(scaled(_)).
case(either(_)).
case(area(_)).
case(branch(Dict, _)) :- member(Dict, [t{x: 1}, other]).
case(negated(Dict)) :- member(Dict, [t{x: 1}, t{y: 1}]).
case(all([t{x: 1}, t{x: 2}], _)).
case(grouped([t{x: 1, y: a}, t{x: 2, y: b}, t{x: 3, y: a}], _, _)).
case(closure(t{x: 10}, _)).
case(caught(_)).
case(goal(t{goal: member(_, [a, b])})).
case(changed(_, _)).
