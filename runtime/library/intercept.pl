% Signals that run a handler where they are sent, and then go on.
%
% The handlers in force are a list in a global variable, which backtracking restores.

:- module(intercept,
          [intercept/3, intercept/4, intercept_all/4, nb_intercept_all/4, send_signal/1, send_silent_signal/1]).

:- meta_predicate
    intercept(0, ?, 0),
    intercept(0, ?, 1, ?),
    intercept_all(?, 0, ?, -),
    nb_intercept_all(?, 0, ?, -),
    collect(0, ?, 1, -).

%!  intercept(:Goal, ?Ball, :Handler, ?Argument)
%   Runs Goal. A signal that unifies with a copy of Ball calls that copy's
%   Handler, with Argument, which is not copied.
intercept(Goal, Ball, Handler) :-
    with_handler(handler(Ball, Handler, []), Goal).

intercept(Goal, Ball, Handler, Argument) :-
    with_handler(handler(Ball, Handler, [Argument]), Goal).

with_handler(Handler, Goal) :-
    handlers(Outer),
    b_setval('$intercept', [Handler|Outer]),
    call(Goal),
    b_setval('$intercept', Outer).

handlers(Handlers) :-
    (   nb_current('$intercept', Current)
    ->  Handlers = Current
    ;   Handlers = []
    ).

%!  intercept_all(?Template, :Goal, ?Ball, -List)
%   List has Template for each signal on the way to a solution of Goal.
intercept_all(Template, Goal, Ball, List) :-
    collect(Goal, Ball, add(Template), List).

collect(Goal, Ball, Add, List) :-
    Bag = bag([]),
    intercept(Goal, Ball, Add, Bag),
    arg(1, Bag, Backwards),
    reverse(Backwards, List).

add(Item, Bag) :-
    arg(1, Bag, Items),
    setarg(1, Bag, [Item|Items]).

%!  nb_intercept_all(?Template, :Goal, ?Ball, -List)
%   The same, with the signals of the branches that have failed too.
nb_intercept_all(Template, Goal, Ball, List) :-
    collect(Goal, Ball, add_for_good(Template), List).

add_for_good(Item, Bag) :-
    arg(1, Bag, Items),
    nb_setarg(1, Bag, [Item]),
    arg(1, Bag, Cell),
    nb_linkarg(2, Cell, Items).

%!  send_signal(+Signal)
%   Calls the innermost handler of Signal, with only the handlers outside that in force.
send_signal(Signal) :-
    send(Signal, throw(error(unintercepted_signal(Signal), _))).

%!  send_silent_signal(+Signal)
%   The same, but succeeds if there is no handler.
send_silent_signal(Signal) :-
    send(Signal, true).

send(Signal, Otherwise) :-
    handlers(Handlers),
    (   append(_, [handler(Ball, Handler, Arguments)|Outer], Handlers),
        copy_term(Ball-Handler, Signal-Copy)
    ->  b_setval('$intercept', Outer),
        Call =.. [call, Copy|Arguments],
        call(Call),
        b_setval('$intercept', Handlers)
    ;   call(Otherwise)
    ).
