% What the guard of a CHR rule can do.
%
% A guard is `pure` if it only tests its variables and gives values to new ones.
% Trying it once more or once less then shows nothing. Any other is `opaque`,
% and runs with the variables of the heads locked, so that it cannot bind them.

:- module('$chr_guards', [guard/5, filters/2]).

:- use_module(library(chr/terms)).

% guard(+Goals, +Heads, +Ground, +Check, -Guard): Guard is guard(Purity, Goals).
% The variables of Ground need no lock. Check is the option check_guard_bindings.
guard(Written, Heads, Ground, Check, guard(Purity, Goals)) :-
    maplist(as_test(Check, Heads), Written, Tests),
    pure_prefix(Tests, Heads, Pure, Rest),
    (   Rest == []
    ->  Purity = pure,
        Goals = Pure
    ;   Purity = opaque,
        known_variables(Tests, Heads, Used),
        new_variables(Used, Ground, Open),
        locked(Check, Open, Rest, Locked),
        append(Pure, Locked, Goals)
    ).

% Terms whose variables are all locked unify only if they are identical.
as_test(Check, Heads, Goal, Test) :-
    (   Check == on,
        nonvar(Goal),
        identity_test(Goal, Identity),
        new_variables(Goal, Heads, [])
    ->  Test = Identity
    ;   Test = Goal
    ).

identity_test(Left = Right, Left == Right).
identity_test(Left \= Right, Left \== Right).

pure_prefix([], _, [], []).
pure_prefix([Goal|Goals], Seen, Pure, Rest) :-
    (   ( is_test(Goal) ; is_definition(Goal, Seen) )
    ->  Pure = [Goal|More],
        pure_prefix(Goals, Goal-Seen, More, Rest)
    ;   Pure = [],
        Rest = [Goal|Goals]
    ).

is_test(Goal) :-
    nonvar(Goal),
    (   connective(Goal, Parts)
    ->  maplist(is_test, Parts)
    ;   comparison(Goal)
    ->  is_repeatable(Goal)
    ;   Goal = (Value is Expression)
    ->  number(Value),
        is_repeatable(Expression)
    ;   safe_test(Goal)
    ).

is_definition(Goal, Seen) :-
    nonvar(Goal),
    (   Goal = (Var is Expression)
    ->  is_repeatable(Expression)
    ;   Goal = (Var = _)
    ),
    var(Var),
    new_variables(Var, Seen, [_]).

is_repeatable(Expression) :-
    (   callable(Expression)
    ->  Expression =.. [Name|Operands],
        \+ memberchk(Name, [random, random_float, cputime, realtime]),
        maplist(is_repeatable, Operands)
    ;   true
    ).

connective((A, B), [A, B]).
connective((A ; B), [A, B]).
connective((A -> B), [A, B]).
connective(\+ A, [A]).

comparison(_ < _).
comparison(_ > _).
comparison(_ =< _).
comparison(_ >= _).
comparison(_ =:= _).
comparison(_ =\= _).

% These raise no error.
safe_test(true).
safe_test(fail).
safe_test(false).
safe_test(var(_)).
safe_test(nonvar(_)).
safe_test(atom(_)).
safe_test(atomic(_)).
safe_test(number(_)).
safe_test(integer(_)).
safe_test(float(_)).
safe_test(compound(_)).
safe_test(callable(_)).
safe_test(is_list(_)).
safe_test(ground(_)).
safe_test(_ == _).
safe_test(_ \== _).
safe_test(_ @< _).
safe_test(_ @> _).
safe_test(_ @=< _).
safe_test(_ @>= _).

locked(Check, Open, Goals, Locked) :-
    (   ( Check == off ; Open == [] )
    ->  Locked = Goals
    ;   append(['$chr_variables':lock(Open, Check, Vars)|Goals], ['$chr_variables':unlock(Vars)], Locked)
    ).

% filters(+Goals, -Filters): tests that can be made as soon as their variables
% have values, to save a search for partners. Each fails only if the guard would
% fail before it had any effect or raised any error. The guard is still run
% whole, as a body may have bound something since.
filters([], []).
filters([Goal|Goals], Filters) :-
    (   var(Goal)
    ->  Filters = []
    ;   safe_test(Goal)
    ->  Filters = [Goal|More],
        filters(Goals, More)
    ;   comparison(Goal),
        Goal =.. [_, Left, Right],
        maplist(number_test, [Left, Right], Tests)
    ->  conjunction(Tests, AreNumbers),
        Filters = [(AreNumbers -> Goal ; true)]
    ;   Filters = []
    ).

number_test(Operand, Test) :-
    (   var(Operand)
    ->  Test = number(Operand)
    ;   number(Operand),
        Test = true
    ).
