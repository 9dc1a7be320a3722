% A program that does not import a constraint library may use its names.

:- op(700, xfx, #=).

main :-
    a #= Copy,
    label(Label),
    fd_domain(1, 2, Sum),
    writeln([Copy, Label, Sum]).

X #= copy(X).
label(mine).
fd_domain(A, B, Sum) :- Sum is A + B.
