:- module(shapes, [area/2]).

area(Square, Area) :- side(Square, Side), Area is Side * Side.
side(square(Side), Side).
