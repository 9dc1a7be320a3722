% Sound disequality.
%
% A constraint is the mutable term dif(Done, Left, Right, Watched), held in a
% list by each variable that could decide it; those are the variables of
% Watched. Done is bound once Left and Right can no longer unify.

:- module(dif, [dif/2]).

%!  dif(?Left, ?Right)
%   Left and Right are different terms, now and after any further binding.
dif(Left, Right) :-
    Left \== Right,
    (   atomic(Left),
        atomic(Right)
    ->  true
    ;   revise(dif(_, Left, Right, []))
    ).

revise(Constraint) :-
    Constraint = dif(Done, Left, Right, Watched),
    (   nonvar(Done)
    ->  true
    ;   unifiable(Left, Right, Unifier)
    ->  Unifier \== [],
        deciding(Unifier, Deciding),
        still_unbound(Watched, Old),
        term_variables(Old-Deciding, All),
        append(Old, New, All),
        '$setarg'(4, Constraint, All),
        watch(New, [Constraint])
    ;   Done = true,
        release(Watched)
    ).

still_unbound(Watched, Vars) :-
    include(var, Watched, Unbound),
    term_variables(Unbound, Vars).

% The terms can become identical only if one of these variables is bound.
deciding([], []).
deciding([Var = Value|Unifier], [Var|Vars]) :-
    (   var(Value)
    ->  Vars = [Value|Rest]
    ;   Vars = Rest
    ),
    deciding(Unifier, Rest).

watch([], _).
watch([Var|Vars], Constraints) :-
    (   get_attr(Var, dif, Earlier)
    ->  append(Constraints, Earlier, All)
    ;   All = Constraints
    ),
    put_attr(Var, dif, All),
    watch(Vars, Constraints).

release([]).
release([Var|Vars]) :-
    (   get_attr(Var, dif, Constraints)
    ->  drop_done(Constraints, Open),
        (   Open == []
        ->  del_attr(Var, dif)
        ;   put_attr(Var, dif, Open)
        )
    ;   true
    ),
    release(Vars).

drop_done([dif(Done, _, _, _)|Constraints], Open) :-
    nonvar(Done),
    !,
    drop_done(Constraints, Open).
drop_done(Open, Open).

attr_unify_hook(Constraints, Other) :-
    (   var(Other)
    ->  watch([Other], Constraints),
        release([Other])
    ;   true
    ),
    revise_all(Constraints).

revise_all([]).
revise_all([Constraint|Constraints]) :-
    revise(Constraint),
    revise_all(Constraints).

% Marking a constraint as done keeps its other variables from reporting it.
attribute_goals(Var) -->
    { get_attr(Var, dif, Newest), reverse(Newest, Constraints) },
    open_goals(Constraints).

open_goals([]) --> [].
open_goals([dif(Done, Left, Right, _)|Constraints]) -->
    (   { var(Done), unifiable(Left, Right, Unifier) }
    ->  { Done = true, unifier_goal(Unifier, Left, Right, Goal) },
        [Goal]
    ;   []
    ),
    open_goals(Constraints).

unifier_goal(Unifier, Left, Right, Goal) :-
    (   var(Left), var(Right)
    ->  Goal = dif(Left, Right)
    ;   Unifier = [Var = Value]
    ->  Goal = dif(Var, Value)
    ;   Goal = dif(Left, Right)
    ).
