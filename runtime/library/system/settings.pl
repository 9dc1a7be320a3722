% Older ways to read and set flags.

:- module('$settings',
          [prolog_stack_property/2, set_prolog_gc_thread/1, set_prolog_stack/2, unknown/2, version/0, version/1]).

:- dynamic version_message/1.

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

%!  prolog_stack_property(?Stack, ?Property)
%   Property is limit(Bytes), which the stacks share.
prolog_stack_property(Stack, limit(Bytes)) :-
    member(Stack, [local, global, trail]),
    current_prolog_flag(stack_limit, Bytes).

%!  set_prolog_gc_thread(+Status)
%   Says whether another thread may collect atoms and clauses. None ever does.
set_prolog_gc_thread(Status) :-
    must_be(atom, Status),
    (   memberchk(Status, [true, false, stop])
    ->  true
    ;   domain_error(gc_thread, Status)
    ).

%!  version(+Message)
%   Has version/0 print Message too.
version(Message) :-
    assertz(version_message(Message)).

%!  version
%   Says which Prolog this is.
version :-
    current_prolog_flag(version_data, swi(Major, Minor, _, _)),
    format(user_error, 'ferrolog, which follows SWI-Prolog ~d.~d~n', [Major, Minor]),
    forall(version_message(Message), print_version(Message)).

print_version(Message) :-
    (   atomic(Message)
    ->  format(user_error, '~w~n', [Message])
    ;   print_message(banner, Message)
    ).
