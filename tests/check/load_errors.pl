:- use_module(library(nonesuch)).

atom_length(_, 0).

:- print(never_runs), halt(3).
