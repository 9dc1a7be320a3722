% The layout of a YAML document, which is that of libyaml.
%
% A term is first made into nodes: scalar(Tag, Text), alias(Anchor), and
% collection(Kind, Properties, Members), whose properties are its anchor and its
% tag. Output goes to out(Stream, Canonical, Unicode).

:- module(yaml_write, [write_document/3]).

:- use_module(library(yaml/scalars)).

:- multifile yaml:tagged/3.

write_document(Stream, Document, Options) :-
    maplist(switch(Options),
            [canonical(Canonical)-false, unicode(Unicode)-true, implicit(Implicit)-true, factorize(Factorize)-false]),
    empty_assoc(None),
    (   ( Factorize == true ; cyclic_term(Document) )
    ->  tally(Document, None, Uses)
    ;   Uses = None
    ),
    node(Uses, Document, Node, 1, _),
    Out = out(Stream, Canonical, Unicode),
    (   Canonical == true
    ->  format(Stream, '---~n', []),
        canonical(Node, 0, Out)
    ;   Implicit == true
    ->  block(Node, start, -2, Out)
    ;   write(Stream, ---),
        block(Node, key, -2, Out)
    ),
    nl(Stream),
    (   Implicit == true
    ->  true
    ;   format(Stream, '...~n', [])
    ).

switch(Options, Option-Default) :-
    option(Option, Options, Default),
    arg(1, Option, Value),
    must_be(boolean, Value).

% collection(+Term, -Kind, -Members): those of a mapping are its keys and values in turn.
collection(Term, sequence, Term) :-
    is_list(Term),
    !.
collection(Term, mapping, Members) :-
    is_dict(Term),
    dict_pairs(Term, _, Pairs),
    foldl(key_and_value, Pairs, Members, []).

key_and_value(Key-Value, [Key, Value|Rest], Rest).

% Uses maps each collection to `once` or to repeated(Anchor).
tally(Term, Uses0, Uses) :-
    (   nonvar(Term),
        Term = tag(_, Inner)
    ->  tally(Inner, Uses0, Uses)
    ;   collection(Term, _, Members),
        Members \== []
    ->  (   get_assoc(Term, Uses0, _)
        ->  put_assoc(Term, Uses0, repeated(_), Uses)
        ;   put_assoc(Term, Uses0, once, Uses1),
            foldl(tally, Members, Uses1, Uses)
        )
    ;   Uses = Uses0
    ).

% node(+Uses, +Term, -Node, +FirstAnchor, -NextAnchor)
node(Uses, Term, Node, Next0, Next) :-
    must_be(nonvar, Term),
    (   Term = tag(Name, Value)
    ->  tag_text(Name, Tag),
        encoded(Name, Value, Inner)
    ;   Inner = Term, Tag = ''
    ),
    (   collection(Inner, Kind, Members)
    ->  (   get_assoc(Inner, Uses, repeated(Anchor))
        ->  true
        ;   Anchor = none
        ),
        (   integer(Anchor)
        ->  Node = alias(Anchor), Next = Next0
        ;   anchor_text(Anchor, Mark, Next0, Next1),
            exclude(==(''), [Mark, Tag], Properties),
            Node = collection(Kind, Properties, Nodes),
            foldl(node(Uses), Members, Nodes, Next1, Next)
        )
    ;   scalar(Inner, Implied, Text),
        ( Tag == '' -> Node = scalar(Implied, Text) ; Node = scalar(Tag, Text) ),
        Next = Next0
    ).

% The hook is asked for the text of a value that YAML has no form for.
encoded(Tag, Value, Encoded) :-
    (   compound(Value),
        \+ collection(Value, _, _),
        yaml:tagged(Tag, String, Value)
    ->  Encoded = String
    ;   Encoded = Value
    ).

anchor_text(Anchor, Text, Next0, Next) :-
    (   Anchor == none
    ->  Text = '', Next = Next0
    ;   Anchor = Next0,
        atom_concat('&a', Anchor, Text),
        Next is Next0 + 1
    ).

