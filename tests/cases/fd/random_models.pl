% Random small models have exactly the solutions that brute force finds,
% whatever the order of posting, the labelling options and the copying between.

:- use_module(library(clpfd)).

main :-
    models(30).

models(Count) :-
    nb_setval(seed, 2024),
    forall(family(Family), try_family(Family, Count)).

family(Family) :-
    member(Family, [ linear, arithmetic, formula, all_different, all_distinct, sum, element, tuples,
                     cardinality, counting, circuit, cumulative, serialized, disjoint2, automaton,
                     lex_chain, chain, zcompare, large, mixed ]).

try_family(Family, Count) :-
    aggregate_all(sum(Found), ( between(1, Count, _), once(try_model(Family, Found)) ), Total),
    format("~w: ~d solutions~n", [Family, Total]).

try_model(Family, Count) :-
    length(Vars, 4),
    maplist(values(Family), Vars, Domains),
    some(1, 2, constraint(Family, Vars), Constraints),
    findall(Vars, ( maplist(member, Vars, Domains), maplist(holds, Constraints) ), Expected),
    length(Expected, Count),
    maplist(membership, Vars, Domains, Memberships),
    pick(Order, [domains_first, domains_last, bound_together]),
    pick(Passage, [none, none, findall, copy, goals]),
    maplist(pick, Options, [[leftmost, ff, ffc, min, max], [up, down], [step, enum, bisect]]),
    Solve = solve(Order, Passage, Options, Memberships, Constraints, Vars, Solution),
    catch(findall(Solution, Solve, Found), Error, Found = [Error]),
    (   msort(Found, Expected)
    ->  true
    ;   print(differs(Solve, Expected, Found)),
        nl
    ).

membership(Var, Values, fd_domain(Var, Values)).

solve(Order, Passage, Options, Memberships, Constraints, Vars, Solution) :-
    post(Order, Memberships, Constraints),
    pass(Passage, Vars, Solution),
    labeling(Options, Solution).

post(domains_first, Memberships, Constraints) :-
    maplist(call, Memberships),
    maplist(call, Constraints).
post(domains_last, Memberships, Constraints) :-
    partition([Goal]>>functor(Goal, cumulative, _), Constraints, Bounded, Free),
    maplist(call, Free),
    post(domains_first, Memberships, Bounded).
post(bound_together, [fd_domain(A, As), fd_domain(B, Bs)|Memberships], Constraints) :-
    post(domains_last, [fd_domain(A, As), fd_domain(B, Bs)|Memberships], Constraints),
    member(X, As),
    member(Y, Bs),
    A-B = X-Y.

pass(none, Vars, Vars).
pass(findall, Vars, Copy) :-
    findall(Vars, true, [Copy]).
pass(copy, Vars, Copy) :-
    copy_term(Vars, Copy).
pass(goals, Vars, Copy) :-
    copy_term(Vars, Copy, Goals),
    maplist(call, Goals).

% Choices

draw(Low, High, Number) :-
    nb_getval(seed, Seed),
    Next is (Seed * 1103515245 + 12345) mod 2147483648,
    nb_setval(seed, Next),
    Number is Low + (Next >> 8) mod (High - Low + 1).

pick(Item, Items) :-
    length(Items, Length),
    draw(1, Length, Index),
    nth1(Index, Items, Item).

one_of(Items, Item) :-
    pick(Item, Items).

some(Least, Most, Maker, Items) :-
    draw(Least, Most, Length),
    length(Items, Length),
    maplist(Maker, Items).

values(Family, _, Values) :-
    (   Family == large
    ->  Maker = large
    ;   memberchk(Family, [linear, arithmetic, formula, mixed])
    ->  Maker = draw(-4, 4)
    ;   Family == circuit
    ->  Maker = draw(1, 4)
    ;   Maker = draw(0, 4)
    ),
    some(2, 6, Maker, Drawn),
    sort(Drawn, Values).

% Values that make domains of every form, and sums and products beyond a word.
large(Value) :-
    pick(Value, [-1000000000000000000, -5000, -70, -1, 0, 1, 2, 64, 200, 4294967296, 1152921504606846975]).

