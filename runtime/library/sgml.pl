% The names, quoting and numbers of XML, which libraries that write XML or HTML need. There is no parser.

:- module(sgml,
          [ iri_xml_namespace/2, iri_xml_namespace/3, xml_is_dom/1, xml_name/1, xml_name/2, xml_quote_attribute/2,
            xml_quote_attribute/3, xml_quote_cdata/2, xml_quote_cdata/3, xsd_number_string/2
          ]).

%!  xml_quote_cdata(+Text, -Quoted)
%!  xml_quote_cdata(+Text, -Quoted, +Encoding)
%   Quoted has entities for `<`, `>`, `&` and each character that Encoding lacks. The default is ascii.
xml_quote_cdata(Text, Quoted) :-
    xml_quote_cdata(Text, Quoted, ascii).

xml_quote_cdata(Text, Quoted, Encoding) :-
    quote(cdata, Text, Encoding, Quoted).

%!  xml_quote_attribute(+Text, -Quoted)
%!  xml_quote_attribute(+Text, -Quoted, +Encoding)
%   As xml_quote_cdata/3, and for `"` too.
xml_quote_attribute(Text, Quoted) :-
    xml_quote_attribute(Text, Quoted, ascii).

xml_quote_attribute(Text, Quoted, Encoding) :-
    quote(attribute, Text, Encoding, Quoted).

quote(Where, Text, Encoding, Quoted) :-
    must_be(atomic, Text),
    highest_code(Encoding, Highest),
    atom_codes(Text, Codes),
    foldl(quote_code(Where, Highest), Codes, Escaped, []),
    (   Escaped == Codes
    ->  Quoted = Text
    ;   atom_codes(Atom, Escaped),
        Quoted = Atom
    ).

quote_code(Where, Highest, Code, Codes, Rest) :-
    (   entity(Code, Where, Entity)
    ->  append(Entity, Rest, Codes)
    ;   Code > Highest
    ->  format(codes(Codes, Rest), '&#~d;', [Code])
    ;   Codes = [Code|Rest]
    ).

entity(0'<, _, `&lt;`).
entity(0'>, _, `&gt;`).
entity(0'&, _, `&amp;`).
entity(0'", attribute, `&quot;`).

highest_code(Encoding, Highest) :-
    must_be(atom, Encoding),
    (   memberchk(Encoding-Highest, [ascii-0x7F, iso_latin_1-0xFF, utf8-0x10FFFF, unicode-0xFFFF])
    ->  true
    ;   domain_error(encoding, Encoding)
    ).

%!  xml_name(+Text)
%!  xml_name(+Text, +Encoding)
%   Text is a name by the fifth edition of XML 1.0, and Encoding has its characters. The default is ascii.
xml_name(Text) :-
    xml_name(Text, ascii).

xml_name(Text, Encoding) :-
    highest_code(Encoding, Highest),
    atomic(Text),
    atom_codes(Text, [First|Codes]),
    starts_name(First),
    forall(member(Code, [First|Codes]), ( Code =< Highest, in_name(Code) )).

starts_name(Code) :-
    in_ranges(Code,
              [ 0'a-0'z, 0'A-0'Z, 0'_-0'_, 0':-0':, 0xC0-0xD6, 0xD8-0xF6, 0xF8-0x2FF, 0x370-0x37D, 0x37F-0x1FFF,
                0x200C-0x200D, 0x2070-0x218F, 0x2C00-0x2FEF, 0x3001-0xD7FF, 0xF900-0xFDCF, 0xFDF0-0xFFFD,
                0x10000-0xEFFFF
              ]).

in_name(Code) :-
    (   starts_name(Code)
    ->  true
    ;   in_ranges(Code, [0'0-0'9, 0x2D-0x2E, 0xB7-0xB7, 0x300-0x36F, 0x203F-0x2040])
    ).

in_ranges(Code, Ranges) :-
    member(Low-High, Ranges),
    between(Low, High, Code),
    !.

%!  iri_xml_namespace(+IRI, -Namespace)
%!  iri_xml_namespace(+IRI, -Namespace, -Local)
%   Local is the longest XML name that IRI ends in, or else ''.
iri_xml_namespace(IRI, Namespace) :-
    iri_xml_namespace(IRI, Namespace, _).

iri_xml_namespace(IRI, Namespace, Local) :-
    atom_concat(Start, End, IRI),
    ( End == '' ; xml_name(End, utf8) ),
    !,
    Namespace = Start,
    Local = End.

%!  xml_is_dom(@Term)
%   Term is element(Name, Attributes, Content), or a list of such terms and text.
xml_is_dom(Term) :-
    (   is_list(Term)
    ->  maplist(is_content, Term)
    ;   nonvar(Term),
        Term = element(Name, Attributes, Content),
        is_name(Name),
        is_list(Attributes),
        forall(member(Attribute, Attributes), ( ground(Attribute), Attribute = (Key = _), is_name(Key) )),
        is_list(Content),
        maplist(is_content, Content)
    ).

is_content(Term) :-
    (   ( atom(Term) ; string(Term) ; subsumes_term(pi(_), Term) )
    ->  true
    ;   subsumes_term(element(_, _, _), Term),
        xml_is_dom(Term)
    ).

is_name(Name) :-
    (   nonvar(Name),
        Name = _:Local
    ->  atom(Local)
    ;   atom(Name)
    ).

%!  xsd_number_string(?Number, ?String)
%   String spells Number as XML Schema does.
xsd_number_string(Number, String) :-
    (   nonvar(String)
    ->  string_codes(String, Codes),
        (   phrase(xsd_number(Value), Codes)
        ->  Number = Value
        ;   syntax_error(xsd_number)
        )
    ;   integer(Number)
    ->  number_string(Number, String)
    ;   must_be(number, Number),
        Float is float(Number),
        float_string(Float, String)
    ).

xsd_number(Value) -->
    "NaN",
    { Value is nan }.
xsd_number(Value) -->
    sign(Sign),
    "INF",
    { Sign == `-` -> Value is -inf ; Value is inf }.
xsd_number(Value) -->
    sign(Sign),
    digits(Whole),
    { Whole = [_|_], append(Sign, Whole, Codes), number_codes(Value, Codes) }.
xsd_number(Value) -->
    sign(Sign),
    digits(Whole),
    ( "." -> digits(Fraction) ; { Fraction = [] } ),
    { Whole-Fraction \== []-[] },
    exponent(Exponent),
    { append([Sign, `0`, Whole, `.`, Fraction, `0e`, Exponent], Codes), number_codes(Value, Codes) }.

sign(`-`) --> "-", !.
sign([]) --> ( "+" -> [] ; [] ).

exponent(Codes) -->
    (   ( "e" ; "E" )
    ->  sign(Sign),
        digits([Digit|Digits]),
        { append(Sign, [Digit|Digits], Codes) }
    ;   { Codes = `0` }
    ).

digits(Digits) -->
    (   [Digit], { between(0'0, 0'9, Digit) }
    ->  digits(Rest),
        { Digits = [Digit|Rest] }
    ;   { Digits = [] }
    ).

% A finite float has the fewest digits that give it back.
float_string(Float, String) :-
    (   float_class(Float, nan)
    ->  String = "NaN"
    ;   float_class(Float, infinite)
    ->  ( Float > 0 -> String = "INF" ; String = "-INF" )
    ;   between(1, 16, Places),
        format(string(Text), '~*e', [Places, Float]),
        number_string(Float, Text)
    ->  split_string(Text, "e", "+", [Mantissa, Power]),
        number_string(Exponent, Power),
        format(string(String), '~sE~d', [Mantissa, Exponent])
    ).
