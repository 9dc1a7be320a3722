% Typed settings of a module, which can be saved to a file and loaded from it.

:- module(settings,
          [ convert_setting_text/3, current_setting/1, list_settings/0, list_settings/1, load_settings/1,
            load_settings/2, restore_setting/1, save_settings/0, save_settings/1, set_setting/2,
            set_setting_default/2, setting/2, setting/4, setting_property/2
          ]).

:- meta_predicate
    current_setting(:),
    restore_setting(:),
    set_setting(:, +),
    set_setting_default(:, +),
    setting(:, ?),
    setting(:, +, +, +).

% declared(Name, Module, Type, Default, Comment, Source)
:- multifile declared/6.
:- dynamic declared/6, assigned/3, new_default/3, default_file/1, unsaved/0.

%!  setting(:Name, +Type, +Default, +Comment)
%   Declares a setting. It is only a directive.
setting(Name, Type, Default, Comment) :-
    throw(error(context_error(nodirective, setting(Name, Type, Default, Comment)), _)).

declaration(Module:Name, Type, Default, Comment, Clauses) :-
    must_be(atom, Name),
    (   source_location(File, Line)
    ->  Source = File:Line
    ;   Source = (-)
    ),
    (   declared(Name, Module, OldType, OldDefault, _, OldSource),
        OldSource \= File:_
    ->  (   OldType-OldDefault =@= Type-Default
        ->  Clauses = []
        ;   permission_error(redefine, setting, Module:Name)
        )
    ;   evaluated(Type, Module, Default, Value),
        must_be(Type, Value),
        text_to_string(Comment, String),
        atom_string(Text, String),
        Clauses = [settings:declared(Name, Module, Type, Default, Text, Source)]
    ).

%!  setting(:Name, ?Value)
%   Value is that of the setting.
setting(Qualified, Value) :-
    strip_setting(Qualified, Module, Name),
    (   ground(Module:Name)
    ->  (   declared(Name, Module, _, _, _, _)
        ->  value(Module, Name, Value)
        ;   existence_error(setting, Module:Name)
        )
    ;   declared(Name, Module, _, _, _, _),
        value(Module, Name, Value)
    ).

% Unlike strip_module/3, this takes a module that is unbound.
strip_setting(Outer:Inner, Module, Name) :-
    (   nonvar(Inner),
        Inner = _:_
    ->  strip_setting(Inner, Module, Name)
    ;   Module = Outer,
        Name = Inner
    ).

value(Module, Name, Value) :-
    (   assigned(Name, Module, Found)
    ->  true
    ;   default_value(Module, Name, Found)
    ),
    Value = Found.

default_value(Module, Name, Value) :-
    once(declared(Name, Module, Type, _, _, _)),
    default(Module, Name, Default),
    evaluated(Type, Module, Default, Value).

default(Module, Name, Default) :-
    once(( new_default(Name, Module, Found) ; declared(Name, Module, _, Found, _, _) )),
    Default = Found.

% A default may refer to the environment and to other settings. One of a numeric
% type is an expression, and in one of type atom, + joins texts.
evaluated(_, _, Default, Default) :-
    var(Default),
    !.
evaluated(Type, _, env(Name), Value) :-
    !,
    (   getenv(Name, Text)
    ->  convert_setting_text(Type, Text, Value)
    ;   existence_error(environment_variable, Name)
    ).
evaluated(Type, _, env(Name, Otherwise), Value) :-
    !,
    (   getenv(Name, Text)
    ->  convert_setting_text(Type, Text, Value)
    ;   Value = Otherwise
    ).
evaluated(_, Module, setting(Name), Value) :-
    !,
    setting(Module:Name, Value).
evaluated(Type, Module, Default, Value) :-
    numeric_type(Type, Kind),
    !,
    expression(Module, Default, Expression),
    number_of_kind(Kind, Expression, Value).
