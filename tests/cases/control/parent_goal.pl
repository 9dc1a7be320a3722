% prolog_frame_attribute/3 finds the nearest running goal that unifies with a pattern.

main :-
    styled(outer, ( show(_), styled(inner, ( show(_), show(outer), show(other) )), show(_) )),
    show(_),
    styled(Late, ( Late = bound, show(_) )),
    forall(( member(Style, [a, b]), styled(Style, member(_, [1, 2])) ), show(_)),
    nested(2).

styled(Style, Goal) :- call(Goal), keep(Style).

keep(_).

show(Style) :-
    prolog_current_frame(Frame),
    (   prolog_frame_attribute(Frame, parent_goal, styled(Style, _))
    ->  writeln(Style)
    ;   writeln(none)
    ).

nested(0).
nested(N) :-
    N > 0,
    prolog_current_frame(Frame),
    (   prolog_frame_attribute(Frame, parent_goal, nested(Found))
    ->  writeln(N-Found)
    ;   writeln(N-none)
    ),
    M is N - 1,
    nested(M),
    keep(N).
