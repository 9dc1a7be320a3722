% Reading from and writing to lists of codes.

:- module(charsio,
          [ atom_to_chars/2, atom_to_chars/3, format_to_chars/3, format_to_chars/4,
            format_to_codes/3, format_to_codes/4, number_to_chars/2, number_to_chars/3,
            open_chars_stream/2, open_codes_stream/2, read_from_chars/2, read_from_codes/2,
            read_term_from_chars/3, read_term_from_codes/3, with_output_to_chars/2,
            with_output_to_chars/3, with_output_to_chars/4, with_output_to_codes/2,
            with_output_to_codes/3, with_output_to_codes/4, write_term_to_codes/3,
            write_term_to_codes/4, write_to_chars/2, write_to_chars/3, write_to_codes/2,
            write_to_codes/3
          ]).

:- meta_predicate
    with_output_to_chars(0, -),
    with_output_to_chars(0, -, ?),
    with_output_to_chars(0, -, -, ?),
    with_output_to_codes(0, -),
    with_output_to_codes(0, -, -, ?),
    with_output_to_codes(0, -, ?).

%!  format_to_codes(+Format, +Arguments, -Codes, ?Tail)
%   Codes is what format/2 writes, followed by Tail or [].
format_to_codes(Format, Arguments, Codes) :-
    format(codes(Codes), Format, Arguments).

format_to_codes(Format, Arguments, Codes, Tail) :-
    format(codes(Codes, Tail), Format, Arguments).

%!  write_to_codes(@Term, -Codes, ?Tail)
%   Codes is what write/1 writes, followed by Tail or [].
write_to_codes(Term, Codes) :-
    format(codes(Codes), '~w', [Term]).

write_to_codes(Term, Codes, Tail) :-
    format(codes(Codes, Tail), '~w', [Term]).

%!  with_output_to_codes(:Goal, -Codes, ?Tail)
%   Codes is what Goal writes, followed by Tail or [].
with_output_to_codes(Goal, Codes) :-
    with_output_to(codes(Codes), Goal).

with_output_to_codes(Goal, Codes, Tail) :-
    with_output_to(codes(Codes, Tail), Goal).

%!  read_term_from_codes(+Codes, -Term, +Options)
%   Term is the first term in Codes.
read_from_codes(Codes, Term) :-
    read_term_from_codes(Codes, Term, []).

read_term_from_codes(Codes, Term, Options) :-
    text_to_string(Codes, Text),
    term_string(Term, Text, Options).

%!  open_codes_stream(+Codes, -Stream)
%   Stream gives Codes.
open_codes_stream(Codes, Stream) :-
    open_string(Codes, Stream).

% Quintus Prolog's names, in which "chars" means codes.
format_to_chars(Format, Arguments, Codes) :- format_to_codes(Format, Arguments, Codes).
format_to_chars(Format, Arguments, Codes, Tail) :- format_to_codes(Format, Arguments, Codes, Tail).
write_to_chars(Term, Codes) :- write_to_codes(Term, Codes).
write_to_chars(Term, Codes, Tail) :- write_to_codes(Term, Codes, Tail).
with_output_to_chars(Goal, Codes) :- with_output_to_codes(Goal, Codes).
with_output_to_chars(Goal, Codes, Tail) :- with_output_to_codes(Goal, Codes, Tail).
read_from_chars(Codes, Term) :- read_from_codes(Codes, Term).
read_term_from_chars(Codes, Term, Options) :- read_term_from_codes(Codes, Term, Options).
open_chars_stream(Codes, Stream) :- open_codes_stream(Codes, Stream).
with_output_to_chars(Goal, Stream, Codes, Tail) :- with_output_to_codes(Goal, Stream, Codes, Tail).
atom_to_chars(Term, Codes) :- write_to_codes(Term, Codes).
atom_to_chars(Term, Codes, Tail) :- write_to_codes(Term, Codes, Tail).
number_to_chars(Number, Codes) :- write_to_codes(Number, Codes).
number_to_chars(Number, Codes, Tail) :- write_to_codes(Number, Codes, Tail).

%!  with_output_to_codes(:Goal, -Stream, -Codes, ?Tail)
%   Stream is the current output while Goal runs.
with_output_to_codes(Goal, Stream, Codes, Tail) :-
    with_output_to_codes(( current_output(Stream), Goal ), Codes, Tail).

%!  write_term_to_codes(@Term, -Codes, ?Tail, +Options)
%   Codes is what write_term/2 writes, followed by Tail or [].
write_term_to_codes(Term, Codes, Options) :-
    write_term_to_codes(Term, Codes, [], Options).

write_term_to_codes(Term, Codes, Tail, Options) :-
    with_output_to(codes(Codes, Tail), write_term(Term, Options)).
