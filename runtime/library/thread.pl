% Goals that could run side by side. Here they run in turn, from left to right.
% Each runs on a copy, as it would in another thread, so none sees the bindings
% that another has made.

:- module(thread,
          [ call_in_thread/2,
            concurrent/3,
            concurrent_and/2,
            concurrent_and/3,
            concurrent_forall/2,
            concurrent_forall/3,
            concurrent_maplist/2,
            concurrent_maplist/3,
            concurrent_maplist/4,
            first_solution/3
          ]).

:- meta_predicate
    call_in_thread(+, 0),
    concurrent(+, :, +),
    concurrent_and(0, 0),
    concurrent_and(0, 0, +),
    concurrent_forall(0, 0),
    concurrent_forall(0, 0, +),
    concurrent_maplist(1, ?),
    concurrent_maplist(2, ?, ?),
    concurrent_maplist(3, ?, ?, ?),
    first_solution(-, :, +).

%!  concurrent(+Workers, :Goals, +Options)
%   Calls each of Goals once, independently of the others.
concurrent(Workers, Module:Goals, Options) :-
    must_be(positive_integer, Workers),
    must_be(list(callable), Goals),
    must_be(list, Options),
    maplist(term_variables, Goals, Variables),
    maplist(solved_apart(Module), Goals, Variables, Values),
    Variables = Values.

solved_apart(Module, Goal, Variables, Values) :-
    findall(Variables, once(Module:Goal), [Values]).

%!  concurrent_maplist(:Goal, ?List1, ?List2, ?List3)
%   As maplist/2,3,4, where Goal is called once for each element.
concurrent_maplist(Goal, As) :-
    maplist(first(Goal), As).

concurrent_maplist(Goal, As, Bs) :-
    same_length(As, Bs),
    maplist(first(Goal), As, Bs).

concurrent_maplist(Goal, As, Bs, Cs) :-
    same_length(As, Bs),
    same_length(As, Cs),
    maplist(first(Goal), As, Bs, Cs).

first(Goal, A) :-
    once(call(Goal, A)).

first(Goal, A, B) :-
    once(call(Goal, A, B)).

first(Goal, A, B, C) :-
    once(call(Goal, A, B, C)).

%!  concurrent_forall(:Generator, :Test, +Options)
%   As forall/2.
concurrent_forall(Generator, Test) :-
    forall(Generator, Test).

concurrent_forall(Generator, Test, Options) :-
    check_workers(Options),
    forall(Generator, Test).

%!  concurrent_and(:Generator, :Test, +Options)
%   The solutions of (Generator, Test).
concurrent_and(Generator, Test) :-
    call(Generator),
    call(Test).

concurrent_and(Generator, Test, Options) :-
    check_workers(Options),
    concurrent_and(Generator, Test).

check_workers(Options) :-
    must_be(list, Options),
    option(threads(Workers), Options, 1),
    must_be(positive_integer, Workers).

%!  first_solution(-Template, :Goals, +Options)
%   Template is as the first of Goals to end has left it. With on_fail(continue)
%   or on_error(continue), a goal that fails or raises does not count.
first_solution(Template, Module:Goals, Options) :-
    must_be(list(callable), Goals),
    must_be(list, Options),
    option(on_fail(OnFail), Options, stop),
    option(on_error(OnError), Options, stop),
    must_be(oneof([stop, continue]), OnFail),
    must_be(oneof([stop, continue]), OnError),
    member(Goal, Goals),
    (   OnError == continue
    ->  catch(findall(Template, once(Module:Goal), Found), _, fail)
    ;   findall(Template, once(Module:Goal), Found)
    ),
    ( Found \== [] ; OnFail == stop ),
    !,
    Found = [Template].

%!  call_in_thread(+Thread, :Goal)
%   Calls Goal once in Thread.
call_in_thread(Thread, Goal) :-
    must_be(nonvar, Thread),
    thread_property(Thread, status(running)),
    once(Goal).
