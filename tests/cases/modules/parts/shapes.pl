:- module(shapes, [area/2, perimeter/2, sides/2, shape//1, op(700, xfx, has)]).

:- multifile user:description/2.

area(square(S), A) :- product(S, S, A).
perimeter(square(S), P) :- product(4, S, P).
sides(square(_), 4).
shape(square(S)) --> [square, S].

product(A, B, C) :- C is A * B.

user:description(shapes, plane).
