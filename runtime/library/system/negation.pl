% A table for any goal, and the third truth value.

:- module('$negation', [tabled_call/1, undefined/0]).

:- meta_predicate
    tabled_call(0).

% An incremental table may negate any goal, and must hear when that changes.
:- table tabled_call/1 as incremental.
:- table undefined/0.

%!  tabled_call(:Goal)
%   Calls Goal through a table.
tabled_call(Goal) :-
    call(Goal).

%!  undefined
%   Is neither true nor false.
undefined :-
    tnot(undefined).
