% The fd_* predicates need no import, and their residual goals need none either.

:- include(support).

main :-
    left(fd_domain(_, -1, 5)),
    left(( fd_domain([X, Y], [1, 3, 4]), fd_all_different([X, Y]), X = 3 )),
    all(Copy, ( fd_domain(Z, 1, 3), copy_term(Z, Copy, Goals), maplist(call, Goals), fd_labeling(Copy) )).
