% Sets that keep their elements on backtracking. Variants count as one element.
%
% A set is nb_set(Buckets, Size), a hash table changed in place. A bucket is
% `end` or link(Element, Bucket), and grows at its end, so that adding an element
% copies nothing else.

:- module(nb_set,
          [ add_nb_set/2, add_nb_set/3, empty_nb_set/1, gen_nb_set/2,
            nb_set_to_list/2, size_nb_set/2
          ]).

%!  empty_nb_set(?Set)
%   Set is a new set if unbound, and otherwise has no elements.
empty_nb_set(Set) :-
    (   var(Set)
    ->  empty_buckets(16, Buckets),
        Set = nb_set(Buckets, 0)
    ;   size_nb_set(Set, 0)
    ).

empty_buckets(Count, Buckets) :-
    length(Ends, Count),
    maplist(=(end), Ends),
    Buckets =.. [buckets|Ends].

%!  size_nb_set(+Set, -Size)
%   Set has Size elements.
size_nb_set(nb_set(_, Size), Size).

%!  add_nb_set(+Term, +Set)
%   Adds a copy of Term to Set, unless it is there.
add_nb_set(Term, Set) :-
    add_nb_set(Term, Set, _).

%!  add_nb_set(+Term, +Set, ?New)
%   As add_nb_set/2, where New is `true` if Term was absent and `false` if not.
%   Nothing is added when New is given as `false`.
add_nb_set(Term, Set, New) :-
    copy_term_nat(Term, Element),
    Set = nb_set(Buckets, Size0),
    (   vacancy(Buckets, Element, Holder, Position)
    ->  New = true,
        nb_setarg(Position, Holder, link(Element, end)),
        Size is Size0 + 1,
        nb_setarg(2, Set, Size),
        make_room(Set)
    ;   New = false
    ).

% Element belongs in argument Position of Holder. Fails if it is present.
vacancy(Buckets, Element, Holder, Position) :-
    copy_term(Element, Numbered),
    numbervars(Numbered, 0, _),
    term_hash(Numbered, Hash),
    functor(Buckets, _, Count),
    Start is Hash mod Count + 1,
    bucket_end(Buckets, Start, Element, Holder, Position).

bucket_end(Term, Index, Element, Holder, Position) :-
    arg(Index, Term, Bucket),
    (   Bucket = link(Other, _)
    ->  Other \=@= Element,
        bucket_end(Bucket, 2, Element, Holder, Position)
    ;   Holder = Term,
        Position = Index
    ).

% The buckets are the arguments of one term, which limits their number.
make_room(Set) :-
    Set = nb_set(Buckets, Size),
    functor(Buckets, _, Count),
    (   Size > Count,
        Larger is min(4 * Count, 1 << 23),
        Larger > Count
    ->  findall(Element, element(Buckets, Element), Elements),
        empty_buckets(Larger, Empty),
        nb_setarg(1, Set, Empty),
        nb_setarg(2, Set, 0),
        forall(member(Element, Elements), add_nb_set(Element, Set))
    ;   true
    ).

element(Buckets, Element) :-
    Buckets =.. [_|All],
    member(Bucket, All),
    linked(Bucket, Element).

linked(link(Element, _), Element).
linked(link(_, Bucket), Element) :-
    linked(Bucket, Element).

%!  nb_set_to_list(+Set, -List)
%   List has the elements of Set, in the standard order of terms.
nb_set_to_list(nb_set(Buckets, _), List) :-
    findall(Element, element(Buckets, Element), Elements),
    sort(Elements, List).

%!  gen_nb_set(+Set, ?Element)
%   Element is in Set. Solutions come in the standard order of terms.
gen_nb_set(Set, Element) :-
    nb_set_to_list(Set, List),
    member(Element, List).
