:- use_module(library(portray_text)).

main :-
    print(f(`abc\n`, `ab`, [1, 2, 3], `abcdefghijklmnopqrstuvwxyz0123456789`)),
    nl,
    portray_text(false),
    print(`abc`),
    nl.