evaluated(atom, Module, Left + Right, Value) :-
    !,
    maplist(evaluated(atom, Module), [Left, Right], Parts),
    atomic_list_concat(Parts, Value).
evaluated(list(Type), Module, Left + Right, Value) :-
    !,
    maplist(evaluated(list(Type), Module), [Left, Right], Parts),
    append(Parts, Value).
evaluated(_, _, Value, Value).

expression(Module, Term, Expression) :-
    (   \+ compound(Term)
    ->  Expression = Term
    ;   memberchk(Term, [env(_), env(_, _), setting(_)])
    ->  evaluated(number, Module, Term, Expression)
    ;   mapargs(expression(Module), Term, Expression)
    ).

numeric_type(integer, integer).
numeric_type(nonneg, integer).
numeric_type(float, float).
numeric_type(number, number).
numeric_type(between(Low, _), Kind) :-
    (   integer(Low)
    ->  Kind = integer
    ;   Kind = float
    ).

number_of_kind(integer, Expression, Value) :- Value is round(Expression).
number_of_kind(float, Expression, Value) :- Value is float(Expression).
number_of_kind(number, Expression, Value) :- Value is Expression.

%!  convert_setting_text(+Type, +Text, -Value)
%   Value is of Type, and is written as Text.
convert_setting_text(Type, Text, Value) :-
    (   Type == atom
    ->  Found = Text
    ;   term_to_atom(Term, Text),
        (   numeric_type(Type, Kind)
        ->  number_of_kind(Kind, Term, Found)
        ;   Found = Term
        )
    ),
    must_be(Type, Found),
    Value = Found.

%!  set_setting(:Name, +Value)
%   Changes a setting, and broadcasts settings(changed(Module:Name, Old, New)).
set_setting(Qualified, Value) :-
    existing(Qualified, Module, Name, Type),
    must_be(Type, Value),
    value(Module, Name, Old),
    (   Old == Value
    ->  true
    ;   assign(Module, Name, Value),
        announce(Module:Name, Old, Value)
    ).

existing(Qualified, Module, Name, Type) :-
    strip_setting(Qualified, Module, Name),
    must_be(atom, Name),
    (   declared(Name, Module, Type, _, _, _)
    ->  true
    ;   existence_error(setting, Name)
    ).

assign(Module, Name, Value) :-
    retractall(assigned(Name, Module, _)),
    assertz(assigned(Name, Module, Value)).

announce(Setting, Old, New) :-
    (   Old == New
    ->  true
    ;   retractall(unsaved),
        assertz(unsaved),
        broadcast(settings(changed(Setting, Old, New)))
    ).

%!  restore_setting(:Name)
%   Gives a setting its default again.
restore_setting(Qualified) :-
    existing(Qualified, Module, Name, _),
    value(Module, Name, Old),
    retractall(assigned(Name, Module, _)),
    value(Module, Name, New),
    announce(Module:Name, Old, New).

%!  set_setting_default(:Name, +Default)
%   Replaces the declared default. The declaration may come later.
set_setting_default(Qualified, Default) :-
    strip_setting(Qualified, Module, Name),
    must_be(atom, Name),
    retractall(new_default(Name, Module, _)),
    assertz(new_default(Name, Module, Default)).

%!  current_setting(:Name)
current_setting(Qualified) :-
    strip_setting(Qualified, Module, Name),
    declared(Name, Module, _, _, _, _).

%!  setting_property(?Setting, ?Property)
%   Module:Name has a comment, a type, a default and a source.
setting_property(Module:Name, Property) :-
    (   ground(Module:Name),
        nonvar(Property)
    ->  once(property(Module, Name, Property))
    ;   property(Module, Name, Property)
    ).

property(Module, Name, Property) :-
    declared(Name, Module, Type, _, Comment, Source),
    default(Module, Name, Default),
    member(Property, [type(Type), default(Default), comment(Comment), source(Source)]).

