:- include('../harness').

% show_standard(+Goal, +Key): prints each solution of a case, or that it fails or
% raises. It keeps to the standard, but for numbervars/3.
show_standard(Goal, Key) :-
    catch(findall(Goal, run_case(Key), Solutions), Ball, true),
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

main :- case_key([], Goal, Key), show_standard(Goal, Key), fail.
main.
