% Limits on depth and on inferences, which the built-in '$metered'/2 enforces.

:- module('$limits', [call_with_depth_limit/3, call_with_inference_limit/3]).

:- meta_predicate
    call_with_depth_limit(0, +, -),
    call_with_inference_limit(0, +, -).

%!  call_with_depth_limit(:Goal, +Limit, -Result)
%   Calls Goal, where a call nested deeper than Limit fails. Result is the depth
%   reached, or depth_limit_exceeded if Goal fails after meeting the limit.
call_with_depth_limit(Goal, Limit, Result) :-
    (   integer(Limit),
        Limit >= 0
    ->  true
    ;   must_be(nonneg, Limit)
    ),
    State =.. [reached, Limit, 1],
    (   '$choice_cells'(Before),
        '$metered'([depth(State, 1)], Goal),
        '$choice_cells'(After),
        (   After == Before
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
    catch(( restart(State),
            call_cleanup('$metered'([inferences(State)], Goal), Exhausted = true),
            (   Exhausted == true
            ->  Outcome = !
            ;   (   Outcome = true
                ;   restart(State),
                    fail
                )
            )
          ),
          inference_limit_exceeded,
          exceeded(State, Outcome)),
    Result = Outcome.

restart(State) :-
    '$metered_calls'(Now),
    '$nb_setarg'(2, State, Now).

% The limit that was met may be that of an outer call.
exceeded(count(Limit, Start), inference_limit_exceeded) :-
    '$metered_calls'(Now),
    (   Now - Start > Limit
    ->  true
    ;   throw(inference_limit_exceeded)
    ).

% meter_arguments(+Meters, :Goal): calls Goal, which is not made of clauses, with
% the goals among its arguments metered.
meter_arguments(Meters, Module:Goal) :-
    (   disguised(Goal, Module, Called)
    ->  '$metered'(Meters, Called)
    ;   predicate_property(Module:Goal, meta_predicate(Declaration))
    ->  Goal =.. [Name|Arguments],
        Declaration =.. [_|Usages],
        maplist(metered_argument(Meters, Module), Usages, Arguments, Wrapped),
        Metered =.. [Name|Wrapped],
        call(Module:Metered)
    ;   call(Module:Goal)
    ).

% disguised(+Goal, +Module, -Called): Goal does no more than call Called.
disguised(phrase(Body, List), Module, Called) :-
    disguised(phrase(Body, List, []), Module, Called).
disguised(phrase(Body, List, Rest), Module, Module:Goal) :-
    nonvar(Body),
    dcg_translate_rule((start --> Body), (start(List, Rest) :- Goal)).

metered_argument(Meters, Module, Usage, Argument, Metered) :-
    (   Usage == 0
    ->  Metered = system:'$metered'(Meters, Module:Argument)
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
