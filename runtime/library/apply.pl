% Calling a closure on the elements of lists.
%
% Each predicate hands over to a loop that takes the lists first, to switch on
% them, and passes the closure along unchanged, so that the compiler can
% specialise the loop for a closure it knows.

:- module(apply,
          [ convlist/3, exclude/3, foldl/4, foldl/5, foldl/6, foldl/7,
            include/3, maplist/2, maplist/3, maplist/4, maplist/5, maplist/6,
            maplist/7, partition/4, partition/5, scanl/4, scanl/5, scanl/6,
            scanl/7
          ]).

:- meta_predicate
    convlist(2, +, -),
    exclude(1, +, -),
    foldl(3, +, +, -),
    foldl(4, +, +, +, -),
    foldl(5, +, +, +, +, -),
    foldl(6, +, +, +, +, +, -),
    include(1, +, -),
    maplist(1, ?),
    maplist(2, ?, ?),
    maplist(3, ?, ?, ?),
    maplist(4, ?, ?, ?, ?),
    maplist(5, ?, ?, ?, ?, ?),
    maplist(6, ?, ?, ?, ?, ?, ?),
    partition(1, +, -, -),
    partition(2, +, -, -, -),
    scanl(3, +, +, -),
    scanl(4, +, +, +, -),
    scanl(5, +, +, +, +, -),
    scanl(6, +, +, +, +, +, -).

%!  include(:Test, +List, -Kept)
%   Kept has the elements of List that pass Test.
include(Test, List, Kept) :-
    passing(List, Test, Kept).

passing([], _, []).
passing([X|Xs], Test, Kept) :-
    (   call(Test, X)
    ->  Kept = [X|More]
    ;   Kept = More
    ),
    passing(Xs, Test, More).

%!  exclude(:Test, +List, -Kept)
%   Kept has the elements of List that fail Test.
exclude(Test, List, Kept) :-
    failing(List, Test, Kept).

failing([], _, []).
failing([X|Xs], Test, Kept) :-
    (   call(Test, X)
    ->  Kept = More
    ;   Kept = [X|More]
    ),
    failing(Xs, Test, More).

%!  partition(:Test, +List, -Passed, -Failed)
%   Splits List into the elements that pass Test and those that fail it.
partition(Test, List, Passed, Failed) :-
    split(List, Test, Passed, Failed).

split([], _, [], []).
split([X|Xs], Test, Passed, Failed) :-
    (   call(Test, X)
    ->  Passed = [X|More],
        split(Xs, Test, More, Failed)
    ;   Failed = [X|More],
        split(Xs, Test, Passed, More)
    ).

%!  partition(:Place, +List, -Less, -Equal, -Greater)
%   Splits List by whether call(Place, X, Order) gives <, = or >.
partition(Place, List, Less, Equal, Greater) :-
    split(List, Place, Less, Equal, Greater).

split([], _, [], [], []).
split([X|Xs], Place, Less, Equal, Greater) :-
    call(Place, X, Order),
    (   Order = (<)
    ->  Less = [X|More],
        split(Xs, Place, More, Equal, Greater)
    ;   Order = (=)
    ->  Equal = [X|More],
        split(Xs, Place, Less, More, Greater)
    ;   Order = (>)
    ->  Greater = [X|More],
        split(Xs, Place, Less, Equal, More)
    ;   type_error(oneof([<, =, >]), Order)
    ).

%!  convlist(:Convert, +List, -Converted)
%   Converted has the first result of Convert for each element that has one.
convlist(Convert, List, Converted) :-
    convert(List, Convert, Converted).

convert([], _, []).
convert([X|Xs], Convert, Converted) :-
    (   call(Convert, X, Y)
    ->  Converted = [Y|More]
    ;   Converted = More
    ),
    convert(Xs, Convert, More).

%!  maplist(:Goal, ?As)
%   Goal holds for each element of As.
maplist(Goal, As) :-
    map(As, Goal).

map([], _).
map([A|As], Goal) :-
    call(Goal, A),
    map(As, Goal).

%!  maplist(:Goal, ?As, ?Bs)
%   Goal holds for the elements at each position of the two lists.
maplist(Goal, As, Bs) :-
    map(As, Bs, Goal).

map([], [], _).
map([A|As], [B|Bs], Goal) :-
    call(Goal, A, B),
    map(As, Bs, Goal).

%!  maplist(:Goal, ?As, ?Bs, ?Cs)
%   Goal holds for the elements at each position of the three lists.
maplist(Goal, As, Bs, Cs) :-
    map(As, Bs, Cs, Goal).

map([], [], [], _).
map([A|As], [B|Bs], [C|Cs], Goal) :-
    call(Goal, A, B, C),
    map(As, Bs, Cs, Goal).

%!  maplist(:Goal, ?As, ?Bs, ?Cs, ?Ds)
%   Goal holds for the elements at each position of the four lists.
maplist(Goal, As, Bs, Cs, Ds) :-
    map(As, Bs, Cs, Ds, Goal).

