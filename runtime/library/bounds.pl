% The older spelling of library(clpfd). It differs in that in/2 takes a list
% and evaluates its bounds, / is integer division, and the arrows are shorter.

:- module(bounds,
          [ op(760, yfx, #<=>), op(750, xfy, #=>), op(750, yfx, #<=),
            op(740, yfx, #\/), op(730, yfx, #\), op(720, yfx, #/\), op(710, fy, #\),
            op(700, xfx, #>), op(700, xfx, #<), op(700, xfx, #>=), op(700, xfx, #=<),
            op(700, xfx, #=), op(700, xfx, #\=), op(700, xfx, in), op(550, xfx, ..),
            (#=)/2, (#\=)/2, (#<)/2, (#>)/2, (#=<)/2, (#>=)/2,
            (#\)/1, (#\)/2, (#/\)/2, (#\/)/2, (#=>)/2, (#<=)/2, (#<=>)/2,
            (in)/2, indomain/1, label/1, labeling/2, all_different/1, sum/3,
            lex_chain/1, serialized/2, tuples_in/2
          ]).

:- use_module(library(clpfd), []).

A #= B :- post(A #= B).
A #\= B :- post(A #\= B).
A #< B :- post(A #< B).
A #> B :- post(A #> B).
A #=< B :- post(A #=< B).
A #>= B :- post(A #>= B).
#\ A :- post(#\ A).
A #\ B :- post(A #\ B).
A #/\ B :- post(A #/\ B).
A #\/ B :- post(A #\/ B).
A #=> B :- post(A #=> B).
A #<= B :- post(A #<= B).
A #<=> B :- post(A #<=> B).

post(Constraint) :-
    respelt(Constraint, Goal),
    system:Goal.

respelt(Term, New) :-
    (   compound(Term)
    ->  compound_name_arguments(Term, Name, Arguments),
        (   spelling(Name, NewName)
        ->  true
        ;   NewName = Name
        ),
        maplist(respelt, Arguments, NewArguments),
        compound_name_arguments(New, NewName, NewArguments)
    ;   New = Term
    ).

spelling(/, //).
spelling(#=>, #==>).
spelling(#<=, #<==).

%!  in(?Vars, +Range)
%   Vars is a variable or a list of them, and Range is Low..High.
Vars in Range :-
    (   Range = Low..High
    ->  Min is Low,
        Max is High,
        fd_domain(Vars, Min, Max)
    ;   type_error(range, Range)
    ).

%!  sum(+Expressions, +Relation, ?Expression)
sum(Expressions, Relation, Expression) :-
    maplist(#=, Vars, Expressions),
    respelt(Expression, Total),
    clpfd:sum(Vars, Relation, Total).

%!  labeling(+Options, +Vars)
%   With min(Expression) or max(Expression), there is only the best solution.
labeling(Options, Vars) :-
    must_be(list, Options),
    maplist(respelt, Options, NewOptions),
    (   include(compound, Options, [])
    ->  clpfd:labeling(NewOptions, Vars)
    ;   once(clpfd:labeling(NewOptions, Vars))
    ).

label(Vars) :- clpfd:label(Vars).
indomain(Var) :- clpfd:indomain(Var).
all_different(Vars) :- '$fd_different'(Vars).
lex_chain(Lists) :- clpfd:lex_chain(Lists).
serialized(Starts, Durations) :- clpfd:serialized(Starts, Durations).
tuples_in(Tuples, Relation) :- clpfd:tuples_in(Tuples, Relation).
