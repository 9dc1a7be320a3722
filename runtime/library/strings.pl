% Texts of several lines, and templates.

:- module(strings,
          [dedent_lines/3, indent_lines/3, indent_lines/4, interpolate_string/4, string/4, string_lines/2]).

:- use_module(library(dcg/basics), [prolog_var_name//1, string_without//2]).

:- meta_predicate indent_lines(1, +, +, -), interpolate_string(:, -, +, +).

:- quasi_quotation_syntax(string).

%!  string(+Content, +Arguments, +Bindings, -Result)
%   The quasi quotation {|string(Variable, ...)||Template|}. A template that starts
%   with a line break loses that, and its margin of blanks and bars.
string(Content, Arguments, Bindings, Result) :-
    with_quasi_quotation_input(Content, In, read_string(In, _, Quoted)),
    (   string_concat("\n", Indented, Quoted)
    ->  dedent_lines(Indented, Text, [tab(8), chars("\s\t|")])
    ;   Text = Quoted
    ),
    (   Arguments == []
    ->  Result = Text
    ;   include(is_among(Arguments), Bindings, Map),
        template(Text, false, Parts),
        compound_name_arguments(Result, '.', [strings{type: string}, exec(Parts, Map)])
    ).

is_among(Arguments, _ = Variable) :-
    member(Argument, Arguments),
    Argument == Variable,
    !.

_.exec(Parts, Map) := String :-
    maplist(part_text(Map), Parts, Texts),
    atomics_to_string(Texts, String).

%!  interpolate_string(:Template, -String, +Map, +Options)
%   Replaces {Name} and {Name,Default} by the values of the Name=Value list Map.
%   With the option goals(true), it replaces {@Goal} by what Goal writes.
interpolate_string(Module:Template, String, Map, Options) :-
    option(goals(Goals), Options, false),
    template(Template, Goals, Parts),
    maplist(goal_or_part_text(Module, Map), Parts, Texts),
    atomics_to_string(Texts, String).

template(Text, Goals, Parts) :-
    string_codes(Text, Codes),
    phrase(parts(Goals, Parts), Codes).

parts(Goals, [Part|Parts]) -->
    "{", hole(Goals, Part), "}",
    !,
    parts(Goals, Parts).
parts(Goals, [Text|Parts]) -->
    [First],
    !,
    string_without(`{`, Others),
    { string_codes(Text, [First|Others]) },
    parts(Goals, Parts).
parts(_, []) -->
    [].

hole(_, Part) -->
    prolog_var_name(Name),
    (   ","
    ->  string_without(`}`, Codes),
        { string_codes(Default, Codes), Part = var(Name, Default) }
    ;   { Part = var(Name) }
    ).
hole(true, goal(Text)) -->
    "@", string_without(`}`, Codes),
    { string_codes(Text, Codes) }.

goal_or_part_text(Module, Map, Part, Text) :-
    (   Part = goal(Source)
    ->  term_string(Goal, Source, [variable_names(Bindings), module(Module)]),
        maplist(bind_from(Map), Bindings),
        with_output_to(string(Text), Module:Goal)
    ;   part_text(Map, Part, Text)
    ).

bind_from(Map, Binding) :-
    ignore(memberchk(Binding, Map)).

part_text(Map, Part, Text) :-
    (   string(Part)
    ->  Text = Part
    ;   arg(1, Part, Name),
        (   memberchk(Name = Value, Map)
        ->  format(string(Text), '~w', [Value])
        ;   Part = var(_, Text)
        ->  true
        ;   existence_error(template_var, Name)
        )
    ).

%!  string_lines(?String, ?Lines)
%   String is Lines, each followed by a line break, which the last may lack.
string_lines(String, Lines) :-
    (   var(String)
    ->  must_be(list, Lines),
        append(Lines, [""], Ended),
        atomics_to_string(Ended, "\n", String)
    ;   split_string(String, "\n", "", Pieces),
        (   append(Lines, [""], Pieces)
        ->  true
        ;   Lines = Pieces
        )
    ).

%!  dedent_lines(+Text, -String, +Options)
%   Removes the margin that all lines share, blank ones aside. Options are
%   chars(Text), of which a margin is made, and tab(Width), which turns its tabs into spaces.
dedent_lines(Text, String, Options) :-
    option(chars(Given), Options, " \t"),
    string_codes(Given, Blanks),
    option(tab(Tab), Options, 0),
    must_be(nonneg, Tab),
    split_string(Text, "\n", "", Lines),
    maplist(indented(Blanks, Tab), Lines, Pairs),
    (   findall(Indent, member(Indent-[_|_], Pairs), [First|Others])
    ->  foldl(shared_start, Others, First, Margin)
    ;   Margin = []
    ),
    maplist(without_margin(Margin), Pairs, Dedented),
    atomics_to_string(Dedented, "\n", String).

indented(Blanks, Tab, Line, Indent-Rest) :-
    string_codes(Line, Codes),
    phrase(indentation(Blanks, Tab, 0, Indent), Codes, Rest).

indentation(Blanks, Tab, Column, Indent) -->
    [Code],
    { memberchk(Code, Blanks) },
    !,
    {   Code == 0'\t,
        Tab > 0
    ->  Width is Tab - Column mod Tab,
        format(codes(Indent, Later), '~*c', [Width, 0'\s])
    ;   Width = 1,
        Indent = [Code|Later]
    },
    { Next is Column + Width },
    indentation(Blanks, Tab, Next, Later).
indentation(_, _, _, []) -->
    [].

shared_start([Code|Left], [Code|Right], [Code|Shared]) :-
    !,
    shared_start(Left, Right, Shared).
shared_start(_, _, []).

without_margin(Margin, Indent-Rest, Line) :-
    shared_start(Margin, Indent, Shared),
    append(Shared, Extra, Indent),
    append(Extra, Rest, Codes),
    string_codes(Line, Codes).

%!  indent_lines(:Filter, +Prefix, +Text, -String)
%   Puts Prefix before each line that Filter accepts, or else that is not blank.
indent_lines(Prefix, Text, String) :-
    indent_lines(has_content, Prefix, Text, String).

indent_lines(Filter, Prefix, Text, String) :-
    split_string(Text, "\n", "", Pieces),
    (   append(Lines, [""], Pieces)
    ->  End = [""]
    ;   Lines = Pieces,
        End = []
    ),
    maplist(indent_line(Filter, Prefix), Lines, Indented),
    append(Indented, End, All),
    atomics_to_string(All, "\n", String).

has_content(Line) :-
    \+ split_string(Line, "", " \t", [""]).

indent_line(Filter, Prefix, Line, Indented) :-
    (   call(Filter, Line)
    ->  string_concat(Prefix, Line, Indented)
    ;   Indented = Line
    ).
