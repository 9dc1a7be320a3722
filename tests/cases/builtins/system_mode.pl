% In system mode the bar may be given a low priority, which it keeps afterwards.

:- catch(op(500, xfy, '|'), error(Error, _), ( writeq(Error), nl )).
:- system_mode(true), op(500, xfy, '|'), system_mode(false).

main :-
    current_prolog_flag(access_level, Level),
    writeln(Level),
    write_canonical((a | b, c)),
    nl,
    (   fail | true | fail
    ->  writeln(one_holds)
    ;   writeln(none_holds)
    ).
