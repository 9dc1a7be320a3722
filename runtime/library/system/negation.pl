% Tabled negation of any goal.

:- module('$negation', [not_exists/1, tabled_call/1]).

:- meta_predicate
    not_exists(0),
    tabled_call(0).

:- table tabled_call/1.

%!  not_exists(:Goal)
%   As tnot/1, for a goal that need be neither ground nor tabled.
not_exists(Goal) :-
    tnot(tabled_call(Goal)).

%!  tabled_call(:Goal)
%   Calls Goal through a table.
tabled_call(Goal) :-
    call(Goal).
