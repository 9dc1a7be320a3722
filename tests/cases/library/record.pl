:- include('../support').
:- use_module(library(record)).

:- record point(x:integer=0, y:integer=0), line(from:point, label=none).

main :-
    show(make_point([y(2)], _)),
    show(make_point([z(1), x(3)], _, _)),
    show(make_point([x(a)], _)),
    show(make_line([from(here)], _)),
    show(set_x_of_point(1, point(0, 2), _)),
    show(point_data(_, point(1, 2), _)),
    show(is_line(line(point(1, 2), _))),
    show(is_line(line(point(1, b), _))),
    default_point(Point),
    \+ \+ nb_set_y_of_point(5, Point),
    show(point_y(Point, _)).
