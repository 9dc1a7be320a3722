% The predicates about threads, in a program whose only thread is main.

:- module('$threads',
          [ sig_atomic/1,
            sig_block/1,
            sig_pending/1,
            sig_remove/2,
            sig_unblock/1,
            thread_alias/1,
            thread_at_exit/1,
            thread_detach/1,
            thread_exit/1,
            thread_idle/2,
            (thread_initialization)/1,
            thread_join/1,
            thread_join/2,
            thread_property/2,
            thread_setconcurrency/2,
            thread_signal/2,
            thread_statistics/3,
            thread_update/2
          ]).

:- meta_predicate
    sig_atomic(0),
    sig_block(:),
    sig_remove(:, -),
    sig_unblock(:),
    thread_at_exit(0),
    thread_idle(0, +),
    thread_initialization(0),
    thread_signal(+, 0),
    thread_update(0, +).

% signal(Goal) waits to be run, unless it unifies with a pattern of blocked/1.
% holding has a clause for each call of sig_atomic/1 or of a signal that is running.
:- dynamic signal/1, blocked/1, holding/0, detached/0, concurrency/1.

must_be_thread(Thread) :-
    (   is_thread(Thread)
    ->  true
    ;   ( atom(Thread) ; integer(Thread) )
    ->  existence_error(thread, Thread)
    ;   must_be(nonvar, Thread),
        type_error(thread, Thread)
    ).

%!  thread_property(?Thread, ?Property)
%   Thread has Property: id, alias, status, detached, debug, engine or size.
thread_property(Thread, Property) :-
    (   var(Thread)
    ->  Thread = main
    ;   must_be_thread(Thread)
    ),
    (   var(Property)
    ->  property(Property)
    ;   compound(Property),
        compound_name_arity(Property, Name, 1),
        memberchk(Name, [id, alias, status, detached, debug, engine, size, thread, system_thread_id, affinity])
    ->  once(property(Property))
    ;   domain_error(thread_property, Property)
    ).

property(id(1)).
property(alias(main)).
property(status(running)).
property(detached(Detached)) :-
    (   detached
    ->  Detached = true
    ;   Detached = false
    ).
property(debug(true)).
property(engine(false)).
property(size(Bytes)) :-
    statistics(stack, Bytes).

%!  thread_statistics(+Thread, +Key, -Value)
%   As statistics/2.
thread_statistics(Thread, Key, Value) :-
    must_be_thread(Thread),
    statistics(Key, Value).

%!  thread_alias(+Alias)
%   An error, as the thread has the alias main.
thread_alias(Alias) :-
    must_be(atom, Alias),
    permission_error('re-alias', thread, main).

%!  thread_join(+Thread, -Status)
%   An error, as a thread cannot wait for its own end.
thread_join(Thread) :-
    thread_join(Thread, _).

thread_join(Thread, _) :-
    must_be_thread(Thread),
    throw(error(permission_error(join, thread, Thread), context(thread_join/2, 'a thread cannot join itself'))).

%!  thread_exit(+Result)
%   An error, as the main thread ends only by halt/1.
thread_exit(_) :-
    permission_error(exit, thread, main).

%!  thread_detach(+Thread)
%   Says that nothing will join Thread.
thread_detach(Thread) :-
    must_be_thread(Thread),
    retractall(detached),
    assertz(detached).

%!  thread_setconcurrency(-Old, +New)
%   Reads and sets a hint of how many threads should run at once.
thread_setconcurrency(Old, New) :-
    (   concurrency(Known)
    ->  Old = Known
    ;   Old = 0
    ),
    must_be(nonneg, New),
    retractall(concurrency(_)),
    assertz(concurrency(New)).

%!  thread_initialization(:Goal)
%   Runs Goal in each thread as it starts, and so in this one now.
thread_initialization(Goal) :-
    once(Goal).

%!  thread_at_exit(:Goal)
%   Runs Goal when the thread ends, which is when the program halts.
thread_at_exit(Goal) :-
    at_halt(Goal).

%!  thread_idle(:Goal, +Duration)
%   Calls Goal once, which is expected to wait for a short or a long time.
thread_idle(Goal, Duration) :-
    (   Duration == long
    ->  garbage_collect
    ;   true
    ),
    once(Goal).

%!  thread_update(:Goal, +Options)
%   Calls Goal once. thread_wait/2 sees its changes without being told.
thread_update(Goal, Options) :-
    strip_module(Options, _, List),
    must_be(list, List),
    once(Goal).

%!  thread_signal(+Thread, :Goal)
%   Has Thread run a copy of Goal, at once unless signals are held or blocked.
thread_signal(Thread, Goal) :-
    must_be_thread(Thread),
    strip_module(Goal, Module, Plain),
    must_be(callable, Plain),
    assertz(signal(Module:Plain)),
    deliver.

deliver :-
    (   \+ holding,
        clause(signal(Goal), true, Reference),
        \+ blocked(Goal)
    ->  erase(Reference),
        sig_atomic(ignore(Goal))
    ;   true
    ).

%!  sig_atomic(:Goal)
%   Calls Goal once, and puts off signals, alarms and time limits until it ends.
sig_atomic(Goal) :-
    setup_call_cleanup(held(Goal, Outcome), true, true),
    deliver,
    conclude(Outcome).

held(Goal, Outcome) :-
    setup_call_cleanup(asserta(holding, Reference), outcome(Goal, Outcome), erase(Reference)).

outcome(Goal, Outcome) :-
    (   catch(( Goal, Outcome = true ), Ball, Outcome = throw(Ball))
    ->  true
    ;   Outcome = false
    ).

conclude(true).
conclude(throw(Ball)) :-
    throw(Ball).

%!  sig_block(:Pattern)
%   Holds back the signals that unify with Pattern.
sig_block(Pattern) :-
    assertz(blocked(Pattern)).

%!  sig_unblock(:Pattern)
%   Takes back the blocks that are instances of Pattern, and runs what they held.
sig_unblock(Pattern) :-
    forall(( clause(blocked(Blocked), true, Reference), subsumes_term(Pattern, Blocked) ), erase(Reference)),
    deliver.

%!  sig_pending(-Goals)
%   Goals are the signals that wait to be run.
sig_pending(Goals) :-
    findall(Goal, ( signal(Signal), unqualified(Signal, Goal) ), Goals).

%!  sig_remove(:Pattern, -Goals)
%   Goals are the waiting signals that unify with Pattern, which are dropped.
sig_remove(Pattern, Goals) :-
    findall(Goal,
            ( clause(signal(Signal), true, Reference),
              \+ Signal \= Pattern,
              erase(Reference),
              unqualified(Signal, Goal)
            ),
            Goals).

unqualified(Signal, Goal) :-
    (   Signal = user:Plain
    ->  Goal = Plain
    ;   Goal = Signal
    ).
