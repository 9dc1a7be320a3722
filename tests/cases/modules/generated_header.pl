% What an emulation of another dialect needs: it reads a file ahead at begin_of_file, and generates its declarations.

:- use_module(swi(library/pairs), [pairs_keys/2]).

term_expansion(begin_of_file, Header) :-
    prolog_load_context(stream, Stream),
    read(Stream, tabled(Indicator)),
    expand_term((:- table Indicator), Directives),
    '$append'(Directives, [header(Indicator)], Header).

load(Text) :-
    setup_call_cleanup(open_string(Text, Stream), load_files(generated, [stream(Stream)]), close(Stream)).

main :-
    forall(member(Text, ["tabled(p/0). p :- p. p.", "tabled(q/0). q :- q. q."]),
           ( load(Text),
             forall(call(header, Name/0), ( call(Name), writeln(Name) )) )),
    (   current_predicate(tabled/1)
    ->  writeln('the term that the hook read was loaded')
    ;   true
    ),
    '$free_variable_set'(X^(m:(Y^f(X, Y, Z))), Goal, Free),
    pairs_keys([Goal-1, Free-2], Both),
    X-Y-Z = x-y-z,
    print(Both),
    nl.