% block(+Node, +After, +Indent, +Out): After says what is before the node on its
% line: nothing (`start`), a `key` with its colon, or an `indicator` such as `-`.
% Indent is that of the collection around it.
block(alias(Anchor), After, _, Out) :-
    word(After, '*a~d', [Anchor], Out).
block(scalar(Tag, Text), After, Indent, Out) :-
    Inner is max(2, Indent + 2),
    tagged_scalar(Tag, Text, After, value(Inner), Out).
block(collection(Kind, Properties, Members), After0, Outer, Out) :-
    foldl(property(Out), Properties, After0, After),
    (   Members == []
    ->  brackets(Kind, Open, Close),
        word(After, '~w~w', [Open, Close], Out)
    ;   (   Kind == sequence, After0 == key
        ->  Indent is max(0, Outer)
        ;   Indent is Outer + 2
        ),
        ( After == key -> new_line(Indent, Out) ; word(After, '', [], Out) ),
        members(Kind, Members, Indent, Out)
    ).

property(Out, Text, After, key) :-
    word(After, '~w', [Text], Out).

members(Kind, Members, Indent, Out) :-
    first_member(Kind, Members, Rest, Indent, Out),
    (   Rest == []
    ->  true
    ;   new_line(Indent, Out),
        members(Kind, Rest, Indent, Out)
    ).

first_member(sequence, [Node|Rest], Rest, Indent, Out) :-
    indicated(-, Node, Indent, Out).
first_member(mapping, [scalar(Tag, Key), Node|Rest], Rest, Indent, Out) :-
    (   is_simple_key(Key)
    ->  tagged_scalar(Tag, Key, start, key, Out),
        word(start, :, [], Out),
        block(Node, key, Indent, Out)
    ;   indicated(?, scalar(Tag, Key), Indent, Out),
        new_line(Indent, Out),
        indicated(:, Node, Indent, Out)
    ).

indicated(Indicator, Node, Indent, Out) :-
    word(start, Indicator, [], Out),
    block(Node, indicator, Indent, Out).

tagged_scalar(Tag, Text, After0, Place, Out) :-
    ( Tag == '' -> After = After0 ; property(Out, Tag, After0, After) ),
    (   Text == "", Place \== key
    ->  true
    ;   word(After, '', [], Out),
        write_scalar(Text, Place, Out)
    ).

canonical(alias(Anchor), _, Out) :-
    word(start, '*a~d', [Anchor], Out).
canonical(scalar(Tag, Text), _, Out) :-
    ( Tag == '' -> true ; word(start, '~w ', [Tag], Out) ),
    write_scalar(Text, key, Out).
canonical(collection(Kind, Properties, Members), Indent, Out) :-
    forall(member(Property, Properties), word(start, '~w ', [Property], Out)),
    brackets(Kind, Open, Close),
    word(start, Open, [], Out),
    Inner is Indent + 2,
    forall(canonical_member(Kind, Members, Before, Node, Behind),
           ( new_line(Inner, Out),
             word(start, Before, [], Out),
             canonical(Node, Inner, Out),
             word(start, Behind, [], Out)
           )),
    ( Members == [] -> true ; new_line(Indent, Out) ),
    word(start, Close, [], Out).

canonical_member(sequence, Members, '', Node, ',') :-
    member(Node, Members).
canonical_member(mapping, Members, Before, Node, Behind) :-
    nth0(Index, Members, Node),
    ( Index mod 2 =:= 0 -> Before = '? ', Behind = '' ; Before = ': ', Behind = ',' ).

brackets(sequence, '[', ']').
brackets(mapping, '{', '}').

word(After, Template, Arguments, out(Stream, _, _)) :-
    ( After == start -> true ; put_char(Stream, ' ') ),
    format(Stream, Template, Arguments).
