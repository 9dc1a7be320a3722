% The clauses for a plan of CHR rules. They are first-order and leave no choice
% points of their own, so that the compiler makes loops of them.
%
% Each occurrence is a predicate that ends by calling the next, and each partner
% is a loop over a list of suspensions. For `gcd(N) \ gcd(M) <=> N =< M | Body`,
% where the active constraint is the one that is removed:
%
%   'gcd/1 occurrence 1'(M, Self) :-
%       (   constraints(Table, List), 'gcd/1 occurrence 1 partner 1'(List, M, N)
%       ->  remove(Self), Body
%       ;   'gcd/1 occurrence 2'(M, Self)
%       ).
%
% That loop stops at the first partner, and Body is a last call. Where the active
% constraint is kept, the body is inside the loops, which go on for as long as
% the constraints that they have chosen are alive.
%
% A head's suspension is known here as suspension(Term, State, Id, Vars, History);
% chr/store says what those are. Until the active constraint is stored, its Term
% is new(new), whose state is not that of a live constraint.

:- module('$chr_generate', [program_clauses/3]).

:- use_module(library(chr/guards)).
:- use_module(library(chr/plan)).
:- use_module(library(chr/tables)).
:- use_module(library(chr/terms)).
:- use_module(library(chr/types)).

% program_clauses(+Program)//
program_clauses(program(Module, Settings, Definitions, Handlers), Clauses, Tail) :-
    tables(Module, Handlers, Tables),
    Settings = settings(Debug, _, Show),
    foldl(handler(Settings-Tables), Handlers, Clauses, Rest),
    maplist(close_indexes, Tables),
    maplist(arg(1), Handlers, Constraints),
    phrase(( waking(Module, Tables, Handlers),
             ( { Debug == on } -> type_clauses(Module, Definitions, Constraints) ; [] ),
             foldl(registration(Module, Show), Tables)
           ),
           Rest, Tail).

% Occurrences

handler(Context, handler(constraint(Name/Arity, _, Types), _, Occurrences)) -->
    { functor(Head, Name, Arity),
      Head =.. [_|Arguments],
      table_of(Context, Head, Table),
      ( Table = table(_, _, none, _) -> Stage = new ; Stage = either ),
      ( Context = settings(on, _, _)-_ -> type_checks(Types, Arguments, Checks) ; Checks = [] ),
      continuation(Occurrences, 1, Stage, Table, Arguments, new(new), First),
      append(Checks, [First], Goals),
      conjunction(Goals, Body)
    },
    [(Head :- Body)],
    occurrences(Occurrences, 1, Stage, Table, Context).

% The goal that tries the occurrences from Number on, and then stores the constraint.
continuation([], _, Stage, Table, Arguments, Self, Goal) :-
    storing(Stage, Table, Arguments, Self, _, Goal).
continuation([_|_], Number, _, table(Indicator, _, _, _), Arguments, Self, Goal) :-
    occurrence_goal(Indicator, Number, Arguments, Self, Goal).

occurrence_goal(Name/Arity, Number, Arguments, Self, Goal) :-
    atomic_list_concat([Name, /, Arity, ' occurrence ', Number], Predicate),
    append(Arguments, [Self], All),
    Goal =.. [Predicate|All].

occurrences([], _, _, _, _) --> [].
occurrences([Occurrence|Later], Number, Stage0, Table, Context) -->
    { Table = table(Name/Arity, _, _, _),
      Context = Settings-_,
      length(Arguments, Arity),
      occurrence_goal(Name/Arity, Number, Arguments, Given, Head),
      (   needs_store(Settings, Occurrence)
      ->  storing(Stage0, Table, Arguments, Given, Self, Store),
          Stage = stored
      ;   Self = Given,
          Store = true,
          Stage = Stage0
      ),
      Following is Number + 1,
      continuation(Later, Following, Stage, Table, Arguments, Self, Next),
      Occurrence = occurrence(head(_, _, Suspension), _, _),
      Suspension = suspension(Self, _, _, _, _),
      functor(Head, Predicate, _)
    },
    occurrence(Occurrence, Predicate, Stage, Arguments, Next, Context, Try),
    { opening(Stage, Name/Arity, Suspension, Try, Open),
      conjunction([Store, Open, Try], Body)
    },
    [(Head :- Body)],
    occurrences(Later, Following, Stage, Table, Context).

% The goal that gives User what it needs of the active constraint's suspension.
opening(Stage, Name/Arity, Suspension, User, Goal) :-
    Suspension = suspension(Self, State, Id, Vars, History),
    (   known_variables([State, Id, Vars, History], User, [])
    ->  Goal = true
    ;   Stage == stored
    ->  length(Arguments, Arity),
        suspension_term(Name/Arity, Suspension, Arguments, Term),
        Goal = (Self = Term)
    ;   Goal = arg(1, Self, State)
    ).

