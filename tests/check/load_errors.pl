:- use_module(library(http/json)).

atom_length(_, 0).

:- print(never_runs), halt(3).
