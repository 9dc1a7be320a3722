% Checking runs nothing, so it stops where running something could change how the rest is read.

declare :- op(700, xfx, ===>), rule(_).
:- declare.

rule(a ===> b).