occurrence(Occurrence, Predicate, Stage, Arguments, Next, Context, Goal) -->
    { Occurrence = occurrence(Active, Partners, Rule),
      Active = head(Constraint, Fate, Suspension),
      Rule = rule(_, _, guard(_, Guard), Body, _),
      Constraint =.. [_|Patterns],
      matches(Patterns, Arguments, [], _, Matches, Early),
      Known = Arguments-Constraint-Suspension,
      filters(Guard, Filters),
      ready_filters(Partners, Filters, Constraint, Early, Waiting),
      ( Stage == new -> Stored = [] ; Stored = [Active] ),
      levels(Partners, Predicate-1, Stored, Known, Waiting, Context, Levels),
      append(Partners, Stored, Removable),
      maplist(removal(Context), Removable, Removals),
      append(Removals, [Body], Firing),
      conjunction(Firing, Fire),
      final_test(Rule, Active, Context, Test)
    },
    (   { Fate-Matches-Partners-Guard == removed-[]-[]-[] }
    ->  { Goal = Fire }
    ;   { Fate == removed }
    ->  search(Levels, Test, Fire, Search),
        { append(Matches, [Search], Tests),
          conjunction(Tests, Condition),
          Goal = (Condition -> Fire ; Next)
        }
    ;   { Stage == stored -> Alive = [Active] ; Alive = [] },
        loops(Levels, Alive, Test, Fire, Matches, Condition, Action),
        { while_alive(Alive, Next, Continue),
          conjunction([(Condition -> Action ; true), Continue], Goal)
        }
    ).

% matches(+Patterns, +Terms, +Known0, -Known)// gives the tests that Terms are
% instances of Patterns. A variable that is met for the first time becomes its term.
matches([], [], Known, Known) --> [].
matches([Pattern|Patterns], [Term|Terms], Known0, Known) -->
    (   { var(Pattern), new_variables(Pattern, Known0, [_]) }
    ->  { Pattern = Term, Known1 = Term-Known0 }
    ;   { var(Pattern) ; ground(Pattern) }
    ->  [Term == Pattern],
        { Known1 = Known0 }
    ;   { compound_name_arguments(Pattern, Name, Inner),
          same_length(Inner, Parts),
          compound_name_arguments(Skeleton, Name, Parts)
        },
        [nonvar(Term), Term = Skeleton],
        matches(Inner, Parts, Known0, Known1)
    ),
    matches(Patterns, Terms, Known1, Known).

% ready_filters(+Partners, +Filters, +Known, -Ready, -Waiting): after the last
% partner comes the guard itself.
ready_filters([], _, _, [], []).
ready_filters([_|_], Filters, Known, Ready, Waiting) :-
    partition(has_only(Known), Filters, Ready, Waiting).

has_only(Known, Term) :-
    new_variables(Term, Known, []).

% Partners

% A level is the search for one partner:
% level(Head, Predicate, Known, Lookup, List, Open, Tests).
levels([], _, _, _, _, _, []).
levels([Head|Heads], Prefix-Number, Chosen, Known, Filters, Context, [Level|Levels]) :-
    Level = level(Head, Predicate, Before, Lookup, List, Term = Opened, [var(State)|Tests]),
    Head = head(Constraint, _, Suspension),
    Suspension = suspension(Term, State, _, _, _),
    atomic_list_concat([Prefix, ' partner ', Number], Predicate),
    term_variables(Known, Before),
    parts(Constraint, Indicator, Patterns),
    table_of(Context, Constraint, Table),
    lookup(Table, Patterns, Before, List, Lookup),
    same_length(Patterns, Arguments),
    suspension_term(Indicator, Suspension, Arguments, Opened),
    matches(Patterns, Arguments, Before, _, Tests, Distinct),
    foldl(distinct(Indicator, State), Chosen, Distinct, Early),
    After = Before-Constraint-Suspension,
    ready_filters(Heads, Filters, After, Early, Waiting),
    Next is Number + 1,
    levels(Heads, Prefix-Next, [Head|Chosen], After, Waiting, Context, Levels).

distinct(Name/Arity, State, head(Constraint, _, suspension(_, Other, _, _, _))) -->
    (   { functor(Constraint, Name, Arity) }
    ->  [State \== Other]
    ;   []
    ).

% search(+Levels, +Test, +Fire, -Goal)//: Goal finds the first partners that pass
% Test, and gives Fire the values that it needs.
search([], Test, _, Test) --> [].
search([Level|Levels], Test, Fire, (Lookup, Start)) -->
    search(Levels, Test, Fire, Inner),
    { Level = level(_, Predicate, Known, Lookup, List, Open, Tests),
      Open = (Term = _),
      append(Tests, [Inner], All),
      conjunction(All, Condition),
      known_variables(Condition, Known, Inputs),
      new_variables(Open-Condition, Known, Own),
      known_variables(Own, Fire, Found),
      maplist(result, Found, Results, Unifications),
      conjunction(Unifications, Return),
      append(Inputs, Found, Given),
      append(Inputs, Results, Parameters),
      Start =.. [Predicate, List|Given],
      Head =.. [Predicate, [Term|Terms]|Parameters],
      Again =.. [Predicate, Terms|Parameters]
    },
    [(Head :- Open, ( Condition -> Return ; Again ))].

