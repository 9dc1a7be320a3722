% An error that comes out of a goal is not changed by the built-in that runs the goal.

:- include('../harness').

main :- show_cases.

case(has_no_context(transaction(raise))).
case(has_no_context(snapshot(raise))).
case(has_no_context(with_output_to(string(_), raise))).
case(has_no_context(transaction(with_output_to(string(_), raise)))).
% The built-in's own error names it.
case(has_no_context(with_output_to(nowhere, true))).

raise :- throw(error(mine, _)).

has_no_context(Goal) :- catch(Goal, error(_, Context), true), var(Context).
