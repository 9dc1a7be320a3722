% The text of a YAML scalar: plain if that reads back the same, or else in quotes.

:- module(yaml_scalars, [scalar/3, tag_text/2, is_simple_key/1, write_scalar/3, new_line/2]).

% scalar(+Term, -Tag, -Text): the tag is '' unless the term needs one.
scalar(Term, Tag, Text) :-
    must_be(nonvar, Term),
    (   string(Term)
    ->  Text = Term,
        ( '$yaml_typed'(Term, _) -> Tag = '!!str' ; Tag = '' )
    ;   float(Term),
        special_float(Term, Text)
    ->  Tag = ''
    ;   ( atom(Term) ; integer(Term) ; float(Term) )
    ->  Tag = '',
        atom_string(Term, Text)
    ;   type_error(yaml_scalar, Term)
    ).

special_float(Float, Text) :-
    float_class(Float, Class),
    (   Class == nan
    ->  Text = ".nan"
    ;   Class == infinite,
        ( Float > 0 -> Text = ".inf" ; Text = "-.inf" )
    ).

tag_text(Name, Text) :-
    must_be(atom, Name),
    (   atom_concat('tag:yaml.org,2002:', Suffix, Name)
    ->  Parts = ['!!', Suffix, '']
    ;   atom_concat(!, Suffix, Name)
    ->  Parts = [!, Suffix, '']
    ;   Suffix = Name,
        Parts = ['!<', Name, >]
    ),
    (   atom_codes(Suffix, Codes),
        forall(member(Code, Codes), ( between(0'#, 0'z, Code), \+ memberchk(Code, `<>[]\\^\``) ))
    ->  atomic_list_concat(Parts, Text)
    ;   domain_error(yaml_tag, Name)
    ).

is_simple_key(Text) :-
    string_length(Text, Length),
    Length =< 128,
    \+ sub_string(Text, _, _, _, "\n").

% write_scalar(+Text, +Place, +Out): the place is `key`, which stays on one line,
% or value(Indent).
write_scalar(Text, Place, Out) :-
    Out = out(Stream, Canonical, Unicode),
    string_codes(Text, Codes),
    (   (   Canonical == true
        ;   member(Code, Codes), Code =\= 0'\n, \+ is_printable(Code, Unicode)
        ;   holds(Text, [" \n", "\n "])
        )
    ->  put_char(Stream, '"'),
        forall(member(Each, Codes), put_escaped(Each, Stream, Unicode)),
        put_char(Stream, '"')
    ;   is_plain(Text, Codes)
    ->  folded(Codes, 0'\s, plain, Place, Out)
    ;   put_char(Stream, ''''),
        folded(Codes, 0'\s, quoted, Place, Out),
        put_char(Stream, '''')
    ).

holds(Text, Parts) :-
    member(Part, Parts),
    sub_string(Text, _, _, _, Part),
    !.

is_printable(Code, Unicode) :-
    (   Code < 0x7f
    ->  Code >= 0x20
    ;   Unicode == true,
        between(0xa0, 0xfffd, Code),
        \+ memberchk(Code, [0x2028, 0x2029, 0xfeff])
    ).

is_plain(Text, [First|Rest]) :-
    \+ memberchk(First, ` #,[]{}&*!|>'"%@\``),
    \+ ( memberchk(First, `-?`), ( Rest == [] ; Rest = [0'\s|_] ) ),
    \+ ( sub_string(Text, 0, 3, _, Marker), memberchk(Marker, ["---", "..."]) ),
    \+ ( sub_string(Text, _, 1, 0, Last), memberchk(Last, [" ", ":"]) ),
    \+ holds(Text, [": ", " #", "\n"]).

% folded(+Codes, +Previous, +Style, +Place, +Out): past column 80, a single space
% becomes a line break. One line break would be read as a space, so a run of them
% gets one more.
folded([], _, _, _, _).
folded([Code|Codes], Previous, Style, Place, Out) :-
    Out = out(Stream, _, _),
    (   Code == 0'\n
    ->  Place = value(Indent),
        ( Previous == 0'\n -> true ; nl(Stream) ),
        ( Codes = [0'\n|_] -> nl(Stream) ; new_line(Indent, Out) )
    ;   Code == 0'\s, Previous \== 0'\s,
        Codes = [Next|_], Next \== 0'\s,
        Place = value(Indent),
        line_position(Stream, Column), Column > 80
    ->  new_line(Indent, Out)
    ;   Code == 0'\', Style == quoted
    ->  write(Stream, '''''')
    ;   put_code(Stream, Code)
    ),
    folded(Codes, Code, Style, Place, Out).

put_escaped(Code, Stream, Unicode) :-
    (   escape(Code, Letter)
    ->  format(Stream, '\\~w', [Letter])
    ;   is_printable(Code, Unicode)
    ->  put_code(Stream, Code)
    ;   once(( member(Letter-Digits, [x-2, u-4, 'U'-8]), Code < 16 ** Digits )),
        format(Stream, '\\~w~|~`0t~16R~*+', [Letter, Code, Digits])
    ).

escape(0, 0).
escape(0'\a, a).
escape(0'\b, b).
escape(0'\t, t).
escape(0'\n, n).
escape(0'\v, v).
escape(0'\f, f).
escape(0'\r, r).
escape(0'\e, e).
escape(0'", '"').
escape(0'\\, \).
escape(0x85, 'N').
escape(0x2028, 'L').
escape(0x2029, 'P').

new_line(Indent, out(Stream, _, _)) :-
    nl(Stream),
    tab(Stream, Indent).
