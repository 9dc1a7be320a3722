% The goals by which translated CHR rules store, find and remove constraints.
%
% A table is table(Indicator, Key, Watch, Indexes). Watch is `none`, or
% watch(Positions, Module, Slot, Size), which places its list in the attribute of
% a variable. Indexes is an open list, to which each lookup adds what it needs.

:- module('$chr_tables',
          [ close_indexes/1,
            lookup/5,
            registration/5,
            removal/3,
            storing/6,
            suspension_term/4,
            table_of/3,
            tables/3
          ]).

:- use_module(library(chr/terms)).

% tables(+Module, +Handlers, -Tables)
tables(Module, Handlers, Tables) :-
    foldl(table(Module, Size), Handlers, Tables, 1, End),
    Size is End - 1.

table(Module, Size, handler(constraint(Indicator, _, _), Storage, _), table(Indicator, Key, Watch, _), Slot, Next) :-
    format(atom(Key), '$chr ~q:~q', [Module, Indicator]),
    (   Storage = stored([First|Others])
    ->  Watch = watch([First|Others], Module, Slot, Size),
        Next is Slot + 2
    ;   Watch = none,
        Next = Slot
    ).

table_of(_-Tables, Constraint, Table) :-
    functor(Constraint, Name, Arity),
    Table = table(Name/Arity, _, _, _),
    memberchk(Table, Tables).

close_indexes(table(_, _, _, Indexes)) :-
    once(length(Indexes, _)).

registration(Module, Show, table(Name/Arity, Key, _, _)) -->
    [chr_runtime:declared(Module, Name, Arity, Key, Show)].

suspension_term(Name/_, suspension(_, State, Id, Vars, History), Arguments, Term) :-
    Term =.. [Name, State, Id, Vars, History|Arguments].

insertion(table(Indicator, Key, Watch, Indexes), Arguments, Self, Goal) :-
    suspension_term(Indicator, suspension(_, _, _, Vars, _), Arguments, Term),
    (   Watch = watch(Positions, Module, Slot, Size)
    ->  maplist(argument_at(Arguments), Positions, Watched),
        Goal = (Self = Term, Insert, '$chr_variables':attach(Watched, Module, Slot, Size, Self, Vars))
    ;   Vars = [],
        Goal = (Self = Term, Insert)
    ),
    Insert = '$chr_store':insert(Key, Indexes, Self).

argument_at(Arguments, Position, Argument) :-
    nth1(Position, Arguments, Argument).

% storing(+Stage, +Table, +Arguments, +Before, -After, -Goal): the stage of the
% active constraint is `new`, `stored`, or `either` if it may have been woken.
storing(stored, _, _, Self, Self, true).
storing(new, Table, Arguments, _, Self, Goal) :-
    insertion(Table, Arguments, Self, Goal).
storing(either, Table, Arguments, Before, After, (Before = new(_) -> Insert ; After = Before)) :-
    insertion(Table, Arguments, After, Insert).

removal(Context, head(Constraint, Fate, suspension(Term, _, _, _, _)), Goal) :-
    table_of(Context, Constraint, table(_, Key, Watch, _)),
    (   Fate == kept
    ->  Goal = true
    ;   Watch = watch(_, Module, Slot, _)
    ->  Goal = '$chr_variables':remove(Term, Key, Module, Slot)
    ;   Goal = '$chr_store':remove(Term, Key)
    ).

% lookup(+Table, +Patterns, +Known, -List, -Goal): List has all the constraints
% that could match. A variable that they must hold knows them. Otherwise the
% arguments whose values are known choose an index.
lookup(table(_, Key, Watch, Indexes), Patterns, Known, List, Goal) :-
    (   index_key(Patterns, Known, Index, Values)
    ->  memberchk(Index, Indexes),
        InStore = '$chr_store':matching(Key, Index, Values, List)
    ;   InStore = '$chr_store':constraints(Key, List)
    ),
    (   Watch = watch(Positions, Module, Slot, _),
        maplist(argument_at(Patterns), Positions, Watched),
        known_variables(Watched, Known, Shared),
        Shared \== []
    ->  Goal = (   '$chr_variables':first_variable(Shared, Var)
               ->  '$chr_variables':watchers(Var, Module, Slot, List)
               ;   InStore
               )
    ;   Goal = InStore
    ).

% Constants are a key only if there is no other, so that lookups share indexes.
index_key(Patterns, Known, Index, Values) :-
    member(Kind, [variable, constant]),
    key_arguments(Patterns, Kind, Known, Index, Values),
    Index > 0,
    !.

key_arguments([], _, _, 0, []).
key_arguments([Pattern|Patterns], Kind, Known, Index, Values) :-
    key_arguments(Patterns, Kind, Known, Later, Rest),
    (   ( ground(Pattern) -> Kind == constant ; new_variables(Pattern, Known, []) )
    ->  Index is 2 * Later + 1,
        Values = [Pattern|Rest]
    ;   Index is 2 * Later,
        Values = Rest
    ).
