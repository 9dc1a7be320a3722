% Raising ISO errors, and checking that a term has a type.
%
% A program adds a type of its own with a clause for error:has_type/2.

:- module(error,
          [ current_type/3, domain_error/2, existence_error/2,
            existence_error/3, instantiation_error/1, is_of_type/2, must_be/2,
            permission_error/3, representation_error/1, resource_error/1,
            syntax_error/1, type_error/2, uninstantiation_error/1
          ]).

:- multifile has_type/2.

%!  type_error(+Type, +Culprit)
%   Raises the error for a term of the wrong type.
type_error(Type, Culprit) :-
    throw(error(type_error(Type, Culprit), _)).

%!  domain_error(+Domain, +Culprit)
%   Raises the error for a value of the right type that is not allowed.
domain_error(Domain, Culprit) :-
    throw(error(domain_error(Domain, Culprit), _)).

%!  existence_error(+Kind, +Culprit)
%   Raises the error for a name that stands for no object of this Kind.
existence_error(Kind, Culprit) :-
    throw(error(existence_error(Kind, Culprit), _)).

%!  existence_error(+Kind, +Culprit, +Place)
%   As existence_error/2, naming the Place that was searched.
existence_error(Kind, Culprit, Place) :-
    throw(error(existence_error(Kind, Culprit, Place), _)).

%!  permission_error(+Action, +Kind, +Culprit)
%   Raises the error for an Action that is forbidden on Culprit.
permission_error(Action, Kind, Culprit) :-
    throw(error(permission_error(Action, Kind, Culprit), _)).

%!  instantiation_error(@Culprit)
%   Raises the error for a term that is not bound enough. The error term has
%   no place for Culprit.
instantiation_error(_) :-
    throw(error(instantiation_error, _)).

%!  uninstantiation_error(+Culprit)
%   Raises the error for a term where a variable belongs.
uninstantiation_error(Culprit) :-
    throw(error(uninstantiation_error(Culprit), _)).

%!  representation_error(+Limit)
%   Raises the error for going past a Limit of the implementation.
representation_error(Limit) :-
    throw(error(representation_error(Limit), _)).

%!  resource_error(+Resource)
%   Raises the error for running out of Resource.
resource_error(Resource) :-
    throw(error(resource_error(Resource), _)).

%!  syntax_error(+Description)
%   Raises the error for malformed text.
syntax_error(Description) :-
    throw(error(syntax_error(Description), _)).

%!  must_be(+Type, @Term)
%   Succeeds if Term has Type, and otherwise raises the error that says why not.
must_be(Type, Term) :-
    (   is_of_type(Type, Term)
    ->  true
    ;   objection(Type, Term, Error),
        throw(error(Error, _))
    ).

%!  is_of_type(+Type, @Term)
%   Term has Type.
is_of_type(Type, Term) :-
    (   var(Type)
    ->  instantiation_error(Type)
    ;   has_type(Type, Term)
    ->  true
    ).

%!  current_type(?Type, @Term, -Test)
%   Type is defined, and Term has it when the goal Test succeeds.
current_type(Type, Term, Test) :-
    clause(has_type(Type, Term), Test).

% objection(+Type, @Term, -Error): Error says why Term does not have Type.
objection(Type, Term, Error) :-
    (   \+ current_type(Type, _, _)
    ->  Error = existence_error(type, Type)
    ;   special_objection(Type, Term, Special)
    ->  Error = Special
    ;   (   var(Term)
        ;   \+ ground(Term),
            \+ decided_by_functor(Type)
        )
    ->  Error = instantiation_error
    ;   Error = type_error(Type, Term)
    ).

special_objection(var, Term, uninstantiation_error(Term)).
special_objection(cyclic, Term, domain_error(cyclic_term, Term)).
special_objection(acyclic, Term, domain_error(acyclic_term, Term)).
special_objection(list_or_partial_list, Term, type_error(list, Term)).
special_objection(list, Term, instantiation_error) :-
    list_or_partial_list(Term).
special_objection(chars, Term, Error) :-
    objection(list(char), Term, Error).
special_objection(codes, Term, Error) :-
    objection(list(code), Term, Error).
special_objection(list(Type), Term, Error) :-
    (   is_list(Term)
    ->  member(Element, Term),
        \+ is_of_type(Type, Element),
        objection(Type, Element, Error)
    ;   special_objection(list, Term, Error)
    ).

% Binding variables inside a term that lacks such a type cannot give it the type.
decided_by_functor(Type) :-
    memberchk(Type,
              [ atom, atomic, between(_, _), boolean, callable, char, code,
                constant, encoding, float, integer, list, list(_),
                negative_integer, nonneg, number, pair, positive_integer,
                proper_list, symbol, type
              ]).

has_type(acyclic, X) :- acyclic_term(X).
has_type(any, _).
has_type(atom, X) :- atom(X).
has_type(atomic, X) :- atomic(X).
has_type(between(Low, High), X) :- in_range(Low, High, X).
has_type(boolean, X) :- ( X == true -> true ; X == false ).
has_type(callable, X) :- callable(X).
has_type(char, X) :- atom(X), atom_length(X, 1).
has_type(chars, X) :- has_type(list(char), X).
has_type(code, X) :- in_range(0, 0x10ffff, X).
has_type(codes, X) :- has_type(list(code), X).
has_type(compound, X) :- compound(X).
has_type(constant, X) :- atomic(X).
has_type(cyclic, X) :- \+ acyclic_term(X).
has_type(dict, X) :- is_dict(X).
has_type(encoding, X) :- atom(X), encoding(X).
has_type(float, X) :- float(X).
has_type(ground, X) :- ground(X).
has_type(integer, X) :- integer(X).
has_type(list, X) :- is_list(X).
has_type(list(Type), X) :- is_list(X), all_of_type(X, Type).
has_type(list_or_partial_list, X) :- list_or_partial_list(X).
has_type(negative_integer, X) :- integer(X), X < 0.
has_type(nonneg, X) :- integer(X), X >= 0.
has_type(nonvar, X) :- nonvar(X).
has_type(number, X) :- number(X).
has_type(oneof(Choices), X) :- ground(X), \+ \+ memberchk(X, Choices).
has_type(pair, X) :- nonvar(X), X = _-_.
has_type(positive_integer, X) :- integer(X), X > 0.
has_type(proper_list, X) :- is_list(X).
has_type(rational, X) :- rational(X).
has_type(stream, X) :- is_stream(X).
has_type(string, X) :- string(X).
has_type(symbol, X) :- atom(X).
has_type(text, X) :- text(X).
has_type(type, X) :- ground(X), \+ \+ current_type(X, _, _).
has_type(var, X) :- var(X).

in_range(Low, High, X) :-
    (   integer(Low),
        integer(High)
    ->  integer(X),
        Low =< X,
        X =< High
    ;   integer(Low),
        memberchk(High, [inf, infinite])
    ->  integer(X),
        Low =< X
    ;   number(X),
        Low =< X,
        X =< High
    ).

all_of_type([], _).
all_of_type([X|Xs], Type) :-
    is_of_type(Type, X),
    all_of_type(Xs, Type).

list_or_partial_list(Term) :-
    '$skip_list'(_, Term, Tail),
    (   var(Tail)
    ->  true
    ;   Tail == []
    ).

text(Term) :-
    (   atom(Term)
    ;   string(Term)
    ;   has_type(chars, Term)
    ;   has_type(codes, Term)
    ),
    !.

encoding(Name) :-
    memberchk(Name,
              [ ascii, iso_latin_1, octet, text, unicode_be, unicode_le, utf8,
                wchar_t
              ]).
