% GNU Prolog's global variables and arrays.
%
% A name is an atom, or Atom(I, J, ...) for an element of the array that Atom
% holds, counted from 0. An index may itself be a name. A variable that has
% never been assigned holds 0.
%
% A variable is the global variable of that name, holding cell(Content). The
% content is copy(Term), link(Term), an atomic term, or array(Filler, Cells),
% where Filler is fixed, or grows(Value) for an array that grows on demand.

:- module(gnu_globals,
          [ g_array_size/2,
            g_assign/2,
            g_assignb/2,
            g_dec/1,
            g_dec/2,
            g_dec/3,
            g_deco/2,
            g_inc/1,
            g_inc/2,
            g_inc/3,
            g_inco/2,
            g_link/2,
            g_read/2,
            g_reset_bit/2,
            g_set_bit/2,
            g_test_reset_bit/2,
            g_test_set_bit/2
          ]).

%!  g_assign(+Name, +Value)
%   Assigns a copy of Value for good. Value may describe an array:
%   g_array(List), g_array(Size) or g_array(Size, Initial); g_array_auto
%   likewise for one that grows; g_array_extend for one that keeps the
%   elements that are there.
g_assign(Name, Value) :-
    place(Name, Holder, Position),
    content(Value, copy, Holder, Position, Content),
    nb_setarg(Position, Holder, Content).

%!  g_assignb(+Name, +Value)
%   Assigns a copy of Value until backtracking.
g_assignb(Name, Value) :-
    place(Name, Holder, Position),
    duplicate_term(Value, Copy),
    content(Copy, copy, Holder, Position, Content),
    setarg(Position, Holder, Content).

%!  g_link(+Name, +Value)
%   Assigns Value itself until backtracking.
g_link(Name, Value) :-
    place(Name, Holder, Position),
    content(Value, link, Holder, Position, Content),
    setarg(Position, Holder, Content).

%!  g_read(+Name, ?Value)
%   An array is read as g_array(List).
g_read(Name, Value) :-
    place(Name, Holder, Position),
    arg(Position, Holder, Content),
    value(Content, Value).

%!  g_array_size(+Name, ?Size)
g_array_size(Name, Size) :-
    place(Name, Holder, Position),
    arg(Position, Holder, array(_, Cells)),
    functor(Cells, _, Size).

%!  g_inc(+Name, ?Old, ?New)
%   Adds one to an integer. g_inc/2 gives the new value, g_inco/2 the old.
g_inc(Name) :- add(Name, 1, _, _).
g_inc(Name, New) :- add(Name, 1, _, New).
g_inc(Name, Old, New) :- add(Name, 1, Old, New).
g_inco(Name, Old) :- add(Name, 1, Old, _).

%!  g_dec(+Name, ?Old, ?New)
%   Takes one from an integer.
g_dec(Name) :- add(Name, -1, _, _).
g_dec(Name, New) :- add(Name, -1, _, New).
g_dec(Name, Old, New) :- add(Name, -1, Old, New).
g_deco(Name, Old) :- add(Name, -1, Old, _).

add(Name, Step, Old, New) :-
    read_integer(Name, Old),
    New is Old + Step,
    g_assign(Name, New).

%!  g_set_bit(+Name, +Bit)
%   The bits of an integer are counted from 0.
g_set_bit(Name, Bit) :-
    read_integer(Name, Old),
    New is Old \/ 1 << Bit,
    g_assign(Name, New).

g_reset_bit(Name, Bit) :-
    read_integer(Name, Old),
    New is Old /\ \ (1 << Bit),
    g_assign(Name, New).

g_test_set_bit(Name, Bit) :-
    read_integer(Name, Value),
    Value >> Bit /\ 1 =:= 1.

g_test_reset_bit(Name, Bit) :-
    \+ g_test_set_bit(Name, Bit).

read_integer(Name, Integer) :-
    g_read(Name, Value),
    (   integer(Value)
    ->  Integer = Value
    ;   type_error(integer, Value)
    ).

