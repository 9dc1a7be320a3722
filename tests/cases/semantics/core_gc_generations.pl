% Each test makes an old cell the only way to a young term, which must then survive minor collections.

main :-
    numlist(1, 20000, Ballast),
    forall(member(Test, [ binding, after_a_cut, unbound_again, hole, set_argument, restored_argument, linked_argument,
                          settled_argument, global, attribute, woken, below_the_old, link_over_a_choice, inner_query,
                          engine, continuation ]),
           ( call(Test, Result), print(Test = Result), nl )),
    length(Ballast, Length),
    writeln(Length).

% What exists is old from now on.
age :- garbage_collect.

% Fills the nursery.
churn :- churn(70).

churn(0) :- !.
churn(N) :- functor(Garbage, f, 8000), arg(1, Garbage, x), M is N - 1, churn(M).

young(N, young(List)) :- functor(Gap, f, 50), arg(1, Gap, x), numlist(1, N, List).

binding(T) :- T = f(X), age, young(2, X), churn.
after_a_cut(T) :- T = f(X), age, once(member(N, [2, 3])), young(N, X), churn.
unbound_again(T) :- T = f(X), ( X = first, age, fail ; young(2, X), churn ).

hole(List) :- aged_items(2, List), churn.

aged_items(0, []) :- !.
aged_items(N, [Item|Items]) :- young(N, Item), age, M is N - 1, aged_items(M, Items).

box(Box) :- functor(Box, box, 1), nb_setarg(1, Box, empty).

set_argument(Box) :- box(Box), age, young(2, Y), setarg(1, Box, Y), churn.
restored_argument(Box) :-
    box(Box), age, young(2, Y), setarg(1, Box, Y),
    ( setarg(1, Box, other), churn, fail ; churn ).
linked_argument(Box) :- box(Box), age, ( young(2, Y), nb_setarg(1, Box, Y), fail ; churn ).
settled_argument(Box) :- box(Box), T = f(X), Link =.. [g, X], age, young(2, X), nb_linkarg(1, Box, Link-T), churn.
global(Value) :- nb_setval(key, 0), age, ( young(2, Y), nb_setval(key, Y), fail ; churn, nb_getval(key, Value) ).

attribute(Value) :- put_attr(X, key, 0), age, young(2, Y), put_attr(X, key, Y), churn, get_attr(X, key, Value).
woken(X-Y) :- freeze(X, young(3, Y)), age, young(2, X), churn.

% Backtracking frees old cells, and young ones take their place.
below_the_old(T) :-
    T = f(X),
    ( numlist(1, 500, X), age, fail ; young(2, X), churn ).

% The link is between two old cells, until backtracking ends the old generation between them.
link_over_a_choice(Box) :-
    box(Box),
    ( young(2, Y), nb_setarg(1, Box, Y), age, fail ; churn ).

inner_query(T-Box) :-
    T = f(X), box(Box), age,
    format(atom(_), "~@", [( young(2, Y), age, nb_setarg(1, Box, Y), churn )]),
    young(3, X), churn.

engine(T-Answer) :-
    T = f(X),
    engine_create(U, ( numlist(1, 20000, Ballast), U = g(Z), age, engine_yield(ready), young(3, Z), churn,
                       length(Ballast, _) ), Engine),
    age, engine_next(Engine, ready), young(2, X), engine_next(Engine, Answer), churn.

continuation(T) :- T = f(X), reset(( shift(ball), young(2, X), churn ), ball, Rest), age, call(Rest).