item(Vars, Item) :-
    draw(0, 4, Number),
    pick(Item, [Number|Vars]).

relation(Relation) :-
    pick(Relation, [#=, #\=, #<, #>, #=<, #>=]).

comparison(Maker, Comparison) :-
    relation(Relation),
    maplist(Maker, [Left, Right]),
    Comparison =.. [Relation, Left, Right].

linear(Vars, Sum) :-
    draw(-3, 3, Constant),
    some(1, 2, linear_term(Vars), Terms),
    foldl([Term, Left, Left + Term]>>true, Terms, Constant, Sum).

linear_term(Vars, Factor * Var) :-
    pick(Factor, [1, 1, 1, -1, -1, 2, -3]),
    pick(Var, Vars).

expression(Depth, Vars, Expression) :-
    draw(0, Depth, Kind),
    (   Kind =:= 0
    ->  draw(-3, 3, Number),
        pick(Expression, [Number|Vars])
    ;   Less is Depth - 1,
        maplist(expression(Less, Vars), [A, B]),
        pick(C, Vars),
        pick(Expression, [ A + B, A - B, -A, A * B, A * A, A // B, A div B, A mod B, A rem B, A ^ C, A ^ 2, A ^ 3,
                           abs(A), min(A, B), max(A, B), A /\ B, A \/ B, A xor B, \ A, A >> 1, A << 2, msb(A) ])
    ).

large_expression(Vars, Expression) :-
    maplist(one_of(Vars), [A, B]),
    large(C),
    pick(Expression, [ A, A + B, A - C, A * B, C * A, A * B * C, A // B, A mod B, A div C, A rem C, A ^ 2, A ^ 3,
                       abs(A), max(A * C, B), 1000000000000 * A, 10 ^ 30 - A ]).

formula(Depth, Vars, Formula) :-
    draw(0, Depth, Kind),
    (   Kind =:= 0
    ->  comparison(expression(1, Vars), Comparison),
        comparison(linear(Vars), Linear),
        pick(Var, Vars),
        draw(0, 1, Truth),
        pick(Formula, [Comparison, Comparison, Linear, Var in -2..0\/3, tuples_in([[Var]], [[1], [2]]), Truth])
    ;   Less is Depth - 1,
        connective(Less, Vars, Formula)
    ).

connective(Depth, Vars, Formula) :-
    maplist(formula(Depth, Vars), [A, B]),
    pick(Formula, [#\ A, A #/\ B, A #\/ B, A #\ B, A #==> B, A #<== B, A #<==> B]).

constraint(linear, Vars, Constraint) :-
    comparison(linear(Vars), Constraint).
constraint(arithmetic, Vars, Constraint) :-
    comparison(expression(2, Vars), Constraint).
constraint(formula, Vars, Constraint) :-
    connective(2, Vars, Constraint).
constraint(all_different, Vars, all_different(Items)) :-
    some(0, 3, item(Vars), Items).
constraint(all_distinct, Vars, all_distinct(Items)) :-
    pick(Items, [Vars, [2|Vars]]).
constraint(sum, Vars, Constraint) :-
    some(0, 5, item(Vars), Items),
    maplist([_, Factor]>>draw(-3, 3, Factor), Items, Factors),
    relation(Relation),
    linear(Vars, Total),
    pick(Constraint, [sum(Items, Relation, Total), scalar_product(Factors, Items, Relation, Total)]).
constraint(element, Vars, element(Index, Items, Value)) :-
    maplist(item(Vars), [Index, Value]),
    some(1, 5, item(Vars), Items).
constraint(tuples, Vars, tuples_in(Tuples, Rows)) :-
    some(1, 2, some(2, 2, item(Vars)), Tuples),
    some(0, 20, some(2, 2, draw(0, 4)), Rows).
constraint(cardinality, Vars, global_cardinality(Items, [0-_, 1-A, 2-B, 3-_, 4-_])) :-
    some(1, 4, one_of(Vars), Items),
    maplist(one_of([0, 1, _|Vars]), [A, B]).
constraint(counting, Vars, Constraint) :-
    some(1, 5, item(Vars), Items),
    some(1, 3, comparison(item(Vars)), Formulas),
    maplist(draw(0, 2), [Count, Value]),
    pick(Var, Vars),
    pick(Constraint, [ fd_atmost(Count, Items, Value), fd_atleast(Count, Items, Value), fd_exactly(Var, Items, Value),
                       fd_cardinality(Formulas, Var), fd_only_one(Formulas), fd_at_most_one(Formulas),
                       fd_at_least_one(Formulas) ]).
constraint(circuit, [A, B, C, D], circuit(Successors)) :-
    pick(Successors, [[A, B, C, D], [A, B, C, D], [D, A, B]]).
constraint(cumulative, Vars, cumulative(Tasks, [limit(Limit)])) :-
    some(2, 3, task(Vars), Tasks),
    draw(1, 4, Limit).
constraint(serialized, Vars, serialized(Starts, Durations)) :-
    some(2, 3, one_of(Vars), Starts),
    maplist([_, Duration]>>draw(0, 2, Duration), Starts, Durations).
constraint(disjoint2, Vars, disjoint2(Rectangles)) :-
    some(2, 3, rectangle(Vars), Rectangles).
constraint(automaton, Vars, automaton(Labels, _, Labels, [source(0), sink(0), sink(1)], Arcs, [N], [0], [Final])) :-
    some(1, 3, one_of(Vars), Labels),
    findall(From-Label, ( between(0, 2, From), between(0, 4, Label) ), Starts),
    maplist(arc(N), Starts, Arcs),
    pick(Final, Vars).
constraint(lex_chain, Vars, lex_chain(Lists)) :-
    draw(1, 3, Length),
    some(2, 3, some(Length, Length, item(Vars)), Lists).
constraint(chain, Vars, chain(Items, Relation)) :-
    some(1, 3, item(Vars), Items),
    pick(Relation, [#=, #<, #>, #=<, #>=]).
constraint(zcompare, Vars, zcompare(Order, A, B)) :-
    pick(Order, [<, =, >, _]),
    maplist(item(Vars), [A, B]).
constraint(large, Vars, Constraint) :-
    maplist(comparison(large_expression(Vars)), [A, B]),
    pick(Constraint, [A, A, A #<==> B, all_distinct(Vars)]).
constraint(mixed, Vars, (First, Second, Third)) :-
    pick(Family, [linear, arithmetic, formula, all_different, element, counting, tuples]),
    constraint(Family, Vars, First),
    maplist(one_of(Vars), [A, B]),
    pick(Second, [A = B, A = B, dif(A, B), freeze(A, A =\= 1)]),
    constraint(linear, Vars, Third).

task(Vars, task(Start, Duration, _, Use, _)) :-
    pick(Start, Vars),
    pick(Duration, [1, 2, 3|Vars]),
    pick(Use, [0, 1, 1, 2|Vars]).

rectangle(Vars, r(X, Width, Y, Height)) :-
    maplist(item(Vars), [X, Y]),
    maplist(draw(1, 2), [Width, Height]).

arc(N, From-Label, Arc) :-
    draw(0, 2, To),
    pick(Arc, [arc(From, Label, To), arc(From, Label, To, [N + 1])]).

% What each constraint means, for integers.

holds(Constraint) :-
    \+ \+ means(Constraint).

test(#=, =:=).
test(#\=, =\=).
test(#<, <).
test(#>, >).
test(#=<, =<).
test(#>=, >=).

compared(Relation, A, B) :-
    test(Relation, Test),
    catch(call(Test, A, B), error(_, _), fail).

truth(Formula, Truth) :-
    (   holds(Formula)
    ->  Truth = 1
    ;   Truth = 0
    ).

occurrences(Items, Value, Count) :-
    aggregate_all(count, member(Value, Items), Count).

every_pair(Items, Test) :-
    forall(( append(_, [A|Rest], Items), member(B, Rest) ), call(Test, A, B)).

means(1).
means(Comparison) :-
    Comparison =.. [Relation, A, B],
    compared(Relation, A, B).
means((A, B)) :- holds(A), holds(B).
means(A = A).
means(dif(A, B)) :- A \== B.
means(freeze(_, Goal)) :- call(Goal).
means(#\ A) :- \+ holds(A).
means(A #/\ B) :- holds(A), holds(B).
means(A #\/ B) :- holds(A) ; holds(B).
means(A #\ B) :- \+ holds(A #<==> B).
means(A #==> B) :- holds(#\ A #\/ B).
means(A #<== B) :- holds(B #==> A).
means(A #<==> B) :- truth(A, Truth), truth(B, Other), Truth =:= Other.
means(X in Low..High\/Other) :- between(Low, High, X) ; X =:= Other.
means(all_different(Items)) :- every_pair(Items, =\=).
means(all_distinct(Items)) :- every_pair(Items, =\=).
means(sum(Items, Relation, Total)) :-
    sum_list(Items, Sum),
    compared(Relation, Sum, Total).
means(scalar_product(Factors, Items, Relation, Total)) :-
    foldl([Factor, Item, Sum0, Sum0 + Factor * Item]>>true, Factors, Items, 0, Sum),
    compared(Relation, Sum, Total).
means(element(Index, Items, Value)) :- Index > 0, nth1(Index, Items, Value).
means(tuples_in(Tuples, Rows)) :- subset(Tuples, Rows).
means(global_cardinality(Items, Pairs)) :-
    pairs_keys_values(Pairs, Keys, Counts),
    subset(Items, Keys),
    maplist(occurrences(Items), Keys, Counts).
means(fd_atmost(Limit, Items, Value)) :- occurrences(Items, Value, Count), Count =< Limit.
means(fd_atleast(Limit, Items, Value)) :- occurrences(Items, Value, Count), Count >= Limit.
means(fd_exactly(Count, Items, Value)) :- occurrences(Items, Value, Count).
means(fd_cardinality(Formulas, Count)) :- maplist(truth, Formulas, Truths), sum_list(Truths, Count).
means(fd_only_one(Formulas)) :- holds(fd_cardinality(Formulas, 1)).
means(fd_at_most_one(Formulas)) :- between(0, 1, Count), holds(fd_cardinality(Formulas, Count)).
means(fd_at_least_one(Formulas)) :- \+ holds(fd_cardinality(Formulas, 0)).
means(circuit(Successors)) :-
    foldl(visit(Successors), Successors, Tour, 1, 1),
    is_set(Tour).
means(cumulative(Tasks, [limit(Limit)])) :-
    forall(member(task(_, Duration, _, Use, _), Tasks), ( Duration > 0, Use >= 0 )),
    forall(member(task(Time, _, _, _, _), Tasks),
           ( aggregate_all(sum(Use), ( member(task(Start, Duration, _, Use, _), Tasks),
                                       Start =< Time,
                                       Time < Start + Duration ), Total),
             Total =< Limit )).
means(serialized(Starts, Durations)) :-
    pairs_keys_values(Tasks, Starts, Durations),
    every_pair(Tasks, apart).
means(disjoint2(Rectangles)) :-
    every_pair(Rectangles, [r(X, W, Y, H), r(U, A, V, B)]>>( apart(X-W, U-A) ; apart(Y-H, V-B) )).
means(automaton(Labels, _, _, Nodes, Arcs, _, [0], [Final])) :-
    foldl(follow(Arcs), Labels, 0-0, Last-Final),
    memberchk(sink(Last), Nodes).
means(lex_chain(Lists)) :- msort(Lists, Lists).
means(chain(Items, Relation)) :- every_pair(Items, compared(Relation)).
means(zcompare(Order, A, B)) :- compare(Order, A, B).

visit(Successors, _, Node, Node, Next) :-
    nth1(Node, Successors, Next).

apart(A-Length, B-Other) :-
    A + Length =< B ; B + Other =< A.

follow(Arcs, Label, From-Count, To-Count) :-
    memberchk(arc(From, Label, To), Arcs).
follow(Arcs, Label, From-Count, To-Next) :-
    memberchk(arc(From, Label, To, _), Arcs),
    Next is Count + 1.
