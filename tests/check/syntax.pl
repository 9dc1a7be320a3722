% Every syntax error is reported, and a predicate whose clause was lost is not called undefined.

greet(Name) :- write (Name).

area(R, A) :- A is pi * R * R
volume(R, V) :- V is R ** 3.

main :- greet(world), area(1, _).
