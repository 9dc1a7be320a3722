:- use_module(library(lazy_lists)).

count(From, Next, From) :-
    From < 3,
    writeln(computing(From)),
    Next is From + 1.

main :-
    lazy_list(count, 0, Counted),
    \+ \+ Counted = [_, _|_],
    lazy_list_length(Counted, Length),
    writeln(Length),
    lazy_findall(2, N, between(1, inf, N), Numbers),
    nth1(5, Numbers, Fifth),
    writeln(Fifth),
    open_string("a\nb\nc", In),
    lazy_list(lazy_read_lines(In, [chunk(2), as(atom)]), Lines),
    forall(member(Line, Lines), writeln(Line)).
