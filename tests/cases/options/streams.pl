% The options of streams.

:- include('../walk').

% through(+Mode, +Options, ?Stream, :Goal): Goal uses the file f.
through(Mode, Options, Stream, Goal) :-
    setup_call_cleanup(open(f, Mode, Stream, Options), once(Goal), close(Stream)).

written(Options, Text, Bytes) :-
    through(write, Options, S, write(S, Text)),
    file_bytes(f, Bytes).

read_as(Bytes, Options, Text) :-
    put_file(f, Bytes),
    through(read, Options, S, read_string(S, _, String)),
    atom_string(Read, String),
    Read == Text.

% The options lock/1 and wait/1 take two processes, and are tested from the command line.
works(open/4, alias(_), through(write, [alias(log)], S, stream_property(S, alias(log)))).
works(open/4, bom(true), written([bom(true), encoding(utf8)], a, [239, 187, 191, 97])).
works(open/4, 'bom(true), on append',
      ( written([bom(true)], a, _), through(append, [bom(true)], S, write(S, b)), file_bytes(f, [239, 187, 191, 97, 98]) )).
works(open/4, 'bom(true), on append to nothing',
      ( through(append, [bom(true)], S, write(S, b)), file_bytes(f, [239, 187, 191, 98]) )).
works(open/4, bom(false), read_as('\xef\\xbb\\xbf\a', [bom(false)], '\xfeff\a')).
works(open/4, buffer(false), through(write, [buffer(false)], S, ( write(S, a), file_bytes(f, [97]) ))).
works(open/4, buffer(line), through(write, [buffer(line)], S, ( writeln(S, a), file_bytes(f, [97, 10]) ))).
works(open/4, create(_), ( through(write, [create([])], _, true), shell('ls -l f | grep -q ^----------') )).
works(open/4, encoding(iso_latin_1), written([encoding(iso_latin_1)], '\xe9\', [233])).
works(open/4, 'encoding(utf8), after a mark', read_as('\xef\\xbb\\xbf\a', [encoding(utf8)], a)).
works(open/4, 'encoding(utf16le), after a mark', read_as('\xff\\xfe\a\0\', [encoding(utf16le)], a)).
works(open/4, 'encoding(octet), with a mark', read_as('\xef\\xbb\\xbf\', [encoding(octet)], '\xef\\xbb\\xbf\')).
works(open/4, encoding = octet, read_as('\xc3\\xa9\', [encoding = octet], '\xc3\\xa9\')).
works(open/4, eof_action(error),
      ( put_file(f, ''), through(read, [eof_action(error)], S, ( get_char(S, _), raises(get_char(S, _), permission_error(_, _, _)) )) )).
works(open/4, newline(dos), written([newline(dos)], '\n', [13, 10])).
works(open/4, reposition(true), raises(open(f, append, _, [reposition(true)]), permission_error(_, _, _))).
works(open/4, type(binary), through(write, [type(binary)], S, stream_property(S, type(binary)))).
refused(open/4, locale(_), open(f, write, _, [locale(other)])).
harmless(open/4, close_on_abort(_), 'an abort closes no stream', through(write, [close_on_abort(false)], _, true)).

works(close/2, force(true), ( open(f, write, S), close(S), close(S, [force(true)]) )).

works(set_stream/2, alias(_), through(write, [], S, ( set_stream(S, alias(log)), stream_property(S, alias(log)) ))).
works(set_stream/2, buffer(_), through(write, [], S, ( set_stream(S, buffer(false)), write(S, a), file_bytes(f, [97]) ))).
works(set_stream/2, encoding(_),
      ( through(write, [], S, ( set_stream(S, encoding(iso_latin_1)), write(S, '\xe9\') )), file_bytes(f, [233]) )).
works(set_stream/2, encoding(bom),
      ( put_file(f, '\xff\\xfe\a\0\'), through(read, [bom(false)], S, ( set_stream(S, encoding(bom)), get_char(S, a) )) )).
works(set_stream/2, eof_action(_),
      ( open_string('', S), set_stream(S, eof_action(error)), get_char(S, _), raises(get_char(S, _), permission_error(_, _, _)) )).
works(set_stream/2, file_name(_), ( open_string('', S), set_stream(S, file_name(x)), stream_property(S, file_name(x)) )).
works(set_stream/2, line_position(_), through(write, [], S, ( set_stream(S, line_position(7)), line_position(S, 7) ))).
works(set_stream/2, newline(_), ( through(write, [], S, ( set_stream(S, newline(dos)), nl(S) )), file_bytes(f, [13, 10]) )).
works(set_stream/2, record_position(true),
      through(write, [], S, ( nl(S), set_stream(S, record_position(true)), line_count(S, 1) ))).
works(set_stream/2, representation_errors(_),
      ( through(write, [encoding(ascii)], S, ( set_stream(S, representation_errors(xml)), write(S, '\x100\') )),
        read_file_to_string(f, "&#256;", []) )).
works(set_stream/2, timeout(_),
      ( open(pipe('exec sleep 1'), read, S), set_stream(S, timeout(0.01)), raises(get_char(S, _), timeout_error(read, _)) )).
works(set_stream/2, tty(_), through(write, [], S, ( set_stream(S, tty(true)), stream_property(S, tty(true)) ))).
works(set_stream/2, type(_), through(write, [], S, ( set_stream(S, type(binary)), stream_property(S, type(binary)) ))).
works(set_stream/2, unknown, raises(set_stream(user_output, colour(red)), domain_error(stream_property, _))).
refused(set_stream/2, close_on_exec(false), through(write, [], S, set_stream(S, close_on_exec(false)))).
refused(set_stream/2, locale(_), set_stream(user_output, locale(other))).
refused(set_stream/2, 'timeout(_), on output', set_stream(user_output, timeout(1))).
refused(set_stream/2, write_errors(ignore), set_stream(user_output, write_errors(ignore))).
harmless(set_stream/2, buffer_size(_), 'it says only when text is passed on', set_stream(user_output, buffer_size(10))).
harmless(set_stream/2, close_on_abort(_), 'an abort closes no stream', set_stream(user_output, close_on_abort(false))).
harmless(set_stream/2, record_position(false), 'positions are always kept', set_stream(user_output, record_position(false))).

works(tmp_file_stream/3, extension(_), ( tmp_file_stream(F, S, [extension(txt)]), close(S), file_name_extension(_, txt, F) )).
works(tmp_file_stream/3, encoding(_),
      ( tmp_file_stream(F, S, [encoding(iso_latin_1)]), write(S, '\xe9\'), close(S), file_bytes(F, [233]) )).
