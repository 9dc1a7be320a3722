% Each loop makes more garbage than the memory limit holds, so it ends only if the garbage is collected.

:- dynamic counter/1.

main :-
    set_prolog_flag(stack_limit, 1048576),
    forall(member(Test, [ churn(20000), above_a_choice, inside_catch, inside_findall, beside_a_tree, walk(14),
                          through_call(through_call, 70000), ping(70000), cut_bindings(20000, 0), throws(10000, 0),
                          bump(20000), atoms(20000, 0) ]),
           ( call(Test, Result), writeq(Test = Result), nl )).

churn(Steps, Sum) :-
    spin(Steps, s(0, 1, 2, 3, 4, 5, 6, 7), State),
    arg(8, State, Sum).

spin(0, State, State) :- !.
spin(N, s(A, B, C, D, E, F, G, H), State) :-
    I is (A + N) mod 1009,
    M is N - 1,
    spin(M, s(B, C, D, E, F, G, H, I), State).

above_a_choice(Sum) :- member(Steps, [20000, 20001, 20002]), churn(Steps, Sum), Steps > 20000, !.
inside_catch(Sum) :- catch(( churn(20000, Ball), throw(Ball) ), Sum, true).
inside_findall(Sums) :- findall(Sum, ( member(Steps, [20000, 20001]), churn(Steps, Sum) ), Sums).

beside_a_tree(Weight) :- tree(1, 2000, Tree), churn(20000, Sum), weigh(Tree, Sum, Weight).

tree(Low, High, nil) :- Low > High, !.
tree(Low, High, t(Left, Middle, Right)) :-
    Middle is (Low + High) // 2, Before is Middle - 1, After is Middle + 1,
    tree(Low, Before, Left),
    tree(After, High, Right).

weigh(nil, Weight, Weight).
weigh(t(Left, Key, Right), Weight0, Weight) :-
    weigh(Left, Weight0, Weight1),
    Weight2 is (Weight1 * 31 + Key) mod 1000003,
    weigh(Right, Weight2, Weight).

% There is no loop here at whose head to collect.
walk(0, v(1, 2, 3, 4)) :- !.
walk(Depth, v(Sum, B, C, E)) :-
    Less is Depth - 1,
    walk(Less, v(A, B, C, _)),
    walk(Less, v(D, _, _, E)),
    Sum is A + D.

through_call(_, 0, done) :- !.
through_call(Self, N, Result) :- M is N - 1, call(Self, Self, M, Result).

ping(0, ping) :- !.
ping(N, Result) :- M is N - 1, pong(M, left, Result).

pong(0, Side, pong(Side)) :- !.
pong(N, _, Result) :- M is N - 1, ping(M, Result).

% The trail entries must go when their choice point is cut.
cut_bindings(0, Sum, Sum) :- !.
cut_bindings(N, Sum0, Sum) :-
    functor(Term, v, 8), fill(Term, N), !,
    arg(8, Term, Value), Sum1 is Sum0 + Value, M is N - 1,
    cut_bindings(M, Sum1, Sum).

fill(v(N, N, N, N, N, N, N, N), N).
fill(v(0, 0, 0, 0, 0, 0, 0, 0), _).

throws(0, Count, Count) :- !.
throws(N, Count0, Count) :-
    catch(_ is N // (N - N), error(evaluation_error(_), _), Count1 is Count0 + 1),
    M is N - 1,
    throws(M, Count1, Count).

counter(0).

bump(0, Count) :- !, counter(Count).
bump(N, Count) :- retract(counter(Old)), !, New is Old + 1, assertz(counter(New)), M is N - 1, bump(M, Count).

atoms(0, Total, Total) :- !.
atoms(N, Total0, Total) :-
    format(atom(Atom), '~`xt~w~250|', [N]), atom_length(Atom, Length),
    Total1 is Total0 + Length, M is N - 1,
    atoms(M, Total1, Total).
