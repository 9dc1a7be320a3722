% Inputs on which quadratic work would take minutes.

:- use_module(library(clpfd)).

main :-
    field_of_many_lines,
    many_vertices,
    many_holes.

field_of_many_lines :-
    findall(Code, ( between(1, 4000, _), member(Code, `ab\n`) ), Codes),
    format(string(Text), '"~s",1~n', [Codes]),
    open_string(Text, Stream),
    csv_options(Options, []),
    csv_read_row(Stream, row(Field, 1), Options),
    atom_length(Field, Length),
    writeln(Length).

many_vertices :-
    numlist(1, 10000, [First|Others]),
    vertices_edges_to_ugraph(Others, [First-First, First-2], Graph),
    del_vertices(Graph, Others, Left),
    writeln(Left).

many_holes :-
    findall(Value, ( between(1, 10000, N), Value is -2 * N ), Values),
    list_to_fdset(Values, Set),
    X in_set Set,
    Y #= abs(X),
    fd_size(Y, Size),
    writeln(Size).
