% A program whose argument decides which of its parts run.

main :- current_prolog_flag(argv, Arguments), last(Arguments, Part), run(Part).

run(small) :-
    total([1,2,3,4], 0, Total),
    term_to_atom(List, '[1,2,3]'),
    findall(X, choose(List, X), Xs),
    term_to_atom(Bound-Free, 'a-_'),
    either(Bound), either(Free), !,
    print([Total, Xs]), nl.
run(odd) :- odd.
run(native) :- include('$native', [total/3, checked/2, mend/2, odd/0], Native), print(Native), nl.

total([], Total, Total).
total([X|Xs], Sum, Total) :- checked(X, Y), add(Y, Sum, Next), total(Xs, Next, Total).

checked(X, Y) :- ( X > 1000 -> halved(X, Y) ; X > 0 -> Y = X ; mend(X, Y) ).

halved(X, Y) :- Y is X // 2.

mend(0, _) :- throw(bad(zero)).
mend(X, mended(X, 1)).
mend(X, mended(X, 2)).

add(X, Sum, Next) :- ( integer(X), integer(Sum) -> Next is Sum + X ; integer(X) -> Next = Sum ; Next = X ).

choose([X|_], Y) :- Y = X.
choose([_|Xs], X) :- choose(Xs, X).

either(a).
either(b).

odd :-
    findall(Total, total([1,-1,2], 0, Total), Totals), print(Totals), nl,
    catch(total([1,0], 0, _), Ball, ( print(caught(Ball)), nl )).
