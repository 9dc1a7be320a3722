% The entry point of a script, and its command-line options.
%
% A module describes its options with opt_type(Flag, Name, Type), and may add
% opt_help(Name, Text) and opt_meta(Name, Placeholder) for the usage message.

:- module(prolog_main,
          [ argv_options/3, argv_options/4, argv_usage/1,
            cli_parse_debug_options/2, main/0
          ]).

:- meta_predicate
    argv_options(:, -, -),
    argv_options(:, -, -, +),
    argv_usage(:).

%!  main
%   Calls the program's main/1 with the list of command-line arguments.
main :-
    current_prolog_flag(argv, Arguments),
    (   \+ current_predicate(user:main/1),
        current_module(Module),
        current_predicate(Module:main/1)
    ->  Module:main(Arguments)
    ;   user:main(Arguments)
    ).

%!  argv_options(:Arguments, -Positional, -Options)
%   Separates Options from Positional arguments, and halts with a message on a
%   bad one. Without opt_type/3, every --name and --name=value is an option.
argv_options(Qualified, Positional, Options) :-
    strip_module(Qualified, Module, Arguments),
    (   current_predicate(Module:opt_type/3)
    ->  argv_options(Qualified, Positional, Options, [on_error(halt(1))])
    ;   untyped(Arguments, Positional, Options)
    ).

untyped([], [], []).
untyped([Argument|Arguments], Positional, Options) :-
    (   Argument == '--'
    ->  Positional = Arguments,
        Options = []
    ;   atom_concat('--', Text, Argument)
    ->  long_flag(Text, Flag, Given),
        untyped_option(Given, Flag, Option),
        Options = [Option|More],
        untyped(Arguments, Positional, More)
    ;   Positional = [Argument|More],
        untyped(Arguments, More, Options)
    ).

untyped_option(value(Text), Name, Option) :-
    (   Name == password
    ->  atom_string(Text, String),
        Option = password(String)
    ;   atom_number(Text, Number)
    ->  Option =.. [Name, Number]
    ;   Option =.. [Name, Text]
    ).
untyped_option(none, Flag, Option) :-
    (   atom_concat(no_, Name, Flag)
    ->  Option =.. [Name, false]
    ;   Option =.. [Flag, true]
    ).

% Splits `some-flag=text` into `some_flag` and value(text), or `none`.
long_flag(Text, Flag, Given) :-
    (   sub_atom(Text, Before, 1, After, =)
    ->  sub_atom(Text, 0, Before, _, Written),
        sub_atom(Text, _, After, 0, Value),
        Given = value(Value)
    ;   Written = Text,
        Given = none
    ),
    atomic_list_concat(Words, -, Written),
    atomic_list_concat(Words, '_', Flag).

%!  argv_options(:Arguments, -Positional, -Options, +Settings)
%   Parses by opt_type/3. A bad option raises unless Settings has
%   on_error(halt(Status)). It may also have options_after_arguments(false).
argv_options(Qualified, Positional, Options, Settings) :-
    strip_module(Qualified, Module, Arguments),
    option(options_after_arguments(Mixed), Settings, true),
    forall(option(unknown_option(pass), Settings), '$unsupported_option'(unknown_option(pass))),
    catch(typed(Arguments, Module, Mixed, Words, Parsed),
          error(opt_error(Problem), _),
          refuse(Problem, Settings)),
    (   default_help(Module),
        memberchk(help(true), Parsed)
    ->  argv_usage(Module:debug),
        halt(0)
    ;   Positional = Words,
        Options = Parsed
    ).

refuse(Problem, Settings) :-
    (   option(on_error(halt(Status)), Settings)
    ->  problem_text(Problem, Format, Arguments),
        print_message(error, format(Format, Arguments)),
        halt(Status)
    ;   option_error(Problem)
    ).

option_error(Problem) :-
    throw(error(opt_error(Problem), _)).

problem_text(unknown_option(_:Flag), 'Unknown option: ~w (-h for help)', [Text]) :-
    flag_text(Flag, Text).
problem_text(missing_value(Flag, Type), 'Option ~w needs a value of type ~p', [Text, Type]) :-
    flag_text(Flag, Text).
problem_text(value_type(Flag, Type, Value), 'Option ~w needs a value of type ~p, not ~w',
             [Text, Type, Value]) :-
    flag_text(Flag, Text).
