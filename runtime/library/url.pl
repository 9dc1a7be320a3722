% Taking URLs apart and putting them together. library(uri) is the newer interface.

:- module(url,
          [ file_name_to_url/2, global_url/3, http_location/2, is_absolute_url/1, parse_url/2, parse_url/3,
            parse_url_search/2, set_url_encoding/2, url_iri/2, www_form_encode/2
          ]).

:- use_module(library(dcg/basics), [digit//1, digits//1, eos//0, remainder//1, string_without//2, xdigit//1]).

:- dynamic chosen_encoding/1.

%!  set_url_encoding(?Old, +New)
%   The bytes that are escaped are in utf8 or iso_latin_1.
set_url_encoding(Old, New) :-
    url_encoding(Old),
    (   Old == New
    ->  true
    ;   must_be(oneof([utf8, iso_latin_1]), New),
        retractall(chosen_encoding(_)),
        assertz(chosen_encoding(New))
    ).

url_encoding(Encoding) :-
    (   chosen_encoding(Chosen)
    ->  Encoding = Chosen
    ;   Encoding = utf8
    ).

%!  parse_url(?URL, ?Parts)
%   Parts has protocol, user, host, port, path, search and fragment, as far as URL does.
parse_url(URL, Parts) :-
    (   nonvar(URL)
    ->  parsed(url(Found), URL),
        Parts = Found
    ;   must_be(list, Parts),
        written(url_text(Parts), URL)
    ).

%!  parse_url(?URL, +Base, ?Parts)
%   The same, for a URL or parts that may be relative to Base.
parse_url(URL, Base, Parts) :-
    (   nonvar(URL)
    ->  global_url(URL, Base, Global),
        parse_url(Global, Parts)
    ;   base_parts(Base, BaseParts),
        resolved(Parts, BaseParts, All),
        parse_url(URL, All)
    ).

%!  global_url(+URL, +Base, -Global)
%   Global is URL, resolved against Base as in RFC 3986.
global_url(URL, Base, Global) :-
    (   parsed(( scheme(_), remainder(_) ), URL)
    ->  Global = URL
    ;   parsed(reference(Parts), URL)
    ->  base_parts(Base, BaseParts),
        resolved(Parts, BaseParts, All),
        written(url_text(All), Global)
    ;   syntax_error(illegal_url)
    ).

base_parts(Base, Parts) :-
    (   is_list(Base)
    ->  Parts = Base
    ;   parse_url(Base, Parts)
    ->  true
    ;   syntax_error(illegal_url)
    ).

resolved(Parts, Base, All) :-
    (   memberchk(host(_), Parts)
    ->  Inherited = [protocol],
        Own = Parts
    ;   selectchk(path(Path), Parts, Others)
    ->  Inherited = [protocol, user, host, port],
        option(path(BasePath), Base, /),
        merged_path(Path, BasePath, Merged),
        Own = [path(Merged)|Others]
    ;   Inherited = [protocol, user, host, port, path, search],
        Own = Parts
    ),
    findall(Part, ( member(Name, Inherited), functor(Part, Name, 1), \+ memberchk(Part, Own), memberchk(Part, Base) ),
            Shared),
    append(Shared, Own, All).

merged_path(Path, Base, Merged) :-
    atomic_list_concat(Segments, /, Path),
    (   Segments = [''|Steps]
    ->  Start = ['']
    ;   atomic_list_concat(BaseSegments, /, Base),
        reverse(BaseSegments, [_|Start]),
        Steps = Segments
    ),
    foldl(step, Steps, Start, Reached),
    (   last(Steps, Last),
        memberchk(Last, ['.', '..'])
    ->  reverse([''|Reached], Result)
    ;   reverse(Reached, Result)
    ),
    atomic_list_concat(Result, /, Merged).

step('.', Above, Above) :-
    !.
step('..', Here, Above) :-
    !,
    (   Here = [_, Parent|Others]
    ->  Above = [Parent|Others]
    ;   Above = Here
    ).
step(Segment, Above, [Segment|Above]).

%!  is_absolute_url(+URL)
is_absolute_url(URL) :-
    parsed(( scheme(Scheme), remainder(Rest) ), URL),
    (   Rest = [0'/, 0'/|_]
    ->  true
    ;   memberchk(Scheme, [http, https, ftp, file, mailto, news, urn, xpce, javascript])
    ).

%!  http_location(?Parts, ?Location)
%   Location is the path and the search of a URL.
http_location(Parts, Location) :-
    (   nonvar(Location)
    ->  parsed(location(Found), Location),
        Found = [path(Path)|_],
        sub_atom(Path, 0, _, _, /),
        Parts = Found
    ;   must_be(list, Parts),
        written(location_text(Parts), Location)
    ).

%!  parse_url_search(?Text, ?Fields)
%   Fields is a list of Name=Value. A Text that is made is a list of codes.
parse_url_search(Text, Fields) :-
    (   nonvar(Text)
    ->  parsed(fields(Found), Text),
        Fields = Found
    ;   must_be(list, Fields),
        once(phrase(fields_text(Fields), Text))
    ).

%!  www_form_encode(?Value, ?Encoded)
www_form_encode(Value, Encoded) :-
    (   nonvar(Value)
    ->  written(escaped(``, Value), Encoded)
    ;   string_codes(Encoded, Codes),
        unescaped(0'\s, Codes, Value)
    ).

%!  url_iri(?Encoded, ?Decoded)
url_iri(Encoded, Decoded) :-
    (   nonvar(Encoded)
    ->  string_codes(Encoded, Codes),
        unescaped(0'+, Codes, Decoded)
    ;   written(escaped(`/:?#&=`, Decoded), Encoded)
    ).

%!  file_name_to_url(?File, ?URL)
file_name_to_url(File, URL) :-
    (   nonvar(File)
    ->  absolute_file_name(File, Path),
        atom_concat('file://', Path, URL)
    ;   atom_concat('file://', File, URL)
    ).

% Reading

parsed(Grammar, Text) :-
    string_codes(Text, Codes),
    once(phrase(Grammar, Codes)).

url([protocol(Scheme)|Parts]) -->
    scheme(Scheme),
    !,
    (   { Scheme == file }
    ->  "//",
        location(Parts)
    ;   "//"
    ->  served(Parts)
    ;   location(Parts)
    ).
url([protocol(http)|Parts]) -->
    served(Parts).

reference(Parts) -->
    (   "//"
    ->  served(Parts)
    ;   location(Parts)
    ).

scheme(Scheme) -->
    string_without(`:/?#`, [First|Others]),
    ":",
    { code_type(First, csymf),
      forall(member(Code, Others), ( code_type(Code, alnum) ; memberchk(Code, `+-.`) )),
      atom_codes(Written, [First|Others]),
      downcase_atom(Written, Scheme)
    }.

served(Parts) -->
    (   component(`@/?#`, User), "@"
    ->  { Parts = [user(User), host(Host)|Port] }
    ;   { Parts = [host(Host)|Port] }
    ),
    component(`:/?#`, Host),
    (   ":"
    ->  digit(First), digits(Others),
        { number_codes(Number, [First|Others]), Port = [port(Number)|Rest] }
    ;   { Port = Rest }
    ),
    location(Location),
    {   Location = [path(Path)|_]
    ->  sub_atom(Path, 0, _, _, /),
        Rest = Location
    ;   Rest = [path(/)|Location]
    }.

location(Parts) -->
    component(`?#`, Path),
    {   Path == ''
    ->  Parts = Search
    ;   Parts = [path(Path)|Search]
    },
    (   "?"
    ->  fields(Fields),
        { Search = [search(Fields)|Fragment] }
    ;   { Search = Fragment }
    ),
    (   "#"
    ->  component(``, Name),
        { Fragment = [fragment(Name)] }
    ;   { Fragment = [] }
    ).

fields([Field|Fields]) -->
    component(`=&;#`, Name),
    (   "="
    ->  component(`&;#`, Value),
        { Field = (Name = Value) }
    ;   { Field = Name }
    ),
    (   ( "&" ; ";" )
    ->  fields(Fields)
    ;   { Fields = [] }
    ).

component(Ends, Atom) -->
    string_without(Ends, Codes),
    { \+ memberchk(0'\s, Codes),
      \+ ( append(_, [0'%|After], Codes), \+ phrase(( xdigit(_), xdigit(_) ), After, _) ),
      unescaped(0'\s, Codes, Atom)
    }.

% Plus is what a plus sign stands for. A byte that is not UTF-8 is read as Latin-1.
unescaped(Plus, Codes, Atom) :-
    phrase(characters(Plus, Characters), Codes),
    atom_codes(Atom, Characters).

characters(Plus, [Code|Codes]) -->
    character(Plus, Code),
    !,
    characters(Plus, Codes).
characters(_, []) -->
    eos.

character(Plus, Plus) --> "+".
character(_, 0'\n) --> byte(0'\r), byte(0'\n).
character(_, Code) -->
    byte(Lead),
    { url_encoding(utf8), between(0xC2, 0xF4, Lead), Count is 6 - msb(Lead xor 255), Bits is Lead /\ (63 >> Count) },
    continuation(Count, Bits, Code),
    { between(0x80, 0x10FFFF, Code), \+ between(0xD800, 0xDFFF, Code) }.
character(_, Code) --> byte(Code).
character(_, Code) --> [Code].

continuation(0, Code, Code) -->
    !.
continuation(Count, Bits, Code) -->
    byte(Byte),
    { Byte >> 6 =:= 2, More is Bits << 6 \/ (Byte /\ 63), Left is Count - 1 },
    continuation(Left, More, Code).

byte(Byte) -->
    "%", xdigit(High), xdigit(Low),
    { Byte is High * 16 + Low }.

% Writing

written(Grammar, Atom) :-
    once(phrase(Grammar, Codes)),
    atom_codes(Atom, Codes).

url_text(Parts) -->
    part(protocol, Parts, ``, `+`, `:`),
    "//",
    part(user, Parts, ``, `:`, `@`),
    part(host, Parts, ``, ``, ``),
    (   { option(protocol(Scheme), Parts, http), option(port(Port), Parts), default_port(Scheme, Port) }
    ->  []
    ;   part(port, Parts, `:`, ``, ``)
    ),
    (   { option(host(_), Parts), option(path(Path), Parts), \+ sub_atom(Path, 0, _, _, /), Path \== '' }
    ->  "/"
    ;   []
    ),
    location_text(Parts),
    part(fragment, Parts, `#`, ``, ``).

default_port(http, 80).
default_port(https, 443).

location_text(Parts) -->
    part(path, Parts, ``, `/+:,`, ``),
    (   { option(search(Fields), Parts), Fields \== [] }
    ->  "?",
        fields_text(Fields)
    ;   []
    ).

part(Name, Parts, Before, Plain, After) -->
    (   { Part =.. [Name, Value], option(Part, Parts) }
    ->  Before, escaped(Plain, Value), After
    ;   []
    ).

fields_text([]) -->
    [].
fields_text([Field|Fields]) -->
    (   { Field = (Name = Value) }
    ->  escaped(``, Name), "=", escaped(``, Value)
    ;   { atomic(Field) },
        escaped(``, Field)
    ),
    (   { Fields == [] }
    ->  []
    ;   "&",
        fields_text(Fields)
    ).

% Plain has the codes that need no escape, beside the unreserved ones.
escaped(Plain, Value) -->
    { atom_string(Value, String), url_encoding(Encoding), string_bytes(String, Bytes, Encoding) },
    foldl(escaped_byte(Plain), Bytes).

escaped_byte(Plain, Byte, Codes, Tail) :-
    (   Byte < 128,
        ( code_type(Byte, csym) ; memberchk(Byte, `-.~`) ; memberchk(Byte, Plain) )
    ->  Codes = [Byte|Tail]
    ;   Byte == 0'\n
    ->  append(`%0D%0A`, Tail, Codes)
    ;   High is Byte >> 4,
        Low is Byte /\ 15,
        format(codes(Codes, Tail), '%~16r~16r', [High, Low])
    ).
