% Reading and writing JSON, as json(Pairs) terms or as dicts. This is also
% library(http/json).
%
% A style is `term` or `dict`, and gives the defaults of the options.

:- module(json,
          [ json_read/2, json_read/3, json_read_dict/2, json_read_dict/3,
            json_write/2, json_write/3, json_write_dict/2, json_write_dict/3,
            atom_json_term/3, atom_json_dict/3, is_json_term/1, is_json_term/2
          ]).

:- multifile json_write_hook/4, json_dict_pairs/2.

json_read(Stream, Term) :- '$json_read'(Stream, Term, term, []).
json_read(Stream, Term, Options) :- '$json_read'(Stream, Term, term, Options).
json_read_dict(Stream, Dict) :- '$json_read'(Stream, Dict, dict, []).
json_read_dict(Stream, Dict, Options) :- '$json_read'(Stream, Dict, dict, Options).

json_write(Stream, Term) :- write_value(Stream, Term, term, []).
json_write(Stream, Term, Options) :- write_value(Stream, Term, term, Options).
json_write_dict(Stream, Dict) :- write_value(Stream, Dict, dict, []).
json_write_dict(Stream, Dict, Options) :- write_value(Stream, Dict, dict, Options).

atom_json_term(Text, Term, Options) :- text_value(Text, Term, term, Options).
atom_json_dict(Text, Dict, Options) :- text_value(Text, Dict, dict, Options).

% The stream is closed once nothing refers to it, so an error can still name it.
text_value(Text, Value, Style, Options) :-
    nonvar(Text),
    !,
    open_string(Text, Stream),
    '$json_read'(Stream, Read, Style, Options),
    close(Stream),
    Value = Read.
text_value(Text, Value, Style, Options) :-
    option(as(Form), Options, atom),
    (   must_be(nonvar, Form),
        memberchk(Form, [atom, string, codes, chars])
    ->  Sink =.. [Form, Text]
    ;   type_error(oneof([atom, string, codes, chars]), Form)
    ),
    with_output_to(Sink, write_value(current_output, Value, Style, Options)).

write_value(Stream, Value0, Style, Options) :-
    (   has_clauses(json_dict_pairs(_, _)),
        acyclic_term(Value0)
    ->  ordered(Value0, Value)
    ;   Value = Value0
    ),
    (   has_clauses(json_write_hook(_, _, _, _))
    ->  '$json_pieces'(Value, Pieces, Style, Options),
        stream_itself(Stream, Out),
        forall(member(Piece, Pieces), write_piece(Piece, Out, Style, Options))
    ;   '$json_write'(Stream, Value, Style, Options)
    ).

has_clauses(Hook) :-
    predicate_property(json:Hook, number_of_clauses(Count)),
    Count > 0.

% A hook may change the current output.
stream_itself(Stream, Out) :-
    (   Stream == current_output
    ->  current_output(Out)
    ;   Out = Stream
    ).

write_piece(text(Text), Stream, _, _) :-
    format(Stream, '~s', [Text]).
write_piece(space(Indent), Stream, _, _) :-
    (   line_position(Stream, Column),
        Column =\= 0,
        Column =\= Indent
    ->  put_char(Stream, ' ')
    ;   true
    ).
write_piece(scalar(Value, Indent), Stream, Style, Options) :-
    (   json_write_hook(Value, Stream, json_write_state(Indent), Options)
    ->  true
    ;   '$json_write'(Stream, Value, Style, Options)
    ).

% ordered(+Value0, -Value): each dict becomes '$json_dict'(Tag, Pairs), in the order
% that json_dict_pairs/2 gives. Bad terms are left for the writer to report.
ordered(Value0, Value) :-
    (   is_list(Value0)
    ->  maplist(ordered, Value0, Value)
    ;   is_dict(Value0, Tag)
    ->  (   json_dict_pairs(Value0, Pairs0)
        ->  must_be(list, Pairs0)
        ;   dict_pairs(Value0, _, Pairs0)
        ),
        maplist(ordered_pair, Pairs0, Pairs),
        Value = '$json_dict'(Tag, Pairs)
    ;   nonvar(Value0),
        Value0 = json(Pairs0),
        is_list(Pairs0)
    ->  maplist(ordered_pair, Pairs0, Pairs),
        Value = json(Pairs)
    ;   Value = Value0
    ).

ordered_pair(Pair0, Pair) :-
    (   compound(Pair0),
        ( Pair0 = (Key=Value0) ; Pair0 = Key-Value0 ; compound_name_arguments(Pair0, Key, [Value0]) )
    ->  ordered(Value0, Value),
        Pair = Key-Value
    ;   Pair = Pair0
    ).

is_json_term(Term) :-
    is_json_term(Term, []).

is_json_term(Term, Options) :-
    option(null(Null), Options, @(null)),
    option(true(True), Options, @(true)),
    option(false(False), Options, @(false)),
    ground(Term),
    acyclic_term(Term),
    is_value([Null, True, False], Term).

is_value(Constants, Term) :-
    (   is_list(Term)
    ->  maplist(is_value(Constants), Term)
    ;   Term = json(Pairs)
    ->  maplist(is_pair(Constants), Pairs)
    ;   ( atom(Term) ; string(Term) ; number(Term) ; memberchk(Term, Constants) )
    ->  true
    ).

is_pair(Constants, Key=Value) :-
    atom(Key),
    is_value(Constants, Value).
