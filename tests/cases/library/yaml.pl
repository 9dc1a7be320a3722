% Reading and writing YAML.

:- use_module(library(yaml)).

:- multifile yaml:tagged/3.

yaml:tagged('!upper', String, Upper) :-
    string_upper(String, Upper).

reads(Text) :-
    catch(( yaml_read(string(Text), Document), print(Document) ), error(Formal, _), ( functor(Formal, Name, _), print(Name) )),
    nl.

% Each level has the one before it ten times.
level(N) :-
    Before is N - 1,
    format("k~d: &a~d [", [N, N]),
    forall(between(1, 10, _), format("*a~d, ", [Before])),
    writeln("]").

main :-
    maplist(reads,
            [ "name: Ada\r\nlist:\r\n  - 1\r\n  - {2: x}\r\nempty:\r\ntext: |\r\n  a\r\n  b\r\n",
              "[-1, +1, 010, 0o10, 0x1F, 1.5e3, -.inf, '1', 123456789012345678901234567890, ~, True, yes]",
              "[!!str 1, !!float 1, !!int x, !upper abc, !other 1, !set {a: 1}]",
              "a: &x [1]\nb: *x", "a: [1", "{a: 1, a: 2}"
            ]),
    with_output_to(string(Many), ( writeln("k0: &a0 [x]"), forall(between(1, 30, N), level(N)) )),
    yaml_read(string(Many), Shared),
    length(Shared.k30, Length),
    writeln(Length),
    Document = _{a: [1, ["x"], _{b: 2.5, c: []}], d: ["x"], e: ["true", "a: b", "it's\nlate", "tab\t", "\u00e9"]},
    forall(member(Option, [implicit(false), factorize(true), canonical(true)]),
           yaml_write(current_output, Document, [unicode(false), Option])),
    Cyclic = [1, Cyclic],
    yaml_write(current_output, Cyclic).
