% Child processes: pipes, arguments that stay text, statuses and signals.
:- use_module(library(process)).

main :-
    show(output(echo, ['a  b', '$HOME;', [x, 1]], [], A), A),
    show(output(env, [], [env(['A'=1])], B), B),
    show(output(pwd, [], [cwd(/)], C), C),
    show(round_trip(D), D),
    show(killed(E), E),
    show(status(process_create(path(false), [], []), F), F),
    show(status(output(false, [], [], _), G), G),
    show(process_create(path(no_such_program), [], []), _),
    show(process_create(path(true), [], [stdout(nowhere)]), _).

output(Program, Arguments, Options, Text) :-
    process_create(path(Program), Arguments, [stdout(pipe(Out)), stderr(pipe(Out))|Options]),
    read_string(Out, _, Text),
    close(Out).

round_trip(Text-Status) :-
    process_create(path(cat), [], [stdin(pipe(In)), stdout(pipe(Out, [type(binary)])), process(Id)]),
    write(In, hello),
    close(In),
    read_string(Out, _, Text),
    close(Out),
    process_wait(Id, Status).

killed(Before-After) :-
    process_create(path(cat), [], [stdin(pipe(In)), stdout(null), process(Id)]),
    process_wait(Id, Before, [timeout(0)]),
    process_kill(Id, kill),
    process_wait(Id, After),
    close(In).

status(Goal, Status) :-
    catch(Goal, error(process_error(_, Status), _), true).

show(Goal, Result) :-
    (   catch(Goal, error(Error, _), true)
    ->  ( var(Error) -> print(Result) ; print(Error) )
    ;   write(failed)
    ),
    nl.
