:- include('../support').
:- use_module(library(strings)).

letter(To, Text) :-
    Text = {|string(To)||
           | Dear {To},
           |   from {From,us}
           |}.

main :-
    show(letter(you, _)),
    show(interpolate_string("{A} {b} {@write(c)}", _, ['A' = 1], [goals(true)])),
    show(interpolate_string("{A}", _, [], [])),
    show(dedent_lines("\ta\n\n    b\n", _, [tab(8)])),
    show(indent_lines("> ", "a\n \nb\n", _)),
    show(string_lines("a\n\nb\n", _)),
    show(string_lines(_, [a, 1])).
