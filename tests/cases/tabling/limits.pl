% A limit on inferences stops an evaluation, also one that goes from consumer to consumer. One on depth cuts no table short.

:- table natural/1, even/1, odd/1, fib/2.

natural(0).
natural(N) :- natural(M), N is M + 1.

even(0).
even(N) :- odd(M), N is M + 1.
odd(N) :- even(M), N is M + 1.

fib(N, N) :- N < 2.
fib(N, F) :- N >= 2, A is N - 1, B is N - 2, fib(A, G), fib(B, H), F is G + H.

main :-
    forall(member(Goal, [natural(_), even(_), fib(3000, _), fib(10, _)]),
           ( call_with_inference_limit(Goal, 2000, Result), writeln(Result) )),
    ignore(call_with_depth_limit(fib(30, _), 5, _)),
    fib(30, F), writeln(F).
