% Files, directories, their names, and the environment.

:- include('../support').

file_search_path(data, 'd/e').

touch(File) :- open(File, write, Out), write(Out, abc), close(Out).

% The part of a path below the working directory.
found(Spec, Options, Relative) :-
    absolute_file_name(Spec, Path, Options),
    working_directory(Here, Here),
    atom_concat(Here, Relative, Path).

enter(Directory) :- working_directory(_, Directory).

temporary(Extension) :-
    tmp_file_stream(File, Out, [extension(txt)]),
    close(Out),
    file_name_extension(_, Extension, File),
    delete_file(File).

main :-
    forall(member(Name, ['a/b/', /, a, '/a', 'a//b.c.d', 'a.b/c']),
           show(( file_directory_name(Name, _), file_base_name(Name, _), file_name_extension(_, _, Name) ))),
    show(file_name_extension(a, pl, _)),
    show(file_name_extension('a.pl', '.pl', _)),
    show(file_name_extension(_, pl, 'a.txt')),
    show(directory_file_path('a/', b, _)),
    show(directory_file_path(a, '/b', _)),
    show(directory_file_path(a, _, 'a/b/c')),
    show(directory_file_path(_, _, 'a/b')),
    show(absolute_file_name('/a/./b/../c', _)),
    make_directory_path('d/e'),
    maplist(touch, ['d/one.pl', 'd/two.txt', 'd/e/three.pl']),
    show(exists_file(d)), show(exists_directory(d)), show(size_file('d/one.pl', _)),
    show(access_file('d/new', write)), show(access_file('d/new', read)),
    show(same_file('d/one.pl', 'd/e/../one.pl')),
    show(expand_file_name('d/*.{pl,t?t}', _)),
    show(expand_file_name('*/*/[s-u]*', _)),
    show(found('d/one', [file_type(prolog), access(read)], _)),
    show(found(data(three), [extensions([txt, pl]), access(exist)], _)),
    show(found(one, [relative_to(d), extensions([a, b]), solutions(all)], _)),
    show(found(data(four), [access(read)], _)),
    show(found(four, [access(read), file_errors(fail)], _)),
    copy_file('d/one.pl', 'd/e'),
    rename_file('d/two.txt', 'd/e/two.txt'),
    show(directory_files('d/e', _)),
    show(directory_member(d, _, [recursive(true), extensions([pl])])),
    show(delete_file(none)), show(delete_directory(d)), show(size_file(_, _)), show(enter(none)),
    delete_directory_and_contents(d),
    show(exists_directory(d)),
    show(temporary(_)),
    setenv('SOME_NAME', 12), show(getenv('SOME_NAME', _)),
    unsetenv('SOME_NAME'), show(getenv('SOME_NAME', _)),
    show(setenv('A=B', c)).
