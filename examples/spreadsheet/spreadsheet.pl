% A spreadsheet in three modules, whose plunit tests are in spreadsheet.plt.
%
% With a number as its argument, it also keeps a ledger of that many rows.
% Benchmark size: 1500

:- use_module(library(csv)).
:- use_module(formula).
:- use_module(sheet).

:- multifile evaluate:function/3.

evaluate:function(median, Numbers, Median) :-
    msort(Numbers, Sorted),
    length(Sorted, Count),
    Middle is Count // 2,
    nth0(Middle, Sorted, Median).

invoice(`Item,Count,Price,Cost,Note
Paper,12,4.5,=B2*C2,"=IF(D2 > 100, ""large"", ""small"")"
Ink,3,38,=B3*C3,"=IF(D3 > 100, ""large"", ""small"")"
Desk,2,640,=B4*C4,=A4+1
Total,=SUM(B2:B4),=MEDIAN(C2:C4),=SUM(D2:D4),=D5/B5
`).

load_csv(Codes) :-
    clear_sheet,
    phrase(csv(Records, [convert(false)]), Codes),
    forall(( nth1(Row, Records, Record), arg(Column, Record, Field) ),
           ( cell_name(Column/Row, Name),
             atom_string(Field, Text),
             Name := Text
           )).

edit(Name, Text) :-
    format("~nAfter ~w := ~s~n", [Name, Text]),
    catch(( Name := Text, print_sheet(5, 5) ),
          error(syntax_error(_), _),
          format("That is not a formula.~n")).

set(Address, Format, Arguments) :-
    cell_name(Address, Name),
    format(string(Text), Format, Arguments),
    Name := Text.

% Each row has an amount, a fee that depends on the rate in E1, a balance, and a moving maximum.
ledger(Rows) :-
    clear_sheet,
    'E1' := "1",
    forall(between(1, Rows, Row),
           ( Amount is Row * 7919 mod 1000 - 480,
             Above is Row - 1,
             Window is max(1, Row - 5),
             set(1/Row, "~d", [Amount]),
             set(2/Row, "=IF(A~d < 0, ROUND(A~d * E1 / 100), 0)", [Row, Row]),
             set(3/Row, "=C~d + SUM(A~d:B~d)", [Above, Row, Row]),
             set(4/Row, "=MAX(C~d:C~d)", [Window, Row])
           )),
    set(5/2, "=ROUND(AVERAGE(D1:D~d))", [Rows]),
    forall(member(Rate, [1, 5, 10, 20]),
           ( set(5/1, "~d", [Rate]),
             cell_value('E2', Average),
             format("At ~d%, the peaks of ~D rows average ~D~n", [Rate, Rows, Average])
           )).

main :-
    invoice(Codes),
    load_csv(Codes),
    print_sheet(5, 5),
    edit('B3', "1"),
    edit('B2', "=D5"),
    edit('B2', "=(1"),
    nl,
    (   current_prolog_flag(argv, [Argument])
    ->  atom_number(Argument, Rows)
    ;   Rows = 10
    ),
    ledger(Rows).
