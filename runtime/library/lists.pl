% Relations over lists, and lists used as unordered sets.
%
% A helper takes the list it walks as its first argument, so that a call with a
% proper list is a switch and leaves no choice point.

:- module(lists,
          [ append/2, append/3, clumped/2, delete/3, flatten/2, intersection/3,
            is_set/1, last/2, list_to_set/2, max_list/2, max_member/2,
            max_member/3, member/2, min_list/2, min_member/2, min_member/3,
            nextto/3, nth0/3, nth0/4, nth1/3, nth1/4, numlist/3, permutation/2,
            prefix/2, proper_length/2, reverse/2, same_length/2, select/3,
            select/4, selectchk/3, selectchk/4, subset/2, subtract/3,
            sum_list/2, union/3
          ]).

:- meta_predicate
    max_member(2, -, +),
    min_member(2, -, +).

% As must_be(list, Term), without the dispatch on the type when all is well.
% Here and below, a `fail` that is never reached shows the compiler that the
% goals before it only raise an error, and so need no code.
expect_list(Term) :-
    (   is_list(Term)
    ->  true
    ;   must_be(list, Term),
        fail
    ).

%!  member(?X, ?List)
%   X is an element of List. The last element leaves no choice point.
member(X, [First|Rest]) :-
    member_ahead(Rest, First, X).

member_ahead(_, X, X).
member_ahead([Next|Rest], _, X) :-
    member_ahead(Rest, Next, X).

%!  append(?Front, ?Back, ?Whole)
%   Whole is Front followed by Back.
append([], Back, Back).
append([X|Front], Back, [X|Whole]) :-
    append(Front, Back, Whole).

%!  append(+Lists, ?Whole)
%   Whole is the members of Lists joined end to end.
append(Lists, Whole) :-
    expect_list(Lists),
    join(Lists, Whole).

join([], []).
join([List|Lists], Whole) :-
    append(List, Rest, Whole),
    join(Lists, Rest).

%!  prefix(?Front, ?Whole)
%   Whole begins with Front.
prefix([], _).
prefix([X|Front], [X|Whole]) :-
    prefix(Front, Whole).

%!  select(?X, ?List, ?Others)
%   Others is List without one occurrence of X.
select(X, [First|Rest], Others) :-
    select_ahead(Rest, First, X, Others).

select_ahead(Rest, X, X, Rest).
select_ahead([Next|Rest], Passed, X, [Passed|Others]) :-
    select_ahead(Rest, Next, X, Others).

%!  selectchk(?X, ?List, ?Others)
%   Others is List without the first element that unifies with X.
selectchk(X, [First|Rest], Others) :-
    (   X = First
    ->  Others = Rest
    ;   Others = [First|More],
        selectchk(X, Rest, More)
    ).

%!  select(?X, ?Xs, ?Y, ?Ys)
%   Xs and Ys are alike but for one position, which holds X and Y.
select(X, Xs, Y, Ys) :-
    replace(Xs, X, Y, Ys).

replace([X|Rest], X, Y, [Y|Rest]).
replace([Same|Xs], X, Y, [Same|Ys]) :-
    replace(Xs, X, Y, Ys).

%!  selectchk(?X, ?Xs, ?Y, ?Ys)
%   The first solution of select/4.
selectchk(X, Xs, Y, Ys) :-
    replace(Xs, X, Y, Ys),
    !.

%!  nextto(?X, ?Y, ?List)
%   Y comes right after X in List.
nextto(X, Y, [X, Y|_]).
nextto(X, Y, [_|Rest]) :-
    nextto(X, Y, Rest).

%!  delete(+List, @Pattern, -Kept)
%   Kept has the elements of List that do not unify with Pattern.
delete([], _, []).
delete([X|Xs], Pattern, Kept) :-
    (   X \= Pattern
    ->  Kept = [X|More]
    ;   Kept = More
    ),
    delete(Xs, Pattern, More).

%!  nth0(?Index, ?List, ?X)
%   X is at Index in List, counting from 0.
nth0(Index, List, X) :-
    nth(Index, 0, List, X).

%!  nth1(?Index, ?List, ?X)
%   X is at Index in List, counting from 1.
nth1(Index, List, X) :-
    nth(Index, 1, List, X).

nth(Index, Base, List, X) :-
    (   integer(Index)
    ->  Skip is Index - Base,
        Skip >= 0,
        element_after(Skip, List, X)
    ;   var(Index)
    ->  List = [First|Rest],
        numbered_member(Rest, First, Base, Index, X)
    ;   type_error(integer, Index)
    ).

element_after(Skip, [First|Rest], X) :-
    (   Skip =:= 0
    ->  X = First
    ;   Fewer is Skip - 1,
        element_after(Fewer, Rest, X)
    ).

