% Events that are sent to whichever goals have asked to hear of them.

:- module(broadcast,
          [ broadcast/1, broadcast_request/1, listen/2, listen/3, listening/3,
            unlisten/1, unlisten/2, unlisten/3
          ]).

:- meta_predicate
    listen(+, 0),
    listen(+, +, 0),
    unlisten(+, +, 0).

% subscription(Template, Listener, Module:Goal): the newest comes first.
:- dynamic subscription/3.

%!  listen(+Template, :Goal)
%   As listen/3, with the module of Goal as the listener.
listen(Template, Qualified) :-
    innermost(Qualified, Module:Goal),
    listen(Module, Template, Module:Goal).

%!  listen(+Listener, +Template, :Goal)
%   Has Goal called for each event that unifies with Template. Listener is any
%   term, by which unlisten/1 can find it. If the arguments unify with those of
%   an earlier subscription, nothing is added.
listen(Listener, Template, Qualified) :-
    innermost(Qualified, Goal),
    (   subscription(Template, Listener, Goal)
    ->  true
    ;   asserta(subscription(Template, Listener, Goal))
    ).

%!  unlisten(+Listener)
%!  unlisten(+Listener, +Template)
%!  unlisten(+Listener, +Template, :Goal)
%   Removes the subscriptions that unify with the arguments, if there are any.
unlisten(Listener) :-
    unlisten(Listener, _).

unlisten(Listener, Template) :-
    retractall(subscription(Template, Listener, _)).

unlisten(Listener, Template, Qualified) :-
    innermost(Qualified, Goal),
    retractall(subscription(Template, Listener, Goal)).

% A goal whose module is unbound arrives inside the caller's module. Without
% that wrapper it unifies with a goal of any module.
innermost(Qualified, Goal) :-
    (   subsumes_term(_:_:_, Qualified)
    ->  Qualified = _:Goal
    ;   Goal = Qualified
    ).

%!  listening(?Listener, ?Template, ?Goal)
%   Enumerates the subscriptions, newest first. Goal has the form Module:Plain.
listening(Listener, Template, Goal) :-
    subscription(Template, Listener, Goal).

%!  broadcast(+Event)
%   Calls the goal of each subscription to Event once, newest first, and undoes
%   its bindings. A failure is ignored; an exception ends the broadcast.
broadcast(Event) :-
    forall(subscription(Event, _, Goal), ignore(Goal)).

%!  broadcast_request(?Event)
%   Succeeds for each solution of the goal of each subscription to Event, newest
%   first, and keeps the bindings.
broadcast_request(Event) :-
    subscription(Event, _, Goal),
    call(Goal).
