:- include('../harness').

:- dynamic fact/1, empty/0.
:- meta_predicate twice(0, ?).

fact(1). fact(2). fact(3) :- fact(1).
twice(Goal, _) :- Goal, Goal.
twice(_).
word --> [].

main :- show_cases.

through_reference(Head, Body) :- clause(fact(3), _, Reference), clause(Head, Body, Reference).
second(Clause) :- nth_clause(fact(_), 2, Reference), instance(Reference, Clause).
position(N) :- clause(fact(3), _, Reference), nth_clause(_, N, Reference).
property(Property) :- clause(fact(1), true, Reference), clause_property(Reference, Property).
erased(Left) :- asserta(fact(0), Reference), assertz(fact(9)), erase(Reference), \+ clause(_, _, Reference),
    findall(X, clause(fact(X), _), Left).
elsewhere(Head) :- assertz(other:item(1), Reference), clause(Head, true, Reference).
erase_static :- clause(twice(_), _, Reference), catch(erase(Reference), error(permission_error(_, _, _), _), fail).
arities(Arities) :- setof(Arity, current_predicate(twice/Arity), Arities).
base_name(Base) :- source_file(twice(_), File), sub_atom(File, _, 13, 0, Base).

case(current_predicate(fact/_)).
case(current_predicate(empty/0)).
case(current_predicate(missing/_)).
case(current_predicate(word//_)).
case(current_predicate(_:fact/1)).
case(current_predicate(1/2)).
case(current_predicate(fact)).
case(current_predicate(fact, _)).
case(current_predicate(_, twice(a))).
case(arities(_)).
case(predicate_property(fact(_), dynamic)).
case(predicate_property(fact(_), static)).
case(predicate_property(fact(_), number_of_clauses(_))).
case(predicate_property(fact(_), line_count(_))).
case(predicate_property(twice(_, _), meta_predicate(_))).
case(predicate_property(findall(_, _, _), meta_predicate(_))).
case(predicate_property(atom_length(_, _), built_in)).
case(predicate_property(append(_, _, _), built_in)).
case(predicate_property(append(_, _, _), imported_from(_))).
case(predicate_property(missing, defined)).
case(base_name(_)).
case(through_reference(_, _)).
case(second(_)).
case(position(_)).
case(property(predicate(_))).
case(property(fact)).
case(erased(_)).
case(elsewhere(_)).
case(erase_static).
case(erase(nothing)).
case(current_module(user)).
case(current_module(nowhere)).
case(module_property(user, class(_))).
case(default_module(other, _)).