numbered_member(_, X, Index, Index, X).
numbered_member([Next|Rest], _, Here, Index, X) :-
    There is Here + 1,
    numbered_member(Rest, Next, There, Index, X).

%!  nth0(?Index, ?List, ?X, ?Others)
%   X is at Index in List, counting from 0, and Others is the rest of List.
nth0(Index, List, X, Others) :-
    nth(Index, 0, nonneg, List, X, Others).

%!  nth1(?Index, ?List, ?X, ?Others)
%   X is at Index in List, counting from 1, and Others is the rest of List.
nth1(Index, List, X, Others) :-
    nth(Index, 1, positive_integer, List, X, Others).

nth(Index, Base, IndexType, List, X, Others) :-
    (   integer(Index),
        Index >= Base
    ->  Skip is Index - Base,
        select_after(Skip, List, X, Others)
    ;   var(Index)
    ->  numbered_select(List, Base, Index, X, Others)
    ;   type_error(IndexType, Index)
    ).

select_after(Skip, [First|Rest], X, Others) :-
    (   Skip =:= 0
    ->  X = First,
        Others = Rest
    ;   Fewer is Skip - 1,
        Others = [First|More],
        select_after(Fewer, Rest, X, More)
    ).

numbered_select([X|Rest], Index, Index, X, Rest).
numbered_select([Passed|Rest], Here, Index, X, [Passed|Others]) :-
    There is Here + 1,
    numbered_select(Rest, There, Index, X, Others).

%!  last(?List, ?Last)
%   List ends with Last.
last([First|Rest], Last) :-
    last_ahead(Rest, First, Last).

last_ahead([], Last, Last).
last_ahead([Next|Rest], _, Last) :-
    last_ahead(Rest, Next, Last).

%!  proper_length(@List, -Length)
%   List is a proper list of Length elements.
proper_length(List, Length) :-
    '$skip_list'(Count, List, Tail),
    Tail == [],
    Length = Count.

%!  same_length(?Xs, ?Ys)
%   Xs and Ys are lists of equal length.
same_length([], []).
same_length([_|Xs], [_|Ys]) :-
    same_length(Xs, Ys).

%!  reverse(?List, ?Reversed)
%   Reversed is List backwards. It terminates if either is a proper list.
reverse(List, Reversed) :-
    (   var(Reversed)
    ->  true
    ;   same_length(List, Reversed)
    ),
    reverse_onto(List, [], Reversed).

reverse_onto([], Reversed, Reversed).
reverse_onto([X|Xs], Seen, Reversed) :-
    reverse_onto(Xs, [X|Seen], Reversed).

%!  permutation(?Xs, ?Ys)
%   Ys has the elements of Xs in some order. It terminates if either is a
%   proper list.
permutation(Xs, Ys) :-
    (   is_list(Xs),
        var(Ys)
    ->  true
    ;   must_be(list_or_partial_list, Xs),
        must_be(list_or_partial_list, Ys),
        same_length(Xs, Ys)
    ),
    arrange(Xs, Ys).

arrange([], []).
arrange([X|Xs], [Y|Ys]) :-
    select_ahead(Xs, X, Y, Others),
    arrange(Others, Ys).

%!  flatten(+Nested, -Flat)
%   Flat has the leaves of Nested, at any depth: whatever is not a list cell
%   or the empty list.
flatten(Nested, Flat) :-
    leaves(Nested, Leaves, []),
    Flat = Leaves.

leaves(Term, Leaves, Tail) :-
    (   var(Term)
    ->  Leaves = [Term|Tail]
    ;   Term = [First|Rest]
    ->  leaves(First, Leaves, Middle),
        leaves(Rest, Middle, Tail)
    ;   Term == []
    ->  Leaves = Tail
    ;   Leaves = [Term|Tail]
    ).

%!  clumped(+List, -Runs)
%   Runs has an Element-Count pair for each run of identical elements.
clumped([], []).
clumped([X|Xs], Runs) :-
    runs(Xs, X, 1, Runs).

runs([], X, Count, [X-Count]).
runs([Y|Ys], X, Count, Runs) :-
    (   X == Y
    ->  Longer is Count + 1,
        runs(Ys, X, Longer, Runs)
    ;   Runs = [X-Count|More],
        runs(Ys, Y, 1, More)
    ).

%!  max_member(-Max, +List)
%   Max is the element of List that is last in the standard order.
max_member(Max, List) :-
    max_member(@=<, Max, List).

%!  min_member(-Min, +List)
%   Min is the element of List that is first in the standard order.
min_member(Min, List) :-
    min_member(@=<, Min, List).

%!  max_member(:AtMost, -Max, +List)
%   Max is the first of the greatest elements under the ordering AtMost.
max_member(AtMost, Max, List) :-
    expect_list(List),
    List = [First|Rest],
    greatest(Rest, AtMost, First, Max).

