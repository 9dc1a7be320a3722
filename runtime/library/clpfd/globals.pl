% The constraints of library(clpfd) that are made of simpler ones.

:- module('$clpfd_globals',
          [ lex_chain/1, serialized/2, global_cardinality/2, global_cardinality/3,
            cumulative/1, cumulative/2, disjoint2/1, automaton/3, automaton/8
          ]).

:- use_module(library(clpfd),
              [op(_, _, _), (in)/2, (ins)/2, sum/3, scalar_product/4, element/3, tuples_in/2]).

%!  lex_chain(+Lists)
%   The lists have one length, and none comes before the one to its left.
lex_chain(Lists) :-
    must_be(list(list), Lists),
    maplist(integers, Lists),
    (   Lists = [First|Rest]
    ->  foldl(lex_link, Rest, First, _)
    ;   true
    ).

integers(Vars) :-
    Vars ins inf..sup.

lex_link(Next, Previous, Next) :-
    lex_at_most(Previous, Next, 1).

% Holds is 1 if the first list is no later than the second: the heads must be
% in order, and strictly so unless the tails are.
lex_at_most([], [], 1).
lex_at_most([X|Xs], [Y|Ys], Holds) :-
    X #< Y + Tails #<==> Holds,
    Tails in 0..1,
    lex_at_most(Xs, Ys, Tails).

%!  serialized(+Starts, +Durations)
%   No two tasks overlap.
serialized(Starts, Durations) :-
    must_be(list(integer), Durations),
    same_length(Durations, Starts),
    integers(Starts),
    pairs_keys_values(Tasks, Starts, Durations),
    each_pair(Tasks, one_after_other).

one_after_other(Start1-Duration1, Start2-Duration2) :-
    Start1 + Duration1 #=< Start2 #\/ Start2 + Duration2 #=< Start1.

each_pair([], _).
each_pair([First|Rest], Relation) :-
    maplist(call(Relation, First), Rest),
    each_pair(Rest, Relation).

%!  disjoint2(+Rectangles)
%   No two of the terms F(X, Width, Y, Height) overlap.
disjoint2(Rectangles) :-
    must_be(list, Rectangles),
    maplist(rectangle, Rectangles, Extents),
    each_pair(Extents, apart).

rectangle(Rectangle, Extent) :-
    Rectangle =.. [_|Extent],
    Extent = [_, _, _, _],
    integers(Extent).

apart([X1, W1, Y1, H1], [X2, W2, Y2, H2]) :-
    X1 + W1 #=< X2 #\/ X2 + W2 #=< X1 #\/ Y1 + H1 #=< Y2 #\/ Y2 + H2 #=< Y1.

%!  cumulative(+Tasks)
%!  cumulative(+Tasks, +Options)
%   The tasks, task(Start, Duration, End, Use, Name), never use more at once
%   than limit(Limit), or 1.
cumulative(Tasks) :-
    cumulative(Tasks, []).

cumulative(Tasks, Options) :-
    must_be(list, Tasks),
    must_be(list, Options),
    (   Options == []
    ->  Limit = 1
    ;   Options = [limit(Limit)]
    ->  true
    ;   domain_error(cumulative_options_empty_or_limit, Options)
    ),
    maplist(task_ends, Tasks),
    '$fd_cumulative'(Tasks, Limit).

task_ends(task(Start, Duration, End, _, _)) :-
    ?(Duration) #> 0,
    ?(Start) + Duration #= ?(End).

%!  global_cardinality(+Vars, +Pairs)
%!  global_cardinality(+Vars, +Pairs, +Options)
%   Each variable is a key of Pairs, and each Key-Count says how many are.
global_cardinality(Vars, Pairs) :-
    global_cardinality(Vars, Pairs, []).

