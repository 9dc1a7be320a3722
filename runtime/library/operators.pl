% Operators that are defined for a while.

:- module(prolog_operator, [pop_operators/0, pop_operators/1, push_op/3, push_operators/1, push_operators/2]).

:- meta_predicate push_op(+, +, :), push_operators(:), push_operators(:, -).

% pushed(Undo): the newest first.
:- dynamic pushed/1.

%!  push_operators(:Operators)
%   Defines a list of op(Priority, Type, Names) until pop_operators/0.
push_operators(Operators) :-
    push_operators(Operators, Undo),
    asserta(pushed(Undo)).

%!  push_operators(:Operators, -Undo)
%   Defines them until pop_operators(Undo).
push_operators(Module:Operators, Undo) :-
    must_be(list, Operators),
    foldl(define(Module), Operators, [], Undo).

define(Outer, Operator, Undo0, Undo) :-
    (   Operator = op(Priority, Type, Qualified)
    ->  strip_module(Outer:Qualified, Module, Names)
    ;   type_error(operator, Operator)
    ),
    findall(Old, ( name_in(Names, Name), definition(Module:Name, Type, Old) ), Undo, Undo0),
    op(Priority, Type, Module:Names).

name_in(Names, Name) :-
    (   is_list(Names)
    ->  member(Name, Names)
    ;   Name = Names
    ).

% definition(+Name, +Type, -Operator): what defining an operator of Type would replace.
definition(Name, Type, op(Priority, Old, Name)) :-
    (   place(Type, Place),
        current_op(Priority, Old, Name),
        place(Old, Place)
    ->  true
    ;   Priority = 0,
        Old = Type
    ).

place(fx, prefix).
place(fy, prefix).
place(xfx, infix).
place(xfy, infix).
place(yfx, infix).
place(xf, postfix).
place(yf, postfix).

%!  push_op(+Priority, +Type, :Name)
%   Defines one more operator until the pop_operators/0 that is due next.
push_op(Priority, Type, Name) :-
    push_operators([op(Priority, Type, Name)], Undo),
    (   retract(pushed(Earlier))
    ->  append(Undo, Earlier, Both)
    ;   Both = Undo
    ),
    asserta(pushed(Both)).

%!  pop_operators
%   Takes back the latest push_operators/1.
pop_operators :-
    retract(pushed(Undo)),
    !,
    pop_operators(Undo).

%!  pop_operators(+Undo)
%   Takes back the push_operators/2 that gave Undo.
pop_operators(Undo) :-
    forall(member(op(Priority, Type, Name), Undo), op(Priority, Type, Name)).
