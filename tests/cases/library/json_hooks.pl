% The hooks of the JSON writer, and conversion by declarations.

:- use_module(library(http/json)).
:- use_module(library(http/json_convert)).

:- multifile json:json_write_hook/4, json:json_dict_pairs/2.

json:json_write_hook(cents(Cents), Stream, _, _) :-
    format(Stream, '~2d', [Cents]).

json:json_dict_pairs(Dict, Pairs) :-
    is_dict(Dict, Tag),
    Tag == reversed,
    dict_pairs(Dict, _, Sorted),
    reverse(Sorted, Pairs).

:- json_object
    point(x:integer, y:integer),
    point(x:integer, y:integer, z:integer=0) + [type=solid],
    path(closed:boolean, points:list(point/2)).

main :-
    forall(member(Width, [0, 40]),
           ( json_write(current_output, [reversed{a: cents(150), b: plain{c: 1, d: [cents(5)]}}, "x"],
                        [width(Width), tag(is)]),
             nl
           )),
    forall(member(Term, [point(1, 2, 3), path(on, [point(1, 2)]), point(a, b)]),
           catch(( prolog_to_json(Term, JSON), print(JSON), nl ), error(Formal, _), ( print(Formal), nl ))),
    forall(member(Text, [ '{"y":2, "x":1}', '{"x":1, "y":2, "type":"solid"}', '{"other": [{"x":1, "y":2}]}',
                          '{"closed":false, "points":[{"x":1, "y":2}]}', '{"x":"a", "y":2}'
                        ]),
           ( atom_json_term(Text, JSON, []), json_to_prolog(JSON, Term), print(Term), nl )).
