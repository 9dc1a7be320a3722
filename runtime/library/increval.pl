% Looking at incremental tables, under the names that XSB uses.

:- module(increval,
          [ is_incremental_subgoal/1,
            incr_is_invalid/1,
            incr_invalid_subgoals/1,
            incr_invalidate_call/1,
            incr_propagate_calls/1,
            incr_table_update/0,
            incr_assert/1,
            incr_asserta/1,
            incr_assertz/1,
            incr_retract/1,
            incr_retractall/1
          ]).

:- use_module(library(tables)).

:- meta_predicate
    is_incremental_subgoal(:),
    incr_is_invalid(:),
    incr_invalidate_call(:),
    incr_propagate_calls(:),
    incr_assert(:),
    incr_asserta(:),
    incr_assertz(:),
    incr_retract(:),
    incr_retractall(:).

%!  is_incremental_subgoal(:Goal)
%   Goal has an incremental table.
is_incremental_subgoal(Goal) :-
    get_calls(Goal, _, _),
    predicate_property(Goal, tabled(incremental)).

%!  incr_is_invalid(:Goal)
%   The table of Goal will be checked or evaluated again at its next call.
incr_is_invalid(Goal) :-
    update_eager_tables,
    current_table(Goal, Table),
    '$tbl_table_status'(Table, invalid).

%!  incr_invalid_subgoals(-Goals)
%   Goals are those of all such tables, with their modules.
incr_invalid_subgoals(Goals) :-
    update_eager_tables,
    findall(Goal, invalid(Goal), Unsorted),
    sort(Unsorted, Goals).

invalid(Module:Goal) :-
    current_table(Module:Goal, Table),
    '$tbl_table_status'(Table, invalid).

% A monotonic table that is not lazy is never seen to be invalid.
update_eager_tables :-
    forall(( invalid(Goal),
             predicate_property(Goal, tabled(monotonic)),
             \+ predicate_property(Goal, tabled(lazy))
           ),
           ignore(Goal)).

%!  incr_table_update
%   Brings every invalid table up to date.
incr_table_update :-
    forall(invalid(Goal), ignore(Goal)).

%!  incr_invalidate_call(:Goal)
%!  incr_propagate_calls(:Goal)
%   As incr_invalidate_calls/1.
incr_invalidate_call(Goal) :-
    incr_invalidate_calls(Goal).

incr_propagate_calls(Goal) :-
    incr_invalidate_calls(Goal).

%!  incr_assert(:Clause)
%!  incr_asserta(:Clause)
%!  incr_assertz(:Clause)
%!  incr_retract(:Clause)
%!  incr_retractall(:Head)
%   As the predicates without the prefix.
incr_assert(Clause) :-
    assertz(Clause).

incr_asserta(Clause) :-
    asserta(Clause).

incr_assertz(Clause) :-
    assertz(Clause).

incr_retract(Clause) :-
    retract(Clause).

incr_retractall(Head) :-
    retractall(Head).
