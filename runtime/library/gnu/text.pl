% GNU Prolog's built-ins for writing to atoms and reading simple terms.

:- module(gnu_text,
          [ format_to_atom/3,
            print_to_atom/2,
            read_atom/1,
            read_atom/2,
            read_from_atom/2,
            read_integer/1,
            read_integer/2,
            read_number/1,
            read_number/2,
            write_canonical_to_atom/2,
            write_term_to_atom/3,
            write_to_atom/2,
            writeq_to_atom/2
          ]).

format_to_atom(Atom, Format, Arguments) :- format(atom(Atom), Format, Arguments).
print_to_atom(Atom, Term) :- format(atom(Atom), '~p', [Term]).
write_canonical_to_atom(Atom, Term) :- format(atom(Atom), '~k', [Term]).
write_term_to_atom(Atom, Term, Options) :- format(atom(Atom), '~W', [Term, Options]).
write_to_atom(Atom, Term) :- format(atom(Atom), '~w', [Term]).
writeq_to_atom(Atom, Term) :- format(atom(Atom), '~q', [Term]).

read_from_atom(Atom, Term) :-
    atom_to_term(Atom, Term, _).

%!  read_integer(+Stream, -Integer)
%   Reads an integer in decimal notation. No dot has to follow it.
read_integer(Integer) :-
    current_input(Stream),
    read_integer(Stream, Integer).

read_integer(Stream, Integer) :-
    read_number(Stream, Number),
    (   integer(Number)
    ->  Integer = Number
    ;   syntax_error(integer_expected)
    ).

read_number(Number) :-
    current_input(Stream),
    read_number(Stream, Number).

read_number(Stream, Number) :-
    phrase(run(Stream, space), _),
    phrase(number(Stream), Chars),
    number_chars(Read, Chars),
    Number = Read.

number(Stream) -->
    optional(Stream, [-]),
    run(Stream, digit),
    (   { peek_string(Stream, 2, Ahead),
          string_chars(Ahead, ['.', Digit]),
          char_type(Digit, digit)
        }
    ->  next(Stream),
        run(Stream, digit),
        exponent(Stream)
    ;   []
    ).

exponent(Stream) -->
    (   one_of(Stream, [e, 'E'])
    ->  optional(Stream, [+, -]),
        run(Stream, digit)
    ;   []
    ).

%!  read_atom(+Stream, -Atom)
%   Reads an atom that needs no quotes: a name, or a run of symbols.
read_atom(Atom) :-
    current_input(Stream),
    read_atom(Stream, Atom).

read_atom(Stream, Atom) :-
    phrase(run(Stream, space), _),
    peek_char(Stream, First),
    (   char_type(First, prolog_atom_start)
    ->  phrase(run(Stream, prolog_identifier_continue), Chars)
    ;   char_type(First, prolog_symbol)
    ->  phrase(run(Stream, prolog_symbol), Chars)
    ;   syntax_error(atom_expected)
    ),
    atom_chars(Atom, Chars).

run(Stream, Type) -->
    (   { peek_char(Stream, Char),
          char_type(Char, Type)
        }
    ->  next(Stream),
        run(Stream, Type)
    ;   []
    ).

optional(Stream, Chars) -->
    (   one_of(Stream, Chars)
    ->  []
    ;   []
    ).

one_of(Stream, Chars) -->
    { peek_char(Stream, Char),
      memberchk(Char, Chars)
    },
    next(Stream).

next(Stream) -->
    { get_char(Stream, Char) },
    [Char].
