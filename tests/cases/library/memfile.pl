% Memory files: modes, encodings and edits.
:- use_module(library(memfile)).

main :-
    new_memory_file(File),
    forall(member(Mode-Text, [write-'caf\u00e9', append-'\nau lait', update-'C', insert-'> ']),
           ( open_memory_file(File, Mode, Out), write(Out, Text), close(Out) )),
    show((size_memory_file(File, Size), size_memory_file(File, Bytes, octet)), Size-Bytes),
    delete_memory_file(File, 5, 1),
    insert_memory_file(File, 5, f('E')),
    show(memory_file_to_atom(File, Atom), Atom),
    show(memory_file_substring(File, 2, 3, After, Part), Part-After),
    show(memory_file_line_position(File, 2, 1, Offset), Offset),
    show(insert_memory_file(File, 99, x), _),
    open_memory_file(File, read, In),
    show(refusal(open_memory_file(File, write, _), A), A),
    show(read_line_to_string(In, Line), Line),
    close(In),
    free_memory_file(File),
    show(refusal(size_memory_file(File, _), B), B),
    atom_to_memory_file(fixed, Fixed),
    show(refusal(insert_memory_file(Fixed, 0, x), C), C).

refusal(Goal, Action-Type) :-
    catch(Goal, error(permission_error(Action, Type, _), _), true).

show(Goal, Result) :-
    (   catch(Goal, error(Error, _), true)
    ->  ( var(Error) -> print(Result) ; print(Error) )
    ;   write(failed)
    ),
    nl.
