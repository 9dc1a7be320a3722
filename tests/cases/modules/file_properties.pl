% source_file_property/2 and unload_file/1.

:- include('../support').
:- use_module(parts/context).

main :-
    module_property(context, file(File)),
    forall(member(Property, [module(_), load_count(_), number_of_clauses(_)]),
           ( source_file_property(File, Property), print(Property), nl )),
    source_file_property(File, load_context(Module, Main:Line, _)),
    source_file_property(Main, includes(Included, _)),
    source_file_property(Included, included_in(Main, At)),
    module_property(context, line_count(Header)),
    print([Module, Line, At, Header]), nl,
    context:home(Home), writeln(Home),
    unload_file(File),
    catch(context:home(_), error(existence_error(Kind, _), _), writeln(Kind)),
    show(prolog_load_context(module, _)).
