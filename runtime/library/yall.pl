% Lambda expressions.
%
% Parameters>>Body is a closure that unifies its first arguments with the list
% Parameters and passes any others on to Body. Each call works on a fresh copy,
% in which only the variables of Free stay shared when the expression is written
% {Free}/Parameters>>Body.

:- module(yall,
          [ (>>)/2, (>>)/3, (>>)/4, (>>)/5, (>>)/6, (>>)/7, (>>)/8, (>>)/9,
            (/)/2, (/)/3, (/)/4, (/)/5, (/)/6, (/)/7, (/)/8, (/)/9,
            is_lambda/1, lambda_calls/2, lambda_calls/3
          ]).

:- meta_predicate
    >>(?, 0),
    >>(?, :, ?),
    >>(?, :, ?, ?),
    >>(?, :, ?, ?, ?),
    >>(?, :, ?, ?, ?, ?),
    >>(?, :, ?, ?, ?, ?, ?),
    >>(?, :, ?, ?, ?, ?, ?, ?),
    >>(?, :, ?, ?, ?, ?, ?, ?, ?),
    /(?, 0),
    /(?, 1, ?),
    /(?, 2, ?, ?),
    /(?, 3, ?, ?, ?),
    /(?, 4, ?, ?, ?, ?),
    /(?, 5, ?, ?, ?, ?, ?),
    /(?, 6, ?, ?, ?, ?, ?, ?),
    /(?, 7, ?, ?, ?, ?, ?, ?, ?).

%!  >>(+Parameters, :Body, ?Argument...)
%   Calls a copy of Body with a copy of Parameters bound to the arguments.
>>(Parameters, Body) :-
    run(Parameters, Body, []).
>>(Parameters, Body, A) :-
    run(Parameters, Body, [A]).
>>(Parameters, Body, A, B) :-
    run(Parameters, Body, [A, B]).
>>(Parameters, Body, A, B, C) :-
    run(Parameters, Body, [A, B, C]).
>>(Parameters, Body, A, B, C, D) :-
    run(Parameters, Body, [A, B, C, D]).
>>(Parameters, Body, A, B, C, D, E) :-
    run(Parameters, Body, [A, B, C, D, E]).
>>(Parameters, Body, A, B, C, D, E, F) :-
    run(Parameters, Body, [A, B, C, D, E, F]).
>>(Parameters, Body, A, B, C, D, E, F, G) :-
    run(Parameters, Body, [A, B, C, D, E, F, G]).

%!  /(+Free, :Body, ?Argument...)
%   Calls a copy of Body that shares only the variables of the {...} term Free.
/(Free, Body) :-
    run(Free/[], Body, []).
/(Free, Body, A) :-
    run(Free/[], Body, [A]).
/(Free, Body, A, B) :-
    run(Free/[], Body, [A, B]).
/(Free, Body, A, B, C) :-
    run(Free/[], Body, [A, B, C]).
/(Free, Body, A, B, C, D) :-
    run(Free/[], Body, [A, B, C, D]).
/(Free, Body, A, B, C, D, E) :-
    run(Free/[], Body, [A, B, C, D, E]).
/(Free, Body, A, B, C, D, E, F) :-
    run(Free/[], Body, [A, B, C, D, E, F]).
/(Free, Body, A, B, C, D, E, F, G) :-
    run(Free/[], Body, [A, B, C, D, E, F, G]).

run(Head, Body, Arguments) :-
    instantiate(Head, Body, Arguments, Closure, Extra),
    (   Extra == []
    ->  call(Closure)
    ;   Goal =.. [call, Closure|Extra],
        call(Goal)
    ).

% Closure is the copy of Body, and Extra has the arguments left over for it.
instantiate(Head, Body, Arguments, Closure, Extra) :-
    (   nonvar(Head),
        Head = Free/Parameters
    ->  (   free_term(Free)
        ->  copy_term_nat(Free-Parameters-Body, Free-Formals-Closure)
        ;   var(Free)
        ->  instantiation_error(Free)
        ;   type_error(lambda_free, Free)
        )
    ;   copy_term_nat(Head-Body, Formals-Closure)
    ),
    (   is_list(Formals)
    ->  bind(Formals, Arguments, Head>>Body, Extra)
    ;   must_be(list, Formals)
    ).

free_term(Term) :-
    nonvar(Term),
    (   Term = {_}
    ->  true
    ;   Term == {}
    ).

bind([], Extra, _, Extra).
bind([Formal|Formals], Arguments, Lambda, Extra) :-
    (   Arguments = [Actual|Rest]
    ->  Formal = Actual,
        bind(Formals, Rest, Lambda, Extra)
    ;   domain_error(lambda_parameters, Lambda)
    ).

%!  is_lambda(@Term)
%   Term is a well-formed lambda expression.
is_lambda(Term) :-
    parts(Term, Head, Body),
    nonvar(Head),
    (   Head = Free/Parameters
    ->  free_term(Free),
        is_list(Parameters)
    ;   is_list(Head)
    ),
    strip_module(Body, _, Plain),
    callable(Plain).

parts(Lambda, Head, Body) :-
    nonvar(Lambda),
    (   Lambda = (Head>>Body)
    ->  true
    ;   Lambda = Free/Body,
        Head = Free/[]
    ).

%!  lambda_calls(+Lambda, -Goal)
%   Calling Lambda without arguments runs Goal.
lambda_calls(Lambda, Goal) :-
    lambda_calls(Lambda, [], Goal).

%!  lambda_calls(+Lambda, +Arguments, -Goal)
%   Calling Lambda with Arguments, a list or just their number, runs Goal.
lambda_calls(Lambda, Arguments, Goal) :-
    (   integer(Arguments)
    ->  length(Actuals, Arguments)
    ;   must_be(list, Arguments),
        Actuals = Arguments
    ),
    parts(Lambda, Head, Body),
    instantiate(Head, Body, Actuals, Closure, Extra),
    extend(Closure, Extra, Goal).

extend(Closure, Extra, Goal) :-
    must_be(callable, Closure),
    (   Closure = Module:Inner
    ->  Goal = Module:Extended,
        extend(Inner, Extra, Extended)
    ;   compound(Closure)
    ->  compound_name_arguments(Closure, Name, Front),
        append(Front, Extra, Whole),
        Goal =.. [Name|Whole]
    ;   Goal =.. [Closure|Extra]
    ).
