count([], Count, Count).
count([Item|Items], Count, Total) :-
    Next is Count + 1,
    count(Items, Next, Totl).

likes(Anyone, prolog).

greeting(Name) --> [hello].

:- style_check(-singleton).
ignored(X).
:- style_check(+singleton).
heeded(X).