%!  load_settings(+File, +Options)
%   Takes the values in File, if it exists, and makes it the file of
%   save_settings/0. The option undefined(load or error) says what to do with a
%   setting that is not declared yet. A bad entry is a warning.
load_settings(File) :-
    load_settings(File, []).

load_settings(File, Options) :-
    option(undefined(Undefined), Options, load),
    must_be(oneof([load, error]), Undefined),
    (   absolute_file_name(File, Path, [access(read), file_errors(fail)])
    ->  read_file_to_terms(Path, Terms, [encoding(utf8)]),
        forall(member(Term, Terms),
               catch(load_entry(Term, Undefined), error(Formal, _), print_message(warning, error(Formal, _))))
    ;   absolute_file_name(File, Path, [])
    ),
    retractall(default_file(_)),
    assertz(default_file(Path)).

load_entry(Term, Undefined) :-
    (   Term = setting(Module:Name, Value),
        atom(Module),
        atom(Name)
    ->  (   declared(Name, Module, _, _, _, _)
        ->  set_setting(Module:Name, Value)
        ;   Undefined == load
        ->  assign(Module, Name, Value)
        ;   existence_error(setting, Module:Name)
        )
    ;   type_error(setting, Term)
    ).

%!  save_settings(+File)
%   Writes the settings that differ from their defaults, and those that were
%   loaded and never declared. Fails if File cannot be written.
save_settings :-
    (   \+ unsaved
    ->  true
    ;   default_file(File)
    ->  save_settings(File)
    ;   throw(error(context_error(settings, no_default_file), _))
    ).

save_settings(File) :-
    absolute_file_name(File, Path, [access(write), file_errors(fail)]),
    with_output_to(string(Text), write_settings),
    setup_call_cleanup(open(Path, write, Out, [encoding(utf8), bom(true)]), write(Out, Text), close(Out)).

write_settings :-
    get_time(Now),
    format_time(atom(Date), '%+', Now),
    format('/*  Saved settings~n    Date: ~w~n*/~n~n', [Date]),
    forall(( declared(Name, Module, _, _, Comment, _), is_modified(Module, Name) ),
           write_setting(Module, Name, Comment)),
    forall(( assigned(Name, Module, _), \+ declared(Name, Module, _, _, _, _) ),
           write_setting(Module, Name, 'Not declared')).

write_setting(Module, Name, Comment) :-
    value(Module, Name, Value),
    split_string(Comment, "\n", "", Lines),
    nl,
    forall(member(Line, Lines), format('%\t~s~n', [Line])),
    format('setting(~q:~q, ~W).~n', [Module, Name, Value, [quoted(true), priority(999)]]).

is_modified(Module, Name) :-
    assigned(Name, Module, Value),
    \+ default_value(Module, Name, Value).

%!  list_settings(?Module)
%   Prints a table of settings.
list_settings :-
    list_settings(_).

list_settings(Module) :-
    findall(Setting-Text-Comment, listed(Module, Setting, Text, Comment), Rows),
    format('~`=t~72|~n~w~t~25| ~w~t~40| ~w~n~`=t~72|~n', ['Name', 'Value (*=modified)', 'Comment']),
    forall(member(Setting-Text-Comment, Rows), format('~w~t~25| ~w~t~40| ~w~n', [Setting, Text, Comment])).

listed(Module, Module:Name, Text, Comment) :-
    declared(Name, Module, _, _, Comment, _),
    value(Module, Name, Value),
    (   is_modified(Module, Name)
    ->  format(atom(Text), '~q*', [Value])
    ;   format(atom(Text), '~q', [Value])
    ).

:- multifile system:term_expansion/2.
:- dynamic system:term_expansion/2.

system:term_expansion((:- Directive), Clauses) :-
    nonvar(Directive),
    Directive = setting(Qualified, Type, Default, Comment),
    prolog_load_context(module, Context),
    predicate_property(Context:Directive, imported_from(settings)),
    strip_module(Context:Qualified, Module, Name),
    declaration(Module:Name, Type, Default, Comment, Clauses).
