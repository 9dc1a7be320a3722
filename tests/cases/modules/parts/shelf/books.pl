:- module(books, [book/1, author/1]).

book(tome).
author(someone).
