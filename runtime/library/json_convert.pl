% Converting between an application's terms and json(Pairs), by declarations
% such as `:- json_object point(x:integer, y:integer=0) + [type=point].` This is
% also library(http/json_convert).

:- module(json_convert,
          [ prolog_to_json/2, json_to_prolog/2, (json_object)/1,
            op(1150, fx, json_object)
          ]).

:- meta_predicate prolog_to_json(:, -), json_to_prolog(+, :).

% declared(Term, Module, Fields): the fields are f(Name, Type, Default, Value), in
% the order in which they are written.
:- multifile declared/3, current_json_object/3.

json_object(Declaration) :-
    throw(error(context_error(nodirective, json_object(Declaration)), _)).

declarations(Declaration, _) -->
    { var(Declaration) },
    !,
    { instantiation_error(Declaration) }.
declarations((First, Rest), Module) -->
    !,
    declarations(First, Module),
    declarations(Rest, Module).
declarations(Module:Declaration, _) -->
    !,
    declarations(Declaration, Module).
declarations(Declaration, Module) -->
    { (   Declaration = Record + Extra
      ->  true
      ;   Record = Declaration, Extra = []
      ),
      must_be(callable, Record),
      must_be(list, Extra),
      Record =.. [Name|Arguments],
      maplist(field, Arguments, Values, Own),
      maplist(fixed_field, Extra, Fixed),
      Term =.. [Name|Values],
      append(Own, Fixed, Fields),
      sort(1, @=<, Fields, Sorted)
    },
    [ json_convert:declared(Term, Module, Fields),
      json_convert:current_json_object(Term, Module, Sorted)
    ].

field(Argument, Value, f(Name, Type, Default, Value)) :-
    (   Argument = (Typed=Default)
    ->  true
    ;   Typed = Argument, Default = '$no-default$'
    ),
    (   Typed = Name:Type
    ->  true
    ;   Name = Typed, Type = any
    ),
    must_be(atom, Name).

fixed_field(Pair, f(Name, oneof([Value]), _, Value)) :-
    (   Pair = (Name=Value)
    ->  must_be(atom, Name)
    ;   type_error(pair, Pair)
    ).

:- multifile system:term_expansion/2.
:- dynamic system:term_expansion/2.

system:term_expansion((:- json_object(Declaration)), Clauses) :-
    prolog_load_context(module, Module),
    phrase(json_convert:declarations(Declaration, Module), Clauses).

% The declarations of a module come before those of `user`.
scope(Module, Module).
scope(Module, user) :-
    Module \== user.

prolog_to_json(Module:Term, JSON) :-
    to_json(Module, Term, Made),
    JSON = Made.

to_json(Module, Term, JSON) :-
    must_be(nonvar, Term),
    (   is_list(Term)
    ->  maplist(to_json(Module), Term, JSON)
    ;   to_object(Module, Term, Object)
    ->  JSON = Object
    ;   ( atomic(Term) ; is_json_term(Term) )
    ->  JSON = Term
    ;   type_error(json_term, Term)
    ).

to_object(Module, Term, json(Pairs)) :-
    scope(Module, Owner),
    declared(Term, Owner, Fields),
    foldl(to_pair(Owner), Fields, Pairs, []).

to_pair(Module, f(Name, Type, _, Value), Pairs, Rest) :-
    (   var(Value),
        is_optional(Type)
    ->  Pairs = Rest
    ;   to_typed(Type, Module, Value, JSON)
    ->  Pairs = [Name=JSON|Rest]
    ).

to_typed(any, Module, Value, JSON) :-
    !,
    to_json(Module, Value, JSON).
to_typed(_, _, Value, _) :-
    var(Value),
    !,
    fail.
to_typed(Type, Module, Value, JSON) :-
    (   Type = '|'(Left, Right)
    ->  ( to_typed(Left, Module, Value, JSON) ; to_typed(Right, Module, Value, JSON) )
    ;   element_type(Type, Element)
    ->  is_list(Value),
        maplist(to_typed(Element, Module), Value, JSON)
    ;   Type = Name/Arity
    ->  functor(Value, Name, Arity),
        to_object(Module, Value, JSON)
    ;   Type == boolean
    ->  prolog_bool_to_json(Value, JSON)
    ;   Type \== null,
        is_of_type(Type, Value),
        JSON = Value
    ).

prolog_bool_to_json(Value, JSON) :-
    must_be(nonvar, Value),
    (   memberchk(Value, [true, on, 1, @(true)])
    ->  JSON = @(true)
    ;   memberchk(Value, [false, fail, off, 0, @(false)])
    ->  JSON = @(false)
    ).

element_type(list, any).
element_type(list(Type), Type).

is_optional(null).
is_optional('|'(Left, Right)) :-
    ( is_optional(Left) ; is_optional(Right) ).

json_to_prolog(JSON, Module:Term) :-
    from_json(Module, JSON, Made),
    Term = Made.

from_json(Module, JSON, Term) :-
    must_be(nonvar, JSON),
    (   is_list(JSON)
    ->  maplist(from_json(Module), JSON, Term)
    ;   JSON = json(Pairs)
    ->  (   from_object(Module, Pairs, _, Term)
        ->  true
        ;   maplist(from_pair(Module), Pairs, Converted),
            Term = json(Converted)
        )
    ;   Term = JSON
    ).

from_pair(Module, Name=JSON, Name=Term) :-
    from_json(Module, JSON, Term).

% The declarations that take the most pairs are tried first.
from_object(Module, Pairs, Name/Arity, Term) :-
    scope(Module, Owner),
    findall(Taken-(Candidate-Fields),
            ( declared(Candidate, Owner, Fields),
              functor(Candidate, Name, Arity),
              foldl(count_taken(Pairs), Fields, 0, Taken)
            ),
            Candidates),
    sort(1, @>=, Candidates, Ranked),
    member(_-(Term-Fields), Ranked),
    maplist(from_field(Owner, Pairs), Fields).

count_taken(Pairs, f(Name, Type, Default, _), Taken0, Taken) :-
    (   memberchk(Name=_, Pairs)
    ->  Taken is Taken0 + 1
    ;   ( Default \== '$no-default$' ; is_optional(Type) )
    ->  Taken = Taken0
    ).

from_field(Module, Pairs, f(Name, Type, Default, Value)) :-
    (   memberchk(Name=JSON, Pairs)
    ->  once(from_typed(Type, Module, JSON, Value))
    ;   Default == '$no-default$'
    ->  true
    ;   Value = Default
    ).

from_typed(Type, Module, JSON, Value) :-
    (   Type == any
    ->  from_json(Module, JSON, Value)
    ;   Type = '|'(Left, Right)
    ->  ( from_typed(Left, Module, JSON, Value) ; from_typed(Right, Module, JSON, Value) )
    ;   element_type(Type, Element)
    ->  is_list(JSON),
        maplist(from_typed(Element, Module), JSON, Value)
    ;   Type = _/_
    ->  JSON = json(Pairs),
        from_object(Module, Pairs, Type, Value)
    ;   Type == boolean
    ->  JSON = @(Value),
        memberchk(Value, [true, false])
    ;   Type \== null,
        is_of_type(Type, JSON),
        Value = JSON
    ).
