% A clause that is asserted for a built-in takes its place, also in code that is running. Nothing else here changes code.

relay(Low, High, Value) :- between(Low, High, Value).

following(N, M) :- succ(N, M).

show :-
    findall(Value, relay(1, 3, Value), Values),
    following(1, Next),
    print(Values-Next), nl.

main :-
    asserta(between(_, _, 42)),
    assertz(succ(_, next)),
    show.
