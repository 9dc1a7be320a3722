% Goals that wait for a condition.
%
% A waiting goal is when(Done, Condition, Goal), held in a list by the variables
% whose binding could make Condition true. When one is bound, Done is bound too,
% and what is left of the condition waits afresh.

:- module(when, [when/2]).

:- meta_predicate when(+, 0).

%!  when(+Condition, :Goal)
%   Calls Goal as soon as Condition holds. It is made of nonvar/1, ground/1 and
%   ?=/2, joined by conjunction and disjunction.
when(Condition, Goal) :-
    (   acyclic_condition(Condition, [])
    ->  await(Condition, Goal)
    ;   type_error(expression, Condition)
    ).

acyclic_condition(Condition, Above) :-
    (   var(Condition)
    ->  instantiation_error(Condition)
    ;   ( Condition = (Left, Right) ; Condition = (Left ; Right) )
    ->  \+ ( member(Outer, Above), '$same_term'(Outer, Condition) ),
        acyclic_condition(Left, [Condition|Above]),
        acyclic_condition(Right, [Condition|Above])
    ;   ( Condition = nonvar(_) ; Condition = ground(_) ; Condition = ?=(_, _) )
    ->  true
    ;   domain_error(when_condition, Condition)
    ).

await(Condition, Goal) :-
    remainder(Condition, Rest, Triggers, []),
    (   Rest == true
    ->  call(Goal)
    ;   term_variables(Triggers, Vars),
        watch(Vars, when(_, Rest, Goal))
    ).

% remainder(+Condition, -Rest)//: Rest is the part of Condition that does not
% hold yet, and cannot until one of the listed variables is bound.
remainder(nonvar(Term), Rest) -->
    (   { nonvar(Term) }
    ->  { Rest = true }
    ;   { Rest = nonvar(Term) },
        [Term]
    ).
remainder(ground(Term), Rest) -->
    (   { term_variables(Term, [First|Others]) }
    ->  { Others == [] -> Rest = ground(First) ; Rest = ground([First|Others]) },
        [First]
    ;   { Rest = true }
    ).
remainder(?=(Left, Right), Rest) -->
    (   { unifiable(Left, Right, Unifier), Unifier \== [] }
    ->  { Rest = ?=(Left, Right) },
        [Unifier]
    ;   { Rest = true }
    ).
remainder((Left, Right), Rest) -->
    remainder(Left, LeftRest),
    (   { LeftRest == true }
    ->  remainder(Right, Rest)
    ;   { remainder(Right, RightRest, _, []),
          ( RightRest == true -> Rest = LeftRest ; Rest = (LeftRest, RightRest) )
        }
    ).
remainder((Left ; Right), Rest) -->
    remainder(Left, LeftRest),
    remainder(Right, RightRest),
    { ( LeftRest == true ; RightRest == true ) -> Rest = true ; Rest = (LeftRest ; RightRest) }.

watch([], _).
watch([Var|Vars], Waiting) :-
    (   get_attr(Var, when, Earlier)
    ->  put_attr(Var, when, [Waiting|Earlier])
    ;   put_attr(Var, when, [Waiting])
    ),
    watch(Vars, Waiting).

% The list is newest first, and the oldest goal runs first.
attr_unify_hook([], _).
attr_unify_hook([when(Done, Condition, Goal)|Earlier], Other) :-
    attr_unify_hook(Earlier, Other),
    (   var(Done)
    ->  Done = true,
        await(Condition, Goal)
    ;   true
    ).

% Marking a goal as done keeps its other variables from reporting it.
attribute_goals(Var) -->
    { get_attr(Var, when, Waiting) },
    waiting_goals(Waiting).

waiting_goals([]) --> [].
waiting_goals([when(Done, Condition, Goal)|Earlier]) -->
    waiting_goals(Earlier),
    (   { var(Done) }
    ->  { Done = true },
        [when(Condition, Goal)]
    ;   []
    ).
