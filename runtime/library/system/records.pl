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
    general_key(Key, General),
    asserta('$record'(General, Term)).

recorda(Key, Term, Reference) :-
    general_key(Key, General),
    asserta('$record'(General, Term), Reference).

%!  recordz(+Key, +Term, -Reference)
%   Files a copy of Term under Key, after the others there.
recordz(Key, Term) :-
    general_key(Key, General),
    assertz('$record'(General, Term)).

recordz(Key, Term, Reference) :-
    general_key(Key, General),
    assertz('$record'(General, Term), Reference).

%!  recorded(?Key, ?Term, ?Reference)
%   Term is filed under Key.
recorded(Key, Term) :-
    check_key(Key),
    '$record'(Key, Term).

recorded(Key, Term, Reference) :-
    check_key(Key),
    clause('$record'(Key, Term), true, Reference).

%!  current_key(?Key)
%   Something is filed under Key.
current_key(Key) :-
    distinct(Key, '$record'(Key, _)).

general_key(Key, General) :-
    check_key(Key),
    functor(Key, Name, Arity),
    functor(General, Name, Arity).

check_key(Key) :-
    (   ( float(Key) ; string(Key) )
    ->  type_error(key, Key)
    ;   true
    ).