problem_text(access_file(File, Mode), 'Cannot open ~w in mode ~w', [File, Mode]).

flag_text(Flag, Text) :-
    (   atom_length(Flag, 1)
    ->  atom_concat(-, Flag, Text)
    ;   atom_concat('--', Flag, Text)
    ).

% declared(+Module, ?Flag, ?Name, ?Type): opt_type/3, and the flags for help.
declared(Module, Flag, help, boolean) :-
    default_help(Module),
    member(Flag, [h, ?, help]),
    \+ Module:opt_type(Flag, _, _).
declared(Module, Flag, Name, Type) :-
    Module:opt_type(Flag, Name, Type).

default_help(Module) :-
    \+ Module:opt_type(_, help, boolean).

typed([], _, _, [], []).
typed([Argument|Arguments], Module, Mixed, Positional, Options) :-
    (   Argument == '--'
    ->  Positional = Arguments,
        Options = []
    ;   atom_concat('--', Text, Argument)
    ->  long_option(Text, Module, Option, Arguments, Rest),
        Options = [Option|More],
        typed(Rest, Module, Mixed, Positional, More)
    ;   atom_chars(Argument, [-, Flag|Flags])
    ->  short_options([Flag|Flags], Module, Options, More, Arguments, Rest),
        typed(Rest, Module, Mixed, Positional, More)
    ;   Mixed == true
    ->  Positional = [Argument|More],
        typed(Arguments, Module, Mixed, More, Options)
    ;   Positional = [Argument|Arguments],
        Options = []
    ).

% The rules below read the arguments that follow an option.
long_option(Text, Module, Option) -->
    { long_flag(Text, Flag, Given) },
    (   { declared(Module, Flag, Name, Type) }
    ->  (   { Given = value(Written) }
        ->  { checked_value(Text, Type, Written, Value) }
        ;   { switch(Type, Value) }
        ->  []
        ;   next_value(Flag, Type, Value)
        )
    ;   { Given == none,
          member(Prefix, [no_, no]),
          atom_concat(Prefix, Positive, Flag),
          declared(Module, Positive, Name, Type),
          switch(Type, Default)
        }
    ->  { selectchk(Default, [true, false], [Value]) }
    ;   { option_error(unknown_option(Module:Flag)) }
    ),
    { Option =.. [Name, Value] }.

% Switches may be run together, and the last flag may have its value attached.
short_options([], _, Options, Options) -->
    [].
short_options([Flag|Chars], Module, [Option|Options], Tail) -->
    {   declared(Module, Flag, Name, Type)
    ->  Option =.. [Name, Value]
    ;   option_error(unknown_option(Module:Flag))
    },
    (   { switch(Type, Value) }
    ->  short_options(Chars, Module, Options, Tail)
    ;   { Chars == [] }
    ->  next_value(Flag, Type, Value),
        { Options = Tail }
    ;   { atom_chars(Written, Chars),
          checked_value(Flag, Type, Written, Value),
          Options = Tail
        }
    ).

next_value(Flag, Type, Value) -->
    (   [Written]
    ->  { checked_value(Flag, Type, Written, Value) }
    ;   { option_error(missing_value(Flag, Type)) }
    ).

% A switch takes no value: giving its flag means Value.
switch(boolean, true).
switch(boolean(Value), Value).

checked_value(Flag, Type, Written, Value) :-
    (   value(Type, Written, Converted)
    ->  Value = Converted
    ;   option_error(value_type(Flag, Type, Written))
    ).

value('|'(First, Second), Text, Value) :-
    (   value(First, Text, Value)
    ;   value(Second, Text, Value)
    ).
value(boolean, Text, Value) :-
    downcase_atom(Text, Word),
    (   memberchk(Word, [true, on, '1'])
    ->  Value = true
    ;   memberchk(Word, [false, off, '0']),
        Value = false
    ).
value(boolean(_), Text, Value) :-
    value(boolean, Text, Value).
value(number, Text, Number) :-
    atom_number(Text, Number).
value(integer, Text, Integer) :-
    atom_number(Text, Integer),
    integer(Integer).
value(nonneg, Text, Integer) :-
    value(integer, Text, Integer),
    Integer >= 0.
value(natural, Text, Integer) :-
    value(integer, Text, Integer),
    Integer >= 1.
value(float, Text, Float) :-
    atom_number(Text, Number),
    Float is float(Number).
