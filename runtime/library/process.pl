% Other programs as child processes. Their arguments never pass through a shell.

:- module(process,
          [ is_process/1, process_create/3, process_group_kill/1, process_group_kill/2,
            process_id/1, process_id/2, process_kill/1, process_kill/2, process_release/1,
            process_set_method/1, process_wait/2, process_wait/3
          ]).

%!  process_create(+Program, +Arguments, +Options)
%   Starts Program, which is a file or a term such as path(ls). Without the
%   option process(Id) it must succeed. It is then waited for when its last pipe
%   is closed, or at once if it has none.
process_create(Program, Arguments, Options) :-
    must_be(list, Arguments),
    must_be(list, Options),
    executable(Program, File),
    maplist(argument, Arguments, Leading),
    maplist(as_compound, Options, Compounds),
    one_environment(Compounds),
    phrase(settings(Compounds), Settings),
    append(Leading, Settings, All),
    '$process_create'(File, All),
    maplist(configure_pipe, Compounds).

executable(Program, File) :-
    (   absolute_file_name(Program, File, [access(execute), file_errors(fail)])
    ->  true
    ;   existence_error(source_sink, Program)
    ).

as_compound(Option, Compound) :-
    must_be(nonvar, Option),
    (   Option = (Name = Value)
    ->  Compound =.. [Name, Value]
    ;   Compound = Option
    ).

one_environment(Options) :-
    (   include(is_environment, Options, [_, Second|_])
    ->  permission_error(redefine, environment, Second)
    ;   true
    ).

is_environment(env(_)).
is_environment(environment(_)).

argument(Argument, argument(Text)) :-
    argument_text(Argument, Text).

argument_text(Argument, Text) :-
    (   is_list(Argument)
    ->  maplist(primitive, Argument, Parts),
        atomic_list_concat(Parts, Text)
    ;   primitive(Argument, Text)
    ).

primitive(Primitive, Text) :-
    (   subsumes_term(file(_), Primitive)
    ->  Primitive = file(Spec),
        file_argument(Spec, Text)
    ;   must_be(atomic, Primitive),
        Text = Primitive
    ).

file_argument(Spec, File) :-
    (   compound(Spec)
    ->  absolute_file_name(Spec, File)
    ;   must_be(atomic, Spec),
        File = Spec
    ).

settings([]) --> [].
settings([Option|Options]) -->
    setting(Option),
    settings(Options).

setting(cwd(Spec)) -->
    !,
    { absolute_file_name(Spec, Directory, [file_type(directory), access(exist), file_errors(fail)])
    ->  true
    ;   existence_error(directory, Spec)
    },
    [cwd(Directory)].
setting(env(Variables)) -->
    !,
    [no_variables],
    setting(environment(Variables)).
setting(environment(Variables)) -->
    !,
    { must_be(list, Variables) },
    foldl(variable, Variables).
setting(process(Id)) -->
    !,
    [process(Id)].
setting(detached(Flag)) -->
    !,
    { must_be(boolean, Flag) },
    (   { Flag == true }
    ->  [detached]
    ;   []
    ).
setting(window(Flag)) -->
    !,
    { must_be(boolean, Flag) }.
setting(priority(Priority)) -->
    !,
    { must_be(between(-20, 19), Priority) },
    [priority(Priority)].
setting(Option) -->
    { standard_stream(Option, Name, Spec) },
    !,
    { (   subsumes_term(pipe(_, _), Spec)
      ->  Spec = pipe(Stream, Properties),
          must_be(list(ground), Properties),
          Setting =.. [Name, pipe(Stream)]
      ;   Setting = Option
      )
    },
    [Setting].
setting(Option) -->
    { domain_error(process_option, Option) }.

standard_stream(stdin(Spec), stdin, Spec).
standard_stream(stdout(Spec), stdout, Spec).
standard_stream(stderr(Spec), stderr, Spec).

variable(Variable, [variable(Name, Text)|Settings], Settings) :-
    as_compound(Variable, Compound),
    (   Compound =.. [Name, Value]
    ->  argument_text(Value, Text)
    ;   type_error(env_variable, Variable)
    ).

% The type brings an encoding, which must not replace one that is named.
configure_pipe(Option) :-
    (   standard_stream(Option, _, pipe(Stream, Properties))
    ->  forall(option(type(Type), Properties), set_stream(Stream, type(Type))),
        forall(option(encoding(Encoding), Properties), set_stream(Stream, encoding(Encoding)))
    ;   true
    ).

%!  process_wait(+Id, -Status)
%!  process_wait(+Id, -Status, +Options)
%   Status is exit(Code) or killed(Signal), or timeout if the process outlasts
%   the option timeout(Seconds).
process_wait(Id, Status) :-
    process_wait(Id, Status, []).

process_wait(Id, Status, Options) :-
    option(timeout(Timeout), Options, infinite),
    (   option(release(false), Options)
    ->  domain_error(true, false)
    ;   Timeout == infinite
    ->  Seconds is inf
    ;   must_be(number, Timeout),
        Seconds is float(Timeout)
    ),
    '$process_wait'(Id, Seconds, Status).

%!  process_release(+Id)
%   Waits for a process and forgets it.
process_release(Id) :-
    process_wait(Id, _).

%!  process_kill(+Id)
%!  process_kill(+Id, +Signal)
%   Sends a signal, by default term, to a process.
process_kill(Id) :-
    process_kill(Id, term).

process_kill(Id, Signal) :-
    '$process_kill'(Id, Signal).

%!  process_group_kill(+Id)
%!  process_group_kill(+Id, +Signal)
%   Sends a signal to the group that a detached process leads.
process_group_kill(Id) :-
    process_group_kill(Id, term).

process_group_kill(Id, Signal) :-
    '$process_group_kill'(Id, Signal).

%!  process_id(-Id)
%!  process_id(+Process, -Id)
%   Id is the system's number for this process, or for Process.
process_id(Id) :-
    current_prolog_flag(pid, Id).

process_id(Id, Id).

%!  is_process(@Term)
%   Term could be the number of a process.
is_process(Term) :-
    integer(Term),
    Term > 0.

%!  process_set_method(+Method)
%   Only checks Method: how a process is made changes no result.
process_set_method(Method) :-
    must_be(oneof([spawn, fork, vfork]), Method).
