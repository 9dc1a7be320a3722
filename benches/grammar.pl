% Grammars: writes JSON documents with one, and reads them back with another.
% options: -- 3

:- use_module(library(dcg/basics)).

document(0, N, Value) :-
    !,
    Kind is N mod 4,
    nth0(Kind, [N, string(`some "quoted" text`), true, null], Value).
document(Depth, N, Value) :-
    Below is Depth - 1,
    findall(Child, (between(1, 3, I), M is (N * 7 + I) mod 100003, document(Below, M, Child)), Children),
    (   N mod 2 =:= 0
    ->  Value = array(Children)
    ;   pairs_keys_values(Members, [`name`, `kind`, `contents`], Children),
        Value = object(Members)
    ).

show(array(Values)) --> "[", show_all(Values), "]".
show(object(Members)) --> "{ ", show_all(Members), " }".
show(Key-Value) --> show(string(Key)), ": ", show(Value).
show(string(Codes)) --> "\"", escaped(Codes), "\"".
show(true) --> "true".
show(null) --> "null".
show(N) --> { integer(N) }, integer(N).

show_all([Value]) --> !, show(Value).
show_all([Value|Values]) --> show(Value), ", ", show_all(Values).

escaped([]) --> [].
escaped([0'"|Codes]) --> !, "\\\"", escaped(Codes).
escaped([Code|Codes]) --> [Code], escaped(Codes).

json(Value) --> blanks, value(Value), blanks.

value(object(Members)) --> "{", !, members(Members), "}".
value(array(Values)) --> "[", !, elements(Values), "]".
value(string(Codes)) --> "\"", !, characters(Codes).
value(true) --> "true", !.
value(false) --> "false", !.
value(null) --> "null", !.
value(N) --> integer(N).

members([Key-Value|Members]) -->
    json(string(Key)), ":", json(Value),
    (   ","
    ->  members(Members)
    ;   { Members = [] }
    ).

elements([Value|Values]) --> json(Value), more_elements(Values).

more_elements(Values) --> ",", elements(Values).
more_elements([]) --> [].

characters([]) --> "\"", !.
characters([Code|Codes]) --> "\\", !, [Code], characters(Codes).
characters([Code|Codes]) --> [Code], characters(Codes).

numbers(array(Values)) --> !, foldl(numbers, Values).
numbers(object(Members)) --> !, { pairs_values(Members, Values) }, foldl(numbers, Values).
numbers(N) --> { integer(N) }, !, [N].
numbers(_) --> [].

round(N, Length0-Sum0, Length-Sum) :-
    document(5, N, Document),
    once(phrase(show(Document), Codes)),
    once(phrase(json(Parsed), Codes)),
    Parsed == Document,
    phrase(numbers(Parsed), Numbers),
    sum_list(Numbers, Own),
    length(Codes, Count),
    Length is Length0 + Count,
    Sum is Sum0 + Own.

main :-
    size(Count),
    numlist(1, Count, Rounds),
    foldl(round, Rounds, 0-0, Length-Sum),
    format("~d characters, sum ~d~n", [Length, Sum]).

size(Size) :-
    current_prolog_flag(argv, Argv),
    last(Argv, Argument),
    atom_number(Argument, Size),
    !.
size(400).
