% Older ways to read and set flags.

:- module('$settings', [set_prolog_stack/2, unknown/2, version/0]).

%!  unknown(-Old, +New)
%   Reads and sets the flag unknown, where trace is another name for error.
unknown(Old, New) :-
    current_prolog_flag(unknown, Flag),
    (   Flag == error
    ->  Old = trace
    ;   Old = Flag
    ),
    (   New == trace
    ->  set_prolog_flag(unknown, error)
    ;   set_prolog_flag(unknown, New)
    ).

%!  set_prolog_stack(+Stack, +Setting)
%   Accepts advice on a stack. The stacks share one limit and size themselves.
set_prolog_stack(Stack, Setting) :-
    must_be(oneof([global, local, trail]), Stack),
    must_be(compound, Setting).

%!  version
%   Says which Prolog this is.
version :-
    current_prolog_flag(version_data, swi(Major, Minor, _, _)),
    format(user_error, 'ferrolog, which follows SWI-Prolog ~d.~d~n', [Major, Minor]).
