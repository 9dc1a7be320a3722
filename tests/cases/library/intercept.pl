:- include('../support').

both :- send_signal(n(1)), send_signal(n(2)).

main :-
    intercept(both, n(N), writeln(N)),
    show(intercept_all(M, both, n(M), _)),
    show(nb_intercept_all(M, \+ \+ both, n(M), _)),
    show(send_signal(lost)),
    show(send_silent_signal(lost)).
