:- include('../support').
:- use_module(library(nb_rbtrees)).
:- use_module(library(rbtrees)).

tally(Tree, Key) :-
    (   nb_rb_get_node(Tree, Key, Node)
    ->  nb_rb_node_value(Node, Old),
        New is Old + 1,
        nb_rb_set_node_value(Node, New)
    ;   nb_rb_insert(Tree, Key, 1)
    ).

main :-
    rb_new(Tree),
    scrambled(60, Numbers),
    forall(( member(N, Numbers), Key is N mod 23 ), tally(Tree, Key)),
    is_rbtree(Tree),
    rb_visit(Tree, Pairs),
    writeln(Pairs).
