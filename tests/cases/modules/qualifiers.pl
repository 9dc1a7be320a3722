% A meta-argument arrives with one qualifier, the innermost. A qualifier is transparent to cut.

:- include('../harness').

main :- show_cases.

:- meta_predicate owner(:, -), pass(0, -).
owner(Module:Term, Module-Term).
pass(Goal, Owner) :- owner(user:Goal, Owner).

pick(X) :- member(X, [1, 2, 3]), lists:(true, !).

case(owner(hi, _)).
case(owner(app:kb:hi, _)).
case(pass(kb:hi, _)).
case(( Term = kb:hi, owner(app:Term, _) )).
case(pick(_)).
