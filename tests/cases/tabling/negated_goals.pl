% The tables that stand behind not_exists/1, and behind tnot/1 of a moded goal, do not outlive what they have read.
% SWI-Prolog keeps them when incremental facts change, and so gives the old answers in the second and fourth cases.

:- include('../harness').

main :- show_cases.

:- dynamic taken/2 as incremental.
:- table (free/1, lowest(_, min), not_lowest/2) as incremental.
free(Room) :- member(Room, [1, 2]), not_exists(taken(Room, _)).
lowest(Room, Day) :- taken(Room, Day).
not_lowest(Room, Day) :- tnot(lowest(Room, Day)).

:- dynamic offer/1, seen/1.
:- table best(max).
best(Offer) :- offer(Offer).

:- table win/1.
win(X) :- member(X-Y, [a-b, b-a]), tnot(win(Y)).

case(free(_)).
case((assertz(taken(1, 5)), free(_))).
case(not_lowest(1, 5)).
case((assertz(taken(1, 3)), not_lowest(1, 5))).

case(tnot(best(7))).
case((assertz(offer(7)), abolish_table_subgoals(best(_)), tnot(best(7)))).

case(not_exists(seen(_))).
case((assertz(seen(1)), abolish_nonincremental_tables(on_incomplete(skip)), not_exists(seen(_)))).
case((retract(seen(1)), abolish_table_subgoals(tabled_call(_)), not_exists(seen(_)))).

% win(a) is an answer of two tables.
case(once(call_residual_program(win(_), _))).
