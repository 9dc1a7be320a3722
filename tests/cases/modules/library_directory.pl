% library(File) is also looked for in the folders that library_directory/1 gives.

:- prolog_load_context(directory, Here),
   directory_file_path(Here, parts, Parts),
   assertz(library_directory(Parts)).
:- use_module(library(shapes)).
:- use_module(library(lists)).

main :-
    area(square(3), Area),
    writeln(Area),
    absolute_file_name(library(shapes), Path, [extensions([pl]), access(read)]),
    file_base_name(Path, Name),
    writeln(Name),
    (   exists_source(library(no_such_shapes))
    ->  writeln(found)
    ;   writeln(missing)
    ).
