% same_term/2 can tell whether a term in a closure is built once.

main :-
    maplist(=(point(1, 2)), [First, Second]),
    ( same_term(First, Second) -> print(once) ; print(twice) ), nl.
