% Transparent predicates, @/2, and cuts under a module that is bound only at run time.

:- include('../harness').
:- use_module(parts/context).

main :- show_cases.

home(user).

under_module(Module, X) :- Module:( member(X, [1, 2]), ! ).
under_module(_, 3).

in_context(X) :- @(( member(X, [1, 2]), X > 1 -> ! ; true ), other).
in_context(3).

case(Goal) :-
    member(Goal, [where(_), direct(_), called(_), collected(_), negated, passed(_), moved(_), nested(_), declared(x, _), first(_)]).
case(@(where(_), other)).
case(@(( home(_), context:where(_) ; where(_) ), other)).
case(@(@(where(_), inner), outer)).
case(@(\+ where(user), other)).
case(@(where(_), _)).
case(under_module(lists, _)).
case(under_module(_, _)).
case(in_context(_)).
case(call_with_depth_limit(( called(_), @(where(_), other) ), 10, _)).
case(predicate_property(where(_), transparent)).
case(predicate_property(home(_), transparent)).
case(predicate_property(absent, implementation_module(_))).
