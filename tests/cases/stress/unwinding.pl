% Large garbage that is made on the way back from a recursion is collected.

factorial(0, 1) :- !.
factorial(N, F) :- M is N - 1, factorial(M, G), F is N * G.

arrays(0, 0) :- !.
arrays(N, Total) :- M is N - 1, arrays(M, Before), functor(Array, a, 50000), arg(1, Array, 1), Total is Before + 1.

main :-
    set_prolog_flag(stack_limit, 4000000),
    factorial(4000, F),
    Rest is F mod 1000003,
    arrays(300, Total),
    writeln(Rest-Total).
