% Import modules and temporary modules. Compiled calls follow a change to what a module inherits.

:- include('../support').
:- use_module(library(modules)).

colour(user).
red:colour(red).
blue:colour(blue).
red:shade(dark).
blue:shade(light).
heir:(seen(X) :- colour(X)).
heir:(shaded(X) :- shade(X)).

main :-
    add_import_module(heir, red, start),
    add_import_module(heir, blue, end),
    show(import_module(heir, _)),
    heir:seen(A), writeln(A),
    delete_import_module(heir, red),
    delete_import_module(heir, user),
    heir:shaded(B), writeln(B),
    show(delete_import_module(heir, red)),
    show(default_module(heir, _)),
    catch(add_import_module(blue, heir, end), error(permission_error(Action, _, _), _), writeln(Action)),
    show(in_temporary_module(scratch, assertz(n(1)), ( context_module(_), colour(_), scratch:n(_) ))),
    show(current_module(scratch)),
    show(in_temporary_module(red, true, true)),
    show(set_module(red:class(odd))),
    forall(between(1, 2, N), in_temporary_module(M, load_fact(M, N), show_facts(M))).

load_fact(Module, N) :-
    format(string(Text), 'fact(~d).', [N]),
    setup_call_cleanup(open_string(Text, Stream), load_files(Module:facts, [stream(Stream)]), close(Stream)).

show_facts(Module) :-
    findall(N, Module:fact(N), Ns),
    writeln(Ns).
