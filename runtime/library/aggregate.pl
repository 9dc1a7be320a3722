% Counts, sums, extremes and collections over the solutions of a goal.
%
% An operation is count, sum(E), max(E), min(E), max(E, Witness),
% min(E, Witness), bag(X) or set(X). A template is an operation, or a compound
% term whose arguments are operations and whose result has the same shape.

:- module(aggregate,
          [ aggregate/3, aggregate/4, aggregate_all/3, aggregate_all/4,
            foreach/2, free_variables/4
          ]).

:- meta_predicate
    aggregate(?, ^, -),
    aggregate(?, ?, ^, -),
    aggregate_all(?, 0, -),
    aggregate_all(?, ?, 0, -),
    foreach(0, 0).

%!  aggregate(+Template, :Goal, -Result)
%   Aggregates once for each binding of the free variables, as bagof/3 does.
aggregate(Template, Goal, Result) :-
    check_template(Template),
    bagof(Template, Goal, Instances),
    summarise(Template, Instances, Result).

%!  aggregate(+Template, +Key, :Goal, -Result)
%   As aggregate/3, where solutions that agree on Key and Template count once.
aggregate(Template, Key, Goal, Result) :-
    check_template(Template),
    setof(Key-Template, Goal, Pairs),
    pairs_values(Pairs, Instances),
    summarise(Template, Instances, Result).

%!  aggregate_all(+Template, :Goal, -Result)
%   Aggregates over all solutions. An extreme of no solutions fails.
aggregate_all(Template, Goal, Result) :-
    check_template(Template),
    (   initial(Template, Initial)
    ->  % Tabling looks for this name, and refuses to wait inside such a call.
        State = '$total'(Initial),
        (   call(Goal),
            arg(1, State, Total0),
            step(Template, Total0, Total),
            '$nb_setarg'(1, State, Total),
            fail
        ;   arg(1, State, Final),
            Final \== none,
            Result = Final
        )
    ;   unquantified(Goal, Plain),
        findall(Template, Plain, Instances),
        summarise(Template, Instances, Result)
    ).

%!  aggregate_all(+Template, +Key, :Goal, -Result)
%   As aggregate_all/3, where solutions that agree on Key and Template count once.
aggregate_all(Template, Key, Goal, Result) :-
    check_template(Template),
    unquantified(Goal, Plain),
    findall(Key-Template, Plain, Pairs),
    sort(Pairs, Distinct),
    pairs_values(Distinct, Instances),
    summarise(Template, Instances, Result).

unquantified(Qualified, Plain) :-
    strip_module(Qualified, Module, Goal),
    (   nonvar(Goal),
        Goal = _^Inner
    ->  unquantified(Module:Inner, Plain)
    ;   Plain = Module:Goal
    ).

check_template(Template) :-
    (   compound(Template),
        \+ operation(Template)
    ->  Template =.. [_|Operations],
        check_operations(Operations)
    ;   check_operation(Template)
    ).

check_operations([]).
check_operations([Operation|Operations]) :-
    check_operation(Operation),
    check_operations(Operations).

check_operation(Term) :-
    (   var(Term)
    ->  instantiation_error(Term)
    ;   operation(Term)
    ->  true
    ;   callable(Term)
    ->  domain_error(aggregate_template, Term)
    ;   type_error(aggregate_template, Term)
    ).

operation(bag(_)).
operation(set(_)).
operation(Operation) :-
    initial(Operation, _).

% The operations that keep a running total, and where it starts.
initial(count, 0).
initial(sum(_), 0).
initial(max(_), none).
initial(min(_), none).
initial(max(_, _), none).
initial(min(_, _), none).

step(count, Count0, Count) :-
    !,
    Count is Count0 + 1.
step(sum(Expr), Sum0, Sum) :-
    !,
    Sum is Sum0 + Expr.
step(max(Expr), Max0, Max) :-
    !,
    (   Max0 == none
    ->  Max is Expr
    ;   Max is max(Max0, Expr)
    ).
step(min(Expr), Min0, Min) :-
    !,
    (   Min0 == none
    ->  Min is Expr
    ;   Min is min(Min0, Expr)
    ).
step(max(Expr, Witness), Best0, Best) :-
    !,
    Value is Expr,
    (   Best0 = max(Max, _),
        Value =< Max
    ->  Best = Best0
    ;   Best = max(Value, Witness)
    ).
step(min(Expr, Witness), Best0, Best) :-
    Value is Expr,
    (   Best0 = min(Min, _),
        Value >= Min
    ->  Best = Best0
    ;   Best = min(Value, Witness)
    ).

