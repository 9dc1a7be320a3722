:- module(evaluate, [evaluate/3]).

/** <module> The meaning of formulas

Other modules add functions by giving clauses to function/3.
*/

:- use_module(formula).

:- meta_predicate evaluate(2, +, -).
:- multifile function/3.

%!  evaluate(:Lookup, +Expression, -Value) is det.
%
%   Value is a number, a string, a truth value or error(Reason).
%   call(Lookup, Address, Value) gives the value of a cell, and fails if it is blank.
evaluate(Lookup, Expression, Value) :-
    catch(value(Expression, Lookup, Value), Ball, error_value(Ball, Value)).

error_value(cell_error(Reason), Value) => Value = error(Reason).
error_value(error(evaluation_error(_), _), Value) => Value = error('DIV/0').
error_value(error(type_error(_, _), _), Value) => Value = error('VALUE').
error_value(Ball, _) => throw(Ball).

value(value(Value), _, Value).
value(cell(Address), Lookup, Value) :-
    (   contents(Lookup, Address, Found)
    ->  Value = Found
    ;   Value = 0
    ).
value(range(From, To), Lookup, Values) :-
    references(range(From, To), Addresses),
    convlist(contents(Lookup), Addresses, Values).
value(binary(Operator, Left, Right), Lookup, Value) :-
    value(Left, Lookup, X),
    value(Right, Lookup, Y),
    maplist(must_be(number), [X, Y]),
    Operation =.. [Operator, X, Y],
    (   memberchk(Operator, [<, >])
    ->  ( call(Operation) -> Value = true ; Value = false )
    ;   Value is Operation
    ).
value(call(if, [Test, Then, Else]), Lookup, Value) :-
    !,
    (   value(Test, Lookup, true)
    ->  value(Then, Lookup, Value)
    ;   value(Else, Lookup, Value)
    ).
value(call(Name, Arguments), Lookup, Value) :-
    maplist({Lookup}/[Argument, Result]>>value(Argument, Lookup, Result), Arguments, Nested),
    flatten(Nested, Values),
    include(number, Values, Numbers),
    (   function(Name, Numbers, Found)
    ->  Value = Found
    ;   throw(cell_error('NAME'))
    ).

contents(Lookup, Address, Value) :-
    call(Lookup, Address, Value),
    (   Value = error(Reason)
    ->  throw(cell_error(Reason))
    ;   true
    ).

function(sum, Numbers, Sum) :- sum_list(Numbers, Sum).
function(max, Numbers, Greatest) :- max_list(Numbers, Greatest).
function(count, Numbers, Count) :- length(Numbers, Count).
function(round, [Number], Rounded) :- Rounded is round(Number).
function(average, Numbers, Average) :-
    sum_list(Numbers, Sum),
    length(Numbers, Count),
    Average is Sum / Count.
