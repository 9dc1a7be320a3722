% File names that look special, and reads and writes that go wrong.

:- include('../walk').

lines(Text, Lines) :-
    open_string(Text, S),
    findall(Line, ( repeat, read_line_to_string(S, Line), ( Line == end_of_file -> !, fail ; true ) ), Lines).

works(tilde, directory_file_path/3, directory_file_path(trash, '~notes', 'trash/~notes')).
works(tilde, is_absolute_file_name/1, \+ is_absolute_file_name('~notes')).
works(tilde, delete_directory_and_contents/1,
      ( make_directory(d), put_file('d/~x', ''), put_file('~x', ''), delete_directory_and_contents(d), exists_file('~x') )).
works(tilde, absolute_file_name/2, ( absolute_file_name('~x', Path), absolute_file_name('./~x', Path) )).

works(expand_file_name/2, '$NAME', ( setenv(folder, data), expand_file_name('$folder/${folder}x', ['data/datax']) )).
works(expand_file_name/2, 'an unset variable', raises(expand_file_name('$unset_name/x', _), existence_error(variable, _))).
works(expand_file_name/2, 'a home with a wildcard', ( setenv('HOME', 'a*'), expand_file_name('~/x', ['a*/x']) )).
works(expand_file_name/2, 'an unknown user', raises(expand_file_name('~no_such_user', _), existence_error(user, _))).
works(expand_file_name/2, 'a quoted wildcard', ( put_file(ab, ''), expand_file_name('a\\*', ['a*']) )).
works(setenv/2, 'TZ', ( setenv('TZ', 'JST-9'), format_time(atom('09'), '%H', 0) )).

works(access_file/2, execute, ( put_file(f, ''), \+ access_file(f, execute), shell('chmod +x f'), access_file(f, execute) )).
works(access_file/2, 'write, below a file', ( put_file(f, ''), \+ access_file('f/g', write) )).
works(access_file/2, 'write, in no folder', \+ access_file('absent/g', write)).

works(read_line_to_string/2, 'CR at either end', lines('a\r\r\n\rb\rc\n\r', ["a", "b\rc"])).
works(call_with_time_limit/2, 'a read that waits',
      ( open(pipe('exec sleep 1'), read, S), catch(( call_with_time_limit(0.01, get_char(S, _)), fail ), time_limit_exceeded, true) )).
