:- module(sheet, [clear_sheet/0, (:=)/2, cell_value/2, print_sheet/2, op(800, xfx, :=)]).

/** <module> A sheet that recalculates only what a change affects
*/

:- use_module(formula).
:- use_module(evaluate).

% Cells are known by their names. A value is cached until something that it reads changes.
:- dynamic expression/2, reads/2, cached/2, evaluating/1.

clear_sheet :-
    retractall(expression(_, _)),
    retractall(reads(_, _)),
    retractall(cached(_, _)).

%!  :=(+Name, +Text) is det.
Name := Text :-
    parse_cell(Text, Expression),
    references(Expression, Addresses),
    retractall(expression(Name, _)),
    retractall(reads(Name, _)),
    assertz(expression(Name, Expression)),
    forall(( member(Address, Addresses), cell_name(Address, Input) ), assertz(reads(Name, Input))),
    retractall(cached(Name, _)),
    invalidate_readers(Name).

invalidate_readers(Name) :-
    forall(( reads(Reader, Name), retract(cached(Reader, _)) ), invalidate_readers(Reader)).

%!  cell_value(+Name, -Value) is semidet.
%
%   Fails if the cell is blank.
cell_value(Name, Value) :-
    (   cached(Name, Found)
    ->  true
    ;   evaluating(Name)
    ->  Found = error('CYCLE')
    ;   expression(Name, Expression),
        setup_call_cleanup(asserta(evaluating(Name), Reference),
                           once(evaluate(value_at, Expression, Found)),
                           erase(Reference)),
        assertz(cached(Name, Found))
    ),
    Value = Found.

value_at(Address, Value) :-
    cell_name(Address, Name),
    cell_value(Name, Value).

print_sheet(Columns, Rows) :-
    forall(between(1, Rows, Row),
           ( forall(between(1, Columns, Column), print_cell(Column/Row)),
             format("|~n")
           )).

print_cell(Address) :-
    (   value_at(Address, Value)
    ->  true
    ;   Value = ""
    ),
    layout(Value, Format, Argument),
    format(string(Text), Format, [Argument]),
    format("|~s", [Text]).

layout(error(Reason), "~t#~w~t~10|", Reason) :- !.
layout(Value, "~t~2f~10|", Value) :- float(Value), !.
layout(Value, "~t~D~10|", Value) :- integer(Value), !.
layout(Value, "~w~t~10|", Value).
