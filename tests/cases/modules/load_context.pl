% What hooks and directives are told about the load, and what they may return.

term_expansion(nested, [[p(1), p(2)], p(3)]).
term_expansion(here, line(Line)) :-
    prolog_load_context(term_position, Position),
    stream_position_data(line_count, Position, Line).

goal_expansion(has_feature, true).

nested.
here.

:- if(has_feature).
feature(on).
:- else.
feature(off).
:- endif.

main :-
    forall(( p(X) ; line(X) ; feature(X) ), writeln(X)).
