:- module(formula, [parse_cell/2, cell_name/2, references/2]).

/** <module> The syntax of cells

A cell holds a number, a text, or a formula such as `=SUM(A1:A9) * 2`.
Its address is Column/Row, with both counted from 1.
*/

:- use_module(library(dcg/basics)).
:- use_module(library(dcg/high_order)).
:- use_module(library(occurs)).

%!  parse_cell(+Text, -Expression) is det.
%
%   @error syntax_error(formula(Text)) if Text starts with `=` and is no formula.
parse_cell(Text, Expression) :-
    string_codes(Text, Codes),
    (   Codes = [0'=|Formula]
    ->  (   phrase(comparison(Expression), Formula)
        ->  true
        ;   syntax_error(formula(Text))
        )
    ;   phrase(number(Number), Codes)
    ->  Expression = value(Number)
    ;   Expression = value(Text)
    ).

comparison(Expression) -->
    chain(sum, Left),
    (   operator(comparison, Operator)
    ->  chain(sum, Right),
        { Expression = binary(Operator, Left, Right) }
    ;   { Expression = Left }
    ).

chain(Level, Expression) --> operand(Level, First), chain(Level, First, Expression).

chain(Level, Left, Expression) -->
    operator(Level, Operator),
    !,
    operand(Level, Right),
    chain(Level, binary(Operator, Left, Right), Expression).
chain(_, Expression, Expression) --> [].

operand(sum, Expression) --> chain(product, Expression).
operand(product, Expression) --> whites, primary(Expression), !, whites.

operator(comparison, <) --> "<".
operator(comparison, >) --> ">".
operator(sum, +) --> "+".
operator(sum, -) --> "-".
operator(product, *) --> "*".
operator(product, /) --> "/".

primary(value(Number)) --> number(Number).
primary(value(Text)) --> "\"", string_without(`"`, Codes), "\"", { string_codes(Text, Codes) }.
primary(Expression) --> "(", comparison(Expression), ")".
primary(Reference) -->
    address(From),
    (   ":"
    ->  address(To), { Reference = range(From, To) }
    ;   { Reference = cell(From) }
    ).
primary(call(Name, Arguments)) -->
    capitals(Codes), "(", sequence(comparison, `,`, Arguments), ")",
    { atom_codes(Upper, Codes), downcase_atom(Upper, Name) }.

address(Column/Row) -->
    capitals([Letter]), digit(First), digits(Digits),
    { Column is Letter - 0'A + 1, number_codes(Row, [First|Digits]) }.

capitals([Code|Codes]) -->
    [Code], { code_type(Code, upper) },
    ( capitals(Codes) -> [] ; { Codes = [] } ).

%!  cell_name(?Address, ?Name) is semidet.
cell_name(Column/Row, Name), var(Name) =>
    Letter is 0'A + Column - 1,
    format(atom(Name), "~c~d", [Letter, Row]).
cell_name(Address, Name) =>
    atom_codes(Name, Codes),
    phrase(address(Address), Codes).

%!  references(+Expression, -Addresses) is det.
references(Expression, Addresses) :-
    findall(Address, (sub_term(Part, Expression), covers(Part, Address)), Found),
    sort(Found, Addresses).

covers(cell(Address), Address).
covers(range(Left/Top, Right/Bottom), Column/Row) :-
    between(Top, Bottom, Row),
    between(Left, Right, Column).
