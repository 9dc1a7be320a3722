% What each CHR constraint does when it is active, by the refined operational
% semantics: it tries its occurrences in the heads of the rules, in order.
%
% The plan is program(Module, Settings, Definitions, Handlers), with
%
%   handler(Constraint, Storage, Occurrences)
%   Storage: `never`, or stored(Watched), the positions of the arguments whose
%       variables wake the constraint and lead to it
%   occurrence(Active, Partners, Rule), which has its own copy of the rule
%   rule(Number, Heads, Guard, Body, History)
%   head(Constraint, Fate, Suspension), where chr/generate binds Suspension
%   History: `none`, `recorded`, or `by_age` if it can be told from the ages of
%       constraints that nothing wakes

:- module('$chr_plan', [plan/3, needs_store/2]).

:- use_module(library(chr/guards)).
:- use_module(library(chr/syntax), [constraint/2]).
:- use_module(library(chr/terms)).
:- use_module(library(chr/types)).

% plan(+Module, +Items, -Program)
plan(Module, Items, program(Module, Settings, Definitions, Handlers)) :-
    foldl(setting, Items, settings(on, on, on), Settings),
    include(is_definition, Items, Definitions),
    check_definitions(Definitions),
    findall(Constraint, declared(Items, Definitions, Constraint), Constraints),
    check_distinct(Constraints),
    include(subsumes_term(rule(_, _, _, _, _)), Items, Written),
    maplist(check_declared(Constraints), Written),
    (   member(constraint(_, _, Types), Constraints), member(Type, Types), Type \== any
    ->  maplist(check_rule(Definitions, Constraints), Written)
    ;   true
    ),
    foldl(rule_occurrences(Settings, Constraints), Written, PerRule, 1, _),
    append(PerRule, Occurrences),
    maplist(handler(Settings, Written, Occurrences), Constraints, Unpruned),
    maplist(without_hopeless(Unpruned), Unpruned, Handlers).

% The settings are settings(Debug, CheckGuardBindings, ToplevelShowStore).
setting(Item, Settings0, Settings) :-
    (   Item = option(Name, Value),
        option_setting(Name, Value, Settings0, Changed)
    ->  Settings = Changed
    ;   Settings = Settings0
    ).

option_setting(debug, Debug, settings(_, Check, Show), settings(Debug, Check, Show)).
option_setting(optimize, Level, settings(_, Check, Show), settings(off, Check, Show)) :-
    Level \== off.
option_setting(check_guard_bindings, Check, settings(Debug, _, Show), settings(Debug, Check, Show)).
option_setting(toplevel_show_store, Show, settings(Debug, Check, _), settings(Debug, Check, Show)).

is_definition(type(_, _)).
is_definition(alias(_, _)).

declared(Items, Definitions, constraint(Indicator, Modes, Types)) :-
    member(constraint(Indicator, Declared, Written), Items),
    (   member(option(mode, Specifier), Items),
        constraint(Specifier, constraint(Indicator, Given, _))
    ->  Modes = Given
    ;   Modes = Declared
    ),
    (   ground(Written)
    ->  maplist(resolved_type(Definitions), Written, Types)
    ;   reject(instantiation_error, 'a type in the declaration of ~q has a variable', [Indicator])
    ).

check_distinct(Constraints) :-
    maplist(arg(1), Constraints, Indicators),
    msort(Indicators, Sorted),
    (   nextto(Indicator, Indicator, Sorted)
    ->  reject(permission_error(redefine, chr_constraint, Indicator), 'it is declared twice', [])
    ;   true
    ).

check_declared(Constraints, rule(Label, Heads, _, _, _)) :-
    (   member(head(Constraint, _, _), Heads),
        functor(Constraint, Name, Arity),
        \+ memberchk(constraint(Name/Arity, _, _), Constraints)
    ->  reject(existence_error(chr_constraint, Name/Arity), 'a head of ~w needs it; declare it with chr_constraint',
               [Label])
    ;   true
    ).

% Occurrences

% rule_occurrences(+Settings, +Constraints, +Rule, -Occurrences, +Number, -Next)
rule_occurrences(Settings, Constraints, rule(_, Written, Tests, Body, Wanted), Occurrences, Number, Next) :-
    Settings = settings(Debug, Check, _),
    Next is Number + 1,
    foldl(ground_arguments(Constraints), Written, Ground, []),
    guard(Tests, Written, Ground, Check, Guard),
    history(Wanted, Written, Guard, History),
    maplist(planned_head, Written, Heads),
    findall(occurrence(Active, Partners, rule(Number, Heads, Guard, Body, History)),
            (   nth1(Position, Written, head(_, _, active)),
                nth1(Position, Heads, Active, Others),
                join_order(Debug, Active, Others, Partners)
            ),
            All),
    without_mirrored(All, Occurrences).

planned_head(head(Constraint, Fate, _), head(Constraint, Fate, _)).

ground_arguments(Constraints, head(Constraint, _, _)) -->
    { parts(Constraint, Indicator, Arguments),
      memberchk(constraint(Indicator, Modes, _), Constraints)
    },
    foldl(ground_argument, Modes, Arguments).

