% A module keeps its operators to itself, but for those that it exports or gives to user.
:- use_module(parts/notation).

main :-
    shown_inside,
    forall(member(Name, [inner, exported, everywhere]),
           ( findall(Priority, current_op(Priority, _, Name), Priorities), format('~a ~w~n', [Name, Priorities]) )),
    current_op(Inner, _, notation:inner), writeln(Inner),
    set_module(heir:base(notation)),
    term_string(Term, "a inner b", [module(heir)]),
    writeq(Term), nl,
    write_term(Term, [module(notation)]), nl.
