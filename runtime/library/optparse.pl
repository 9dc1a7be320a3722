% Parsing a command line by a specification, and the help text for it.
%
% The specification of an option is normalised to
% option(Key, Type, Default, ShortFlags, LongFlags, Meta, Help).

:- module(optparse, [opt_arguments/3, opt_help/2, opt_parse/4, opt_parse/5]).

%!  parse_type(+Type, +Codes, -Value)
%   A program's hook for the types of its own.
:- multifile parse_type/3.
:- dynamic parse_type/3.

%!  opt_arguments(+Specs, -Options, -Positional)
%   Parses the flag argv.
opt_arguments(Specs, Options, Positional) :-
    current_prolog_flag(argv, Arguments),
    opt_parse(Specs, Arguments, Options, Positional).

%!  opt_parse(+Specs, +Arguments, -Options, -Positional, +Settings)
%   Options has the defaults of the options that are not among Arguments, and
%   then those that are. Settings are output_functor(Name),
%   duplicated_flags(keepfirst, keeplast or keepall) and allow_empty_flag_spec(Bool).
opt_parse(Specs, Arguments, Options, Positional) :-
    opt_parse(Specs, Arguments, Options, Positional, []).

opt_parse(Specs, Arguments, Options, Positional, Settings) :-
    must_be(list(atom), Arguments),
    normalised(Specs, Settings, Known),
    arguments(Arguments, Known, Given, Others),
    findall(Key-Default, ( member(option(Key, _, Default, _, _, _, _), Known), \+ memberchk(Key-_, Given) ), Defaults),
    append(Defaults, Given, All),
    option(duplicated_flags(Keep), Settings, keeplast),
    kept(Keep, All, Pairs),
    option(output_functor(Functor), Settings, 'OPTION'),
    maplist(output(Functor), Pairs, Options),
    Positional = Others.

kept(keepall, Pairs, Pairs) :-
    !.
kept(keepfirst, Pairs, Kept) :-
    !,
    reverse(Pairs, Backwards),
    kept(keeplast, Backwards, Reversed),
    reverse(Reversed, Kept).
kept(keeplast, Pairs, Kept) :-
    !,
    findall(Key-Value, ( append(_, [Key-Value|Later], Pairs), \+ memberchk(Key-_, Later) ), Kept).
kept(Keep, _, _) :-
    domain_error(keep_flag, Keep).

output(Functor, Key-Value, Option) :-
    (   Functor == 'OPTION'
    ->  Option =.. [Key, Value]
    ;   Option =.. [Functor, Key, Value]
    ).

% Specifications

normalised(Specs, Settings, Options) :-
    must_be(list(list), Specs),
    must_be(ground, Specs),
    maplist(normalised_option, Specs, Options),
    findall(Flag, ( member(Option, Options), has_flag(Option, Flag) ), Flags),
    (   repeated(Flags, Flag)
    ->  invalid(unique_atom, Flag, 'ambiguous flag')
    ;   option(allow_empty_flag_spec(false), Settings),
        memberchk(option(_, _, _, [], [], _, _), Options)
    ->  invalid(unique_atom, _, 'an option has no flags')
    ;   true
    ).

normalised_option(Spec, option(Key, Type, Default, Short, Long, Meta, Help)) :-
    maplist(property_name, Spec, Names),
    (   repeated(Names, _)
    ->  invalid(unique_functor, _, 'an option has a property twice')
    ;   memberchk(opt(Key), Spec)
    ->  must_be(atom, Key)
    ;   invalid(unique_atom, Spec, 'an option needs opt(Key)')
    ),
    option(type(Type), Spec, term),
    option(shortflags(Short), Spec, []),
    option(longflags(Long), Spec, []),
    option(meta(Meta), Spec, ''),
    option(help(Help), Spec, ''),
    forall(( member(Flag, Short), \+ atom_length(Flag, 1) ), invalid(short_flag, Flag, 'it must be one character')),
    (   ( Type == term ; current_type(Type, _, _) ; clause(parse_type(Type, _, _), _) )
    ->  true
    ;   existence_error(type, Type)
    ),
    (   memberchk(default(Value), Spec),
        Value \== '_'
    ->  Default = Value,
        (   current_type(Type, _, _)
        ->  must_be(Type, Default)
        ;   true
        )
    ;   true
    ).

property_name(Property, Name) :-
    functor(Property, Name, Arity),
    (   Arity == 1,
        memberchk(Name, [opt, type, default, shortflags, longflags, meta, help])
    ->  true
    ;   invalid(opt_spec, Name, 'unknown property of an option')
    ).

repeated(Items, Item) :-
    msort(Items, Sorted),
    nextto(Item, Item, Sorted).

invalid(Domain, Culprit, Reason) :-
    throw(error(domain_error(Domain, Culprit), context(optparse:opt_parse/5, Reason))).

has_flag(option(_, _, _, Short, Long, _, _), Flag) :-
    ( member(Flag, Short) ; member(Flag, Long) ).

flag_option(Known, Flag, Key, Type) :-
    member(Option, Known),
    has_flag(Option, Flag),
    !,
    Option = option(Key, Type, _, _, _, _, _).

% Arguments

arguments([], _, [], []).
arguments([Argument|Arguments], Known, Given, Positional) :-
    (   flag_argument(Argument, Known, Flag, Attached)
    ->  flag_value(Flag, Attached, Known, Pair, Arguments, Rest),
        Given = [Pair|Pairs],
        arguments(Rest, Known, Pairs, Positional)
    ;   Positional = [Argument|Others],
        arguments(Arguments, Known, Given, Others)
    ).