% The content of Name is the argument of Holder at Position.
place(Name, Holder, Position) :-
    (   atom(Name)
    ->  cell(Name, Holder),
        Position = 1
    ;   compound(Name)
    ->  functor(Name, Atom, Arity),
        cell(Atom, Cell),
        element(1, Arity, Name, Cell, 1, Holder, Position)
    ;   must_be(callable, Name)
    ).

cell(Atom, Cell) :-
    (   nb_current(Atom, Existing)
    ->  Cell = Existing
    ;   nb_setval(Atom, cell(0)),
        nb_getval(Atom, Cell)
    ).

element(N, Arity, Name, Outer, At, Holder, Position) :-
    (   N > Arity
    ->  Holder = Outer,
        Position = At
    ;   arg(N, Name, Index),
        position(Index, Next),
        arg(At, Outer, Array),
        cells_with(Array, Next, Cells)
    ->  M is N + 1,
        element(M, Arity, Name, Cells, Next, Holder, Position)
    ;   domain_error(g_array_index, Name)
    ).

position(Index, Position) :-
    (   integer(Index)
    ->  Integer = Index
    ;   callable(Index),
        g_read(Index, Integer),
        integer(Integer)
    ),
    Integer >= 0,
    Position is Integer + 1.

cells_with(Array, Position, Cells) :-
    Array = array(Filler, Present),
    (   arg(Position, Present, _)
    ->  Cells = Present
    ;   Filler = grows(Initial),
        Size is 1 << (msb(Position - 1) + 1),
        resized(Present, Size, Initial, copy, Larger),
        nb_setarg(2, Array, Larger),
        arg(2, Array, Cells)
    ).

content(Value, Kind, Holder, Position, Content) :-
    (   atomic(Value)
    ->  Content = Value
    ;   arg(Position, Holder, Old),
        content(Value, Kind, Old, Content)
    ).

content(Value, Kind, Old, Content) :-
    (   atomic(Value)
    ->  Content = Value
    ;   nonvar(Value),
        array(Value, Kind, Old, Array)
    ->  Content = Array
    ;   Content =.. [Kind, Value]
    ).

array(Value, Kind, Old, array(Filler, Cells)) :-
    Value =.. [Name, Shape|Rest],
    (   Rest == []
    ->  Initial = 0
    ;   Rest = [Initial]
    ),
    array_start(Name, Initial, Old, Filler, Kept),
    (   integer(Shape),
        Shape > 0
    ->  resized(Kept, Shape, Initial, Kind, Cells)
    ;   is_list(Shape),
        Shape \== []
    ->  maplist(fresh_content(Kind), Shape, Contents),
        Cells =.. [cells|Contents]
    ;   domain_error(g_array_index, Value)
    ).

array_start(g_array, _, _, fixed, cells).
array_start(g_array_auto, Initial, _, grows(Initial), cells).
array_start(g_array_extend, _, Old, fixed, Kept) :-
    (   Old = array(_, Cells)
    ->  Kept = Cells
    ;   Kept = cells
    ).

fresh_content(Kind, Value, Content) :-
    content(Value, Kind, 0, Content).

resized(Kept, Size, Initial, Kind, Cells) :-
    functor(Cells, cells, Size),
    fill(Size, Kept, Initial, Kind, Cells).

fill(Position, Kept, Initial, Kind, Cells) :-
    (   Position =:= 0
    ->  true
    ;   (   compound(Kept),
            arg(Position, Kept, Old)
        ->  Content = Old
        ;   fresh_content(Kind, Initial, Content)
        ),
        arg(Position, Cells, Content),
        Previous is Position - 1,
        fill(Previous, Kept, Initial, Kind, Cells)
    ).

value(Content, Value) :-
    (   atomic(Content)
    ->  Value = Content
    ;   compound_value(Content, Value)
    ).

compound_value(copy(Term), Value) :-
    duplicate_term(Term, Value).
compound_value(link(Value), Value).
compound_value(array(_, Cells), g_array(Values)) :-
    Cells =.. [_|Contents],
    maplist(value, Contents, Values).
