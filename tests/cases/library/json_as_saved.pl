% JSON as other programs save it. SWI-Prolog 9.0 refuses the byte order mark in text, and keeps surrogates apart.

:- use_module(library(json)).
:- include('../scratch').

codes_of(Text) :-
    atom_json_dict(Text, String, []),
    string_codes(String, Codes),
    print(Codes), nl.

through_file(Options, Value) :-
    setup_call_cleanup(open('data.json', write, Out, Options), json_write_dict(Out, Value, [width(1)]), close(Out)),
    setup_call_cleanup(open('data.json', read, In), json_read_dict(In, Read), close(In)),
    (   Read == Value
    ->  writeln(same)
    ;   writeln(different)
    ).

main :-
    codes_of("\uFEFF\"a\""),
    codes_of('"\\ud83d\\ude00 \\ud83d \\ud83d\\ud83d\\ude00 \\ude00 \\ud83d\\n"'),
    % Strings and numbers straddle the ends of the stream's buffer.
    findall([N, "caf\u00e9 \U0001F600"], between(1000000, 1002000, N), Value),
    in_scratch(forall(member(Options, [[encoding(utf8), bom(true), newline(dos)], [encoding(utf16le), bom(true)],
                                       [encoding(ascii)]]),
                      through_file(Options, Value))),
    format(string(Deep), '~*c~*c', [100000, 0'[, 100000, 0']]),
    atom_json_term(Deep, Nested, []),
    atom_json_term(Written, Nested, [width(0)]),
    atom_length(Written, Length),
    writeln(Length),
    Cyclic = [Cyclic],
    catch(atom_json_term(_, Cyclic, []), error(Formal, _), writeln(Formal)).
