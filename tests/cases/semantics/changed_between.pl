% A loop that the compiler has made of between/3 does not check the bounds of a call that goes to the program's own.

main :-
    forall(step(Step), writeln(Step)).

step(Step) :-
    (   between(0, 1, Step),
        Step >= 0,
        define_between
    ;   between(2, 0, Step),
        nonvar(Step)
    ;   between(a, inf, Step),
        nonvar(Step)
    ).

define_between :-
    open_string('between(Low, High, Low-High).', Stream),
    load_files(own, [stream(Stream)]).
