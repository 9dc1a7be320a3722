% The order of solutions under each option is SWI-Prolog's.

:- use_module(library(clpfd)).
:- include(support).

main :-
    forall(( member(Selection, [leftmost, ff, ffc, min, max]),
             member(Order, [up, down]),
             member(Branching, [step, enum, bisect])
           ),
           in_order(_, _, [Selection, Order, Branching])),
    in_order(X1, Y1, [min(X1 + Y1)]),
    in_order(X2, Y2, [max(X2), min(Y2)]),
    in_order(X3, Y3, [down, max(X3 * Y3)]),
    all(A-B, ( [A, B, C] ins 1..2, B #\= C, labeling([ffc], [A, B]) )),
    all(D, ( D in 1..3 \/ 70 \/ 9000, indomain(D) )),
    all(Vs, ( between(0, 4, N), length(Vs, N), circuit(Vs), label(Vs) )),
    all(E, ( E in 1..3, [F, G] ins 1..2, all_different([E, F, G]), labeling([min(E)], [E, F, G]) )),
    all(H, ( [H, I, J] ins 1..2, all_different([H, I, J]), labeling([max(H)], [H, I, J]) )).

in_order(X, Y, Options) :-
    findall(X/Y, ( X in -3.. -1 \/ 2, Y in -2..0, labeling(Options, [X, Y]) ), Solutions),
    show_line('~q: ~q', [Options, Solutions]).
