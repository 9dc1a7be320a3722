% Taking terms apart, building, copying and changing them.

:- include('../harness').

main :- show_cases.

case(functor(f(a, b), _, _)).
case(functor("text", _, _)).
case(functor(_, f, 2)).
case(functor(_, 1.5, 0)).
case(functor(_, 1.5, 1)).
case(functor(_, f(a), 1)).
case(functor(_, f, _)).
case(functor(_, f, -1)).
case(functor(_, f, a)).
case(functor(f(a), _, _, _)).
case(functor(a, _, _, _)).
case(functor(1, _, _, _)).
case(functor(_, f, 1, compound)).
case(functor(_, f, 0, callable)).
case(arg(2, f(a, b), _)).
case(arg(0, f(a), _)).
case(arg(-1, f(a), _)).
case(arg(2, f(a), _)).
case(arg(_, f(a, b, c), _)).
case(arg(_, f(a, g(1), _, g(2)), g(_))).
case(arg(N, f(2, 2, 3), N)).
case(arg(a, f(a), _)).
case(arg(1, a, _)).
case(arg(1, _, _)).
case(f(a, _) =.. _).
case("text" =.. _).
case(_ =.. [f, a, _]).
case(_ =.. [1]).
case(_ =.. [1, 2]).
case(_ =.. [f(a)]).
case(_ =.. [f|_]).
case(_ =.. []).
case(f(a) =.. [_|b]).
case(compound_name_arity(f(a), _, _)).
case(compound_name_arity(_, f, 2)).
case(compound_name_arity(f, _, _)).
case(compound_name_arguments(f(a, b), _, _)).
case(compound_name_arguments(_, f, [a])).
case(compound_name_arguments(_, f, [a|_])).
case(copy_term(f(X, _, X), _)).
case(( put_attr(X, a, 1), copy_term(X, Y), get_attr(Y, a, _), copy_term_nat(X, Z), \+ attvar(Z) )).
case(( T = f(a), duplicate_term(T, C), setarg(1, C, b) )).
case(( T = f(a), ( setarg(1, T, b), fail ; true ) )).
case(( T = Term, ( nb_setarg(1, T, g(_)), fail ; true ) )) :- Term = f(a).
case(( T = Term, nb_linkarg(1, T, g(X)), X = 1 )) :- Term = f(a).
case(setarg(2, f(a), b)).
case(setarg(0, f(a), b)).
case(setarg(-1, f(a), b)).
case(setarg(1, a, b)).
case(( T = f(_), same_term(T, T) )).
case(( T = f(X), same_term(T, f(X)) )).
case(same_term(1.0e100, 1.0e100)).

case(term_variables(f(X, g(_, X), _), _)).
case(term_variables(f(_), _, _)).
case(term_variables(f(_), a)).
case(term_singletons(f(X, g(_, X), _), _)).
case(nonground(f(a, _, _), _)).
case(nonground(f(a), _)).
case(numbervars(f(X, _, X))).
case(numbervars(f(X, _, X), 23, _)).
case(numbervars(f(X, _, X), 0, _, [singletons(true)])).
case(numbervars(f(_), 0, _, [functor_name(v)])).
case(numbervars(_, a, _)).
case(( put_attr(X, a, 1), numbervars(f(X, _), 0, _, [attvar(skip)]) )).
case(var_number('$VAR'(3), _)).
case(var_number(a, _)).
case(f(X, Y, X) =@= f(Y, X, Y)).
case(f(X, X) =@= f(X, _)).
case(f(X, _) =@= f(X, X)).
case(f(1.0e100, "a") =@= f(1.0e100, "a")).
case(f(_) \=@= f(a)).
case(( put_attr(X, a, 1), X =@= _ )).
case(( put_attr(X, a, 1), put_attr(Y, a, 1), X =@= Y )).
case(subsumes_term(f(_, _), f(X, X))).
case(subsumes_term(f(X, X), f(_, _))).
case(subsumes_term(X, f(X))).
case(subsumes_term(f(X, Y), f(Y, X))).
case(( freeze(X, fail), subsumes_term(X, a), del_attrs(X) )).
case(unifiable(f(X, _, a), f(1, X, a), _)).
case(unifiable(a, b, _)).
case(unifiable(_, a, _)).
case(?=(a, b)).
case(?=(X, X)).
case(?=(_, a)).
case(term_hash(f(_), _)).
case(same_key(term_hash, f("a", 1.0e100, [b]), f("a", 1.0e100, [b]))).
case(same_key(term_hash, f(a), f(b))).
case(same_key(variant_hash, f(X, _, X), f(Y, _, Y))).
case(same_key(variant_hash, f(X, _, X), f(Y, Y, Y))).
case(same_key(variant_sha1, g(_), g(_))).
case(term_size(a, _)).
case(term_size(f(a, g(b)), _)).
case(is_most_general_term(f(_, _))).
case(is_most_general_term(f(X, X))).
case(cyclic_variants).
case(copy_shares_ground_parts).
case(copy_keeps_cycles).
case(copy_keeps_sharing).
case(copy_renames_attributes).
case(copy_term([X], f(X, _), _, _)).
case(blob(a, _)).
case(blob(f(a), _)).
case(( current_atom(A), A == cyclic_variants )).

same_key(Hash, X, Y) :- call(Hash, X, Key), call(Hash, Y, Key).

cyclic_variants :- X = f(X, _), Y = f(Y, _), X =@= Y, term_hash(X, _), term_variables(X, [_]), term_size(X, _).

copy_shares_ground_parts :-
    Original = f(Ground, _, [Ground]),
    functor(Ground, count, 1),
    arg(1, Ground, 0),
    copy_term(Original, f(Shared, _, [Again])),
    same_term(Ground, Shared),
    same_term(Ground, Again).

copy_keeps_cycles :-
    Cycle = f(List, Cycle, X),
    List = [X, Cycle|List],
    copy_term(Cycle, Copy),
    Copy =@= Cycle,
    Copy \== Cycle.

copy_keeps_sharing :-
    numlist(1, 60, Levels),
    foldl(doubled, Levels, _, Tower),
    copy_term(Tower, Copy),
    term_size(Copy, Size),
    Size =< 300.

doubled(_, Part, [Part, Part]).

copy_renames_attributes :-
    put_attr(X, a, f(X, Y)),
    copy_term(X-Y, X1-Y1),
    get_attr(X1, a, Attribute),
    Attribute == f(X1, Y1),
    Y1 \== Y.