result(Value, Result, Result = Value).

% loops(+Levels, +Alive, +Test, +Fire, +Tests, -Condition, -Action)//: if the
% heads so far meet Condition, Action fires the rule with all the partners left.
loops([], _, Test, Fire, Tests, Condition, Fire) -->
    { append(Tests, [Test], All),
      conjunction(All, Condition)
    }.
loops([Level|Levels], Alive, Test, Fire, Outer, OuterCondition, (Lookup, Start)) -->
    { Level = level(Partner, Predicate, Known, Lookup, List, Open, Tests),
      Open = (Term = _),
      conjunction(Outer, OuterCondition)
    },
    loops(Levels, [Partner|Alive], Test, Fire, Tests, Condition, Action),
    { maplist(is_alive, Alive, Checks),
      known_variables(Condition-Action-Checks, Known, Inputs),
      same_length(Inputs, Ignored),
      Start =.. [Predicate, List|Inputs],
      End =.. [Predicate, []|Ignored],
      Head =.. [Predicate, [Term|Terms]|Inputs],
      Again =.. [Predicate, Terms|Inputs],
      while_alive(Alive, Again, Continue)
    },
    [(End :- !), (Head :- Open, ( Condition -> Action, Continue ; Again ))].

while_alive(Heads, Goal, Guarded) :-
    (   ( Heads == [] ; Goal == true )
    ->  Guarded = Goal
    ;   maplist(is_alive, Heads, Checks),
        conjunction(Checks, Condition),
        Guarded = (Condition -> Goal ; true)
    ).

is_alive(head(_, _, suspension(_, State, _, _, _)), var(State)).

% History

% The guard, and the test that the rule has not fired on these constraints. That
% test also records the firing. An opaque guard is not run again after one.
final_test(rule(Number, Heads, guard(Purity, Guard), _, History), Active, Context, Test) :-
    novelty(History, Number, Heads, Active, Context, Novel),
    (   Purity == opaque,
        Novel \== true
    ->  append([\+ \+ Novel|Guard], [Novel], Goals)
    ;   append(Guard, [Novel], Goals)
    ),
    conjunction(Goals, Test).

novelty(none, _, _, _, _, true).
novelty(recorded, Number, Heads, _, _, '$chr_history':Goal) :-
    maplist(history_entry, Heads, Entries),
    (   Entries = [_-History]
    ->  Goal = record_one(Number, History)
    ;   Entries = [Id1-History1, Id2-History2]
    ->  Goal = record_two(Number, Id1, History1, Id2, History2)
    ;   Goal = record_many(Number, Entries)
    ).
novelty(by_age, Number, Heads, Active, Context, Goal) :-
    exclude(==(Active), Heads, Partners),
    maplist(is_older(Active), Partners, Comparisons),
    conjunction(Comparisons, IsNewest),
    maplist(is_never_woken(Context), Heads, Tests),
    conjunction(Tests, NeverWoken),
    (   NeverWoken == true
    ->  Goal = IsNewest
    ;   novelty(recorded, Number, Heads, Active, Context, Recorded),
        Goal = (NeverWoken -> IsNewest ; Recorded)
    ).

history_entry(head(_, _, suspension(_, _, Id, _, History)), Id-History).

is_older(head(_, _, suspension(_, _, Newer, _, _)), head(_, _, suspension(_, _, Id, _, _)), Id < Newer).

is_never_woken(Context, head(Constraint, _, suspension(_, _, _, Vars, _)), Test) :-
    (   table_of(Context, Constraint, table(_, _, none, _))
    ->  Test = true
    ;   Test = (Vars == [])
    ).

% Waking

waking(Module, Tables, Handlers) -->
    (   { memberchk(table(_, _, watch(_, _, _, _), _), Tables) }
    ->  [   (attr_unify_hook(Lists, Other) :- '$chr_variables':bound(Lists, Other, Module, All), '$chr wake'(All)),
            attribute_goals(_, Goals, Goals),
            ('$chr wake'([]) :- !),
            ('$chr wake'([Term|Terms]) :- '$chr activate'(Term, Term), '$chr wake'(Terms))
        ],
        foldl(activation, Tables, Handlers)
    ;   []
    ).

activation(table(Name/Arity, _, Watch, _), handler(_, _, Occurrences)) -->
    (   { Watch == none }
    ->  []
    ;   { length(Arguments, Arity),
          suspension_term(Name/Arity, suspension(_, State, _, _, _), Arguments, Term),
          continuation(Occurrences, 1, stored, table(Name/Arity, _, _, _), Arguments, Self, First)
        },
        [('$chr activate'(Term, Self) :- ( var(State) -> First ; true ))]
    ).
