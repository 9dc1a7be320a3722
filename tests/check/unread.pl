% Checking starts no process, so it cannot know what this directive goes on to declare.

declare :- shell(true), op(700, xfx, ===>).
:- declare.

rule(a ===> b).
