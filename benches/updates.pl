% An access policy over many facts, in incremental tables, which is asked again after each of many small changes.
% Benchmark size: 200000
% options: -- 2000

:- initialization(main, main).

:- dynamic((member_of/2, subgroup/2, grant/2, suspended/1) as incremental).
:- table (within/2, group_may/2, may/2, audience/2) as incremental.

within(Group, Group).
within(Group, Ancestor) :-
    subgroup(Group, Parent),
    within(Parent, Ancestor).

group_may(Group, Resource) :-
    within(Group, Ancestor),
    grant(Ancestor, Resource).

may(User, Resource) :-
    member_of(User, Group),
    \+ suspended(User),
    group_may(Group, Resource).

audience(Group, Count) :-
    aggregate_all(count, ( member_of(User, Group), may(User, 0) ), Count).

main([Argument]) :-
    atom_number(Argument, Users),
    Groups is Users // 100,
    populate(Users, Groups),
    census(Groups, First),
    Changes is Users // 10,
    aggregate_all(sum(Count), ( between(1, Changes, Step), change(Step, Users, Groups, Count) ), Seen),
    census(Groups, Last),
    print(First-Seen-Last), nl.

populate(Users, Groups) :-
    forall(between(1, Users, User), ( Group is User mod Groups, assertz(member_of(User, Group)) )),
    Top is Groups - 1,
    forall(between(1, Top, Group), ( Parent is (Group - 1) // 4, assertz(subgroup(Group, Parent)) )),
    forall(between(0, Top, Group), ( Resource is (Group + 1) mod 3, assertz(grant(Group, Resource)) )).

census(Groups, Total) :-
    Top is Groups - 1,
    aggregate_all(sum(Count), ( between(0, Top, Group), audience(Group, Count) ), Total).

% Suspends a user, moves one, or changes what a group may do, and asks about the group that is concerned.
change(Step, Users, Groups, Count) :-
    User is Step * 7919 mod Users + 1,
    once(member_of(User, Group)),
    Kind is Step mod 8,
    (   Kind =:= 0
    ->  Leaf is Groups - 1 - Step mod (Groups // 2),
        toggle(grant(Leaf, 0)),
        audience(Leaf, Count)
    ;   Kind < 4
    ->  toggle(suspended(User)),
        audience(Group, Count)
    ;   Other is (Group + Step) mod Groups,
        retract(member_of(User, Group)),
        assertz(member_of(User, Other)),
        audience(Other, Count)
    ).

toggle(Fact) :-
    (   retract(Fact)
    ->  true
    ;   assertz(Fact)
    ).
