:- module(guest, [guest/1]).

:- prolog_load_context(script, Script), assertz(script(guest, Script)).

guest(Where) :- host(Where).
