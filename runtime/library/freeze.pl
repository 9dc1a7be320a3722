% Goals that wait for a variable to be bound. The attribute is their conjunction.

:- module(freeze, [freeze/2]).

:- meta_predicate freeze(?, 0).

%!  freeze(?Var, :Goal)
%   Calls Goal as soon as Var is bound.
freeze(Var, Goal) :-
    (   nonvar(Var)
    ->  call(Goal)
    ;   freeze_all(Goal, Var)
    ).

attr_unify_hook(Goals, Other) :-
    (   nonvar(Other)
    ->  thaw(Goals)
    ;   freeze_all(Goals, Other)
    ).

thaw('$and'(First, Second)) :-
    !,
    thaw(First),
    thaw(Second).
thaw(Goal) :-
    call(Goal).

freeze_all(Goals, Var) :-
    (   get_attr(Var, freeze, Earlier)
    ->  put_attr(Var, freeze, '$and'(Earlier, Goals))
    ;   put_attr(Var, freeze, Goals)
    ).

attribute_goals(Var) -->
    { get_attr(Var, freeze, Goals) },
    frozen_goals(Goals, Var).

frozen_goals('$and'(First, Second), Var) -->
    !,
    frozen_goals(First, Var),
    frozen_goals(Second, Var).
frozen_goals(Goal, Var) -->
    [freeze(Var, Goal)].
