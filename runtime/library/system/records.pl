% The recorded database. A record is a clause, so erase/1 and instance/2 take
% its reference, and it is found through the same indexes.

:- module('$records',
          [ current_key/1,
            recorda/2,
            recorda/3,
            recorded/2,
            recorded/3,
            recordz/2,
            recordz/3
          ]).

:- dynamic '$record'/2.

%!  recorda(+Key, +Term, -Reference)
%   Files a copy of Term under Key, before the others there. Of a compound
%   key, only the name and arity count.
recorda(Key, Term) :-
    record(Key, Term, Clause),
    asserta(Clause).

recorda(Key, Term, Reference) :-
    record(Key, Term, Clause),
    asserta(Clause, Reference).

%!  recordz(+Key, +Term, -Reference)
%   Files a copy of Term under Key, after the others there.
recordz(Key, Term) :-
    record(Key, Term, Clause),
    assertz(Clause).

recordz(Key, Term, Reference) :-
    record(Key, Term, Clause),
    assertz(Clause, Reference).

% A clause cannot hold attributes, so its body puts them back.
record(Key, Term, Clause) :-
    general_key(Key, General),
    (   '$take_attributes'(Term, Plain, Attributes)
    ->  Clause = ('$record'(General, Copy) :- '$put_attributes'(Attributes), Copy = Plain)
    ;   Clause = '$record'(General, Term)
    ).

%!  recorded(?Key, ?Term, ?Reference)
%   Term is filed under Key.
recorded(Key, Term) :-
    check_key(Key),
    '$recorded'('$record'(Key, Term), Body, none),
    restore(Body).

recorded(Key, Term, Reference) :-
    check_key(Key),
    (   var(Reference)
    ->  '$recorded'('$record'(Key, Term), Body, Reference)
    ;   clause('$record'(Key, Term), Body, Reference)
    ),
    restore(Body).

restore(true).
restore(('$put_attributes'(Attributes), Term = Plain)) :-
    '$put_attributes'(Attributes),
    Term = Plain.

%!  current_key(?Key)
%   Something is filed under Key.
current_key(Key) :-
    distinct(Key, '$record'(Key, _)).

general_key(Key, General) :-
    check_key(Key),
    functor(Key, Name, Arity, Type),
    functor(General, Name, Arity, Type).

check_key(Key) :-
    (   ( number(Key), \+ integer(Key) ; string(Key) )
    ->  type_error(key, Key)
    ;   true
    ).
