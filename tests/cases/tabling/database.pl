% Tables are abolished by pattern, declared at run time, and limited in space.

:- table square/2, fan/2, endless/1, cost(_, min).

square(X, Y) :- Y is X * X.
cost(f(X), X).
double(X, Y) :- writeln(doubling), Y is 2 * X.

fan(X, Y) :- ( var(X) -> between(1, 100000, Z), fan(Z, Y) ; Y = X ).
endless(0).
endless(N) :- endless(M), N is M + 1.

count(Goal) :- aggregate_all(count, ( current_table(Call, _), subsumes_term(Goal, Call) ), Count), print(Count), nl.

% The words of the message, less the figures.
exhausts(Goal) :-
    catch(Goal, error(resource_error(table_space), context(_, Reason)), true),
    atom_chars(Reason, Characters),
    exclude([Character]>>char_type(Character, digit), Characters, Words),
    format("~s~n", [Words]).

main :-
    forall(between(1, 100, I), square(I, _)), square(3, 9),
    forall(between(1, 90, I), abolish_table_subgoals(square(I, _))), count(square(_, _)),
    abolish_table_subgoals(square(_, 0)), count(square(_, _)),
    cost(f(1), _), cost(f(2), _), abolish_table_subgoals(cost(f(1), 7)), count(cost(_, _)),
    table(double/2), double(1, _), double(1, _), untable(double/2), double(1, _),
    set_prolog_flag(table_space, 200000),
    exhausts(endless(_)),
    exhausts(fan(_, _)),
    square(5, Y), print(Y), nl.
