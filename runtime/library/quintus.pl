% Names from Quintus Prolog, for the programs that were written for it.

:- module(quintus,
          [ abs/2, acos/2, asin/2, atan/2, atan2/3, atom_char/2, ceiling/2,
            compile/1, cos/2, current_stream/3, date/1, floor/2, genarg/3,
            log/2, log10/2, midstring/3, midstring/4, midstring/5, midstring/6,
            (mode)/1, no_style_check/1, on_exception/3, otherwise/0, pow/3,
            prolog_flag/2, raise_exception/1, round/2, sign/2, simple/1, sin/2,
            skip_line/0, skip_line/1, sqrt/2, stream_position/3, tan/2, unix/1
          ]).

:- meta_predicate
    compile(:),
    on_exception(?, 0, 0).

%!  otherwise
%   Succeeds. It reads well as the last condition of an if-then-else.
otherwise.

%!  mode(+Declaration)
%   Accepts a mode declaration. Modes are inferred, so it has no effect.
mode(_).

%!  unix(+Command)
%   Carries out shell, shell(Text), system(Text), cd, cd(Folder),
%   access(File, 0), args(Arguments) or argv(Arguments).
unix(shell) :-
    shell.
unix(shell(Text)) :-
    shell(Text).
unix(system(Text)) :-
    shell(Text).
unix(cd) :-
    getenv('HOME', Home),
    working_directory(_, Home).
unix(cd(Folder)) :-
    working_directory(_, Folder).
unix(access(File, 0)) :-
    access_file(File, read).
unix(args(Arguments)) :-
    current_prolog_flag(argv, Arguments).
unix(argv(Arguments)) :-
    current_prolog_flag(argv, Atoms),
    maplist(number_if_possible, Atoms, Arguments).

number_if_possible(Atom, Value) :-
    atom_codes(Atom, Codes),
    name(Value, Codes).

%!  no_style_check(+Style)
%   Switches off a kind of warning, where single_var means singleton variables.
no_style_check(Style) :-
    (   Style == single_var
    ->  style_check(-singleton)
    ;   Style == all
    ->  style_check(-singleton),
        style_check(-(discontiguous))
    ;   Style == multiple
    ->  true
    ;   style_check(-Style)
    ).

%!  date(-Date)
%   Date is date(Year, Month, Day) for today.
date(date(Year, Month, Day)) :-
    get_time(Now),
    convert_time(Now, Year, Month, Day, _, _, _, _).

%!  current_stream(?Source, ?Mode, ?Stream)
%   Stream is open in Mode on Source: a file's name or number, or else [].
current_stream(Source, Mode, Stream) :-
    stream_property(Stream, mode(Mode)),
    (   stream_property(Stream, file_name(Name))
    ->  Source = Name
    ;   stream_property(Stream, file_no(Number))
    ->  Source = Number
    ;   Source = []
    ).

%!  stream_position(+Stream, -Old, +New)
%   Moves Stream from its Old position to New.
stream_position(Stream, Old, New) :-
    stream_property(Stream, position(Old)),
    set_stream_position(Stream, New).

%!  skip_line
%   Reads past the next line break of the current input.
skip_line :-
    current_input(Stream),
    skip_line(Stream).

%!  midstring(?ABC, ?B, ?AC, ?LengthA, ?LengthB, ?LengthC)
%   Taking B out of the text ABC leaves AC. Give ABC, or both of the others.
midstring(ABC, B, AC, LengthA, LengthB, LengthC) :-
    (   var(ABC)
    ->  atom_length(B, LengthB),
        sub_atom(AC, 0, LengthA, LengthC, A),
        sub_atom(AC, LengthA, _, 0, C),
        atomic_list_concat([A, B, C], ABC)
    ;   sub_atom(ABC, LengthA, LengthB, LengthC, B),
        sub_atom(ABC, 0, LengthA, _, A),
        sub_atom(ABC, _, LengthC, 0, C),
        atom_concat(A, C, AC)
    ).

