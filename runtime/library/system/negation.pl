% Tabled negation of any goal, and the third truth value.

:- module('$negation', [not_exists/1, tabled_call/1, undefined/0]).

:- meta_predicate
    not_exists(0),
    tabled_call(0).

% An incremental table may negate any goal, and must hear when that changes.
:- table tabled_call/1 as incremental.
:- table undefined/0.

%!  not_exists(:Goal)
%   As tnot/1, for a goal that need be neither ground nor tabled.
not_exists(Goal) :-
    (   ground(Goal),
        predicate_property(Goal, tabled)
    ->  tnot(Goal)
    ;   tnot(tabled_call(Goal))
    ).

%!  tabled_call(:Goal)
%   Calls Goal through a table.
tabled_call(Goal) :-
    call(Goal).

%!  undefined
%   Is neither true nor false.
undefined :-
    tnot(undefined).
