% Evaluable functions that a program defines.
%
% is/2 itself knows nothing of them. An arithmetic goal that is read after the
% declaration, and names such a function, is expanded into calls.

:- module(arithmetic, [arithmetic_function/1, arithmetic_expression_value/2]).

:- meta_predicate
    arithmetic_function(:),
    arithmetic_expression_value(:, -).

:- dynamic declared/3.

%!  arithmetic_function(:Name/Arity)
%   The function's value is the last argument of the predicate Name/Arity+1.
arithmetic_function(Qualified) :-
    strip_module(Qualified, Module, Indicator),
    (   Indicator = Name/Arity
    ->  must_be(atom, Name),
        must_be(nonneg, Arity)
    ;   type_error(predicate_indicator, Indicator)
    ),
    retractall(declared(Name, Arity, Module)),
    assertz(declared(Name, Arity, Module)).

%!  arithmetic_expression_value(:Expression, -Value)
%   Like is/2, for an expression that may hold declared functions.
arithmetic_expression_value(Qualified, Value) :-
    strip_module(Qualified, Module, Expression),
    must_be(acyclic, Expression),
    plain(Module, Expression, Plain, Calls, []),
    maplist(call, Calls),
    Value is Plain.

% plain(+Module, +Expression, -Plain)//: the goals that compute the declared
% functions in Expression. Plain has a variable in place of each.
plain(Module, Expression, Plain) -->
    (   { callable(Expression) }
    ->  { functor(Expression, Name, Arity, _),
          ( Arity =:= 0 -> Operands = [] ; Expression =.. [_|Operands] )
        },
        foldl(plain(Module), Operands, Plains),
        (   { default_module(Module, Owner),
              declared(Name, Arity, Owner)
            }
        ->  foldl(evaluated, Plains, Values),
            { append(Values, [Plain], Arguments),
              Call =.. [Name|Arguments]
            },
            [Owner:Call]
        ;   { Plain =.. [Name|Plains] }
        )
    ;   { Plain = Expression }
    ).

evaluated(Expression, Value) -->
    [Value is Expression].

:- multifile system:goal_expansion/2.
:- dynamic system:goal_expansion/2.

system:goal_expansion(Goal, Expanded) :-
    once(declared(_, _, _)),
    prolog_load_context(module, Module),
    with_calls(Goal, Module, Plain, Calls, [Plain]),
    Calls = [_, _|_],
    conjunction(Calls, Expanded).

with_calls(Result is Expression, Module, Result is Plain) -->
    !,
    plain(Module, Expression, Plain).
with_calls(Comparison, Module, Plain) -->
    { Comparison =.. [Name, Left, Right],
      memberchk(Name, [<, >, =<, >=, =:=, =\=])
    },
    foldl(plain(Module), [Left, Right], Operands),
    { Plain =.. [Name|Operands] }.

conjunction([Goal|Goals], Conjunction) :-
    (   Goals == []
    ->  Conjunction = Goal
    ;   Conjunction = (Goal, Rest),
        conjunction(Goals, Rest)
    ).
