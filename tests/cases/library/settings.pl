:- include('../support').
:- include('../scratch').
:- use_module(library(settings)).

:- setting(rows, integer, 2 + 3, 'Rows to show').
:- setting(title, atom, top + setting(rows), 'The heading').

main :-
    show(setting(_, _)),
    show(set_setting(rows, many)),
    show(setting(columns, _)),
    listen(settings(Change), writeln(Change)),
    set_setting(rows, 7),
    list_settings(user),
    in_scratch(( save_settings(saved), restore_setting(rows), load_settings(saved) )),
    show(setting(title, _)).
