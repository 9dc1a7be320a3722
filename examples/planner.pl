% A STRIPS planner: A* search over states that are ordered sets of facts, for
% domains that are described by the preconditions and effects of their actions.
%
% With a number as its argument, it also solves that many shuffled block worlds.
% Benchmark size: 60

:- use_module(library(heaps)).
:- use_module(library(option)).
:- use_module(library(ordsets)).
:- use_module(library(rbtrees)).

:- op(200, xfx, [on, at]).
:- discontiguous action/5, problem/4.

% action(Domain, Action, Preconditions, Added, Deleted)

action(blocks, stack(Block, Target),
       [clear(Block), Block on floor, clear(Target), {Block \== Target}],
       [Block on Target],
       [Block on floor, clear(Target)]).
action(blocks, unstack(Block, Below),
       [clear(Block), Block on Below, {Below \== floor}],
       [Block on floor, clear(Below)],
       [Block on Below]).
action(blocks, move(Block, Below, Target),
       [clear(Block), Block on Below, {Below \== floor}, clear(Target), {Block \== Target}],
       [Block on Target, clear(Below)],
       [Block on Below, clear(Target)]).

problem("Sussman's anomaly", blocks,
        [c on a, a on floor, b on floor, clear(b), clear(c)],
        [a on b, b on c]).
problem("A circular tower", blocks,
        [a on floor, b on floor, clear(a), clear(b)],
        [a on b, b on a]).

action(delivery, drive(From, To),
       [van at From, {road(From, To) ; road(To, From)}],
       [van at To],
       [van at From]).
action(delivery, load(Parcel),
       [empty, van at Place, parcel(Parcel) at Place],
       [carrying(Parcel)],
       [empty, parcel(Parcel) at Place]).
action(delivery, unload(Parcel),
       [carrying(Parcel), van at Place],
       [empty, parcel(Parcel) at Place],
       [carrying(Parcel)]).

road(depot, mill).
road(mill, harbour).
road(depot, market).
road(market, harbour).

problem("Two parcels and one van", delivery,
        [van at depot, empty, parcel(flour) at mill, parcel(fish) at harbour],
        [parcel(flour) at market, parcel(fish) at depot, van at depot]).

% The planner

holds({Test}, _) :-
    !,
    call(Test).
holds(Fact, State) :-
    member(Fact, State).

all_hold([], _).
all_hold([Condition|Conditions], State) :-
    holds(Condition, State),
    all_hold(Conditions, State).

successor(Domain, State0, Action, State) :-
    action(Domain, Action, Preconditions, Added, Deleted),
    all_hold(Preconditions, State0),
    list_to_ord_set(Added, Gained),
    list_to_ord_set(Deleted, Lost),
    ord_subtract(State0, Lost, Kept),
    ord_union(Kept, Gained, State).

% No action of these domains achieves two goals, so this never overestimates.
estimate(Goals, State, Estimate) :-
    ord_subtract(Goals, State, Unmet),
    length(Unmet, Estimate).

%!  plan(+Domain, +Facts, +Wanted, -Plan, +Options) is semidet.
%
%   Plan is a shortest list of actions that makes all of Wanted true. Options:
%     - limit(+Count): throw search_limit(Count) after expanding that many states.
%     - expanded(-Count): how many states were expanded.
plan(Domain, Facts, Wanted, Plan, Options) :-
    must_be(list, Options),
    option(limit(Limit), Options, 100000),
    option(expanded(Expanded), Options, _),
    sort(Facts, Start),
    sort(Wanted, Goals),
    singleton_heap(Open, 0, node(Start, 0, [])),
    rb_empty(Closed),
    search(task(Domain, Goals, Limit), Open, Closed, 0, Expanded, Reversed),
    reverse(Reversed, Plan).

search(task(_, _, Limit), _, _, Limit, _, _) :-
    !,
    throw(search_limit(Limit)).
search(Task, Open0, Closed0, Count0, Count, Plan) :-
    Task = task(Domain, Goals, _),
    get_from_heap(Open0, _, node(State, Cost, Actions), Open1),
    (   ord_subset(Goals, State)
    ->  Plan = Actions,
        Count = Count0
    ;   rb_insert_new(Closed0, State, Cost, Closed)
    ->  findall(Action-Next,
                ( successor(Domain, State, Action, Next),
                  \+ rb_lookup(Next, _, Closed)
                ),
                Moves),
        foldl(enqueue(Goals, Cost, Actions), Moves, Open1, Open),
        succ(Count0, Count1),
        search(Task, Open, Closed, Count1, Count, Plan)
    ;   search(Task, Open1, Closed0, Count0, Count, Plan)
    ).

% Ties go to the state that is nearer the goal, and then by the actions that led there.
enqueue(Goals, Cost0, Actions, Action-State, Open0, Open) :-
    Cost is Cost0 + 1,
    estimate(Goals, State, Estimate),
    Total is Cost + Estimate,
    add_to_heap(Open0, rank(Total, Estimate, [Action|Actions]), node(State, Cost, [Action|Actions]), Open).

valid(Domain, Facts, Wanted, Plan) :-
    sort(Facts, Start),
    foldl({Domain}/[Action, State0, State]>>once(successor(Domain, State0, Action, State)), Plan, Start, End),
    subset(Wanted, End).

report(Title, Options) :-
    problem(Title, Domain, Facts, Wanted),
    format("~s~n", [Title]),
    catch(( plan(Domain, Facts, Wanted, Plan, [expanded(Count)|Options])
          ->  assertion(valid(Domain, Facts, Wanted, Plan)),
              forall(nth1(Step, Plan, Action), format("~t~d~4|. ~p~n", [Step, Action])),
              format("  found after ~D states~n", [Count])
          ;   format("  there is no plan~n")
          ),
          search_limit(Limit),
          format("  gave up after ~D states~n", [Limit])).

% Shuffled block worlds

shuffled(Items, Shuffled, Seed0, Seed) :-
    foldl(random_key, Items, Pairs, Seed0, Seed),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Shuffled).

random_key(Item, Seed-Item, Seed0, Seed) :-
    Seed is Seed0 * 48271 mod 2147483647.

tower([Top|Blocks]) --> [clear(Top)], stacked(Blocks, Top).

stacked([], Block) --> [Block on floor].
stacked([Below|Blocks], Block) --> [Block on Below], stacked(Blocks, Below).

block_world(Seed0, Steps-Expanded) :-
    Seed1 is Seed0 * 1000003,
    shuffled([a, b, c, d, e, f], [A, B|Others], Seed1, Seed2),
    shuffled([a, b, c, d, e, f], [Top|Target], Seed2, _),
    phrase((tower([A, B]), tower(Others)), Facts),
    phrase(stacked(Target, Top), Wanted),
    plan(blocks, Facts, Wanted, Plan, [expanded(Expanded)]),
    length(Plan, Steps).

main :-
    forall(problem(Title, _, _, _), report(Title, [])),
    report("Two parcels and one van", [limit(5)]),
    (   current_prolog_flag(argv, [Argument])
    ->  atom_number(Argument, Size)
    ;   Size = 1
    ),
    numlist(1, Size, Seeds),
    maplist(block_world, Seeds, Results),
    pairs_keys_values(Results, Steps, Counts),
    sum_list(Steps, AllSteps),
    sum_list(Counts, AllStates),
    format("Shuffled block worlds: ~d, with ~D steps found after ~D states~n", [Size, AllSteps, AllStates]).
