% `[]` is no atom, a compound may have no arguments, and a stream is atomic, wherever code tests or selects.

:- table tabled/1.
:- dynamic stored/1.

kind(X, atom) :- atom(X).
kind(X, callable) :- callable(X).
kind(X, atomic) :- atomic(X).
kind(X, compound) :- compound(X).
kind([], nil).
kind('[]', quoted).
kind(f(), empty).
kind(f, f).
kind([_|_], cell).

inside(g(f()), empty).
inside(g(f), atom).
inside(g(h()), other).

name_of(Term, Name) :- catch(functor(Term, Name, _), error(Name, _), true).
parts(Term, Parts) :- catch(Term =.. Parts, error(Parts, _), true).

go() :- true(), writeln(went).

word() --> [w].

tabled(X) :- member(X, [f(), f, [], '[]', f()]).

nested(0, f()) :- !.
nested(N, g(f(), Rest)) :- M is N - 1, nested(M, Rest).

main :-
    open_string("", Stream),
    forall(member(X, [[], '[]', f(), f, '[|]'(a, []), Stream]), ( findall(K, kind(X, K), Kinds), writeln(Kinds) )),
    forall(member(X, [f(), f]), ( inside(g(X), Which), name_of(X, Name), parts(X, Parts), print(Which-Name-Parts), nl )),
    forall(go(), true),
    phrase(word(), [w]),
    Pi is pi(), writeln(Pi),
    findall(X, tabled(X), Answers), msort(Answers, Sorted), print(Sorted), nl,
    forall(member(X, [Stream|Sorted]), assertz(stored(X))),
    forall(member(X, [Stream|Sorted]), findall(x, stored(X), [x])),
    nested(100, One), nested(100, Other), garbage_collect, One = Other, duplicate_term(One, Copy), Copy == Other.