% summarise(+Template, +Instances, -Result): Instances are copies of Template,
% one for each solution. Its loops are written out, so that all of it is
% precompiled with this library.
summarise(Template, Instances, Result) :-
    (   initial(Template, Initial)
    ->  steps(Instances, Initial, Final),
        Final \== none,
        Result = Final
    ;   Template = bag(_)
    ->  arguments_at(Instances, 1, Result)
    ;   Template = set(_)
    ->  arguments_at(Instances, 1, Bag),
        sort(Bag, Result)
    ;   Template =.. [Name|Operations],
        summarise_each(Operations, 1, Instances, Results),
        Result =.. [Name|Results]
    ).

summarise_each([], _, _, []).
summarise_each([Operation|Operations], Position, Instances, [Result|Results]) :-
    arguments_at(Instances, Position, Arguments),
    summarise(Operation, Arguments, Result),
    Next is Position + 1,
    summarise_each(Operations, Next, Instances, Results).

steps([], Total, Total).
steps([Instance|Instances], Total0, Total) :-
    step(Instance, Total0, Total1),
    steps(Instances, Total1, Total).

arguments_at([], _, []).
arguments_at([Term|Terms], Position, [Argument|Arguments]) :-
    arg(Position, Term, Argument),
    arguments_at(Terms, Position, Arguments).

%!  foreach(:Generator, :Goal)
%   Proves the conjunction of one instance of Goal for each solution of
%   Generator. Unlike forall/2, it keeps what Goal binds.
foreach(Generator, Goal) :-
    shared_variables(Generator, Goal, Generated),
    findall(Generated, Generator, Solutions),
    copy_term_nat(Generated, Goal, _, Renamed),
    (   acyclic_term(Goal)
    ->  Kind = acyclic
    ;   Kind = cyclic
    ),
    hollow(Kind, Goal, Renamed, Skeleton, Fillings, []),
    pairs_keys_values(Fillings, Holes, Parts),
    maplist(prove(Holes-Generated-Skeleton, Parts), Solutions).

prove(Pattern, Parts, Solution) :-
    copy_term_nat(Pattern, Parts-Solution-Goal),
    call(Goal).

% Shared has the variables that are in both terms.
shared_variables(Term, Other, Shared) :-
    term_variables(Term, Own),
    term_variables(Other, Others),
    term_variables(Own-Others, All),
    append(Own, Private, All),
    term_variables(Private-Others, Reordered),
    append(Private, Shared, Reordered).

% Skeleton is Term with a hole for each part that is the same in Renamed, and
% Fillings has Hole-Part pairs. The instances share those parts and do not copy
% them, so each sees what the others did to them with setarg/3.
hollow(Kind, Term, Renamed, Skeleton, Fillings, Tail) :-
    (   is_unchanged(Kind, Term, Renamed)
    ->  Fillings = [Skeleton-Term|Tail]
    ;   var(Term)
    ->  Skeleton = Term,
        Fillings = Tail
    ;   Term =.. [Name|Arguments],
        Renamed =.. [_|Others],
        foldl(hollow(Kind), Arguments, Others, Skeletons, Fillings, Tail),
        Skeleton =.. [Name|Skeletons]
    ).

% Renaming copies only the parts that it changes, and cycles.
is_unchanged(acyclic, Term, Renamed) :-
    '$same_term'(Term, Renamed).
is_unchanged(cyclic, Term, Renamed) :-
    Term == Renamed.

%!  free_variables(+Goal, +Template, +Known, -Free)
%   Free is Known with, in front, each variable of Goal that is neither in
%   Template nor local to a negation, a `^` or an all-solutions goal.
free_variables(Goal, Template, Known, Free) :-
    (   var(Goal)
    ->  (   free_of_var(Goal, Template-Known)
        ->  Free = [Goal|Known]
        ;   Free = Known
        )
    ;   scope(Goal, Local, Inner)
    ->  free_variables(Inner, Local-Template, Known, Free)
    ;   compound(Goal)
    ->  compound_name_arguments(Goal, _, Arguments),
        foldl(free_in_argument(Template), Arguments, Known, Free)
    ;   Free = Known
    ).

free_in_argument(Template, Argument, Known, Free) :-
    free_variables(Argument, Template, Known, Free).

scope(\+ _, [], []).
scope(not(_), [], []).
scope(Local^Goal, Local, Goal).
scope(bagof(Local, Goal, Bag), Local, Goal-Bag).
scope(setof(Local, Goal, Set), Local, Goal-Set).
