:- module(geometry, [each/2, whose/1]).

:- reexport(shapes, except([sides/2, perimeter/2 as border])).
:- meta_predicate each(1, +), whose(:).

each(Goal, List) :- forall(member(Item, List), call(Goal, Item)).
whose(Module:_) :- writeln(Module).
