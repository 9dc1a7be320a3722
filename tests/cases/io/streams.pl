% Encodings, positions, aliases, and Edinburgh's way with files.

:- include('../support').

save(File, Options, Text) :-
    setup_call_cleanup(open(File, write, Out, Options), write(Out, Text), close(Out)).

encoded(Options, Text, Bytes, Read) :-
    save(f, Options, Text),
    read_file_to_codes(f, Bytes, [type(binary)]),
    (   memberchk(bom(true), Options)
    ->  read_file_to_string(f, Read, [])
    ;   read_file_to_string(f, Read, Options)
    ).

counts(Text, [Bytes, Chars, Line, Column]) :-
    open_null_stream(Out),
    write(Out, Text),
    byte_count(Out, Bytes), character_count(Out, Chars), line_count(Out, Line), line_position(Out, Column),
    close(Out).

sought(Offset, Method, At-Char) :-
    save(f, [], abcdef),
    setup_call_cleanup(open(f, read, In), ( get_char(In, _), seek(In, Offset, Method, At), get_char(In, Char) ), close(In)).

updated(Text) :-
    save(f, [], abcdef),
    open(f, update, Out), write(Out, 'XY'), seek(Out, 2, current, _), set_end_of_stream(Out), close(Out),
    open(f, append, More), write(More, !), close(More),
    read_file_to_string(f, Text, []).

escaped(Text) :-
    open(f, write, Out, [encoding(ascii)]), writeq(Out, é-"α"), close(Out),
    read_file_to_string(f, Text, []).

edinburgh(Terms) :-
    tell(e), write('one. '), tell(user), tell(e), write('two. '), told,
    append(e), write('three.'), told,
    see(e), read(A), see(user), see(e), read(B), read(C), read(D), seen,
    seeing(In), telling(Out),
    Terms = [A, B, C, D, In, Out].

aliased(Text) :-
    open(f, write, Out),
    set_stream(Out, alias(log)),
    set_stream(Out, alias(user_output)),
    write(log, a), write(user_output, b),
    close(log),
    \+ is_stream(log),
    read_file_to_string(f, Text, []).

piped(Line) :-
    setenv('GREETING', hello),
    setup_call_cleanup(open(pipe('echo $GREETING'), read, In), read_line_to_string(In, Line), close(In)).

% Terms and characters that straddle the blocks in which a file is read.
long(Count) :-
    setup_call_cleanup(open(f, write, Out),
                       forall(between(1, 3000, N), format(Out, 't(~d, "é. €€€€€€€€").~n', [N])),
                       close(Out)),
    read_file_to_terms(f, Terms, []),
    aggregate_all(count, member(t(_, "é. €€€€€€€€"), Terms), Count),
    phrase_from_file(lines(0, Count), f).

lines(Count, Count) --> [].
lines(Before, Count) --> string_without(`\n`, _), "\n", !, { Now is Before + 1 }, lines(Now, Count).

located(Location) :-
    save(f, [], 'ab\ncde\n'),
    phrase_from_file(( "ab\nc", lazy_list_location(Location), remainder(_) ), f).

deep(Depth) :-
    numlist(1, Depth, Numbers),
    foldl([N, Inner, f(Inner+N)]>>true, Numbers, a, Term),
    term_to_atom(Term, Text),
    term_to_atom(Read, Text),
    Read == Term.

main :-
    forall(member(Options, [ [encoding(utf8)], [encoding(iso_latin_1)], [encoding(utf16be)], [newline(dos)],
                             [encoding(utf8), bom(true)], [encoding(utf16le), bom(true)]
                           ]),
           show(encoded(Options, 'é\n', _, _))),
    show(encoded([encoding(utf16le)], '\x1F600\', _, _)),
    show(save(f, [encoding(ascii)], é)),
    show(save(f, [encoding(klingon)], a)),
    show(counts('é\nab\tc', _)),
    show(sought(3, bof, _)), show(sought(1, current, _)), show(sought(-1, eof, _)), show(sought(0, middle, _)),
    show(updated(_)),
    show(escaped(_)),
    show(edinburgh(_)),
    show(see(missing)),
    show(aliased(_)),
    show(piped(_)),
    show(shell('exit 3', _)),
    show(long(_)),
    show(located(_)),
    show(deep(5000)).
