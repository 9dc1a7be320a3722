:- include('../support').
:- include('../scratch').

files :-
    make_directory_path('a/b'),
    put_file('a/b/f', x),
    copy_directory(a, c),
    link_file('c/b/f', link, symbolic),
    show(link_file(a, b, soft)),
    chmod(link, +ux),
    show(access_file('c/b/f', execute)),
    chmod(link, [urw, gr]),
    show(access_file('c/b/f', execute)),
    set_time_file(link, _, [modified(1000)]),
    show(set_time_file('c/b/f', [modified(_)], [])).

main :-
    in_scratch(files),
    show(relative_file_name('/a/b/c', '/a/d/e', _)),
    show(relative_file_name(_, '/a/d/e', '../b/c')).
