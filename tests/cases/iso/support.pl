% show(+Goal): prints each solution of Goal, or that it fails or raises. It
% keeps to the standard, but for numbervars/3.
show(Goal) :-
    catch(findall(Goal, Goal, Solutions), Ball, true),
    (   nonvar(Ball)
    ->  formal(Ball, Formal),
        show_term(Goal), write(' raises '), show_term(Formal), nl
    ;   Solutions == []
    ->  show_term(Goal), write(' fails'), nl
    ;   show_all(Solutions)
    ).

formal(error(Formal, _), Formal) :- !.
formal(Ball, Ball).

show_all([]).
show_all([Term|Terms]) :- show_term(Term), nl, show_all(Terms).

show_term(Term) :- \+ \+ ( numbervars(Term, 0, _), writeq(Term) ).

main :- case(Goal), show(Goal), fail.
main.
