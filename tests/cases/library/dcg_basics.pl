:- include('../harness').
:- use_module(library(dcg/basics)).

main :- show_cases.

case(parse(string(_), ab, _)).
case(parse(string_without(",;", _), 'a;b', _)).
case(parse(string_without([0',], _), ab, _)).
case(parse(blanks, ' \n\tx', _)).
case(parse(whites, ' \t\nx', _)).
case(parse(blank, x, _)).
case(parse(blanks_to_nl, '  \n x', _)).
case(parse(blanks_to_nl, ' x', _)).
case(parse(nonblanks(_), 'a+b c', _)).
case(parse(nonblank(_), ' ', _)).
case(parse(eol, '\r\nx', _)).
case(parse(eol, '', _)).
case(parse(eos, x, _)).
case(parse(remainder(_), ab, _)).
case(parse(alpha_to_lower(_), 'Ab', _)).
case(parse(alpha_to_lower(_), '1', _)).
case(parse(prolog_var_name(_), '_aB1 x', _)).
case(parse(prolog_var_name(_), a, _)).
case(parse(digits(_), '12a', _)).
case(parse(digit(_), a, _)).
case(parse(xdigits(_), aFg, _)).
case(parse(xinteger(_), '-fFg', _)).
case(parse(Rule, Text, _)) :-
    member(Rule, [integer(_), float(_), number(_)]),
    member(Text, ['12x', '+7', '-1.5e3x', '1.x', '2E+2', '1e', '-', '.5']).
case(generate(Rule, _)) :-
    member(Rule, [ integer(-12), number(1.5), float(2.5), xinteger(255),
                   atom(f('A')), atom(_), number(a), blanks, alpha_to_lower(0'a)
                 ]).

parse(Rule, Text, Rest) :-
    atom_codes(Text, Codes),
    phrase(basic(Rule), Codes, Left),
    atom_codes(Rest, Left).

generate(Rule, Text) :-
    phrase(basic(Rule), Codes),
    atom_codes(Text, Codes).

% The calls are written out so that they are compiled.
basic(string(Codes)) --> string(Codes).
basic(string_without(Ends, Codes)) --> string_without(Ends, Codes).
basic(blank) --> blank.
basic(blanks) --> blanks.
basic(whites) --> whites.
basic(blanks_to_nl) --> blanks_to_nl.
basic(nonblank(Code)) --> nonblank(Code).
basic(nonblanks(Codes)) --> nonblanks(Codes).
basic(eol) --> eol.
basic(eos) --> eos.
basic(remainder(Codes)) --> remainder(Codes).
basic(alpha_to_lower(Code)) --> alpha_to_lower(Code).
basic(prolog_var_name(Name)) --> prolog_var_name(Name).
basic(digit(Code)) --> digit(Code).
basic(digits(Codes)) --> digits(Codes).
basic(xdigits(Weights)) --> xdigits(Weights).
basic(xinteger(N)) --> xinteger(N).
basic(integer(N)) --> integer(N).
basic(float(N)) --> float(N).
basic(number(N)) --> number(N).
basic(atom(Atom)) --> atom(Atom).
