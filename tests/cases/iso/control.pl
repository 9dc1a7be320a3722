% Control constructs, logic and all solutions.
% options: --dialect iso

:- include(support).

case(true).
case(fail).
case(false).
case(call(!)).
case(call(( fail, _ ))).
case(call(( fail, 1 ))).
case(call(( 1 ; true ))).
case(call(_)).
case(call(1)).
case(( G = !, call(( G = !, two(_), G )) )).
case(call(( G = !, two(_), G ))).
case(( two(_), ! )).
case(( two(_), call(!) )).
case(( two(_), two(_) )).
case(( !, fail ; true )).
case(( _ = 1 ; _ = 2 )).
case(( two(_) -> two(_) )).
case(( fail -> true )).
case(( two(_) -> _ = then ; _ = else )).
case(( fail -> _ = then ; two(_) )).
case(( ( !, fail ) -> true ; true )).
case(\+ true).
case(\+ ( !, fail )).
case(\+ _).
case(\+ 3).
case(once(two(_))).
case(once(fail)).
case(once(_)).
case(once(3)).
case(( repeat, ! )).
case(call(two, _)).
case(call(atom_concat(a), b, _)).
case(call(;, _ = 1, _ = 2)).
case(call(call, call, call, call, call, atom, a)).
case(call(_, a)).
case(call(1, a)).
case(no_such_predicate(1)).
case(catch(two(_), _, fail)).
case(catch(throw(ball(1)), ball(_), two(_))).
case(catch(throw(a), b, true)).
case(catch(( X = 1, throw(f(X)) ), f(_), true)).
case(catch(catch(throw(a), a, throw(b)), b, true)).
case(( catch(two(X), _, true), X > 1, throw(late) )).
case(throw(_)).
case(halt(_)).
case(halt(a)).

case(findall(X, two(X), _)).
case(findall(X + _, two(X), _)).
case(findall(_, fail, _)).
case(findall(X, two(X), [2, 1])).
case(findall(_, _, _)).
case(findall(_, 4, _)).
case(findall(X, two(X), [a|b])).
case(bagof(X, two(X), _)).
case(bagof(_, fail, _)).
case(bagof(X, pair(X, _), _)).
case(bagof(X, Y^pair(X, Y), _)).
case(bagof(f(X, Y), ( X = a ; Y = b ), _)).
case(bagof(X, ( X = Y ; X = _ ; Y = 1 ), _)).
case(bagof(_, _, _)).
case(bagof(_, 1, _)).
case(bagof(X, two(X), [a|b])).
case(setof(X, pair(X, _), _)).
case(setof(Y, X^pair(X, Y), _)).
case(setof(Y-Xs, setof(X, pair(X, Y), Xs), _)).
case(setof(_, fail, _)).
case(setof(X, X^_, _)).
case(setof(X, two(X), [a|b])).

two(1).
two(2).

pair(c, 2).
pair(b, 1).
pair(a, 2).
