% Quintus Prolog's names for the types of character codes.

:- module(ctypes,
          [ is_alnum/1,
            is_alpha/1,
            is_ascii/1,
            is_cntrl/1,
            is_csym/1,
            is_csymf/1,
            is_digit/1,
            is_digit/3,
            is_endfile/1,
            is_endline/1,
            is_graph/1,
            is_lower/1,
            is_newline/1,
            is_paren/2,
            is_period/1,
            is_print/1,
            is_punct/1,
            is_quote/1,
            is_space/1,
            is_upper/1,
            is_white/1,
            to_lower/2,
            to_upper/2,
            upper_lower/2
          ]).

is_alnum(Code) :- code_type(Code, alnum).
is_alpha(Code) :- code_type(Code, alpha).
is_ascii(Code) :- code_type(Code, ascii).
is_cntrl(Code) :- code_type(Code, cntrl).
is_csym(Code) :- code_type(Code, csym).
is_csymf(Code) :- code_type(Code, csymf).
is_digit(Code) :- code_type(Code, digit).
is_endfile(Code) :- code_type(Code, end_of_file).
is_endline(Code) :- code_type(Code, end_of_line).
is_graph(Code) :- code_type(Code, graph).
is_lower(Code) :- code_type(Code, lower).
is_newline(Code) :- code_type(Code, newline).
is_paren(Open, Close) :- code_type(Open, paren(Close)).
is_period(Code) :- code_type(Code, period).
is_print(Code) :- code_type(Code, print).
is_punct(Code) :- code_type(Code, punct).
is_quote(Code) :- code_type(Code, quote).
is_space(Code) :- code_type(Code, space).
is_upper(Code) :- code_type(Code, upper).
is_white(Code) :- code_type(Code, white).

%!  is_digit(?Code, +Base, ?Weight)
%   Base is from 2 to 36. A letter may be in either case, and is made in lower.
is_digit(Code, Base, Weight) :-
    between(2, 36, Base),
    atom_codes('0123456789abcdefghijklmnopqrstuvwxyz', Digits),
    (   var(Code)
    ->  nth0(Weight, Digits, Code)
    ;   to_lower(Code, Lower),
        once(nth0(Weight, Digits, Lower))
    ),
    Weight < Base.

%!  to_lower(+Code, -Lower)
to_lower(Code, Lower) :- code_type(Found, to_lower(Code)), Lower = Found.

%!  to_upper(+Code, -Upper)
to_upper(Code, Upper) :- code_type(Found, to_upper(Code)), Upper = Found.

%!  upper_lower(?Upper, ?Lower)
upper_lower(Upper, Lower) :- code_type(Upper, upper(Lower)).
