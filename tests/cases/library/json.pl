% Reading JSON, its errors, and the layout of what is written.

:- use_module(library(http/json)).

shown(Term) :-
    \+ \+ ( numbervars(Term, 0, _), print(Term), nl ).

% What is read, and what stays in the stream.
reads(Read, Text, Options) :-
    open_string(Text, In),
    catch(( call(Read, In, Value, Options), read_string(In, _, Rest), shown(Value-Rest) ),
          error(Formal, Context),
          (   nonvar(Context), Context = stream(In, Line, Column, _)
          ->  shown(Formal-Line:Column)
          ;   shown(Formal)
          )).

writes(Value, Options) :-
    catch(( atom_json_term(Text, Value, Options), writeln(Text) ), error(Formal, _), shown(Formal)).

main :-
    forall(member(Text, [ "{\"b\": [1, 2.5, -3e2, true, null], \"a\": \"x\\n\\u0041\\/\"} 1", "12,", "[1,] ", "{\"a\":1,}",
                          "[007, 1., 123456789012345678901234567890]", "{\"a\":1,\"a\":2}",
                          "", "[1,\r\n x]", "[1 2]", "{\"a\":1 2}", "{a:1}", "{\"a\" 1}", "tru", "1.e3", "1e999", "-",
                          "\"open", "\"\\u12g4\"", "/* no */ 1"
                        ]),
           ( reads(json_read, Text, []), reads(json_read_dict, Text, []) )),
    reads(json_read, " ", [end_of_file(end)]),
    reads(json_read, "[null, false, \"s\"]", [null(nil), false(no(0)), value_string_as(string)]),
    reads(json_read, "1", [value_string_as(codes)]),
    reads(json_read_dict, "[{\"t\":\"p\", \"x\":1}, {\"t\":1}]", [tag(t), default_tag(d)]),
    Value = json([a=1, b-[1, [2.5, []], json([])], c(json([d=[@(null), "</a>\t\x1\"], e= #(f('X'))])), t=p{x: 1r4}]),
    forall(member(Options, [[], [width(0)], [width(30), tag(type)], [width(9), step(4), tab(4), indent(1)]]),
           writes(Value, Options)),
    forall(member(Bad, [[_], f(x), [a|b], json([a]), json([1=2])]), writes(Bad, [])),
    writes([f("x")], [serialize_unknown(true)]),
    writes(1, [step(0)]),
    write(before), json_write_dict(current_output, _{k: [null, true]}), nl,
    include(is_json_term, [a, [_], json([a=[@(true)]]), json([a-1]), f(x)], Valid),
    shown(Valid).
