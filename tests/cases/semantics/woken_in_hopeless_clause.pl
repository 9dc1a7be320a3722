% A clause that can only fail still wakes the goals that its head binds, however they came to wait.

main :-
    Wait =.. [freeze, Flag, ( print(woken(Flag)), nl )],
    call(Wait),
    forall(sign(1, Flag), true).

sign(Number, _) :- Number > 0.
sign(Number, negative) :- Number < 0.