%!  midstring(?ABC, ?B, ?AC, ?LengthA, ?LengthB)
%   As midstring/6.
midstring(ABC, B, AC, LengthA, LengthB) :-
    midstring(ABC, B, AC, LengthA, LengthB, _).

%!  midstring(?ABC, ?B, ?AC, ?LengthA)
%   As midstring/6.
midstring(ABC, B, AC, LengthA) :-
    midstring(ABC, B, AC, LengthA, _, _).

%!  midstring(?ABC, ?B, ?AC)
%   As midstring/6.
midstring(ABC, B, AC) :-
    midstring(ABC, B, AC, _, _, _).

%!  skip_line(+Stream)
%   Reads past the next line break of Stream.
skip_line(Stream) :-
    skip(Stream, 0'\n).

%!  simple(@Term)
%   Term is a variable or is atomic.
simple(Term) :-
    \+ compound(Term).

%!  atom_char(?Char, ?Code)
%   As char_code/2.
atom_char(Char, Code) :-
    char_code(Char, Code).

%!  compile(:Files)
%   As consult/1.
compile(Files) :-
    consult(Files).

%!  genarg(?Position, +Term, ?Argument)
%   As arg/3.
genarg(Position, Term, Argument) :-
    must_be(compound, Term),
    compound_name_arity(Term, _, Arity),
    between(1, Arity, Position),
    arg(Position, Term, Argument).

%!  on_exception(?Ball, :Goal, :Recovery)
%   As catch/3, with the Ball first.
on_exception(Ball, Goal, Recovery) :-
    catch(Goal, Ball, Recovery).

%!  raise_exception(+Ball)
%   As throw/1.
raise_exception(Ball) :-
    throw(Ball).

%!  prolog_flag(?Flag, ?Value)
%   As current_prolog_flag/2.
prolog_flag(Flag, Value) :-
    current_prolog_flag(Flag, Value).

%!  pow(+X, +Y, -Z)
%   Z is X to the power Y.
pow(X, Y, Z) :-
    Z is X ** Y.

%!  atan2(+Y, +X, -Angle)
%   Angle is the direction of the point (X, Y).
atan2(Y, X, Angle) :-
    Angle is atan2(Y, X).

%!  log10(+X, -Y)
%   Y is the logarithm of X to base 10.
log10(X, Y) :-
    Y is log10(X).

%!  log(+X, -Y)
%   Y is the natural logarithm of X.
log(X, Y) :-
    Y is log(X).

%!  sqrt(+X, -Y)
%   Y is the square root of X.
sqrt(X, Y) :-
    Y is sqrt(X).

%!  abs(+X, -Y)
%   Y is X without its sign.
abs(X, Y) :-
    Y is abs(X).

%!  sign(+X, -Y)
%   Y is -1, 0 or 1, as X is negative, zero or positive.
sign(X, Y) :-
    Y is sign(X).

%!  ceiling(+X, -Y)
%   Y is X rounded up.
ceiling(X, Y) :-
    Y is ceiling(X).

%!  floor(+X, -Y)
%   Y is X rounded down.
floor(X, Y) :-
    Y is floor(X).

%!  round(+X, -Y)
%   Y is the integer nearest to X.
round(X, Y) :-
    Y is round(X).

%!  sin(+X, -Y)
%   Y is the sine of X.
sin(X, Y) :-
    Y is sin(X).

%!  cos(+X, -Y)
%   Y is the cosine of X.
cos(X, Y) :-
    Y is cos(X).

%!  tan(+X, -Y)
%   Y is the tangent of X.
tan(X, Y) :-
    Y is tan(X).

%!  asin(+X, -Y)
%   Y is the arc sine of X.
asin(X, Y) :-
    Y is asin(X).

%!  acos(+X, -Y)
%   Y is the arc cosine of X.
acos(X, Y) :-
    Y is acos(X).

%!  atan(+X, -Y)
%   Y is the arc tangent of X.
atan(X, Y) :-
    Y is atan(X).
