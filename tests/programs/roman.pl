:- module(roman, [roman/2]).
:- include(numerals).

:- pred roman(int::in, string::out) is det.
roman(Number, Text) :-
    numerals(Number, Parts),
    atomic_list_concat(Parts, Atom),
    atom_string(Atom, Text).

numerals(0, []) :- !.
numerals(Number, [Numeral|Rest]) :-
    numeral(Value, Numeral), Value =< Number, !,
    Left is Number - Value,
    numerals(Left, Rest).