% Attached is [Text] if the argument holds the value too, and otherwise [].
flag_argument(Argument, Known, Flag, Attached) :-
    atom_concat(--, Long, Argument),
    !,
    (   sub_atom(Long, Before, 1, After, =)
    ->  sub_atom(Long, 0, Before, _, Flag),
        sub_atom(Long, _, After, 0, Text),
        Attached = [Text]
    ;   Flag = Long,
        Attached = []
    ),
    (   flag_option(Known, Flag, _, _)
    ->  true
    ;   atom_chars(Flag, [First|Others]),
        is_letter(First),
        forall(member(Char, Others), ( is_letter(Char) ; Char == (-) ))
    ).
flag_argument(Argument, _, Flag, Attached) :-
    atom_chars(Argument, [-, Flag|Chars]),
    is_letter(Flag),
    Flag \== '_',
    (   Chars == []
    ->  Attached = []
    ;   Chars = [=|_]
    ->  syntax_error('disallowed: <shortflag>=<value>')
    ;   atom_chars(Text, Chars),
        Attached = [Text]
    ).

is_letter(Char) :-
    char_type(Char, csymf).

flag_value(Flag, Attached, Known, Key-Value, Arguments, Rest) :-
    (   flag_option(Known, Flag, Key, Type)
    ->  append(Attached, Arguments, Following),
        (   Type == boolean,
            Attached == [],
            \+ ( Arguments = [Next|_], memberchk(Next, [true, false]) )
        ->  Text = true,
            Rest = Arguments
        ;   Following = [Text|Rest]
        ->  true
        ;   Text = '',
            Rest = []
        ),
        catch(value(Type, Text, Value), error(Formal, Context), bad_value(Flag, Type, Text, error(Formal, Context)))
    ;   atom_concat('no-', Negated, Flag),
        Attached == [],
        flag_option(Known, Negated, Key, boolean)
    ->  Value = false,
        Rest = Arguments
    ;   existence_error(commandline_option, Flag)
    ).

bad_value(Flag, Type, Text, Error) :-
    format("~nERROR: flag '~w': expected atom parsable as ~w, found '~w' ~n", [Flag, Type, Text]),
    throw(Error).

value(Type, Text, Value) :-
    atom_codes(Text, Codes),
    (   ( parse_type(Type, Codes, Value) ; standard_value(Type, Text, Codes, Value) )
    ->  true
    ;   type_error(flag_value, Type)
    ).

standard_value(boolean, Value, _, Value) :- memberchk(Value, [true, false]).
standard_value(atom, Value, _, Value).
standard_value(integer, _, Codes, Value) :- number_codes(Value, Codes), integer(Value).
standard_value(float, _, Codes, Value) :- number_codes(Value, Codes), float(Value).
standard_value(term, Text, _, Value) :- term_to_atom(Value, Text).

% Help

%!  opt_help(+Specs, -Help)
%   Help is an atom with a row for each option that has a flag.
opt_help(Specs, Help) :-
    normalised(Specs, [], Options),
    convlist(row, Options, Rows),
    column_width(Flag, ( member(row(Flags, _, _, _), Rows), member(Flag, Flags) ), LongWidth),
    column_width(Short, member(row(_, Short, _, _), Rows), ShortWidth),
    column_width(Value, member(row(_, _, Value, _), Rows), ValueWidth),
    maplist(row_text(LongWidth, ShortWidth, ValueWidth), Rows, Texts),
    atomic_list_concat(Texts, Help).

row(option(_, Type, Default, Short, Long, Meta, Help), row(LongFlags, ShortText, Value, Help)) :-
    Short-Long \== []-[],
    maplist(atom_concat(--), Long, LongFlags),
    maplist(atom_concat(-), Short, ShortFlags),
    atomic_list_concat(ShortFlags, ',', ShortText),
    ignore(Default = '_'),
    (   Meta == ''
    ->  format(atom(Value), '~w=~w', [Type, Default])
    ;   format(atom(Value), '~w:~w=~w', [Meta, Type, Default])
    ).

column_width(Text, Generator, Width) :-
    findall(Length, ( Generator, atom_length(Text, Length) ), Lengths),
    max_list([0|Lengths], Width).

row_text(LongWidth, ShortWidth, ValueWidth, row(Flags, Short, Value, Help), Text) :-
    filled(Flags, LongWidth, ', ', ',\n', Long),
    ShortColumn is LongWidth + 2,
    ValueColumn is ShortColumn + ShortWidth + 2,
    HelpColumn is ValueColumn + ValueWidth + 2,
    Indent is HelpColumn + 2,
    format(atom(Break), '~n~*c', [Indent, 0'\s]),
    (   is_list(Help)
    ->  atomic_list_concat(Help, Break, Description)
    ;   atomic_list_concat(Words, ' ', Help),
        Width is max(40, 78 - HelpColumn),
        filled(Words, Width, ' ', Break, Description)
    ),
    format(atom(Text), '~w~t~*|~w~t~*|~w~t~*|~w~n',
           [Long, ShortColumn, Short, ValueColumn, Value, HelpColumn, Description]).

% Each line has as many words as fit in Width, and at least one. A separator counts as one column.
filled([], _, _, _, '').
filled([First|Words], Width, Separator, Break, Text) :-
    atom_length(First, Used),
    foldl(add_word(Width, Separator, Break), Words, First-Used, Text-_).

add_word(Width, Separator, Break, Word, Before-Used, Text-Column) :-
    atom_length(Word, Length),
    (   Column is Used + 1 + Length,
        Column =< Width
    ->  atomic_list_concat([Before, Separator, Word], Text)
    ;   Column = Length,
        atomic_list_concat([Before, Break, Word], Text)
    ).
