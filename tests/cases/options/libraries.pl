% The options of the libraries. Those of csv, clpfd and plunit's tests have cases of their own.

:- include('../walk').

tree :-
    maplist(make_directory_path, ['d/src', 'd/.hid']),
    forall(member(File, ['d/src/a.pl', 'd/b.txt']), put_file(File, '')),
    shell('ln -s src d/link').

members(Options, Paths) :-
    tree,
    findall(Path, directory_member(d, Path, Options), Found),
    msort(Found, Paths).

finds(Spec, Options, Relative) :-
    tree,
    absolute_file_name(Spec, Path, Options),
    absolute_file_name(Relative, Path).

typed:opt_type(v, verbose, boolean).

works(directory_member/3, access(_), members([access(execute), hidden(false)], ['d/link', 'd/src'])).
works(directory_member/3, exclude(_), members([exclude('*[kt]')], ['d/.hid', 'd/src'])).
works(directory_member/3, exclude_directory(_), members([recursive(true), exclude_directory(src), matches('a*')], ['d/link/a.pl'])).
works(directory_member/3, extensions(_), members([extensions([txt])], ['d/b.txt'])).
works(directory_member/3, file_errors(error), raises(directory_member(no, _, [file_errors(error)]), existence_error(_, _))).
works(directory_member/3, file_errors(fail), heard(\+ directory_member(no, _, [file_errors(fail)]), [])).
works(directory_member/3, file_errors(warning), heard(\+ directory_member(no, _, []), [warning-_])).
works(directory_member/3, file_type(directory), members([file_type(directory)], ['d/.hid', 'd/link', 'd/src'])).
works(directory_member/3, file_type(prolog), members([recursive(true), file_type(prolog)], ['d/link/a.pl', 'd/src/a.pl'])).
works(directory_member/3, follow_links(_), members([recursive(true), follow_links(false), matches('a*')], ['d/src/a.pl'])).
works(directory_member/3, hidden(_), members([hidden(false)], ['d/b.txt', 'd/link', 'd/src'])).
works(directory_member/3, matches(_), members([matches = 'b*'], ['d/b.txt'])).
works(directory_member/3, 'recursive(_), with a link that leads back',
      ( make_directory(d), shell('ln -s ../d d/up'), members([recursive(true), matches(up)], ['d/up']) )).

works(absolute_file_name/3, access(_), raises(finds(absent, [access(read)], _), existence_error(_, _))).
works(absolute_file_name/3, expand(_), finds('d/*.txt', [expand(true)], 'd/b.txt')).
works(absolute_file_name/3, extensions(_), finds('d/b', [extensions([pl, '.txt']), access(read)], 'd/b.txt')).
works(absolute_file_name/3, file_errors(_), \+ finds(absent, [access(read), file_errors(fail)], _)).
works(absolute_file_name/3, file_type(prolog), finds('d/src/a', [file_type(prolog), access(read)], 'd/src/a.pl')).
works(absolute_file_name/3, file_type(directory), \+ finds('d/b.txt', [file_type(directory), file_errors(fail)], _)).
works(absolute_file_name/3, file_type(regular), \+ finds(d, [file_type(regular), file_errors(fail)], _)).
works(absolute_file_name/3, file_type(unknown), raises(finds(d, [file_type(unknown)], _), domain_error(file_type, _))).
works(absolute_file_name/3, relative_to(_), finds('b.txt', [relative_to(d)], 'd/b.txt')).
works(absolute_file_name/3, solutions(_), findall(P, absolute_file_name(a, P, [extensions([x, y]), solutions(all)]), [_, _])).
works(wildcard_match/3, case_sensitive(_), wildcard_match('A*', ab, [case_sensitive(false)])).

works(read_file_to_codes/3, encoding = octet, ( put_file(f, '\xc3\\xa9\'), read_file_to_codes(f, [195, 169], [encoding = octet]) )).
works(read_file_to_codes/3, extensions(_), ( put_file('f.txt', a), read_file_to_codes(f, [97], [extensions([txt])]) )).
works(read_file_to_codes/3, tail(_), ( put_file(f, a), read_file_to_codes(f, [97|end], [tail(end)]) )).
works(read_file_to_terms/3, var_prefix(_), ( put_file(f, 'A. '), read_file_to_terms(f, [T], [var_prefix(true)]), T == 'A' )).
works(read_file_to_terms/3, variable_names(_), ( put_file(f, 'f(A). g(B, C). '), read_file_to_terms(f, [_, _], [variable_names(_)]) )).
works(phrase_from_file/3, encoding(_), ( put_file(f, '\xe9\'), phrase_from_file([233], f, [encoding(iso_latin_1)]) )).

works(argv_options/3, '--password', argv_options(['--password=007', '--n=007'], [], [password("007"), n(7)])).
works(argv_options/4, options_after_arguments(_), argv_options(typed:[a, '-v'], [a, '-v'], [], [options_after_arguments(false)])).
refused(argv_options/4, unknown_option(pass), argv_options([], _, _, [unknown_option(pass)])).

works(alarm/4, install(_), ( alarm(0, throw(rang), Id, [install(false)]), sleep(0.01), remove_alarm(Id) )).
works(alarm/4, remove(_), ( alarm(0, true, Id, [remove(true)]), repeat, sleep(0.01), \+ current_alarm(_, _, Id, _) )).
works(md5_hash/3, encoding(_), ( md5_hash('\xe9\', Hash, [encoding(octet)]), \+ md5_hash('\xe9\', Hash, []) )).
works(reduced/3, size_limit(_), findall(X, reduced(X, member(X, [1, 2, 3, 1]), [size_limit(1)]), [1, 2, 3, 1])).

works(set_test_options/1, unknown, raises(set_test_options([misspelt(1)]), domain_error(_, _))).
works(test/2, exception(_), verdict('test(t, exception(e)) :- throw(e).', passed)).
works(test/2, unknown, verdict('test(t, trows(e)).', failed)).
works(test/2, occurs_check(true), verdict('test(t, [occurs_check(true), fail]) :- X = f(X).', passed)).
refused(set_test_options/1, Option, set_test_options([Option])) :-
    member(Option, [load(never), occurs_check(all), run(make), sto(true)]).
harmless(set_test_options/1, Option, 'it changes no verdict', set_test_options([Option])) :-
    member(Option, [cleanup(true), concurrent(true), format(log), jobs(2), output(silent), show_blocked(true)]).

verdict(Test, Verdict) :-
    gensym(unit, Unit),
    format(atom(Text), ':- begin_tests(~w). ~w :- end_tests(~w).', [Unit, Test, Unit]),
    loaded('f.pl', Text),
    (   run_tests(Unit)
    ->  Verdict = passed
    ;   Verdict = failed
    ).
