% A module that takes its name from its file, and that has operators of its own for a while.
:- module(_, [definitions/2]).

:- dynamic definitions/2.

note(When) :-
    findall(Name-Priority, ( member(Name, [mod, within]), current_op(Priority, _, unnamed:Name) ), Found),
    assertz(definitions(When, Found)).

:- op(300, yfx, [mod, within]), note(own).
:- op(-1, yfx, [mod, within]), note(inherited).

:- set_prolog_flag(unknown, fail).
