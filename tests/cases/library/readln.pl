:- use_module(library(readln)).

main :-
    open_string("It's 3.5, or a_1.\nNo-One knows. Rest", In),
    set_input(In),
    readln(First),
    readln(Second, Stop, `.`, `-`, lowercase),
    readln(Third, End),
    print([First, Second-Stop, Third-End]),
    nl.
