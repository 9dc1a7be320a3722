% Import lists, reexport, exported operators, search paths and loading while running.
:- include('../harness').
:- use_module(parts/geometry).
:- use_module(library(lists), [sum_list/2 as total]).

:- multifile description/2.
description(main, solid).

square has corners.
product(mine, mine, mine).

:- dynamic note/1.
shared(Notes) :-
    \+ caller:note(_),
    assertz(caller:note(1)),
    assertz(stranger:note(2)),
    findall(Note, note(Note), Notes).

say(X) :- writeln(X).

main :- show_cases.

case(area(square(3), _)).
case(border(square(3), _)).
case(perimeter(square(3), _)).
case(sides(_, _)).
case(shapes:sides(square(1), _)).
case(phrase(shape(_), [square, 2])).
case(product(_, _, _)).
case(_ has _).
case(each(say, [1, 2])).
case(whose(x)).
case(@(geometry:whose(x), other)).
case(total([1, 2], _)).
case(description(_, _)).
case(shared(_)).
case(book(_)).
case(author(_)).
case(found(_)).
case(module_property(books, class(_))).
case(predicate_property(area(_, _), imported_from(_))).
case(( ensure_loaded(parts(plain)), ensure_loaded(parts(plain)), plain(_) )).
case(( consult(parts(plain)), plain(_) )).
case(consult(parts(missing))).
case(( set_module(child:base(books)), child:author(_) )).

% A build cannot read past a change to the search path, so this follows the cases.
:- prolog_load_context(directory, Here),
   atom_concat(Here, '/parts', Parts),
   assertz(file_search_path(parts, Parts)).
file_search_path(shelf, parts(shelf)).

:- use_module(shelf(books), [book/1]).

:- if(exists_source(shelf(missing))).
found(missing).
:- elif(( exists_source(library(lists)), exists_source(parts(plain)) )).
found(both).
:- else.
found(neither).
:- endif.