ground_argument(Mode, Argument) -->
    (   { Mode == (+) }
    ->  [Argument]
    ;   []
    ).

% Among constraints that nothing wakes, the newest is the first to meet the
% others, as they are all stored and waiting while it is active. If it is sure to
% try the rule, and the guard would say the same later, the others need not try.
history(none, _, _, none).
history(history, Heads, guard(Purity, _), History) :-
    (   ( Heads = [_] ; Purity == pure, \+ memberchk(head(_, _, passive), Heads) )
    ->  History = by_age
    ;   History = recorded
    ).

% Partners are looked for in the order of the heads. With debugging off, one that
% shares a variable with those found so far goes first, as in SWI-Prolog.
join_order(on, _, Heads, Heads).
join_order(off, Known, Heads, Ordered) :-
    (   Heads = [_, _|_]
    ->  findall(Cost-Position, ( nth1(Position, Heads, Head), join_cost(Known, Head, Cost) ), Costs),
        min_member(_-Best, Costs),
        nth1(Best, Heads, First, Others),
        Ordered = [First|Rest],
        join_order(off, First-Known, Others, Rest)
    ;   Ordered = Heads
    ).

join_cost(Known, head(Constraint, _, _), Cost) :-
    new_variables(Constraint, Known, New),
    length(New, Unknown),
    (   Unknown > 0,
        known_variables(Constraint, Known, [])
    ->  Cost = unlinked
    ;   Cost = Unknown
    ).

% If an occurrence that removes the constraint finds no partners, one that asks
% for just the same straight afterwards finds none either. An example is the kept
% head of `p(X, A) \ p(X, B) <=> A = B`.
without_mirrored([], []).
without_mirrored([First|Others], [First|Kept]) :-
    (   Others = [Second|Rest],
        First = occurrence(head(_, removed, _), _, rule(_, _, guard(pure, _), _, _)),
        question(First, Question),
        question(Second, Same),
        Question =@= Same
    ->  without_mirrored([First|Rest], [_|Kept])
    ;   without_mirrored(Others, Kept)
    ).

question(occurrence(Active, Partners, rule(_, _, Guard, _, _)), Constraints-Guard) :-
    maplist(arg(1), [Active|Partners], Constraints).

% Storage

handler(Settings, Rules, All, Constraint, handler(Constraint, Storage, Occurrences)) :-
    Constraint = constraint(Indicator, Modes, _),
    reachable(All, Indicator, Occurrences),
    (   last(Occurrences, Last),
        is_unconditional(Last),
        \+ ( member(Occurrence, Occurrences), needs_store(Settings, Occurrence) )
    ->  Storage = never
    ;   findall(Position, ( nth1(Position, Modes, Mode), Mode \== (+), is_tested(Rules, Indicator, Position) ), Watched),
        Storage = stored(Watched)
    ).

% The occurrences of a constraint, up to one that always removes it.
reachable([], _, []).
reachable([Occurrence|Others], Name/Arity, Reached) :-
    (   Occurrence = occurrence(head(Constraint, _, _), _, _),
        functor(Constraint, Name, Arity)
    ->  Reached = [Occurrence|Rest],
        (   is_unconditional(Occurrence)
        ->  Rest = []
        ;   reachable(Others, Name/Arity, Rest)
        )
    ;   reachable(Others, Name/Arity, Reached)
    ).

is_unconditional(occurrence(head(Constraint, removed, _), [], rule(_, _, guard(_, []), _, _))) :-
    Constraint =.. [_|Arguments],
    term_variables(Arguments, Vars),
    Vars == Arguments.

% needs_store(+Settings, +Occurrence): something may look for the active
% constraint while it is at this occurrence. Until then it is not stored.
needs_store(settings(Debug, _, _), occurrence(head(_, Fate, _), _, rule(_, _, guard(Purity, _), Body, History))) :-
    (   Fate == kept,
        ( Body \== true ; History \== none )
    ->  true
    ;   Debug == on,
        Purity == opaque
    ).

% Binding a variable can let a rule fire only if a head or a guard looks at it.
is_tested(Rules, Name/Arity, Position) :-
    member(rule(_, Heads, Guard, _, _), Rules),
    select(head(Constraint, _, _), Heads, OtherHeads),
    functor(Constraint, Name, Arity),
    Constraint =.. [_|Arguments],
    nth1(Position, Arguments, Argument, OtherArguments),
    (   nonvar(Argument)
    ->  true
    ;   exclude(==(var(Argument)), Guard, Tests),
        new_variables(Argument, OtherArguments-OtherHeads-Tests, [])
    ),
    !.

% An occurrence that needs a partner which is never stored cannot fire.
without_hopeless(Handlers, handler(Constraint, Storage, All), handler(Constraint, Storage, Occurrences)) :-
    exclude(is_hopeless(Handlers), All, Occurrences).

is_hopeless(Handlers, occurrence(_, Partners, _)) :-
    member(head(Partner, _, _), Partners),
    functor(Partner, Name, Arity),
    memberchk(handler(constraint(Name/Arity, _, _), never, _), Handlers).
