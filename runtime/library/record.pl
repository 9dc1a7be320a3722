% Terms with named fields.
%
% `:- record point(x:integer=0, y)` expands into the predicates that make, test,
% read and change a point/2.

:- module(record, [current_record/2, current_record_predicate/2, (record)/1, op(1150, fx, record)]).

:- meta_predicate current_record(?, :), current_record_predicate(?, :).

% declared(Name, Module, Spec)
:- multifile declared/3.
:- dynamic declared/3.

%!  record(+Specs)
%   Declares records. It is only a directive.
record(Specs) :-
    throw(error(context_error(nodirective, record(Specs)), _)).

%!  current_record(?Name, :Spec)
%   Spec is the declaration of the record Name.
current_record(Name, Module:Spec) :-
    declared(Name, Module, Spec).

%!  current_record_predicate(?Name, :Indicator)
%   The declaration of the record Name has defined this predicate.
current_record_predicate(Name, Module:Predicate/Arity) :-
    declared(Name, Module, Spec),
    fields(Spec, Module-[], Name, Fields),
    (   member(Parts/Arity,
               [ [is_, Name]/1, [default_, Name]/1, [make_, Name]/2, [make_, Name]/3, [Name, '_data']/3,
                 [set_, Name, '_fields']/3, [set_, Name, '_fields']/4, [set_, Name, '_field']/3
               ])
    ;   member(field(Field, _, _), Fields),
        member(Parts/Arity,
               [ [Name, '_', Field]/2, [set_, Field, '_of_', Name]/2, [set_, Field, '_of_', Name]/3,
                 [nb_set_, Field, '_of_', Name]/2
               ])
    ),
    atomic_list_concat(Parts, Predicate).

% Each field is field(Name, Type, Default). Scope is the module, and the names of
% the records that are being declared together.
fields(Spec, Scope, Name, Fields) :-
    Spec =.. [Name|Arguments],
    maplist(field(Scope), Arguments, Fields).

field(Scope, Spec, field(Name, Type, Default)) :-
    must_be(nonvar, Spec),
    (   Spec = (Typed = Default)
    ->  true
    ;   Typed = Spec
    ),
    (   Typed = Name:Written
    ->  true
    ;   Name = Typed,
        Written = any
    ),
    must_be(atom, Name),
    must_be(nonvar, Written),
    resolved_type(Written, Scope, Type).

% The name of a record is a type, unless library(error) has one of that name.
resolved_type(list(Written), Scope, list(Type)) :-
    nonvar(Written),
    !,
    resolved_type(Written, Scope, Type).
resolved_type(Written, Module-Records, record(Home:Name)) :-
    strip_module(Module:Written, Home, Name),
    atom(Name),
    \+ current_type(Name, _, _),
    ( memberchk(Name, Records) ; declared(Name, Home, _) ),
    !.
resolved_type(Type, _, Type).

declarations(Conjunction, Module, Clauses) :-
    must_be(callable, Conjunction),
    comma_list(Conjunction, Specs),
    must_be(list(callable), Specs),
    findall(Name, ( member(Spec, Specs), functor(Spec, Name, _) ), Names),
    findall(Clause,
            (   member(Spec, Specs),
                fields(Spec, Module-Names, Name, Fields),
                ( Clause = record:declared(Name, Module, Spec) ; record_clause(Module, Name, Fields, Clause) )
            ),
            Clauses).

record_clause(Module, Name, _, (error:has_type(record(Module:Name), Term) :- Module:Test)) :-
    goal([is_, Name], [Term], Test).
record_clause(_, Name, Fields, (Head :- nonvar(Term), Term = Record, Tests)) :-
    goal([is_, Name], [Term], Head),
    foldl(field_test, Fields, Values, true, Tests),
    Record =.. [Name|Values].
record_clause(_, Name, Fields, Head) :-
    maplist(arg(3), Fields, Defaults),
    Record =.. [Name|Defaults],
    goal([default_, Name], [Record], Head).
record_clause(_, Name, _, Clause) :-
    constructor_clause(Name, Clause).
record_clause(_, Name, Fields, Clause) :-
    member(Kind, [data, field, get, set, setarg, nb_setarg]),
    same_length(Fields, Values),
    Old =.. [Name|Values],
    nth1(Position, Fields, field(Field, Type, _)),
    nth1(Position, Values, _, Others),
    nth1(Position, Changed, Value, Others),
    New =.. [Name|Changed],
    (   Type == any
    ->  Check = true
    ;   Check = must_be(Type, Value)
    ),
    field_clause(Kind, Name, Field, change(Position, Value, Check, Old, New), Clause).

field_test(field(_, Type, _), Value, Before, Tests) :-
    (   Type == any
    ->  Tests = Before
    ;   Tests = (Before, is_of_type(Type, Value))
    ).

constructor_clause(Name, (Head :- Body)) :-
    member(Parts-Arguments, [[make_, Name]-[_, _], [set_, Name, '_fields']-[_, _, _]]),
    goal(Parts, Arguments, Head),
    append(Arguments, [[]], WithRest),
    goal(Parts, WithRest, Body).
constructor_clause(Name, (Head :- Default, Set)) :-
    goal([make_, Name], [Fields, Record, Rest], Head),
    goal([default_, Name], [Start], Default),
    goal([set_, Name, '_fields'], [Fields, Start, Record, Rest], Set).
constructor_clause(Name, Head) :-
    goal([set_, Name, '_fields'], [[], Record, Record, []], Head).
constructor_clause(Name, (Head :- ( Set -> Rest = Left ; Next = Old, Rest = [Field|Left] ), Others)) :-
    goal([set_, Name, '_fields'], [[Field|Fields], Old, New, Rest], Head),
    goal([set_, Name, '_field'], [Field, Old, Next], Set),
    goal([set_, Name, '_fields'], [Fields, Next, New, Left], Others).

field_clause(data, Name, Field, change(_, Value, _, _, Record), Head) :-
    goal([Name, '_data'], [Field, Record, Value], Head).
field_clause(field, Name, Field, change(_, Value, Check, Old, New), (Head :- Check)) :-
    Setting =.. [Field, Value],
    goal([set_, Name, '_field'], [Setting, Old, New], Head).
field_clause(get, Name, Field, change(_, Value, _, _, Record), Head) :-
    goal([Name, '_', Field], [Record, Value], Head).
field_clause(set, Name, Field, change(_, Value, Check, Old, New), (Head :- Check)) :-
    goal([set_, Field, '_of_', Name], [Value, Old, New], Head).
field_clause(setarg, Name, Field, change(At, Value, Check, _, _), (Head :- Check, setarg(At, Record, Value))) :-
    goal([set_, Field, '_of_', Name], [Value, Record], Head).
field_clause(nb_setarg, Name, Field, change(At, Value, Check, _, _), (Head :- Check, nb_setarg(At, Record, Value))) :-
    goal([nb_set_, Field, '_of_', Name], [Value, Record], Head).

goal(Parts, Arguments, Goal) :-
    atomic_list_concat(Parts, Name),
    Goal =.. [Name|Arguments].

:- multifile system:term_expansion/2.
:- dynamic system:term_expansion/2.

system:term_expansion((:- Directive), Clauses) :-
    nonvar(Directive),
    Directive = record(Specs),
    prolog_load_context(module, Module),
    declarations(Specs, Module, Clauses).
