% Modules that last for one goal.

:- module(modules, [current_temporary_module/1, in_temporary_module/3]).

:- meta_predicate in_temporary_module(?, 0, 0).

%!  in_temporary_module(?Module, :Setup, :Goal)
%   Makes Module, and runs Setup once and then Goal with it as their context.
%   The module and all that it holds are removed when Goal has no more solutions.
in_temporary_module(Module, Setup, Goal) :-
    setup_call_cleanup(make_temporary(Module),
                       ( @(Setup, Module) -> @(Goal, Module) ),
                       '$destroy_module'(Module)).

% Names are used again, so that a long run keeps no more than it needs at once.
make_temporary(Module) :-
    (   var(Module)
    ->  between(1, inf, Number),
        atom_concat('tmp-', Number, Module),
        \+ current_module(Module),
        !
    ;   must_be(atom, Module)
    ),
    set_module(Module:class(temporary)).

%!  current_temporary_module(?Module)
%   Module has been made by in_temporary_module/3, and is still there.
current_temporary_module(Module) :-
    module_property(Module, class(temporary)).
