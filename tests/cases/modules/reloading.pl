% Which ways of loading read a file again.

version(Number) :-
    setup_call_cleanup(open('version.pl', write, Stream),
                       portray_clause(Stream, (:- format('loading ~w~n', [Number]))),
                       close(Stream)).

main :-
    version(1), load_files(version, [if(changed)]), load_files(version, [if(changed)]),
    version(2), load_files(version, [if(not_loaded)]), writeln(changed), load_files(version, [if(changed)]),
    version(3), make, make.
