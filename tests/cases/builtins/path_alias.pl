% The alias path stands for the folders of the variable PATH.

main :-
    setenv('PATH', '/no/such/folder:/bin'),
    findall(Path, expand_file_search_path(path(sh), Path), Paths),
    writeln(Paths),
    absolute_file_name(path(sh), Shell, [access(execute)]),
    writeln(Shell),
    (   absolute_file_name(path('no such program'), _, [access(execute), file_errors(fail)])
    ->  writeln(found)
    ;   writeln(missing)
    ).
