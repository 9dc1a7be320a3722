:- include('../harness').

main :- show_cases.

case(wildcard_match(Pattern, Text)) :-
    member(Pattern, ['', *, ?, 'a*c', '*[b-d]', '{a,ab}c', '{a*,}{c,bc}', 'a\\*']),
    member(Text, ['', a, abc, 'a*']).
case(wildcard_match('*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b', aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa)).
