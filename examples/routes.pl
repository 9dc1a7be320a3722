% Questions about a transport network, answered by tabled searches of a graph
% with cycles: what can be reached, how fast, by which route, with how few
% changes, and which stations the network cannot do without.
%
% With a number as its argument, it also studies a generated network of that many stations.
% Benchmark size: 10000

:- use_module(library(aggregate)).

:- dynamic link/4.

% line(Name, Stops), where the numbers between stops are minutes.
line(red, [airport, 12, fairground, 4, central, 3, museum, 5, university]).
line(blue, [harbour, 6, market, 2, central, 4, hospital, 7, stadium]).
line(circle, [market, 3, museum, 3, park, 4, hospital, 9, fairground, 5, market]).
line(ferry, [harbour, 25, island]).
line(funicular, [valley, 8, summit]).

build_line(Line, [From, Minutes, To|Stops]) :-
    !,
    assertz(link(From, To, Line, Minutes)),
    assertz(link(To, From, Line, Minutes)),
    build_line(Line, [To|Stops]).
build_line(_, [_]).

rebuild(Goal) :-
    retractall(link(_, _, _, _)),
    abolish_all_tables,
    call(Goal).

:- table station/1.

station(Station) :-
    link(Station, _, _, _).

:- table connected/2.

connected(From, To) :-
    connected(From, Via),
    link(Via, To, _, _).
connected(Station, Station) :-
    station(Station).

% The same, while one station is closed.
:- table avoiding/3.

avoiding(Closed, From, To) :-
    avoiding(Closed, From, Via),
    link(Via, To, _, _),
    To \== Closed.
avoiding(_, Station, Station).

%!  critical(?Station) is nondet.
%
%   Closing Station would part two of its neighbours.
critical(Station) :-
    station(Station),
    setof(Next, Line^Minutes^link(Station, Next, Line, Minutes), [First|Others]),
    findall(Reached, avoiding(Station, First, Reached), Reachable),
    \+ subset(Others, Reachable).

:- table fastest(_, _, min).

fastest(Station, Station, 0).
fastest(From, To, Minutes) :-
    fastest(From, Via, Before),
    link(Via, To, _, Leg),
    Minutes is Before + Leg.

% A route is Minutes-Legs, with the last leg first.
:- table route(_, _, lattice(better/3)).

route(Station, Station, 0-[]).
route(From, To, Minutes-[Line-To|Legs]) :-
    route(From, Via, Route),
    Route = Before-Legs,
    link(Via, To, Line, Leg),
    Minutes is Before + Leg.

better(Route1, Route2, Best) :-
    (   Route1 @=< Route2
    ->  Best = Route1
    ;   Best = Route2
    ).

% Being on a train and being on a platform are defined by each other.
:- table aboard(_, _, _, min), alighted(_, _, min).

aboard(From, Line, To, Rides) :-
    alighted(From, Via, Before),
    link(Via, To, Line, _),
    Rides is Before + 1.
aboard(From, Line, To, Rides) :-
    aboard(From, Line, Via, Rides),
    link(Via, To, Line, _).

alighted(Station, Station, 0).
alighted(From, To, Rides) :-
    aboard(From, _, To, Rides).

% A left-recursive grammar that gathers consecutive legs on one line into a ride.
:- table rides//1, ride//1.

rides([Ride]) --> ride(Ride).
rides([ride(Line, To, Stops), Previous|Rides]) -->
    rides(Earlier),
    ride(ride(Line, To, Stops)),
    { Earlier = [Previous|Rides], Previous \= ride(Line, _, _) }.

ride(ride(Line, To, 1)) --> [Line-To].
ride(ride(Line, To, Stops)) --> ride(ride(Line, _, Before)), [Line-To], { Stops is Before + 1 }.

directions(From, To) :-
    route(From, To, Route),
    !,
    Route = Minutes-Backwards,
    alighted(From, To, Fewest),
    format("From ~w to ~w: ~d minutes (fewest rides: ~d)~n", [From, To, Minutes, Fewest]),
    reverse(Backwards, Legs),
    once(phrase(rides(LastFirst), Legs)),
    reverse(LastFirst, Rides),
    forall(member(ride(Line, Stop, Stops), Rides),
           format("  ~w~t~12|to ~w~t~28|stops: ~d~n", [Line, Stop, Stops])).
directions(From, To) :-
    format("From ~w to ~w: no route~n", [From, To]).

component(Stations) :-
    station(Station),
    setof(Other, connected(Station, Other), Stations).

eccentricity(Station, Minutes) :-
    aggregate_all(max(Time), fastest(Station, _, Time), Minutes).

city :-
    rebuild(forall(line(Line, Stops), build_line(Line, Stops))),
    forall(member(From-To, [airport-island, university-stadium, park-fairground, central-summit]),
           directions(From, To)),
    setof(Component, component(Component), Components),
    forall(member(Component, Components),
           ( length(Component, Count),
             aggregate_all(min(Minutes, Station),
                           ( member(Station, Component), eccentricity(Station, Minutes) ),
                           min(Radius, Centre)),
             format("~d stations are within ~d minutes of ~w~n", [Count, Radius, Centre])
           )),
    setof(Station, critical(Station), Critical),
    format("Critical stations: ~w~n", [Critical]).

% A ring of local lines, crossed by express links.
generate(Size) :-
    forall(between(1, Size, Station),
           ( Next is Station mod Size + 1,
             Far is Station * 37 mod Size + 1,
             District is Station // 10,
             Minutes is 2 + Station * Station mod 7,
             build_line(local(District), [Station, Minutes, Next]),
             (   Station mod 3 =:= 0
             ->  build_line(express(Station), [Station, 9, Far])
             ;   true
             )
           )).

region(Size) :-
    rebuild(generate(Size)),
    aggregate_all(count, connected(1, _), Reached),
    aggregate_all(sum(Minutes), (between(1, 5, From), fastest(From, _, Minutes)), Total),
    aggregate_all(max(Rides), alighted(1, _, Rides), Most),
    aggregate_all(max(Minutes), (route(1, _, Route), Route = Minutes-_), Longest),
    aggregate_all(count, (between(1, 5, Station), critical(Station)), Critical),
    format("Region: ~d stations, ~d minutes in all, at most ~d minutes and ~d rides, ~d critical~n",
           [Reached, Total, Longest, Most, Critical]).

main :-
    city,
    (   current_prolog_flag(argv, [Argument])
    ->  atom_number(Argument, Size)
    ;   Size = 40
    ),
    region(Size).
