:- include('../support.pl').

main :- forall(case(Goal), show(Goal)).

case(wildcard_match(Pattern, Text)) :-
    member(Pattern, ['', *, ?, 'a*c', '*[b-d]', '{a,ab}c', '{a*,}{c,bc}', 'a\\*']),
    member(Text, ['', a, abc, 'a*']).
case(wildcard_match('*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b', aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa)).
