:- include('../support').
:- include('../scratch').
:- use_module(library(persistency)).

:- persistent stock(item:atom, count:any).

journal :-
    read_file_to_string(db, Text, []),
    split_string(Text, "\n", "", [_Created|Lines]),
    print(Lines),
    nl.

changes :-
    db_attach(db, []),
    assert_stock(nut, 1),
    assert_stock('Bolt', f(X, X, _, "s")),
    asserta_stock(pin, 3),
    show(assert_stock(1, 1)),
    retract_stock(nut, _),
    retractall_stock(pin, _),
    journal,
    db_detach,
    db_attach(db, []),
    show(stock(_, _)),
    db_sync(gc),
    journal,
    db_detach.

% SWI-Prolog would join the two entries on one line.
damage :-
    put_file(db, 'created(1).\nassert(stock(a,1)).'),
    db_attach(db, [sync(close)]),
    assert_stock(b, 2),
    journal,
    db_detach,
    put_file(db, 'created(1).\nassert(stock(a,1)).\nassert(sto'),
    catch(db_attach(db, []), error(syntax_error(_), _), writeln(refused)),
    show(assert_stock(c, 3)),
    journal.

main :-
    in_scratch(changes),
    in_scratch(damage).