value(between(Low, High), Text, Number) :-
    (   ( float(Low) ; float(High) )
    ->  value(float, Text, Number)
    ;   value(integer, Text, Number)
    ),
    is_of_type(between(Low, High), Number).
value(atom, Atom, Atom).
value(oneof(Atoms), Atom, Atom) :-
    memberchk(Atom, Atoms).
value(string, Text, String) :-
    atom_string(Text, String).
value(file, File, File).
value(file(Mode), File, File) :-
    (   ( File == (-) ; access_file(File, Mode) )
    ->  true
    ;   option_error(access_file(File, Mode))
    ).
value(term, Text, Term) :-
    term_string(Term, Text).
value(term(Options), Text, Value) :-
    term_string(Term, Text, Options),
    (   option(variable_names(Bindings), Options)
    ->  Value = Term-Bindings
    ;   Value = Term
    ).

%!  argv_usage(:Level)
%   Prints the usage message on standard error, unless Level is `silent`.
argv_usage(Qualified) :-
    strip_module(Qualified, Module, Level),
    (   Level == silent
    ->  true
    ;   with_output_to(string(Text), usage(Module)),
        write(user_error, Text)
    ).

usage(Module) :-
    help_section(Module, header),
    (   current_prolog_flag(os_argv, [Command|_])
    ->  format('Usage: ~w', [Command])
    ;   write('Usage:')
    ),
    (   described(Module, opt_help(help(usage), Usage))
    ->  write_help(Module, Usage)
    ;   write(' [options]')
    ),
    format('~n~nOptions:~n'),
    findall(Name, declared(Module, _, Name, _), Repeated),
    list_to_set(Repeated, Names),
    maplist(synopsis(Module), Names, Synopses),
    aggregate_all(max(Length), ( member(S, Synopses), atom_length(S, Length) ), Width),
    maplist(usage_line(Module, Width), Names, Synopses),
    help_section(Module, footer).

described(Module, Fact) :-
    functor(Fact, Name, Arity),
    current_predicate(Module:Name/Arity),
    once(Module:Fact).

help_section(Module, Section) :-
    (   described(Module, opt_help(help(Section), Help))
    ->  write_help(Module, Help),
        nl
    ;   true
    ).

usage_line(Module, Width, Name, Synopsis) :-
    format('~w~t~*| ', [Synopsis, Width]),
    (   described(Module, opt_help(Name, Help))
    ->  write_help(Module, Help)
    ;   Name == help
    ->  write('Print this message and exit')
    ;   true
    ),
    nl.

% Help is text, or a list of the elements that a message is made of.
write_help(Module, Help) :-
    (   is_list(Help)
    ->  maplist(write_element(Module), Help)
    ;   write(Help)
    ).

write_element(Module, Element) :-
    (   Element == nl
    ->  nl
    ;   Element = \Rule
    ->  phrase(Module:Rule, Elements),
        write_help(Module, Elements)
    ;   ( Element = Format-Arguments ; Element = ansi(_, Format, Arguments) )
    ->  format(Format, Arguments)
    ;   format(Element)
    ).

synopsis(Module, Name, Synopsis) :-
    findall(Form,
            (   declared(Module, Flag, Name, Type),
                flag_form(Module, Flag, Name, Type, Form)
            ),
            Forms),
    atomic_list_concat(Forms, ', ', Synopsis).

flag_form(Module, Flag, Name, Type, Form) :-
    flag_text(Flag, Text),
    (   switch(Type, _)
    ->  Form = Text
    ;   placeholder(Module, Name, Type, Placeholder),
        (   atom_length(Flag, 1)
        ->  atomic_list_concat([Text, Placeholder], ' ', Form)
        ;   atomic_list_concat([Text, Placeholder], =, Form)
        )
    ).

placeholder(Module, Name, Type, Placeholder) :-
    (   described(Module, opt_meta(Name, Given))
    ->  Placeholder = Given
    ;   functor(Type, TypeName, _),
        upcase_atom(TypeName, Placeholder)
    ).

%!  cli_parse_debug_options(+Options0, -Options)
%   Acts on the options debug(Topic) and spy(Predicate), and returns the others.
cli_parse_debug_options(Options0, Options) :-
    exclude(debug_option, Options0, Options).

debug_option(debug(Text)) :-
    term_to_atom(Topic, Text),
    debug(Topic).
debug_option(spy(Text)) :-
    term_to_atom(Predicate, Text),
    spy(user:Predicate).
