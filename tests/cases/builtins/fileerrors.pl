% With the flag fileerrors false, opening a file fails where the system refuses it.

main :-
    attempts,
    fileerrors(Old, false),
    fileerrors(Now, Now),
    writeln(Old-Now),
    attempts,
    fileerrors(_, Old),
    attempts.

attempts :-
    Missing = 'no such folder/file',
    forall(member(Goal, [open(Missing, read, _), see(Missing), tell(Missing), open(Missing, peek, _)]),
           catch(( Goal -> write('opened ') ; write('failed ') ),
                 error(Formal, _),
                 ( functor(Formal, Kind, _), format('~w ', [Kind]) ))),
    writeln(end).
