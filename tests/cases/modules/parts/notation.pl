:- module(notation, [rule/1, shown_inside/0, op(700, xfx, exported)]).

:- op(700, xfx, inner).
:- op(700, xfx, user:everywhere).

rule(a inner b).
rule(a exported b).
rule(a everywhere b).

shown_inside :- forall(rule(Rule), ( writeq(Rule), nl )).

:- initialization(shown_inside).
