% Built-ins that few programs call.

:- include('../support').

:- table even/1.

even(0).
even(N) :- between(1, 3, N), M is N - 1, not_exists(even(M)).

step(N, M) :- M is N + 1.

round_trip(Term) :-
    fast_term_serialized(Term, String),
    fast_term_serialized(Copy, String),
    Copy =@= Term.

through_file(Terms) :-
    tmp_file_stream(binary, File, Out),
    fast_write(Out, f("é", 'a\0\b')),
    fast_write(Out, [1.5]),
    close(Out),
    open(File, read, In, [type(binary)]),
    wait_for_input([In], [_], 0),
    length(Terms, 3),
    maplist(fast_read(In), Terms),
    close(In).

in_trie(Key, Count) :-
    trie_new(Trie),
    trie_insert(Trie, f(X, X), 1, Handle),
    current_trie(Trie),
    trie_gen_compiled(Trie, f(_, _), 1),
    trie_term(Handle, Key),
    trie_property(Trie, value_count(Count)).

in_locale(Options, Text) :-
    locale_create(Locale, "C", Options),
    current_locale(Old),
    set_locale(Locale),
    format(atom(Text), '~:d ~2:d ~1:f ~D', [-123456789, 1234567, 1234.5, 1234]),
    set_locale(Old).

file_search_path(place, '/srv').

main :-
    forall(goal(Goal), show(Goal)).

goal(call_dcg(( step, step ), 0, _)).
goal(call_cleanup(fail, Catcher, writeln(Catcher))).
goal(atom_prefix(abc, ab)).
goal(dwim_match(A, B, _)) :-
    member(A-B, [spy-spu, debug-deug, trace-tarce, exists_file-existsFile, exists_file-file_exists, ab-ac]).
goal(dwim_predicate(setp, _)).
goal(size_abstract_term(1, f(g(a), h(i(b))), _)).
goal(findall(N, ( between(0, 3, N), even(N) ), _)).
goal(\+ \+ ( Cycle = f(Cycle, _), round_trip(Cycle) )).
goal(round_trip(['[]', [], "s", - 1, -(1), 1.0e100, 100000000000000000000, {X, X}, '$VAR'(1)])).
goal(\+ \+ ( through_file(Terms), Terms == [f("é", 'a\0\b'), [1.5], end_of_file] )).
goal(in_trie(_, _)).
goal(in_locale([thousands_sep('.'), decimal_point(','), grouping([repeat(3)])], _)).
goal(in_locale([thousands_sep('_'), grouping([2, 3])], _)).
goal(format(atom(_), '~2E', [10])).
goal(locale_property(default, _)).
goal(locale_create(_, "xx", [])).
goal(current_signal(usr1, _, _)).
goal(( format_predicate(0'y, step(_, _)), current_format_predicate(_, step(_, _)) )).
goal(expand_file_search_path(place(a/b), _)).
goal(stream_pair(user_output, _, _)).
goal(system:goal_expansion(nothing, _)).
goal(portray(nothing)).
goal(current_blob(abc, _)).
