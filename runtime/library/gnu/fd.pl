% GNU Prolog's finite-domain predicates, other than those that are built in.

:- module('$gnu_fd',
          [ fd_labeling/2, fd_minimize/2, fd_maximize/2,
            fd_domain_bool/1, fd_reified_in/4, fd_cardinality/3, fd_relation/2,
            fd_relationc/2, fd_prime/1, fd_not_prime/1,
            fd_min/2, fd_max/2, fd_size/2, fd_dom/2, fd_max_integer/1,
            non_fd_var/1, generic_var/1, non_generic_var/1,
            fd_has_extra_cstr/1, fd_has_vector/1, fd_use_vector/1
          ]).

:- use_module(library(clpfd), [op(_, _, _)]).

:- meta_predicate fd_minimize(0, ?), fd_maximize(0, ?).

%!  fd_labeling(+Vars, +Options)
%   The options are variable_method/1, value_method/1, reorder/1 and
%   backtracks/1. Of two of a kind, the last counts.
fd_labeling(Vars, Options) :-
    must_be(list, Options),
    foldl(labeling_option, Options, settings(leftmost, up-enum, _), Settings),
    Settings = settings(Selection, Order-Branching, Backtracks),
    Tally = tally(0, 0, none),
    '$fd_label'(Vars, Selection, Order, Branching, Tally),
    arg(1, Tally, Backtracks).

labeling_option(Option, Settings0, Settings) :-
    (   \+ ground(Option),
        \+ subsumes_term(backtracks(_), Option)
    ->  instantiation_error(Option)
    ;   updated(Option, Settings0, Settings)
    ->  true
    ;   domain_error(fd_labeling_option, Option)
    ).

updated(variable_method(Method), settings(_, Values, Count), settings(Selection, Values, Count)) :-
    variable_method(Method, Selection).
updated(value_method(Method), settings(Selection, _, Count), settings(Selection, Values, Count)) :-
    value_method(Method, Values).
updated(backtracks(Count), settings(Selection, Values, _), settings(Selection, Values, Count)).
updated(reorder(true), Settings, Settings).
updated(reorder(false), Settings, Settings).

variable_method(standard, leftmost).
variable_method(first_fail, ff).
variable_method(ff, ff).
variable_method(most_constrained, ffc).
variable_method(smallest, min).
variable_method(largest, max).
variable_method(max_regret, max_regret).
variable_method(random, random).

value_method(min, up-enum).
value_method(max, down-enum).
value_method(middle, middle-enum).
value_method(bounds, up-alternate).
value_method(limits, up-alternate).
value_method(random, random-enum).
value_method(bisect, lower_half-enum).

%!  fd_minimize(:Goal, ?Var)
%!  fd_maximize(:Goal, ?Var)
%   Calls Goal again and again, each time for a better value of Var, and then
%   gives its solutions for the best.
fd_minimize(Goal, Var) :-
    optimise(Goal, Var, fd_min, #<, none).

fd_maximize(Goal, Var) :-
    optimise(Goal, Var, fd_max, #>, none).

optimise(Goal, Var, Bound, Better, Best) :-
    (   findall(Value, once(improved(Goal, Var, Bound, Better, Best, Value)), [Found])
    ->  optimise(Goal, Var, Bound, Better, Found)
    ;   Best \== none,
        Var = Best,
        call(Goal)
    ).

improved(Goal, Var, Bound, Better, Best, Value) :-
    (   Best == none
    ->  true
    ;   call(Better, Var, Best)
    ),
    call(Goal),
    call(Bound, Var, Value),
    must_be(integer, Value).

fd_domain_bool(Vars) :-
    fd_domain(Vars, 0, 1).

%!  fd_reified_in(?Var, +Low, +High, ?Truth)
fd_reified_in(Var, Low, High, Truth) :-
    maplist(must_be(integer), [Low, High]),
    Var in Low..High #<==> Truth.

%!  fd_cardinality(+Low, +Formulas, +High)
%   From Low to High of the formulas hold.
fd_cardinality(Low, Formulas, High) :-
    fd_domain(Count, Low, High),
    fd_cardinality(Formulas, Count).

%!  fd_relation(+Rows, ?Vars)
%!  fd_relationc(+Columns, ?Vars)
%   Vars is a row of a table.
fd_relation(Rows, Vars) :-
    '$fd_tuples_in'([Vars], Rows).

fd_relationc(Columns, Vars) :-
    clpfd:transpose(Columns, Rows),
    fd_relation(Rows, Vars).

%!  fd_prime(?Var)
%!  fd_not_prime(?Var)
%   A variable is also kept from 0 to the value of fd_vector_max/1.
fd_prime(Var) :-
    candidates(Var, Numbers),
    include(prime, Numbers, Primes),
    fd_domain(Var, Primes).

fd_not_prime(Var) :-
    candidates(Var, Numbers),
    exclude(prime, Numbers, Others),
    fd_domain(Var, Others).

candidates(Var, Numbers) :-
    (   integer(Var)
    ->  Numbers = [Var]
    ;   fd_vector_max(Max),
        numlist(0, Max, Numbers)
    ).

prime(Number) :-
    Number >= 2,
    Root is truncate(sqrt(Number)),
    \+ ( between(2, Root, Divisor), Number mod Divisor =:= 0 ).

%!  fd_min(+Var, -Min)
%!  fd_max(+Var, -Max)
%!  fd_size(+Var, -Size)
%!  fd_dom(+Var, -Values)
fd_min(Var, Min) :-
    must_have_domain(Var),
    '$fd_bounds'(Var, Min, _).

fd_max(Var, Max) :-
    must_have_domain(Var),
    '$fd_bounds'(Var, _, Max).

fd_size(Var, Size) :-
    must_have_domain(Var),
    '$fd_size'(Var, Size).

fd_dom(Var, Values) :-
    '$fd_finite'([Var]),
    '$fd_dom'(Var, Domain),
    clpfd:fdset_to_list(Domain, Values).

must_have_domain(Var) :-
    (   var(Var),
        \+ fd_var(Var)
    ->  instantiation_error(Var)
    ;   true
    ).

fd_max_integer(268435455).

non_fd_var(Term) :-
    \+ fd_var(Term).

generic_var(Term) :-
    var(Term).

non_generic_var(Term) :-
    nonvar(Term).

%!  fd_has_vector(+Var)
%!  fd_has_extra_cstr(+Var)
%!  fd_use_vector(+Var)
%   GNU Prolog keeps a domain with holes as a vector of limited size, and notes
%   when that loses values. Here a domain changes form by itself and loses none.
fd_has_vector(Var) :-
    must_have_domain(Var),
    '$fd_dom'(Var, _ \/ _).

fd_has_extra_cstr(Var) :-
    fd_use_vector(Var),
    fail.

fd_use_vector(Var) :-
    fd_min(Var, _).
