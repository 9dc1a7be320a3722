:- module(stack, [push/3, pop/3]).

push(Item, Stack, [Item|Stack]).
pop([Item|_], Item).
