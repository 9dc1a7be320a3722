% Random numbers, choices and orders, from the generator that arithmetic uses.

:- module(random,
          [ getrand/1, maybe/0, maybe/1, maybe/2, random/1, random/3,
            random_between/3, random_member/2, random_numlist/4,
            random_perm2/4, random_permutation/2, random_select/3,
            random_subseq/3, randseq/3, randset/3, setrand/1
          ]).

%!  random(-Float)
%   Float is strictly between 0.0 and 1.0.
random(Float) :-
    Float is random_float.

%!  random_between(+Low, +High, -Integer)
%   Integer is from Low to High, both included. Fails if there is none.
random_between(Low, High, Integer) :-
    (   integer(Low),
        integer(High)
    ->  Low =< High,
        Integer is Low + random(High - Low + 1)
    ;   must_be(integer, Low),
        must_be(integer, High)
    ).

%!  random(+Low, +High, -Number)
%   Number is from Low up to but not including High: an integer if both are.
random(Low, High, Number) :-
    (   integer(Low),
        integer(High)
    ->  Number is Low + random(High - Low)
    ;   must_be(number, Low),
        must_be(number, High),
        Number is Low + (High - Low) * random_float
    ).

%!  getrand(-State)
%   State is a term from which setrand/1 resumes the current sequence.
getrand(State) :-
    random_property(state(State)).

%!  setrand(+State)
%   Restores a State from getrand/1, or seeds the generator from rand(A, B, C).
setrand(State) :-
    (   nonvar(State),
        State = rand(A, B, C)
    ->  Seed is A << 30 + B << 15 + C,
        set_random(seed(Seed))
    ;   set_random(state(State))
    ).

%!  maybe
%   Succeeds half of the time.
maybe :-
    random(2) =:= 0.

%!  maybe(+Probability)
%   Succeeds with this Probability.
maybe(Probability) :-
    must_be(between(0.0, 1.0), Probability),
    random_float < Probability.

%!  maybe(+K, +N)
%   Succeeds K times in N.
maybe(K, N) :-
    must_be(nonneg, K),
    must_be(nonneg, N),
    (   K =< N
    ->  random(N) < K
    ;   domain_error(not_less_than_zero, N - K)
    ).

%!  random_perm2(?A, ?B, ?X, ?Y)
%   X and Y are A and B, in either order.
random_perm2(A, B, X, Y) :-
    (   maybe
    ->  X = A,
        Y = B
    ;   X = B,
        Y = A
    ).

%!  random_member(-X, +List)
%   X is one element of List. Fails if there is none.
random_member(X, List) :-
    random_index(List, Index),
    nth1(Index, List, X).

random_index(List, Index) :-
    (   proper_length(List, Length)
    ->  random_between(1, Length, Index)
    ;   must_be(list, List)
    ).

%!  random_select(?X, ?List, ?Rest)
%   Takes one element X out of List, or puts X somewhere into Rest.
random_select(X, List, Rest) :-
    (   is_list(List)
    ->  random_index(List, Index)
    ;   must_be(list_or_partial_list, List),
        random_index([X|Rest], Index)
    ),
    nth1(Index, List, X, Rest).

%!  random_subseq(?List, ?Chosen, ?Others)
%   Deals each element of List to Chosen or Others. Given only those two, it
%   interleaves them, and fails if a turn falls to one that has run out.
random_subseq([], [], []).
random_subseq([X|Xs], Chosen, Others) :-
    (   maybe
    ->  Chosen = [X|More],
        random_subseq(Xs, More, Others)
    ;   Others = [X|More],
        random_subseq(Xs, Chosen, More)
    ).

%!  random_permutation(?List, ?Shuffled)
%   Either list is the other in a random order.
random_permutation(List, Shuffled) :-
    (   is_list(List)
    ->  shuffle(List, Shuffled)
    ;   must_be(list_or_partial_list, List),
        must_be(list, Shuffled),
        shuffle(Shuffled, List)
    ).

shuffle(List, Shuffled) :-
    map_list_to_pairs(random_key, List, Pairs),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Shuffled).

random_key(_, Key) :-
    Key is random_float.

%!  randset(+K, +N, -Set)
%   Set is an ordered set of K integers from 1 to N. Fails if K exceeds N.
randset(K, N, Set) :-
    must_be(nonneg, K),
    must_be(integer, N),
    K =< N,
    First is N - K + 1,
    empty_assoc(None),
    sample(First, N, None, Chosen),
    assoc_to_keys(Chosen, Set).

% Floyd's sampling: one draw for each element, however large N is.
sample(Bound, N, Chosen0, Chosen) :-
    (   Bound > N
    ->  Chosen = Chosen0
    ;   random_between(1, Bound, Draw),
        (   get_assoc(Draw, Chosen0, _)
        ->  put_assoc(Bound, Chosen0, chosen, Chosen1)
        ;   put_assoc(Draw, Chosen0, chosen, Chosen1)
        ),
        Next is Bound + 1,
        sample(Next, N, Chosen1, Chosen)
    ).

%!  randseq(+K, +N, -List)
%   As randset/3, in a random order.
randseq(K, N, List) :-
    randset(K, N, Set),
    shuffle(Set, List).

%!  random_numlist(+Probability, +Low, +High, -List)
%   List has each integer from Low to High with this Probability, ascending.
random_numlist(Probability, Low, High, List) :-
    must_be(between(0.0, 1.0), Probability),
    must_be(integer, High),
    findall(X, ( between(Low, High, X), random_float < Probability ), List).
