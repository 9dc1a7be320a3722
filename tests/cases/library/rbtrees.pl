:- include('../harness').

main :- show_cases.

case(on(rb_lookup(b, _))).
case(on(rb_lookup(z, _))).
case(on(rb_in(_, _))).
case(of(rb_min, [_, _])).
case(of(rb_max, [_, _])).
case(of(rb_keys, [_])).
case(of(rb_size, [_])).
case(of(rb_map, [integer])).
case(of(rb_map, [atom])).
case(change(rb_insert, [a, new], _)).
case(change(rb_insert, [z, new], _)).
case(change(rb_insert_new, [a, new], _)).
case(change(rb_update, [c, new], _)).
case(change(rb_update, [z, new], _)).
case(change(rb_update, [c, _, new], _)).
case(change(rb_apply, [d, succ], _)).
case(change(rb_map, [succ], _)).
case(change(rb_partial_map, [[a, c], succ], _)).
case(change(rb_partial_map, [[z], succ], _)).
case(change(rb_delete, [b, _], _)).
case(change(rb_delete, [z], _)).
case(change(rb_del_min, [_, _], _)).
case(change(rb_del_max, [_, _], _)).
case(clone(_)).
case(fold(_)).
case(is_rbtree(_)).
case(rb_visit(_, _)).
case(forall(between(0, 40, N), churn_soundly(N))).
case(churn_soundly(300)).
case(of(Name, [Key, _, _])) :-
    member(Name, [rb_next, rb_previous]),
    member(Key, [a, b, c, d, e, z]).

% The helpers supply the tree, so that its shape stays out of the output.
sample(Tree) :- list_to_rbtree([e-5, a-1, c-3, b-2, d-4], Tree).

on(Closure) :- sample(Tree), call(Closure, Tree).

of(Name, Arguments) :- sample(Tree), operation(Name, Tree, Arguments).

% The calls are written out so that they are compiled.
operation(rb_min, Tree, [Key, Value]) :- rb_min(Tree, Key, Value).
operation(rb_max, Tree, [Key, Value]) :- rb_max(Tree, Key, Value).
operation(rb_keys, Tree, [Keys]) :- rb_keys(Tree, Keys).
operation(rb_size, Tree, [Size]) :- rb_size(Tree, Size).
operation(rb_next, Tree, [Key, Next, Value]) :- rb_next(Tree, Key, Next, Value).
operation(rb_previous, Tree, [Key, Previous, Value]) :- rb_previous(Tree, Key, Previous, Value).
operation(rb_map, Tree, [Test]) :- rb_map(Tree, Test).
operation(rb_map, Tree, [Closure, New]) :- rb_map(Tree, Closure, New).
operation(rb_partial_map, Tree, [Keys, Closure, New]) :- rb_partial_map(Tree, Keys, Closure, New).
operation(rb_apply, Tree, [Key, Closure, New]) :- rb_apply(Tree, Key, Closure, New).
operation(rb_insert, Tree, [Key, Value, New]) :- rb_insert(Tree, Key, Value, New).
operation(rb_insert_new, Tree, [Key, Value, New]) :- rb_insert_new(Tree, Key, Value, New).
operation(rb_update, Tree, [Key, Value, New]) :- rb_update(Tree, Key, Value, New).
operation(rb_update, Tree, [Key, Old, Value, New]) :- rb_update(Tree, Key, Old, Value, New).
operation(rb_delete, Tree, [Key, New]) :- rb_delete(Tree, Key, New).
operation(rb_delete, Tree, [Key, Value, New]) :- rb_delete(Tree, Key, Value, New).
operation(rb_del_min, Tree, [Key, Value, New]) :- rb_del_min(Tree, Key, Value, New).
operation(rb_del_max, Tree, [Key, Value, New]) :- rb_del_max(Tree, Key, Value, New).
operation(rb_clone, Tree, [New, Pairs]) :- rb_clone(Tree, New, Pairs).

change(Name, Arguments, Pairs) :-
    append(Arguments, [Tree], All),
    of(Name, All),
    is_rbtree(Tree),
    rb_visit(Tree, Pairs).

clone(Pairs) :- of(rb_clone, [_, Pairs]).

fold(Pairs) :- sample(Tree), rb_fold(push, Tree, [], Pairs).

push(X, Xs, [X|Xs]).

% Trees built either way stay valid, and hold the right keys, while emptied.
churn_soundly(Count) :-
    scrambled(Count, Keys),
    rb_new(Empty),
    foldl(add, Keys, Empty, Grown),
    pairs_keys_values(Pairs, Keys, Keys),
    list_to_rbtree(Pairs, Built),
    drain(Keys, Grown),
    drain(Keys, Built).

add(Key, Tree0, Tree) :- rb_insert_new(Tree0, Key, Key, Tree), is_rbtree(Tree).

drain([], Tree) :- rb_empty(Tree).
drain([Key|Keys], Tree0) :-
    is_rbtree(Tree0),
    rb_delete(Tree0, Key, Key, Tree),
    drain(Keys, Tree).
