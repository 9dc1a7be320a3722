% A subsumptive call takes its answers from a more general table.

:- table (count/1, path/2, shape/2, same/2, win/1, open/2) as subsumptive.
:- table reach/2 as (subsumptive, incremental).
:- dynamic link/2 as incremental.

count(X) :- writeln(counting), between(1, 5, X).

edge(1, 2). edge(2, 3). edge(3, 1). edge(3, 4).
path(X, Y) :- edge(X, Y).
path(X, Y) :- path(X, Z), path(Z, Y).

shape(f(X), Y) :- writeln(shaping), member(X-Y, [a-1, b-2, g(c)-3]).
same(X, Y) :- writeln(comparing), member(X-Y, [1-1, 1-2, 2-2]).
open(_, any).
open(a, one).

move(a, b). move(b, a). move(b, c). move(d, e). move(e, d).
win(X) :- move(X, Y), tnot(win(Y)).

reach(X, Y) :- link(X, Y).
reach(X, Y) :- link(X, Z), reach(Z, Y).

all(Goal) :-
    findall(Goal-Truth, ( call_delays(Goal, Delays), ( Delays == true -> Truth = t ; Truth = u ) ), Answers),
    msort(Answers, Sorted),
    \+ \+ ( numbervars(Sorted, 0, _), print(Sorted), nl ).

tables(Goal) :- aggregate_all(count, ( current_table(Call, _), subsumes_term(Goal, Call) ), Count), print(Count), nl.

main :-
    all(count(2)), all(count(_)), all(count(3)), all(count(9)), all(tnot(count(9))), tables(count(_)),
    all(path(_, _)), all(path(_, 4)), tables(path(_, _)),
    all(shape(f(_), _)), all(shape(f(g(_)), _)), all(shape(_, 1)),
    all(same(X, X)), all(same(1, 1)), all(same(1, _)),
    all(open(_, _)), all(open(b, _)),
    all(win(_)), all(win(d)), all(win(a)),
    assertz(link(1, 2)), all(reach(_, _)), assertz(link(2, 3)), all(reach(1, _)), tables(reach(_, _)).
