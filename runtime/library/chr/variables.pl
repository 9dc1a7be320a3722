% The variables of CHR constraints.
%
% A variable's attribute is named after the module of the rules. It is a row of
% bags (see chr/store), one for each kind of constraint that variables can wake.
% The attribute goes when its last constraint does.

:- module('$chr_variables', [attach/6, bound/4, first_variable/2, lock/3, remove/4, unlock/1, watchers/4]).

:- use_module(library(chr/store), [alive/3, empty_bags/2, remove/2, tidy/2]).

% first_variable(+Terms, -Var) fails if they are ground.
first_variable([Term|Terms], Var) :-
    (   var(Term)
    ->  Var = Term
    ;   compound(Term),
        term_variables(Term, [First|_])
    ->  Var = First
    ;   first_variable(Terms, Var)
    ).

% watchers(+Var, +Module, +Slot, -Suspensions)
watchers(Var, Module, Slot, Suspensions) :-
    (   get_attr(Var, Module, Bags)
    ->  arg(Slot, Bags, Suspensions)
    ;   Suspensions = []
    ).

% attach(+Terms, +Module, +Slot, +Size, +Suspension, -Vars)
attach(Terms, Module, Slot, Size, Suspension, Vars) :-
    term_variables(Terms, Vars),
    attach_each(Vars, Module, Slot, Size, Suspension).

attach_each([], _, _, _, _) :- !.
attach_each([Var|Vars], Module, Slot, Size, Suspension) :-
    bags(Var, Module, Size, Bags),
    arg(Slot, Bags, Others),
    '$setarg'(Slot, Bags, [Suspension|Others]),
    attach_each(Vars, Module, Slot, Size, Suspension).

bags(Var, Module, Size, Bags) :-
    (   get_attr(Var, Module, Found)
    ->  Bags = Found
    ;   Count is Size >> 1,
        empty_bags(Count, Empty),
        Bags =.. [bags|Empty],
        put_attr(Var, Module, Bags)
    ).

% remove(+Suspension, +Key, +Module, +Slot): as remove/2, for a constraint that
% may have variables.
remove(Suspension, Key, Module, Slot) :-
    arg(1, Suspension, State),
    (   var(State)
    ->  remove(Suspension, Key),
        arg(3, Suspension, Terms),
        detach(Terms, Module, Slot)
    ;   true
    ).

detach([], _, _) :- !.
detach([Term|Terms], Module, Slot) :-
    (   get_attr(Term, Module, Bags)
    ->  tidy(Bags, Slot),
        (   arg(Slot, Bags, []),
            are_empty(Bags, 1)
        ->  del_attr(Term, Module)
        ;   true
        )
    ;   compound(Term)
    ->  term_variables(Term, Vars),
        detach(Vars, Module, Slot)
    ;   true
    ),
    detach(Terms, Module, Slot).

are_empty(Bags, Slot) :-
    (   arg(Slot, Bags, List)
    ->  List == [],
        Next is Slot + 2,
        are_empty(Bags, Next)
    ;   true
    ).

% bound(+Bags, +Other, +Module, -Woken): the variable that had Bags is now Other,
% whose variables take over its constraints. Woken has them by kind and then
% oldest first, with those of Other if that is a variable.
bound(Bags, Other, Module, Woken) :-
    (   var(Other)
    ->  inherit(Bags, Module, Other),
        (   get_attr(Other, Module, Merged)
        ->  woken(Merged, 1, Woken)
        ;   Woken = []
        )
    ;   term_variables(Other, Vars),
        maplist(inherit(Bags, Module), Vars),
        woken(Bags, 1, Woken)
    ).

inherit(Bags, Module, Var) :-
    functor(Bags, _, Size),
    bags(Var, Module, Size, Own),
    merge_bags(Bags, 1, Own),
    (   are_empty(Own, 1)
    ->  del_attr(Var, Module)
    ;   true
    ).

% SWI-Prolog leaves a merged list oldest first, which decides the partners' order.
merge_bags(From, Slot, Into) :-
    (   arg(Slot, From, Added)
    ->  arg(Slot, Into, Own),
        alive(Added, Both, Rest),
        alive(Own, Rest, []),
        oldest_first(Both, Merged),
        '$setarg'(Slot, Into, Merged),
        Next is Slot + 2,
        merge_bags(From, Next, Into)
    ;   true
    ).

woken(Bags, Slot, Woken) :-
    (   arg(Slot, Bags, List)
    ->  oldest_first(List, Sorted),
        alive(Sorted, Woken, Rest),
        Next is Slot + 2,
        woken(Bags, Next, Rest)
    ;   Woken = []
    ).

oldest_first(Suspensions, Sorted) :-
    (   Suspensions = [_, _|_]
    ->  sort(2, @<, Suspensions, Sorted)
    ;   Sorted = Suspensions
    ).

% Locks

% lock(+Terms, +Check, -Vars): binding one of Vars fails, or if Check is `error`
% raises one. The lock is the first attribute, so nothing else is woken.
lock(Terms, Check, Vars) :-
    term_variables(Terms, Vars),
    lock_each(Vars, Check).

lock_each([], _) :- !.
lock_each([Var|Vars], Check) :-
    (   get_attrs(Var, Others)
    ->  true
    ;   Others = []
    ),
    put_attrs(Var, att('$chr_variables', Check, Others)),
    lock_each(Vars, Check).

unlock([]) :- !.
unlock([Var|Vars]) :-
    del_attr(Var, '$chr_variables'),
    unlock(Vars).

attr_unify_hook(error, Value) :-
    throw(error(uninstantiation_error(Value), context(_, 'a CHR guard has bound a variable of its heads'))).

attribute_goals(_) --> [].
