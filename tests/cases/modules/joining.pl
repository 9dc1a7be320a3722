% A module file that is loaded into a module that exists, reconsult/1, and which file is the script.

:- module(joining, [main/0]).

:- prolog_load_context(script, Script), assertz(script(joining, Script)).
:- load_files(parts/guest, [module(joining)]).
:- load_files(parts/lodger, [module(elsewhere)]).

host(here).

main :-
    guest(Where), writeln(Where),
    lodger(Module), writeln(Module),
    module_property(joining, exports(Exports)), writeln(Exports),
    forall(script(File, Script), writeln(File-Script)),
    catch(reconsult(no_such_file), error(Error, _), writeln(Error)).