map([], [], [], [], _).
map([A|As], [B|Bs], [C|Cs], [D|Ds], Goal) :-
    call(Goal, A, B, C, D),
    map(As, Bs, Cs, Ds, Goal).

%!  maplist(:Goal, ?As, ?Bs, ?Cs, ?Ds, ?Es)
%   Goal holds for the elements at each position of the five lists.
maplist(Goal, As, Bs, Cs, Ds, Es) :-
    map(As, Bs, Cs, Ds, Es, Goal).

map([], [], [], [], [], _).
map([A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es], Goal) :-
    call(Goal, A, B, C, D, E),
    map(As, Bs, Cs, Ds, Es, Goal).

%!  maplist(:Goal, ?As, ?Bs, ?Cs, ?Ds, ?Es, ?Fs)
%   Goal holds for the elements at each position of the six lists.
maplist(Goal, As, Bs, Cs, Ds, Es, Fs) :-
    map(As, Bs, Cs, Ds, Es, Fs, Goal).

map([], [], [], [], [], [], _).
map([A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es], [F|Fs], Goal) :-
    call(Goal, A, B, C, D, E, F),
    map(As, Bs, Cs, Ds, Es, Fs, Goal).

%!  foldl(:Step, +As, +State0, -State)
%   Threads a state through As from the left, by call(Step, A, Before, After).
foldl(Step, As, State0, State) :-
    fold(As, Step, State0, State).

fold([], _, State, State).
fold([A|As], Step, State0, State) :-
    call(Step, A, State0, State1),
    fold(As, Step, State1, State).

%!  foldl(:Step, +As, +Bs, +State0, -State)
%   As foldl/4, over two lists in step.
foldl(Step, As, Bs, State0, State) :-
    fold(As, Bs, Step, State0, State).

fold([], [], _, State, State).
fold([A|As], [B|Bs], Step, State0, State) :-
    call(Step, A, B, State0, State1),
    fold(As, Bs, Step, State1, State).

%!  foldl(:Step, +As, +Bs, +Cs, +State0, -State)
%   As foldl/4, over three lists in step.
foldl(Step, As, Bs, Cs, State0, State) :-
    fold(As, Bs, Cs, Step, State0, State).

fold([], [], [], _, State, State).
fold([A|As], [B|Bs], [C|Cs], Step, State0, State) :-
    call(Step, A, B, C, State0, State1),
    fold(As, Bs, Cs, Step, State1, State).

%!  foldl(:Step, +As, +Bs, +Cs, +Ds, +State0, -State)
%   As foldl/4, over four lists in step.
foldl(Step, As, Bs, Cs, Ds, State0, State) :-
    fold(As, Bs, Cs, Ds, Step, State0, State).

fold([], [], [], [], _, State, State).
fold([A|As], [B|Bs], [C|Cs], [D|Ds], Step, State0, State) :-
    call(Step, A, B, C, D, State0, State1),
    fold(As, Bs, Cs, Ds, Step, State1, State).

%!  scanl(:Step, +As, +State0, -States)
%   States has every state that foldl/4 goes through, starting with State0.
scanl(Step, As, State0, [State0|States]) :-
    scan(As, Step, State0, States).

scan([], _, _, []).
scan([A|As], Step, State0, [State|States]) :-
    call(Step, A, State0, State),
    scan(As, Step, State, States).

%!  scanl(:Step, +As, +Bs, +State0, -States)
%   As scanl/4, over two lists in step.
scanl(Step, As, Bs, State0, [State0|States]) :-
    scan(As, Bs, Step, State0, States).

scan([], [], _, _, []).
scan([A|As], [B|Bs], Step, State0, [State|States]) :-
    call(Step, A, B, State0, State),
    scan(As, Bs, Step, State, States).

%!  scanl(:Step, +As, +Bs, +Cs, +State0, -States)
%   As scanl/4, over three lists in step.
scanl(Step, As, Bs, Cs, State0, [State0|States]) :-
    scan(As, Bs, Cs, Step, State0, States).

scan([], [], [], _, _, []).
scan([A|As], [B|Bs], [C|Cs], Step, State0, [State|States]) :-
    call(Step, A, B, C, State0, State),
    scan(As, Bs, Cs, Step, State, States).

%!  scanl(:Step, +As, +Bs, +Cs, +Ds, +State0, -States)
%   As scanl/4, over four lists in step.
scanl(Step, As, Bs, Cs, Ds, State0, [State0|States]) :-
    scan(As, Bs, Cs, Ds, Step, State0, States).

scan([], [], [], [], _, _, []).
scan([A|As], [B|Bs], [C|Cs], [D|Ds], Step, State0, [State|States]) :-
    call(Step, A, B, C, D, State0, State),
    scan(As, Bs, Cs, Ds, Step, State, States).
