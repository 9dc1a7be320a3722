% Factorial, written twice. The compiler turns both versions into a loop.

% factorial(+N, -F): as the textbook defines it.
factorial(0, 1).
factorial(N, F) :-
    N > 0,
    M is N - 1,
    factorial(M, G),
    F is N * G.

% factorial(+N, +Product, -F): with an accumulator. The multiplication comes
% before the recursive call, so nothing is left to do after it.
factorial(0, F, F).
factorial(N, Product, F) :-
    N > 0,
    M is N - 1,
    Next is N * Product,
    factorial(M, Next, F).

% Integers have no upper limit, so 30! is exact.
main :-
    forall(member(N, [0, 1, 5, 10, 20, 30]),
           (   factorial(N, F),
               factorial(N, 1, F),
               format("~d! = ~d~n", [N, F])
           )).
