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
%   The stacks share one limit, which limit(Bytes) sets. They size themselves,
%   so the other settings, which say when to grow or collect, change nothing.
set_prolog_stack(Stack, Setting) :-
    must_be(oneof([global, local, trail]), Stack),
    must_be(compound, Setting),
    (   Setting = limit(Expression)
    ->  Bytes is Expression,
        set_prolog_flag(stack_limit, Bytes)
    ;   functor(Setting, Name, _),
        (   memberchk(Name, [min_free, low, factor, spare])
        ->  true
        ;   domain_error(stack_parameter, Name)
        )
    ).

%!  version
%   Says which Prolog this is.
version :-
    current_prolog_flag(version_data, swi(Major, Minor, _, _)),
    format(user_error, 'ferrolog, which follows SWI-Prolog ~d.~d~n', [Major, Minor]).
