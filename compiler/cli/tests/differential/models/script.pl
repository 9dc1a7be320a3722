row(program§, script§, []).
answer(script§, done) :- flag(ticks, _, 0), abolish_all_tables, script§.

show§(Answers) :-
    write(=),
    forall(member(Condition-Values, Answers),
           ( Condition == true -> format(" true~q", [Values]) ; format(" undefined~q", [Values]) )),
    nl.

tick§ :-
    flag(ticks, Ticks, Ticks - 1),
    ( Ticks =:= 1 -> nb_getval(mishap, Step), mishap§(Step) ; true ).

mishap§(none).

