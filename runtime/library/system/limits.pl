% Limits on depth and on inferences.
%
% Neither the interpreter nor compiled code counts calls, so a limited goal is
% unfolded here clause by clause. That costs other goals nothing, and gives the
% same counts however the program was built.
%
% Meters is a list with an element for each limit in force:
% depth(Depth, reached(Limit, Deepest)) or inferences(count(Limit, Count)).

:- module('$limits', [call_with_depth_limit/3, call_with_inference_limit/3]).

:- meta_predicate
    call_with_depth_limit(0, +, -),
    call_with_inference_limit(0, +, -).

%!  call_with_depth_limit(:Goal, +Limit, -Result)
%   Calls Goal, where a call nested deeper than Limit fails. Result is the depth
%   reached, or depth_limit_exceeded if Goal fails after meeting the limit.
call_with_depth_limit(Goal, Limit, Result) :-
    must_be(nonneg, Limit),
    State =.. [reached, Limit, 1],
    (   call_cleanup(metered_call([depth(1, State)], Goal), Exhausted = true),
        (   Exhausted == true
        ->  !
        ;   true
        ),
        arg(2, State, Deepest),
        '$nb_setarg'(2, State, 1),
        Result = Deepest
    ;   arg(2, State, Deepest),
        Deepest > Limit,
        Result = depth_limit_exceeded
    ).

%!  call_with_inference_limit(:Goal, +Limit, -Result)
%   Calls Goal, allowing Limit calls for each solution. Result is ! for the last
%   solution, true for another, or inference_limit_exceeded.
call_with_inference_limit(Goal, Limit, Result) :-
    must_be(nonneg, Limit),
    State =.. [count, Limit, 0],
    catch(( call_cleanup(metered_call([inferences(State)], Goal), Exhausted = true),
            '$nb_setarg'(2, State, 0),
            (   Exhausted == true
            ->  Outcome = !
            ;   Outcome = true
            )
          ),
          inference_limit_exceeded,
          exceeded(State, Outcome)),
    Result = Outcome.

% The limit that was met may be that of an outer call.
exceeded(count(Limit, Count), inference_limit_exceeded) :-
    (   Count > Limit
    ->  true
    ;   throw(inference_limit_exceeded)
    ).

metered_call(Meters, Goal) :-
    strip_module(Goal, Module, Plain),
    must_be(callable, Plain),
    instrument(Meters, Module:Plain, Body),
    call(Body).

% instrument(+Meters, :Body, -Metered): Metered has the control constructs of
% Body, so that its cuts mean the same.
instrument(Meters, Qualified, Metered) :-
    strip_module(Qualified, Module, Body),
    (   \+ callable(Body)
    ->  Metered = '$limits':metered_call(Meters, Module:Body)
    ;   control(Body, Parts, Metered, MeteredParts)
    ->  instrument_all(Parts, Meters, Module, MeteredParts)
    ;   instruction(Body)
    ->  Metered = Body
    ;   Module:Body = '$limits':metered_call(Outer, Goal)
    ->  append(Outer, Meters, All),
        Metered = '$limits':metered_call(All, Goal)
    ;   Metered = '$limits':metered(Meters, Module:Body)
    ).

instrument_all([], _, _, []).
instrument_all([Part|Parts], Meters, Module, [Metered|More]) :-
    instrument(Meters, Module:Part, Metered),
    instrument_all(Parts, Meters, Module, More).

control((A, B), [A, B], (X, Y), [X, Y]).
control((A ; B), [A, B], (X ; Y), [X, Y]).
control((A -> B), [A, B], (X -> Y), [X, Y]).
control((A *-> B), [A, B], (X *-> Y), [X, Y]).
control(\+ A, [A], \+ X, [X]).

instruction(!).
instruction(true).
instruction(_ = _).
instruction(_ == _).
instruction(_ \== _).
instruction(var(_)).
instruction(nonvar(_)).

metered(Meters, Module:Goal) :-
    charge(Meters, Inner),
    (   '$unfoldable'(Module:Goal, Unfoldable)
    ->  '$unfold'(Unfoldable, instrument(Inner))
    ;   disguised(Goal, Module, Called)
    ->  metered_call(Inner, Called)
    ;   predicate_property(Module:Goal, meta_predicate(Declaration))
    ->  Goal =.. [Name|Arguments],
        Declaration =.. [_|Usages],
        maplist(metered_argument(Inner, Module), Usages, Arguments, Wrapped),
        Metered =.. [Name|Wrapped],
        call(Module:Metered)
    ;   call(Module:Goal)
    ).

charge([], []).
charge([Meter|Meters], [Inner|More]) :-
    charge_one(Meter, Inner),
    charge(Meters, More).

charge_one(depth(Depth, State), depth(Below, State)) :-
    State = reached(Limit, Deepest),
    (   Depth > Deepest
    ->  '$nb_setarg'(2, State, Depth)
    ;   true
    ),
    Depth =< Limit,
    Below is Depth + 1.
charge_one(inferences(State), inferences(State)) :-
    State = count(Limit, Before),
    Count is Before + 1,
    '$nb_setarg'(2, State, Count),
    (   Count =:= Limit + 1
    ->  throw(inference_limit_exceeded)
    ;   true
    ).

% disguised(+Goal, +Module, -Called): Goal does no more than call Called.
disguised(phrase(Body, List), Module, Called) :-
    disguised(phrase(Body, List, []), Module, Called).
disguised(phrase(Body, List, Rest), Module, Module:Goal) :-
    nonvar(Body),
    dcg_translate_rule((start --> Body), (start(List, Rest) :- Goal)).
disguised(Goal, Module, Owner:Called) :-
    Goal =.. [call, Closure|Extra],
    strip_module(Module:Closure, Owner, Plain),
    callable(Plain),
    Plain =.. Parts,
    append(Parts, Extra, All),
    Called =.. All.

metered_argument(Meters, Module, Usage, Argument, Metered) :-
    (   Usage == 0
    ->  Metered = '$limits':metered_call(Meters, Module:Argument)
    ;   Usage == (^)
    ->  strip_module(Module:Argument, Owner, Goal),
        (   nonvar(Goal),
            Goal = Variables^Inner
        ->  Metered = Variables^MeteredInner,
            metered_argument(Meters, Owner, ^, Inner, MeteredInner)
        ;   metered_argument(Meters, Owner, 0, Goal, Metered)
        )
    ;   Metered = Argument
    ).
