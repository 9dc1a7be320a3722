% Each way of running out of memory raises an error that can be caught, after which the program goes on.

main :-
    set_prolog_flag(stack_limit, 1048576),
    forall(member(Goal, [ length(_, 10000000000), _ is 7**(10**12), _ is 1 << (10**12), numlist(1, 10000000000, _),
                          format(atom(_), '~*c', [10000000000, 0'a]), recursion(0, _), growth(a), choices,
                          findall(x, repeat, _), doubling(a), catches, negations(a) ]),
           ( catch(Goal, error(resource_error(_), _), ( functor(Goal, Name, _), writeln(Name) )),
             numlist(1, 5000, List), sum_list(List, 12502500) )).

recursion(N, Sum) :- M is N + 1, recursion(M, Rest), Sum is Rest + M.

growth(Term) :- Term \== stop, growth(f(Term)).

choices :- choices.
choices.

doubling(Atom) :- atom_concat(Atom, Atom, Longer), doubling(Longer).

catches :- catch(catches, other, true).

negations(Term) :- \+ negations(f(Term)).
