% Goals that run side by side, with the results that they have in turn.
%
% Each predicate is a loop that runs its goals from left to right. Before each
% it asks whether a team of workers is due, and if so takes from the team what
% the next goals do. The crate ferrolog-parallel says why that is the same.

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
    first_solution(-, :, +),
    map_claimed(3, ?, ?, ?),
    passing(0, 0, +, +).

%!  concurrent(+Workers, :Goals, +Options)
%   Calls each of Goals once, on a copy, so none sees the bindings of another.
concurrent(Workers, Module:Goals, Options) :-
    must_be(positive_integer, Workers),
    must_be(list(callable), Goals),
    must_be(list, Options),
    maplist(term_variables, Goals, Variables),
    same_length(Goals, Values),
    (   Goals = [First|_]
    ->  '$pace'(First, Workers, Pace),
        map(Goals, Variables, Values, solved_apart(Module), Pace)
    ;   true
    ),
    Variables = Values.

solved_apart(Module, Goal, Variables, Values) :-
    findall(Variables, once(Module:Goal), [Values]).

%!  concurrent_maplist(:Goal, ?List1, ?List2, ?List3)
%   As maplist/2,3,4, where Goal is called once for each element.
concurrent_maplist(Goal, As) :-
    '$pace'(Goal, 0, Pace),
    map(As, As, As, on_first(Goal), Pace).

concurrent_maplist(Goal, As, Bs) :-
    same_length(As, Bs),
    '$pace'(Goal, 0, Pace),
    map(As, As, Bs, on_last_two(Goal), Pace).

concurrent_maplist(Goal, As, Bs, Cs) :-
    same_length(As, Bs),
    same_length(As, Cs),
    '$pace'(Goal, 0, Pace),
    map(As, Bs, Cs, Goal, Pace).

on_first(Goal, A, _, _) :-
    call(Goal, A).

on_last_two(Goal, _, A, B) :-
    call(Goal, A, B).

map(As0, Bs0, Cs0, Goal, Pace) :-
    map_until_due(As0, Bs0, Cs0, Goal, Pace, As, Bs, Cs),
    (   As == []
    ->  true
    ;   '$hand_out'(Pace, Goal, [As, Bs, Cs], map_claimed(Goal, As, Bs, Cs), Done)
    ->  map_after(Done, As, Bs, Cs, Goal, Pace)
    ).

map_until_due([], [], [], _, _, [], [], []).
map_until_due([A|As0], [B|Bs0], [C|Cs0], Goal, Pace, As, Bs, Cs) :-
    (   '$is_due'(Pace)
    ->  As = [A|As0],
        Bs = [B|Bs0],
        Cs = [C|Cs0]
    ;   once(call(Goal, A, B, C)),
        map_until_due(As0, Bs0, Cs0, Goal, Pace, As, Bs, Cs)
    ).

% Goes on after the elements that a team has done, and calls the next in turn.
map_after(Done, [A|As], [B|Bs], [C|Cs], Goal, Pace) :-
    (   Done =:= 0
    ->  once(call(Goal, A, B, C)),
        map(As, Bs, Cs, Goal, Pace)
    ;   As == []
    ->  true
    ;   Left is Done - 1,
        map_after(Left, As, Bs, Cs, Goal, Pace)
    ).

% What a worker runs for the elements that it has claimed.
map_claimed(Goal, As0, Bs0, Cs0) :-
    '$claimed'(_, Count),
    '$claimed_rest'(As0, As),
    '$claimed_rest'(Bs0, Bs),
    '$claimed_rest'(Cs0, Cs),
    map_first(Count, As, Bs, Cs, Goal).

map_first(Count, [A|As], [B|Bs], [C|Cs], Goal) :-
    once(call(Goal, A, B, C)),
    (   Count > 1
    ->  Left is Count - 1,
        map_first(Left, As, Bs, Cs, Goal)
    ;   true
    ).

%!  concurrent_forall(:Generator, :Test, +Options)
%   As forall/2.
concurrent_forall(Generator, Test) :-
    \+ search(Generator, \+ Test, 0, once).

concurrent_forall(Generator, Test, Options) :-
    workers(Options, Workers),
    \+ search(Generator, \+ Test, Workers, once).

%!  concurrent_and(:Generator, :Test, +Options)
%   The solutions of (Generator, Test).
concurrent_and(Generator, Test) :-
    search(Generator, Test, 0, all).

concurrent_and(Generator, Test, Options) :-
    workers(Options, Workers),
    search(Generator, Test, Workers, all).

% Zero stands for the flag cpu_count.
workers(Options, Workers) :-
    must_be(list, Options),
    (   option(threads(Workers), Options)
    ->  must_be(positive_integer, Workers)
    ;   Workers = 0
    ).

search(Generator, Test, Workers, Wanted) :-
    '$pace'(Test, Workers, Pace),
    setup_call_cleanup('$begin_search'(Pace, Generator, Wanted, Search),
                       passing(Generator, Test, Pace, Search),
                       '$end_search'(Search)).

passing(Generator, Test, Pace, Search) :-
    call(Generator),
    (   '$is_due'(Pace),
        '$foresee'(Search, Test, Verdict)
    ->  Verdict == true
    ;   call(Test)
    ).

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
    first_ending(Goals, rules(Template, Module, OnFail, OnError), Ending),
    (   Ending = raised(Ball)
    ->  throw(Ball)
    ;   Ending = found([Template])
    ).

first_ending(Goals, Rules, Ending) :-
    length(Goals, Count),
    '$pace'(first_solution, 0, Pace),
    '$race'(Pace, Count, claimed_ending(Goals, Rules, Ending), Ending, Failed),
    (   nonvar(Ending)
    ->  true
    ;   length(Before, Failed),
        append(Before, [Goal|Later], Goals),
        (   ending(Rules, Goal, Ending)
        ->  true
        ;   first_ending(Later, Rules, Ending)
        )
    ).

claimed_ending(Goals, Rules, Ending) :-
    '$claimed'(Position, _),
    nth0(Position, Goals, Goal),
    catch(ending(Rules, Goal, Ending), Ball, Ending = raised(Ball)).

% Fails if the way in which Goal ends does not count.
ending(rules(Template, Module, OnFail, OnError), Goal, found(Found)) :-
    (   OnError == continue
    ->  catch(findall(Template, once(Module:Goal), Found), _, fail)
    ;   findall(Template, once(Module:Goal), Found)
    ),
    (   Found == []
    ->  OnFail == stop
    ;   true
    ).

%!  call_in_thread(+Thread, :Goal)
%   Calls Goal once in Thread.
call_in_thread(Thread, Goal) :-
    must_be(nonvar, Thread),
    thread_property(Thread, status(running)),
    once(Goal).
