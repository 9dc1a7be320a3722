% ferrolog test spreadsheet.plt

:- use_module(library(plunit)).
:- use_module(formula).
:- use_module(evaluate).
:- use_module(sheet).

:- begin_tests(formula).

test(precedence, Tree == binary(+, value(1), binary(*, cell(2/3), value(4)))) :-
    parse_cell("=1 + B3 * 4", Tree).
test(text, Tree == value("12 apples")) :-
    parse_cell("12 apples", Tree).
test(unfinished, error(syntax_error(formula(_)))) :-
    parse_cell("=1 +", _).
test(names, [forall(member(Address-Name, [1/1-'A1', 26/100-'Z100'])), Found == Name]) :-
    cell_name(Address, Found).
test(range, all(Address == [1/1, 1/2, 2/1, 2/2])) :-
    parse_cell("=SUM(A1:B2)", Tree),
    references(Tree, Addresses),
    member(Address, Addresses).
test(no_name, fail) :-
    cell_name(_, total).

:- end_tests(formula).

:- begin_tests(evaluate).

row_number(_/Row, Row).

case("=SUM(A1:A4) / 4", 2.5).
case("=IF(A2 > A1, \"up\", 1 / 0)", "up").
case("=1 / (A1 - 1)", error('DIV/0')).
case("=\"one\" + 1", error('VALUE')).
case("=TOTAL(A1)", error('NAME')).

test(value, [forall(case(Text, Expected)), Value == Expected]) :-
    parse_cell(Text, Tree),
    once(evaluate(row_number, Tree, Value)).

:- end_tests(evaluate).

:- begin_tests(sheet, [cleanup(clear_sheet)]).

test(change, [setup(clear_sheet), Before-After == 2-20]) :-
    'A1' := "1",
    'A2' := "=A1 * 2",
    cell_value('A2', Before),
    'A1' := "10",
    cell_value('A2', After).
test(cycle, [setup(clear_sheet), Value == error('CYCLE')]) :-
    'A1' := "=A2",
    'A2' := "=A1",
    cell_value('A1', Value).

:- end_tests(sheet).
