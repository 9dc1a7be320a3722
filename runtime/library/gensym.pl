% Atoms made from a base and a counter.

:- module(gensym, [gensym/2, reset_gensym/0, reset_gensym/1]).

:- dynamic issued/2.

%!  gensym(+Base, -Atom)
%   Atom is Base followed by 1 on the first call, by 2 on the next, and so on.
gensym(Base, Atom) :-
    must_be(atomic, Base),
    atomic_concat(Base, '', Prefix),
    (   retract(issued(Prefix, Last))
    ->  Count is Last + 1
    ;   Count = 1
    ),
    assertz(issued(Prefix, Count)),
    atomic_concat(Prefix, Count, Atom).

%!  reset_gensym
%   Makes every base count from 1 again.
reset_gensym :-
    retractall(issued(_, _)).

%!  reset_gensym(+Base)
%   Makes Base count from 1 again.
reset_gensym(Base) :-
    atomic_concat(Base, '', Prefix),
    retractall(issued(Prefix, _)).
