% Constraints over integers, as in SWI-Prolog.
%
% The comparisons and connectives are built in, and so is the solver. The FD
% set predicates and the constraints that are made of others have files of
% their own, which are read only if they are used.

:- module(clpfd,
          [ op(760, yfx, #<==>), op(750, xfy, #==>), op(750, yfx, #<==),
            op(740, yfx, #\/), op(730, yfx, #\), op(720, yfx, #/\), op(710, fy, #\),
            op(700, xfx, #>), op(700, xfx, #<), op(700, xfx, #>=), op(700, xfx, #=<),
            op(700, xfx, #=), op(700, xfx, #\=),
            op(700, xfx, in), op(700, xfx, ins), op(700, xfx, in_set), op(450, xfx, ..),
            (#=)/2, (#\=)/2, (#<)/2, (#>)/2, (#=<)/2, (#>=)/2,
            (#\)/1, (#\)/2, (#/\)/2, (#\/)/2, (#==>)/2, (#<==)/2, (#<==>)/2,
            (in)/2, (ins)/2, indomain/1, label/1, labeling/2,
            all_different/1, all_distinct/1, sum/3, scalar_product/4, element/3,
            tuples_in/2, circuit/1, chain/2, zcompare/3, transpose/2,
            lex_chain/1, serialized/2, global_cardinality/2, global_cardinality/3,
            cumulative/1, cumulative/2, disjoint2/1, automaton/3, automaton/8,
            fd_var/1, fd_inf/2, fd_sup/2, fd_size/2, fd_dom/2, fd_degree/2,
            (in_set)/2, fd_set/2, is_fdset/1, empty_fdset/1, fdset_parts/4,
            empty_interval/2, fdset_interval/3, fdset_singleton/2, fdset_min/2,
            fdset_max/2, fdset_size/2, list_to_fdset/2, fdset_to_list/2,
            range_to_fdset/2, fdset_to_range/2, fdset_add_element/3,
            fdset_del_element/3, fdset_disjoint/2, fdset_intersect/2,
            fdset_intersection/3, fdset_member/2, fdset_eq/2, fdset_subset/2,
            fdset_subtract/3, fdset_union/3, fdset_union/2, fdset_complement/2
          ]).

:- use_module(library(clpfd/globals)).
:- use_module(library(clpfd/sets)).

%!  in(?Var, +Domain)
%!  ins(+Vars, +Domain)
%   Domain is an integer, Low..High (where Low may be inf and High sup), or a
%   union of domains, A \/ B.
Var in Domain :-
    '$fd_in'(Var, Domain).

Vars ins Domain :-
    '$fd_ins'(Vars, Domain).

%!  all_different(+Vars)
%!  all_distinct(+Vars)
%   The variables differ. The second removes every value that is in no solution.
all_different(Vars) :-
    '$fd_different'(Vars).

all_distinct(Vars) :-
    '$fd_distinct'(Vars).

%!  element(?Index, +Vars, ?Value)
element(Index, Vars, Value) :-
    '$fd_element'(Index, Vars, Value).

%!  tuples_in(+Tuples, +Relation)
%   Each tuple is a row of Relation.
tuples_in(Tuples, Relation) :-
    '$fd_tuples_in'(Tuples, Relation).

%!  circuit(+Successors)
circuit(Successors) :-
    '$fd_circuit'(Successors).

%!  sum(+Vars, +Relation, ?Expression)
sum(Vars, Relation, Expression) :-
    must_be(list, Vars),
    added(Vars, 0, Sum),
    related(Relation, Sum, Expression).

added([], Sum, Sum).
added([Var|Vars], Sum0, Sum) :-
    added(Vars, Sum0 + ?(Var), Sum).

%!  scalar_product(+Coefficients, +Vars, +Relation, ?Expression)
scalar_product(Coefficients, Vars, Relation, Expression) :-
    must_be(list(integer), Coefficients),
    must_be(list, Vars),
    weighted(Coefficients, Vars, 0, Sum),
    related(Relation, Sum, Expression).

weighted([], [], Sum, Sum).
weighted([Coefficient|Coefficients], [Var|Vars], Sum0, Sum) :-
    weighted(Coefficients, Vars, Sum0 + Coefficient * ?(Var), Sum).

related(Relation, Left, Right) :-
    must_be_one_of(Relation, [#=, #\=, #<, #>, #=<, #>=], scalar_product_relation),
    call(Relation, Left, Right).

must_be_one_of(Term, Atoms, Domain) :-
    (   var(Term)
    ->  instantiation_error(Term)
    ;   memberchk(Term, Atoms)
    ->  true
    ;   domain_error(Domain, Term)
    ).

%!  chain(+Vars, +Relation)
%   Each variable is in Relation to the next.
chain(Vars, Relation) :-
    Vars ins inf..sup,
    must_be_one_of(Relation, [#=, #<, #>, #=<, #>=], chain_relation),
    (   Vars = [First|Rest]
    ->  chain_from(Relation, First, Rest)
    ;   true
    ).

% Inequalities are posted as one conjunction, so that bounds cross the chain
% once, and not once for each link.
chain_from(Relation, First, Rest) :-
    (   Relation == (#=)
    ->  maplist(#=(First), Rest)
    ;   links(Rest, First, Relation, Links),
        Links #/\ 1
    ).

links([], _, _, 1).
links([Next|Rest], Previous, Relation, Link #/\ Links) :-
    Link =.. [Relation, Previous, Next],
    links(Rest, Next, Relation, Links).

%!  zcompare(?Order, ?A, ?B)
%   compare/3 for integers that may not be known yet.
zcompare(Order, A, B) :-
    (   integer(A),
        integer(B)
    ->  compare(Found, A, B),
        Order = Found
    ;   nonvar(Order)
    ->  ordered(Order, ?(A), ?(B))
    ;   ?(A) #< ?(B) #<==> Less,
        A #= B #<==> Equal,
        A #> B #<==> Greater,
        Less + Equal + Greater #= 1,
        Sign #= Equal + 2 * Greater,
        freeze(Sign, nth0(Sign, [<, =, >], Order)),
        freeze(Order, ordered(Order, A, B))
    ).

ordered(<, A, B) :- A #< B.
ordered(=, A, B) :- A #= B.
ordered(>, A, B) :- A #> B.

%!  transpose(+Rows, ?Columns)
transpose(Rows, Columns) :-
    must_be(list(list), Rows),
    (   Rows = [First|_]
    ->  columns(First, Rows, Columns)
    ;   Columns = []
    ).

columns([], Rows, []) :-
    maplist(==([]), Rows).
columns([_|Count], Rows, [Column|Columns]) :-
    firsts(Rows, Column, Rests),
    columns(Count, Rests, Columns).

firsts([], [], []).
firsts([[First|Rest]|Rows], [First|Firsts], [Rest|Rests]) :-
    firsts(Rows, Firsts, Rests).

%!  indomain(?Var)
%!  label(+Vars)
%!  labeling(+Options, +Vars)
%   Gives the variables each combination of values that the constraints allow.
indomain(Var) :-
    label([Var]).

label(Vars) :-
    labeling([], Vars).

labeling(Options, Vars) :-
    must_be(list, Options),
    must_be(list, Vars),
    '$fd_finite'(Vars),
    Settings = settings(Selection, Order, Branching),
    labeling_options(Options, Options, Settings, Costs),
    default(Selection, leftmost),
    default(Order, up),
    default(Branching, step),
    strategy(Branching, Order, Split, Next),
    best_first(Costs, '$fd_label'(Vars, Selection, Split, Next), best(none)).

labeling_options([], _, _, []).
labeling_options([Option|Options], All, Settings, Costs) :-
    (   var(Option)
    ->  instantiation_error(Option)
    ;   cost(Option, Cost)
    ->  Costs = [Cost|More]
    ;   setting(Option, Position)
    ->  arg(Position, Settings, Setting),
        set_once(Setting, Option, All),
        Costs = More
    ;   domain_error(labeling_option, Option)
    ),
    labeling_options(Options, All, Settings, More).

cost(min(Expression), Cost) :- Cost #= Expression.
cost(max(Expression), -Cost) :- Cost #= Expression.

setting(leftmost, 1).
setting(ff, 1).
setting(ffc, 1).
setting(min, 1).
setting(max, 1).
setting(up, 2).
setting(down, 2).
setting(step, 3).
setting(enum, 3).
setting(bisect, 3).

set_once(Setting, Option, All) :-
    (   var(Setting)
    ->  Setting = Option
    ;   Setting == Option
    ->  domain_error(nonrepeating_labeling_options, All)
    ;   domain_error(consistent_labeling_options, All)
    ).

default(Setting, Default) :-
    (   var(Setting)
    ->  Setting = Default
    ;   true
    ).

strategy(step, Order, Order, step).
strategy(enum, Order, Order, enum).
strategy(bisect, Order, Half, step) :-
    half(Order, Half).

half(up, lower_half).
half(down, upper_half).

% The solutions with the least first cost come first, ordered by the other costs.
% If a time limit strikes, the best solution so far is the answer.
best_first([], Search, _) :-
    call(Search, []).
best_first([Cost|Costs], Search, Best) :-
    catch(least(Cost, Search, Best, Least), time_limit_exceeded, true),
    (   var(Least)
    ->  (   arg(1, Best, Values),
            arg(1, Search, Values)
        ;   throw(time_limit_exceeded)
        )
    ;   Cost #= Least,
        best_first(Costs, Search, Best)
    ;   Cost #> Least,
        best_first([Cost|Costs], Search, best(none))
    ).

% Branch and bound: each solution lowers the limit that the search keeps to.
least(Cost, Search, Best, Least) :-
    Tally = tally(0, Cost, none),
    (   call(Search, Tally),
        Limit is Cost - 1,
        '$nb_setarg'(3, Tally, Limit),
        arg(1, Search, Values),
        '$nb_setarg'(1, Best, Values),
        fail
    ;   arg(3, Tally, Limit),
        integer(Limit),
        Least is Limit + 1
    ).

%!  fd_inf(?Var, -Inf)
%!  fd_sup(?Var, -Sup)
%!  fd_size(?Var, -Size)
%!  fd_dom(?Var, -Domain)
%!  fd_degree(?Var, -Count)
fd_inf(Var, Inf) :-
    '$fd_bounds'(Var, Inf, _).

fd_sup(Var, Sup) :-
    '$fd_bounds'(Var, _, Sup).

fd_size(Var, Size) :-
    '$fd_size'(Var, Size).

fd_dom(Var, Domain) :-
    '$fd_dom'(Var, Domain).

fd_degree(Var, Count) :-
    '$fd_degree'(Var, Count).
