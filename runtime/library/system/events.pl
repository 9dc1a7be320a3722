% Closures that are told of events. The built-ins that change clauses call notify/3.

:- module('$events', [prolog_listen/2, prolog_listen/3, prolog_unlisten/2]).

:- meta_predicate
    prolog_listen(:, :),
    prolog_listen(:, :, +),
    prolog_unlisten(:, :).

% listener(Key, Name, Closure), in the order of calling. Name is name(Atom) or none.
:- dynamic listener/3, awaits_halt/0.

%!  prolog_listen(+Channel, :Closure, +Options)
%   Calls Closure for each event on Channel. For Name/Arity it gets an action
%   and a context at each change of that predicate, and may refuse it by failing.
prolog_listen(Channel, Closure) :-
    prolog_listen(Channel, Closure, []).

prolog_listen(Channel, Closure, Options) :-
    must_be(list, Options),
    option(as(End), Options, first),
    must_be(oneof([first, last]), End),
    channel_key(Channel, true, Key),
    (   option(name(Atom), Options)
    ->  must_be(atom, Atom),
        Name = name(Atom)
    ;   Name = none
    ),
    (   Name \== none,
        listener(Key, Name, _)
    ->  replace_listener(Key, Name, Closure)
    ;   End == first
    ->  asserta(listener(Key, Name, Closure))
    ;   assertz(listener(Key, Name, Closure))
    ).

replace_listener(Key, Name, New) :-
    forall(retract(listener(Key, Other, Old)),
           (   Other == Name
           ->  assertz(listener(Key, Name, New))
           ;   assertz(listener(Key, Other, Old))
           )).

%!  prolog_unlisten(+Channel, :Closure)
%   Removes the listeners on Channel that unify with Closure.
prolog_unlisten(Channel, Closure) :-
    channel_key(Channel, false, Key),
    retractall(listener(Key, _, Closure)),
    (   listener(Key, _, _)
    ->  channel_key(Channel, true, _)
    ;   true
    ).

channel_key(Module:Channel, IsListened, Key) :-
    must_be(nonvar, Channel),
    (   ( Channel = _/_ ; Channel = _//_ )
    ->  '$listened'(Module:Channel, IsListened, Key)
    ;   memberchk(Channel, [thread_start, thread_exit, this_thread_exit])
    ->  Key = Channel,
        await_halt
    ;   memberchk(Channel, [abort, erase, break, frame_finished, untable])
    ->  throw(error(not_implemented(event, Channel), context(prolog_listen/3, _)))
    ;   domain_error(event, Channel)
    ).

% No thread starts, and the only one ends when the program halts.
await_halt :-
    (   awaits_halt
    ->  true
    ;   assertz(awaits_halt),
        at_halt(thread_ends)
    ).

thread_ends :-
    forall(listener(this_thread_exit, _, Closure), ignore(Closure)),
    forall(listener(thread_exit, _, Closure), ignore(call(Closure, main))).

notify(Key, Action, Context) :-
    forall(listener(Key, _, Closure), call(Closure, Action, Context)).
