% options: --dialect gnu
% GNU Prolog's predicates, operators and default domain, with no import.

:- include('../harness').

main :-
    case_key([Name, Answer], _, Key),
    catch(findall(Answer, run_case(Key), Answers), error(Error, _), Answers = Error),
    write(Name), write(': '), writeq(Answers), nl,
    fail.
main.

case(default_domain, A-B-C, ( X #> _, fd_min(X, A), fd_max(X, B), fd_max_integer(C) )).
case(negative_value, X, X #= 3 - 5).
case(negative_part, X, X + (2 - 5) #= 1).
case(exact_division, X-Y, ( fd_domain(Y, 5, 8), X #= Y / 2, fd_labeling(Y) )).
case(functions, [A, B, C, D], ( A #= 7 // 2, B #= 2 ** 3, C #= dist(2, 5), D #= 7 rem 4 + min(1, 2) )).
case(quot_rem, Q-R, Q #= quot_rem(7, 2, R)).
case(full_consistency, L, ( fd_domain(X, [1, 5]), Y #=# X + 1, fd_dom(Y, L) )).
case(values, L-N, ( fd_domain(X, [5, 1, 3]), fd_dom(X, L), fd_size(X, N) )).
case(#<=>, [P, Q], ( P #<=> Q, fd_domain_bool([P, Q]), fd_labeling([P, Q]) )).
case(#\<=>, [P, Q], ( P #\<=> Q, fd_domain_bool([P, Q]), fd_labeling([P, Q]) )).
case(##, [P, Q], ( P ## Q, fd_domain_bool([P, Q]), fd_labeling([P, Q]) )).
case(#==>, [P, Q], ( P #==> Q, fd_domain_bool([P, Q]), fd_labeling([P, Q]) )).
case(#\==>, [P, Q], ( P #\==> Q, fd_domain_bool([P, Q]), fd_labeling([P, Q]) )).
case(#/\, [P, Q], ( P #/\ Q, fd_domain_bool([P, Q]), fd_labeling([P, Q]) )).
case(#\/\, [P, Q], ( P #\/\ Q, fd_domain_bool([P, Q]), fd_labeling([P, Q]) )).
case(#\/, [P, Q], ( P #\/ Q, fd_domain_bool([P, Q]), fd_labeling([P, Q]) )).
case(#\\/, [P, Q], ( P #\\/ Q, fd_domain_bool([P, Q]), fd_labeling([P, Q]) )).
case(reified, X-B, ( fd_domain(X, 1, 3), X #> 1 #/\ #\ X #= 3 #<=> B, fd_labeling(X) )).
case(reified_in, X-B, ( fd_domain(X, 1, 3), fd_reified_in(X, 2, 9, B), fd_labeling(X) )).
case(cardinality, X-N, ( fd_domain(X, 1, 3), fd_cardinality([X #> 1, X #> 2], N), fd_labeling(X) )).
case(cardinality_range, X, ( fd_domain(X, 1, 3), fd_cardinality(1, [X #> 1, X #> 2], 1), fd_labeling(X) )).
case(fd_only_one, L, ( L = [_, _], fd_only_one(L), fd_labeling(L) )).
case(fd_at_most_one, L, ( L = [_, _], fd_at_most_one(L), fd_labeling(L) )).
case(fd_at_least_one, L, ( L = [_, _], fd_at_least_one(L), fd_labeling(L) )).
case(fd_atmost, L, ( L = [_, _], fd_domain(L, 1, 2), fd_atmost(1, L, 2), fd_labeling(L) )).
case(fd_atleast, L, ( L = [_, _], fd_domain(L, 1, 2), fd_atleast(1, L, 2), fd_labeling(L) )).
case(fd_exactly, L, ( L = [_, _], fd_domain(L, 1, 2), fd_exactly(1, L, 2), fd_labeling(L) )).
case(element, I-X, ( fd_element(I, [4, 9, 6], X), X #< 9, fd_labeling(I) )).
case(element_var, I-X, ( fd_domain(X, 1, 2), fd_element_var(I, [3, X], 2), fd_labeling([I, X]) )).
case(relation, L, ( L = [_, _], fd_relation([[1, 2], [3, 4]], L), fd_labelingff(L) )).
case(columns, L, ( L = [_, _], fd_relationc([[1, 2], [3, 4]], L), fd_labeling(L) )).
case(prime, X, ( fd_set_vector_max(12), fd_prime(X), fd_labeling(X) )).
case(not_prime, X, ( fd_domain(X, 0, 9), fd_not_prime(X), fd_labeling(X) )).
case(Method, X, ( fd_domain(X, [1, 2, 3, 5, 8, 9]), fd_labeling(X, [value_method(Method)]) )) :-
    member(Method, [min, max, limits, bisect]).
case(Method, Sorted, setof(X, ( fd_domain(X, [1, 2, 5, 8]), fd_labeling(X, [value_method(Method)]) ), Sorted)) :-
    member(Method, [middle, random]).
case(Method, X/Y, ( fd_domain(X, [1, 2, 4]), fd_domain(Y, [0, 5]), fd_labeling([X, Y], [variable_method(Method)]) )) :-
    member(Method, [standard, ff, most_constrained, smallest, largest, max_regret]).
case(backtracks, X-N, ( fd_domain(X, 1, 3), fd_labeling(X, [backtracks(N)]) )).
case(minimize, X-Y, ( fd_domain([X, Y], 1, 5), X + Y #= 7, Z #= X * Y, fd_minimize(fd_labeling([X, Y]), Z) )).
case(maximize, X, ( fd_domain(X, 1, 5), fd_maximize(fd_labeling(X), X) )).
case(kinds, yes, ( fd_domain(X, 1, 2), fd_var(X), generic_var(X), non_fd_var(_), non_generic_var(a) )).
case(bound_to_atom, X, ( X #> 1, X = a )).
case(error, _, Goal) :-
    member(Goal, [ _ #= a, _ #= 1.0, a #\/ _, fd_domain(a, 1, 2), fd_domain([a], 1, 2), fd_domain(_, a, 2),
                   fd_labeling([_]), fd_labeling([1], [foo]), fd_min(_, _), fd_element(_, [_], _) ]).
