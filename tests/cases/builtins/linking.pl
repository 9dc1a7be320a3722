% A linked term keeps the values that it was built from, and an older term still follows backtracking.

digit(N) :- member(N, [1, 2]).

fresh(Box, N) :- digit(N), nb_linkarg(1, Box, f(N, g(N), [N])), fail.
fresh(_, _).

global(N) :- digit(N), nb_linkval(last, f(N)), fail.
global(_).

older(Box) :- Term = f(N), keep(Term), digit(N), nb_linkarg(1, Box, g(Term)), writeln(Term), fail.
older(_).

cyclic(Box) :- Term = f(Term, Term), nb_linkarg(1, Box, Term).

keep(_).

main :-
    functor(Box, box, 1),
    nb_setarg(1, Box, none),
    fresh(Box, _), writeln(Box),
    global(_), nb_getval(last, Last), writeln(Last),
    older(Box),
    cyclic(Box),
    ( cyclic_term(Box) -> writeln(cyclic) ; writeln(acyclic) ).
