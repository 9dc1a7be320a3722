% Terms that are cyclic, or that share so much that they are larger than the heap as trees.
:- include('../support.pl').

% The standard order of such terms is not total.
tangle(Seed, Nodes) :-
    set_random(seed(Seed)),
    length(Nodes, 40),
    maplist(node(Nodes), Nodes).

node(Nodes, f(Left, Right, Label)) :-
    random_member(Left, Nodes),
    random_member(Right, Nodes),
    random_between(1, 3, Label).

tangles_have_sets :-
    forall(( member(Seed, [1, 3]), tangle(Seed, Nodes) ), setof(Node, member(Node, Nodes), _)).

tangles_have_groups :-
    forall(( member(Seed, [1, 3]), tangle(Seed, Nodes) ), bagof(x, Nodes^member(_, Nodes), _)).

doubled(0, Term, Term) :- !.
doubled(Count, Term, Large) :-
    Fewer is Count - 1,
    doubled(Fewer, f(Term, Term), Large).

canonical_ending(Ending) :-
    doubled(16, x, Large),
    Shared = s(_),
    with_output_to(string(Text), write_canonical(g(Large, Shared, Shared, _))),
    sub_string(Text, _, 12, 0, Ending).

singletons(Count) :-
    doubled(60, _, Large),
    Shared = s(_),
    term_singletons(g(Large, Shared, Shared, _), Singletons),
    length(Singletons, Count).

endless_body :- Body = m:(true, Body), assertz((endless :- Body)).

endless_goal :- Goal = m:Goal, call(Goal).

main :-
    show(tangles_have_sets),
    show(tangles_have_groups),
    show(canonical_ending(_)),
    show(singletons(_)),
    show(endless_body),
    show(endless_goal),
    show(assertz((uncallable :- m:1))).