greatest([], _, Max, Max).
greatest([X|Xs], AtMost, Best, Max) :-
    (   call(AtMost, X, Best)
    ->  greatest(Xs, AtMost, Best, Max)
    ;   greatest(Xs, AtMost, X, Max)
    ).

%!  min_member(:AtMost, -Min, +List)
%   Min is the first of the least elements under the ordering AtMost.
min_member(AtMost, Min, List) :-
    expect_list(List),
    List = [First|Rest],
    least(Rest, AtMost, First, Min).

least([], _, Min, Min).
least([X|Xs], AtMost, Best, Min) :-
    (   call(AtMost, Best, X)
    ->  least(Xs, AtMost, Best, Min)
    ;   least(Xs, AtMost, X, Min)
    ).

%!  sum_list(+Numbers, -Sum)
%   Sum is the total of Numbers, added from the left.
sum_list(Numbers, Sum) :-
    expect_list(Numbers),
    add_up(Numbers, 0, Sum).

add_up([], Sum, Sum).
add_up([X|Xs], Sum0, Sum) :-
    Sum1 is Sum0 + X,
    add_up(Xs, Sum1, Sum).

%!  max_list(+Numbers, -Max)
%   Max is the highest of Numbers. Fails if there are none.
max_list(Numbers, Max) :-
    expect_list(Numbers),
    Numbers = [First|Rest],
    highest(Rest, First, Max).

highest([], Max, Max).
highest([X|Xs], Max0, Max) :-
    Max1 is max(Max0, X),
    highest(Xs, Max1, Max).

%!  min_list(+Numbers, -Min)
%   Min is the lowest of Numbers. Fails if there are none.
min_list(Numbers, Min) :-
    expect_list(Numbers),
    Numbers = [First|Rest],
    lowest(Rest, First, Min).

lowest([], Min, Min).
lowest([X|Xs], Min0, Min) :-
    Min1 is min(Min0, X),
    lowest(Xs, Min1, Min).

%!  numlist(+Low, +High, -List)
%   List has the integers from Low to High. Fails if there are none.
numlist(Low, High, List) :-
    (   integer(Low),
        integer(High)
    ->  Low =< High,
        count_up(Low, High, List)
    ;   must_be(integer, Low),
        must_be(integer, High),
        fail
    ).

count_up(Low, High, [Low|Rest]) :-
    (   Low =:= High
    ->  Rest = []
    ;   Next is Low + 1,
        count_up(Next, High, Rest)
    ).

%!  is_set(@Term)
%   Term is a proper list in which no two elements are identical.
is_set(Term) :-
    proper_length(Term, Length),
    sort(Term, Distinct),
    length(Distinct, Length).

%!  list_to_set(+List, -Set)
%   Set is List without the elements that are identical to an earlier one.
list_to_set(List, Set) :-
    expect_list(List),
    with_positions(List, 0, Placed),
    sort(1, @<, Placed, Firsts),
    sort(2, @<, Firsts, InOrder),
    pairs_keys(InOrder, Set).

with_positions([], _, []).
with_positions([X|Xs], Here, [X-Here|Placed]) :-
    There is Here + 1,
    with_positions(Xs, There, Placed).

%!  intersection(+Xs, +Ys, -Common)
%   Common has the elements of Xs that unify with an element of Ys.
intersection(Xs, Ys, Common) :-
    expect_list(Xs),
    present(Xs, Ys, Common).

present([], _, []).
present([X|Xs], Ys, Common) :-
    (   memberchk(X, Ys)
    ->  Common = [X|More]
    ;   Common = More
    ),
    present(Xs, Ys, More).

%!  subtract(+Xs, +Ys, -Left)
%   Left has the elements of Xs that unify with no element of Ys.
subtract(Xs, Ys, Left) :-
    expect_list(Xs),
    absent(Xs, Ys, [], Left).

%!  union(+Xs, +Ys, -Union)
%   Union is the elements of Xs that are not in Ys, followed by Ys.
union(Xs, Ys, Union) :-
    expect_list(Xs),
    absent(Xs, Ys, Ys, Union).

absent([], _, Tail, Tail).
absent([X|Xs], Ys, Tail, Left) :-
    (   memberchk(X, Ys)
    ->  Left = More
    ;   Left = [X|More]
    ),
    absent(Xs, Ys, Tail, More).

%!  subset(+Xs, +Ys)
%   Every element of Xs unifies with an element of Ys.
subset(Xs, Ys) :-
    expect_list(Xs),
    all_present(Xs, Ys).

all_present([], _).
all_present([X|Xs], Ys) :-
    memberchk(X, Ys),
    all_present(Xs, Ys).
