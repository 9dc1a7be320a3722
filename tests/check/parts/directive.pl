early(Unused).
:- writeln(user_error, first).

main :- writeln(user_error, started), later.
:- true.
later :- early(_).
unused :- mian.

:- main.
:- halt.
