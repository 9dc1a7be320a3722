% URIs and IRIs (RFC 3986 and RFC 3987).

:- module(uri,
          [ iri_normalized/2, iri_normalized/3, uri_authority_components/2,
            uri_authority_data/3, uri_components/2, uri_data/3, uri_data/4, uri_encoded/3,
            uri_file_name/2, uri_iri/2, uri_is_global/1, uri_normalized/2, uri_normalized/3,
            uri_normalized_iri/2, uri_normalized_iri/3, uri_query_components/2, uri_resolve/3
          ]).

%!  uri_components(?URI, ?Components)
%   Components is uri_components(Scheme, Authority, Path, Search, Fragment). Those
%   that URI lacks are unbound.
uri_components(URI, Components) :-
    (   nonvar(URI)
    ->  text_codes(URI, Codes),
        phrase(components(Found), Codes),
        Components = Found
    ;   subsumes_term(uri_components(_, _, _, _, _), Components)
    ->  Components = uri_components(Scheme, Authority, Path, Search, Fragment),
        joined([part('', Scheme, :), part(//, Authority, ''), part('', Path, ''),
                part(?, Search, ''), part(#, Fragment, '')], URI)
    ;   instantiation_error(URI)
    ).

components(uri_components(Scheme, Authority, Path, Search, Fragment)) -->
    (   atom_before(`:/?#`, Scheme), ":", { Scheme \== '' } -> [] ; [] ),
    (   "//" -> atom_before(`/?#`, Authority) ; [] ),
    atom_before(`?#`, Path),
    (   "?" -> atom_before(`#`, Search) ; [] ),
    (   "#" -> atom_before([], Fragment) ; [] ).

atom_before(Ends, Atom) -->
    before(Ends, Codes),
    { atom_codes(Atom, Codes) }.

before(Ends, Codes) -->
    (   [Code],
        { \+ memberchk(Code, Ends) }
    ->  { Codes = [Code|Rest] },
        before(Ends, Rest)
    ;   { Codes = [] }
    ).

text_codes(Text, Codes) :-
    (   is_list(Text)
    ->  text_to_string(Text, String),
        string_codes(String, Codes)
    ;   must_be(atomic, Text),
        atom_codes(Text, Codes)
    ).

% Joins the parts that are bound, each between its delimiters.
joined(Parts, Atom) :-
    foldl(delimited, Parts, Pieces, []),
    atomic_list_concat(Pieces, Atom).

delimited(part(Before, Part, After)) -->
    (   { var(Part) }
    ->  []
    ;   [Before, Part, After]
    ).

%!  uri_data(?Field, ?Components, ?Value)
%   Field is scheme, authority, path, search or fragment.
uri_data(Field, Components, Value) :-
    replaced(Field, Components, Value, _, _).

%!  uri_data(+Field, +Components0, +Value, -Components)
%   Components has Value in that field.
uri_data(Field, Components0, Value, Components) :-
    replaced(Field, Components0, _, Value, Components).

replaced(scheme, uri_components(Old, A, P, S, F), Old, New, uri_components(New, A, P, S, F)).
replaced(authority, uri_components(C, Old, P, S, F), Old, New, uri_components(C, New, P, S, F)).
replaced(path, uri_components(C, A, Old, S, F), Old, New, uri_components(C, A, New, S, F)).
replaced(search, uri_components(C, A, P, Old, F), Old, New, uri_components(C, A, P, New, F)).
replaced(fragment, uri_components(C, A, P, S, Old), Old, New, uri_components(C, A, P, S, New)).

%!  uri_is_global(+URI)
%   URI has a scheme, which is longer than the letter of a drive.
uri_is_global(URI) :-
    uri_components(URI, uri_components(Scheme, _, _, _, _)),
    nonvar(Scheme),
    atom_codes(Scheme, Codes),
    Codes = [_, _|_],
    forall(member(Code, Codes), is_plain(Code, `+-.`)).

%!  uri_authority_components(?Authority, ?Components)
%   Components is uri_authority(User, Password, Host, Port).
uri_authority_components(Authority, Components) :-
    (   nonvar(Authority)
    ->  text_codes(Authority, Codes),
        phrase(authority(Found), Codes),
        Components = Found
    ;   subsumes_term(uri_authority(_, _, _, _), Components)
    ->  Components = uri_authority(User, Password, Host, Port),
        (   var(User)
        ->  true
        ;   joined([part('', User, ''), part(:, Password, '')], Login)
        ),
        (   nonvar(Host),
            sub_atom(Host, _, _, _, :),
            \+ sub_atom(Host, 0, _, _, '[')
        ->  Place = part('[', Host, ']')
        ;   Place = part('', Host, '')
        ),
        joined([part('', Login, @), Place, part(:, Port, '')], Authority)
    ;   instantiation_error(Authority)
    ).

authority(uri_authority(User, Password, Host, Port)) -->
    (   atom_before(`:@`, User), ( ":" -> atom_before(`@`, Password) ; [] ), "@" -> [] ; [] ),
    (   "[", atom_before(`]`, Host), "]", \+ other_than(0':) -> [] ; atom_before(`:`, Host) ),
    (   ":" -> before([], Codes), { port(Codes, Port) } ; [] ).

other_than(Code) -->
    [Other],
    { Other \== Code }.

port(Codes, Port) :-
    (   forall(member(Code, Codes), between(0'0, 0'9, Code))
    ->  number_codes(Port, [0'0|Codes])
    ;   atom_codes(Port, Codes)
    ).

%!  uri_authority_data(?Field, ?Components, ?Value)
%   Field is user, password, host or port.
uri_authority_data(user, uri_authority(User, _, _, _), User).
uri_authority_data(password, uri_authority(_, Password, _, _), Password).
uri_authority_data(host, uri_authority(_, _, Host, _), Host).
uri_authority_data(port, uri_authority(_, _, _, Port), Port).

%!  uri_encoded(+Component, ?Value, ?Encoded)
%   Encoded is Value with percent escapes, as a query_value, fragment, path or segment.
uri_encoded(Component, Value, Encoded) :-
    must_be(atom, Component),
    (   \+ memberchk(Component, [query_value, fragment, path, segment])
    ->  domain_error(uri_component, Component)
    ;   nonvar(Value)
    ->  encoded_atom(Component, Value, Encoded)
    ;   text_codes(Encoded, Codes),
        decoded_atom(Component, Codes, Value)
    ).

% The marks that need no escape.
marks(query_name, `-._~!$'()*,:@`).
marks(query_value, `-._~!$'()*,@/?`).
marks(fragment, `-._~!$&'()*+,;=:@/?`).
marks(path, `-._~!$&'()*+,;=@/`).
marks(segment, `-._~!$&'()*+,;=@`).
marks(authority, `-._~!$&'()*+,;=:@[]`).

is_plain(Code, Marks) :-
    (   Code < 128,
        code_type(Code, alnum),
        Code \== 0'_
    ->  true
    ;   memberchk(Code, Marks)
    ).

encoded_atom(Component, Value, Atom) :-
    text_codes(Value, Codes),
    marks(Component, Marks),
    foldl(encoded(uri, Marks), Codes, Encoded, []),
    atom_codes(Found, Encoded),
    Atom = Found.

% An IRI keeps its percent signs, and all that is beyond ASCII.
encoded(Kind, Marks, Code) -->
    (   { is_plain(Code, Marks)
        ;   Kind == iri,
            ( Code > 127 ; Code == 0'% )
        }
    ->  [Code]
    ;   { string_bytes([Code], Bytes, utf8) },
        foldl(escape, Bytes)
    ).

escape(Byte, Codes, Rest) :-
    High is Byte >> 4,
    Low is Byte /\ 15,
    format(codes(Codes, Rest), '%~16R~16R', [High, Low]).

decoded_atom(Component, Codes, Atom) :-
    phrase(decoded(Component, Decoded), Codes),
    atom_codes(Atom, Decoded).

% Escapes that are not UTF-8 are read as Latin-1.
decoded(Component, [Code|Codes]) -->
    (   escaped_byte(Byte)
    ->  (   escaped_character([Byte], Code) -> [] ; { Code = Byte } )
    ;   "+", { Component == query_value }
    ->  { Code = 0'\s }
    ;   [Code]
    ),
    !,
    decoded(Component, Codes).
decoded(_, []) --> [].

escaped_byte(Byte) -->
    "%", [First, Second],
    { code_type(First, xdigit(High)),
      code_type(Second, xdigit(Low)),
      Byte is High << 4 \/ Low
    }.

escaped_character(Bytes, Code) -->
    { '$utf8_decode'(Bytes, Result) },
    (   { Result == incomplete }
    ->  escaped_byte(Byte),
        { append(Bytes, [Byte], Longer) },
        escaped_character(Longer, Code)
    ;   { Code = Result }
    ).

%!  uri_query_components(?Query, ?Pairs)
%   Pairs has Name=Value for each field of Query. Name-Value and Name(Value) are taken too.
uri_query_components(Query, Pairs) :-
    (   nonvar(Query)
    ->  text_codes(Query, Codes),
        (   phrase(fields(Found), Codes)
        ->  Pairs = Found
        ;   syntax_error(illegal_uri_query)
        )
    ;   must_be(list, Pairs),
        maplist(field, Pairs, Fields),
        atomic_list_concat(Fields, &, Query)
    ).

fields([Name = Value|Pairs]) -->
    before(`=`, NameCodes), "=",
    !,
    before(`&;`, ValueCodes),
    (   [_] -> [] ; [] ),
    { decoded_atom(query_value, NameCodes, Name),
      decoded_atom(query_value, ValueCodes, Value)
    },
    fields(Pairs).
fields([]) --> [].

field(Pair, Field) :-
    must_be(nonvar, Pair),
    (   ( Pair = (Name = Value) ; Pair = Name-Value ; Pair =.. [Name, Value] )
    ->  must_be(atomic, Value),
        encoded_atom(query_name, Name, EncodedName),
        encoded_atom(query_value, Value, EncodedValue),
        atomic_list_concat([EncodedName, =, EncodedValue], Field)
    ;   type_error(name_value, Pair)
    ).

%!  uri_resolve(+Reference, +Base, -URI)
%   URI is what Reference means in the document at Base.
uri_resolve(Reference, Base, URI) :-
    must_be(nonvar, Reference),
    must_be(nonvar, Base),
    uri_components(Reference, Own),
    uri_components(Base, Inherited),
    resolved(Own, Inherited, uri_components(Scheme, Authority, Merged, Search, Fragment)),
    without_dots(Merged, Path),
    uri_components(Found, uri_components(Scheme, Authority, Path, Search, Fragment)),
    URI = Found.

resolved(Own, uri_components(BaseScheme, BaseAuthority, BasePath, BaseSearch, _), Resolved) :-
    Own = uri_components(Scheme, Authority, Path, Search, Fragment),
    (   nonvar(Scheme)
    ->  Resolved = Own
    ;   nonvar(Authority)
    ->  uri_data(scheme, Own, BaseScheme, Resolved)
    ;   Path == ''
    ->  ignore(Search = BaseSearch),
        Resolved = uri_components(BaseScheme, BaseAuthority, BasePath, Search, Fragment)
    ;   merged(BaseAuthority, BasePath, Path, Merged),
        Resolved = uri_components(BaseScheme, BaseAuthority, Merged, Search, Fragment)
    ).

merged(Authority, Base, Path, Merged) :-
    (   sub_atom(Path, 0, _, _, /)
    ->  Merged = Path
    ;   nonvar(Authority),
        Base == ''
    ->  atom_concat(/, Path, Merged)
    ;   atomic_list_concat(Segments, /, Base),
        once(append(Folders, [_], Segments)),
        append(Folders, [Path], Parts),
        atomic_list_concat(Parts, /, Merged)
    ).

% Removes the segments . and .. as in section 5.2.4 of RFC 3986.
without_dots(Path, Clean) :-
    atomic_list_concat(Segments, /, Path),
    leading_segments(Segments, Reversed),
    reverse(Reversed, Pieces),
    atomic_list_concat(Pieces, Clean).

leading_segments([], []).
leading_segments([Segment|Segments], Pieces) :-
    (   memberchk(Segment, ['.', '..'])
    ->  leading_segments(Segments, Pieces)
    ;   later_segments(Segments, [Segment], Pieces)
    ).

later_segments([], Pieces, Pieces).
later_segments([Segment|Segments], Pieces0, Pieces) :-
    (   memberchk(Segment, ['.', '..'])
    ->  (   Segment == '..', Pieces0 = [_|Kept] -> true ; Kept = Pieces0 ),
        (   Segments == [] -> Pieces1 = [/|Kept] ; Pieces1 = Kept )
    ;   atom_concat(/, Segment, Piece),
        Pieces1 = [Piece|Pieces0]
    ),
    later_segments(Segments, Pieces1, Pieces).

%!  uri_normalized(+URI, -Normal)
%!  uri_normalized(+Reference, +Base, -Normal)
%   Normal has its scheme and authority in lower case, no dots as segments, and
%   escapes exactly where a URI needs them.
uri_normalized(URI, Normal) :-
    normalized(URI, decode, uri, Normal).

uri_normalized(Reference, Base, Normal) :-
    uri_resolve(Reference, Base, URI),
    uri_normalized(URI, Normal).

%!  uri_normalized_iri(+URI, -Normal)
%!  uri_normalized_iri(+Reference, +Base, -Normal)
%   As uri_normalized/2,3, but characters beyond ASCII stand for themselves.
uri_normalized_iri(URI, Normal) :-
    normalized(URI, decode, iri, Normal).

uri_normalized_iri(Reference, Base, Normal) :-
    uri_resolve(Reference, Base, URI),
    uri_normalized_iri(URI, Normal).

%!  iri_normalized(+IRI, -Normal)
%!  iri_normalized(+Reference, +Base, -Normal)
%   As uri_normalized_iri/2,3, but escapes are left as they are.
iri_normalized(IRI, Normal) :-
    normalized(IRI, keep, iri, Normal).

iri_normalized(Reference, Base, Normal) :-
    uri_resolve(Reference, Base, IRI),
    iri_normalized(IRI, Normal).

%!  uri_iri(?URI, ?IRI)
%   URI is the form of IRI in ASCII. The one that is made is normalised.
uri_iri(URI, IRI) :-
    (   nonvar(URI)
    ->  uri_normalized_iri(URI, IRI)
    ;   uri_normalized(IRI, URI)
    ).

normalized(URI, Escapes, Kind, Normal) :-
    must_be(nonvar, URI),
    uri_components(URI, uri_components(Scheme0, Authority0, Path0, Search0, Fragment0)),
    if_bound(downcase_atom, Scheme0, Scheme),
    if_bound(downcase_atom, Authority0, Authority1),
    if_bound(recoded(Escapes, Kind, authority, []), Authority1, Authority),
    without_dots(Path0, Path1),
    recoded(Escapes, Kind, path, [], Path1, Path),
    if_bound(recoded(Escapes, Kind, search, `&=;`), Search0, Search),
    if_bound(recoded(Escapes, Kind, query_value, []), Fragment0, Fragment),
    uri_components(Found, uri_components(Scheme, Authority, Path, Search, Fragment)),
    Normal = Found.

if_bound(Goal, Part0, Part) :-
    (   var(Part0)
    ->  true
    ;   call(Goal, Part0, Part)
    ).

% Writes a component again. Its delimiters stay apart from their escapes.
recoded(Escapes, Kind, Component, Delimiters, Atom0, Atom) :-
    (   Component == search
    ->  marks(query_value, Marks)
    ;   marks(Component, Marks)
    ),
    atom_codes(Atom0, Codes0),
    recoded_codes(Codes0, how(Escapes, Kind, Component, Delimiters, Marks), Codes),
    atom_codes(Atom, Codes).

recoded_codes(Codes0, How, Codes) :-
    How = how(Escapes, Kind, Component, Delimiters, Marks),
    phrase(before(Delimiters, Raw), Codes0, Rest0),
    (   Escapes == decode
    ->  phrase(decoded(Component, Plain), Raw)
    ;   Plain = Raw
    ),
    foldl(encoded(Kind, Marks), Plain, Codes, Tail),
    (   Rest0 = [Delimiter|Later]
    ->  Tail = [Delimiter|Rest],
        recoded_codes(Later, How, Rest)
    ;   Tail = []
    ).

%!  uri_file_name(?URI, ?File)
%   URI has the scheme file, and names File on this host.
uri_file_name(URI, File) :-
    (   nonvar(URI)
    ->  uri_components(URI, uri_components(Scheme, Authority, Path, _, _)),
        Scheme == file,
        memberchk(Authority, ['', localhost]),
        uri_encoded(path, Found, Path),
        File = Found
    ;   absolute_file_name(File, Absolute),
        uri_encoded(path, Absolute, Path),
        atom_concat('file://', Path, URI)
    ).