global_cardinality(Vars, Pairs, Options) :-
    maplist(must_be(list), [Vars, Pairs, Options]),
    maplist(key_count, Pairs, Keys, Counts),
    (   is_set(Keys)
    ->  true
    ;   domain_error(gcc_unique_key_pairs, Pairs)
    ),
    fd_domain(Vars, Keys),
    maplist(occurrences(Vars), Keys, Counts),
    length(Vars, Length),
    sum(Counts, #=, Length),
    (   ground(Counts)
    ->  true
    ;   foldl(plus_term, Vars, 0, Total),
        scalar_product(Keys, Counts, #=, Total)
    ),
    (   memberchk(cost(Cost, Matrix), Options)
    ->  must_be(list(list(integer)), Matrix),
        maplist(key_cost(Keys), Vars, Matrix, Costs),
        sum(Costs, #=, Cost)
    ;   true
    ).

key_count(Pair, Key, Count) :-
    (   Pair = Key-Count
    ->  must_be(integer, Key)
    ;   domain_error(gcc_pair, Pair)
    ).

occurrences(Vars, Key, Count) :-
    fd_exactly(Count, Vars, Key).

plus_term(Term, Sum, Sum + Term).

key_cost(Keys, Var, Row, Cost) :-
    maplist(two, Keys, Row, Table),
    tuples_in([[Var, Cost]], Table).

two(A, B, [A, B]).

%!  automaton(+Signature, +Nodes, +Arcs)
%!  automaton(+Sequence, ?Template, +Signature, +Nodes, +Arcs, +Counters, +Initials, ?Finals)
%   The automaton accepts Signature. Each step is a row of a table of numbered
%   arcs between numbered nodes, and the arc picks each counter's next value.
automaton(Signature, Nodes, Arcs) :-
    automaton(Signature, _, Signature, Nodes, Arcs, [], [], _).

automaton(Sequence, Template, Signature, Nodes, Arcs, Counters, Initials, Finals) :-
    maplist(must_be(list), [Signature, Nodes, Arcs, Counters, Initials]),
    (   var(Sequence)
    ->  Sequence = Signature
    ;   must_be(list, Sequence)
    ),
    maplist(arc_parts(Counters), Arcs, Links, Updates),
    findall(Name, node_name(Nodes, Links, Name), Found),
    sort(Found, Names),
    findall([From, Label, To, Arc], arc_row(Names, Links, Arc, From, Label, To), Table),
    node_among(source, Nodes, Names, First),
    steps(Signature, First, Last, Steps),
    node_among(sink, Nodes, Names, Last),
    tuples_in(Steps, Table),
    (   Counters == []
    ->  Finals = []
    ;   foldl(count(Template-Counters-Updates), Sequence, Steps, Initials, Finals)
    ).

arc_parts(Counters, arc(From, Label, To), link(From, Label, To), Counters) :-
    !.
arc_parts(_, arc(From, Label, To, Updates), link(From, Label, To), Updates).

node_name(Nodes, _, Name) :-
    member(Node, Nodes),
    arg(1, Node, Name).
node_name(_, Links, Name) :-
    member(link(From, _, To), Links),
    member(Name, [From, To]).

node_number(Names, Name, Number) :-
    once(nth0(Number, Names, Name)).

arc_row(Names, Links, Arc, From, Label, To) :-
    nth1(Arc, Links, link(FromName, Label, ToName)),
    node_number(Names, FromName, From),
    node_number(Names, ToName, To).

node_among(Role, Nodes, Names, Var) :-
    Node =.. [Role, Name],
    findall(Number, ( member(Node, Nodes), node_number(Names, Name, Number) ), Numbers),
    fd_domain(Var, Numbers).

steps([], Node, Node, []).
steps([Label|Labels], From, Last, [[From, Label, To, _]|Steps]) :-
    steps(Labels, To, Last, Steps).

count(Pattern, Item, [_, _, _, Arc], Before, After) :-
    copy_term_nat(Pattern, Item-Before-Updates),
    clpfd:transpose(Updates, Choices),
    maplist(chosen(Arc), Choices, After).

chosen(Arc, Expressions, Value) :-
    maplist(#=, Values, Expressions),
    element(Arc, Values, Value).
