% A built-in that runs in line for a bound argument keeps its other modes.

:- include('../support').
:- dynamic given/1, items/1, character/1.

is_pair(Term) :- given(Term), functor(Term, -, 2).
alike(Term, Other) :- given(Term), functor(Other, Name, Arity), functor(Term, Name, Arity).

% Each has the solutions or the error of one row at a time.
apart(Term, Name, Arguments) :- retract(given(Term)), !, Term =.. [Name|Arguments].
unary(Term, Name, Argument) :- retract(given(Term)), !, Term =.. [Name, Argument].
of_f(Term, Argument) :- retract(given(Term)), !, Term =.. [f, Argument].
together(Items, Term) :- retract(items(Items)), !, Term =.. Items.
wide(Arity, Length, Same) :- functor(Term, f, Arity), Term =.. Items, Again =.. Items, length(Items, Length),
    ( Again == Term -> Same = yes ; Same = no ).

is_newline(C) :- retract(character(C)), !, code_type(C, newline).
is_upper(C) :- retract(character(C)), !, char_type(C, upper).

main :-
    forall(member(Term, [a-b, f(a), 1.5, _]), assertz(given(Term))),
    show(is_pair(_)),
    forall(member(Other, [f(b), 1.5]), show(alike(_, Other))),
    retractall(given(_)),
    forall(member(Term, [f(a), g(X, X), a, 1.5, _]),
           ( forall(between(1, 3, _), assertz(given(Term))),
             show(apart(_, _, _)), show(unary(_, _, _)), show(of_f(_, _))
           )),
    forall(member(Items, [[f, a, _], [a], [1.5], [f(a)], [1, a], [_, a], [f|_], [f|a], []]),
           ( assertz(items(Items)), show(together(_, _)) )),
    forall(member(Arity, [256, 257, 100000]), show(wide(Arity, _, _))),
    forall(member(C, [10, '\n', "\n", a, _, f(a)]), ( assertz(character(C)), show(is_newline(_)) )),
    forall(member(C, ['A', a, 0'Z, '\u00c9', '\u00e9']),
           ( assertz(character(C)), ( is_upper(_) -> writeln(upper) ; writeln(other) ) )).
