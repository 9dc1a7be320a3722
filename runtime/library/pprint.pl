% Writing a term over several lines.

:- module(prolog_pretty_print, [print_term/2]).

%!  print_term(+Term, +Options)
%   Writes Term quoted, with one argument or element to a line wherever it would
%   pass the right margin. Options are output(Stream), left_margin(Column),
%   right_margin(Column), indent_arguments(auto, true, false or Columns),
%   operators(Bool), write_options(List), fullstop(Bool) and nl(Bool).
print_term(Term, Options) :-
    current_output(Current),
    option(output(Stream), Options, Current),
    option(right_margin(Margin), Options, 72),
    option(indent_arguments(Indent), Options, auto),
    option(write_options(Given), Options, [quoted(true), numbervars(true), portray(true)]),
    (   option(operators(false), Options)
    ->  Writing = [numbervars(true), ignore_ops(true)|Given]
    ;   Writing = [numbervars(true)|Given]
    ),
    line_position(Stream, Position),
    option(left_margin(Column), Options, Position),
    \+ \+ ( copy_term_nat(Term, Copy),
            numbervars(Copy, 0, _, [singletons(true)]),
            lay_out(Copy, Column, 1200, page(Stream, Margin, Indent, Writing))
          ),
    forall(option(fullstop(true), Options), write_term(Stream, '.', [partial(true)])),
    forall(option(nl(true), Options), nl(Stream)).

lay_out(Term, Column, Priority, Page) :-
    Page = page(Stream, Margin, Indent, Options),
    format(string(Text), "~W", [Term, [priority(Priority)|Options]]),
    string_length(Text, Length),
    (   Column + Length > Margin,
        acyclic_term(Term),
        is_dict(Term, Tag),
        dict_pairs(Term, Tag, [Pair|Pairs])
    ->  lay_out_dict(Tag, [Pair|Pairs], Column, Page)
    ;   Column + Length > Margin,
        acyclic_term(Term),
        brackets(Term, Opening, Parts, Closing),
        ( Closing == ']' ; Indent \== false )
    ->  write(Stream, Opening),
        (   Closing == ')',
            integer(Indent)
        ->  Inside is Column + Indent,
            format(Stream, "~n~*c", [Inside, 0'\s])
        ;   atom_length(Opening, Width),
            Inside is Column + Width
        ),
        lay_out_parts(Parts, Inside, Page),
        close_bracket(Closing, Column, Stream)
    ;   write_term(Stream, Term, [priority(Priority)|Options])
    ).

brackets([First|Rest], '[ ', [First|Rest], ']') :-
    !,
    is_list(Rest).
brackets(Term, Opening, Arguments, ')') :-
    compound(Term),
    compound_name_arguments(Term, Name, Arguments),
    Name \== '$VAR',
    \+ is_dict(Term),
    format(atom(Opening), "~q(", [Name]).

lay_out_dict(Tag, Pairs, Column, Page) :-
    Page = page(Stream, _, _, Options),
    format(Stream, "~W{ ", [Tag, Options]),
    write_length(Tag, Length, Options),
    Brace is Column + Length,
    Inside is Brace + 2,
    lay_out_entries(Pairs, Inside, Page),
    format(Stream, "~n~*c}", [Brace, 0'\s]).

lay_out_entries([Key-Value|Pairs], Column, Page) :-
    Page = page(Stream, Margin, Indent, Options),
    write_term(Stream, Key, Options),
    write_term(Stream, :, [partial(true)]),
    write_length(Key, Length, Options),
    Inside is Column + Length + 1,
    lay_out(Value, Inside, 999, page(Stream, Margin, Indent, [partial(true)|Options])),
    (   Pairs == []
    ->  true
    ;   format(Stream, ",~n~*c", [Column, 0'\s]),
        lay_out_entries(Pairs, Column, Page)
    ).

lay_out_parts([Part|Parts], Column, Page) :-
    lay_out(Part, Column, 999, Page),
    (   Parts == []
    ->  true
    ;   arg(1, Page, Stream),
        format(Stream, ",~n~*c", [Column, 0'\s]),
        lay_out_parts(Parts, Column, Page)
    ).

close_bracket(')', _, Stream) :- write(Stream, ')').
close_bracket(']', Column, Stream) :- format(Stream, "~n~*c]", [Column, 0'\s]).
