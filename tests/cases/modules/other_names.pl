% Libraries that only tune SWI-Prolog load as nothing, and two have a longer name there.

:- use_module(library(apply_macros)).
:- use_module(library(editline)).
:- use_module(library(pldoc)).
:- use_module(library(prolog_autoload)).
:- use_module(library(readline)).
:- use_module(library(clp/clpfd)).
:- use_module(library(clp/bounds), []).

main :-
    X in 1..3,
    X #> 2,
    writeln(X).
