:- include('../harness').

main :- show_cases.

case(swritef(_, '%w and %p', ['A b', 'A b'])).
case(swritef(_, '%s%n%r', [[104, 105], 33, ab, 2])).
case(swritef(_, '%5l|%5r|%5c|%2L|', [ab, ab, ab, abcd])).
case(swritef(_, 'a\\nb\\l\\t\\\\\\%\\65\\z')).
case(swritef(_, '%w %w', [a])).
case(swritef(_, '%4l|%2r|%4c|%5c|', [abcd, abcd, abcd, abcd])).
case(writef('%w\n', [direct])).
