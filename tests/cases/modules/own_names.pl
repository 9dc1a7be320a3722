% The names of modules, and which of them a predicate or an operator comes from.

:- use_module(library(debug)).
:- use_module(parts/unnamed).

main :-
    forall(definitions(When, Found), writeln(When-Found)),
    catch(op(-1, yfx, mod), error(Error, _), writeln(Error)),
    forall(member(Head, [ definitions(_, _), debug(_), option(_, _), read_file_to_terms(_, _, _), :(_, _, _),
                          last(_, _), unnamed:sum_list(_, _), unnamed:atom(_)
                        ]),
           ( predicate_property(Head, implementation_module(Module)), writeln(Module) )),
    prolog_debug:debug_topic(mine),
    debugging(mine, On), writeln(On),
    (   prolog_debug:optimise_debug
    ->  writeln(removed)
    ;   writeln(kept)
    ).
