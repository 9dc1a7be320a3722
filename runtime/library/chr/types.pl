% The types of CHR: checks of the declarations and the rules, and the clauses
% that check arguments while the program runs.

:- module('$chr_types', [check_definitions/1, check_rule/3, resolved_type/3, type_checks/3, type_clauses/5]).

:- use_module(library(chr/terms)).

% built_in(?Type, ?Term, -Test)
built_in(any, _, true).
built_in(int, Term, integer(Term)).
built_in(float, Term, float(Term)).
built_in(number, Term, number(Term)).
built_in(natural, Term, (integer(Term), Term >= 0)).
built_in(dense_int, Term, (integer(Term), Term >= 0)).
built_in(chr_enum(Constants), Term, memberchk(Term, Constants)).

% check_definitions(+Definitions), which are the items type/2 and alias/2.
check_definitions(Definitions) :-
    (   append(_, [First|Later], Definitions),
        member(Second, Later),
        arg(1, First, Type),
        arg(1, Second, Type)
    ->  reject(permission_error(redefine, chr_type, Type), 'it is defined twice', [])
    ;   forall(member(alias(Alias, _), Definitions), resolved_type(Definitions, Alias, _)),
        forall(member(type(Type, _), Definitions), constructors(Definitions, Type, _))
    ).

% resolved_type(+Definitions, +Type, -Resolved): the same type without aliases.
resolved_type(Definitions, Type, Resolved) :-
    resolved(Definitions, [], Type, Resolved).

resolved(Definitions, Aliases, Type, Resolved) :-
    (   ( var(Type) ; built_in(Type, _, _) )
    ->  Resolved = Type
    ;   functor(Type, Name, Arity),
        memberchk(Name/Arity, Aliases)
    ->  reject(domain_error(chr_type, Type), 'the alias is defined by itself', [])
    ;   resolve_parameters(Definitions, Aliases, Type, Plain),
        (   definition(Definitions, alias(Plain, Meaning))
        ->  functor(Type, Name, Arity),
            resolved(Definitions, [Name/Arity|Aliases], Meaning, Resolved)
        ;   definition(Definitions, type(Plain, _))
        ->  Resolved = Plain
        ;   reject(existence_error(chr_type, Type), 'define it with chr_type', [])
        )
    ).

resolve_parameters(Definitions, Aliases, Term, Resolved) :-
    Term =.. [Name|Types],
    maplist(resolved(Definitions, Aliases), Types, Plain),
    Resolved =.. [Name|Plain].

definition(Definitions, Wanted) :-
    member(Definition, Definitions),
    copy_term(Definition, Copy),
    arg(1, Copy, General),
    arg(1, Wanted, Type),
    subsumes_term(General, Type),
    Copy = Wanted,
    !.

constructors(Definitions, Type, Constructors) :-
    definition(Definitions, type(Type, Written)),
    maplist(resolve_parameters(Definitions, []), Written, Constructors).

% check_rule(+Definitions, +Constraints, +Rule): the constraints in its heads
% and its body have arguments of their types, and no variable has two types.
check_rule(Definitions, Constraints, rule(Label, Heads, _, Body, _)) :-
    conjuncts(Body, Goals),
    maplist(arg(1), Heads, Matched),
    append(Matched, Goals, Calls),
    foldl(check_call(Definitions-Label, Constraints), Calls, [], _).

check_call(Context, Constraints, Call, Seen0, Seen) :-
    (   nonvar(Call),
        parts(Call, Indicator, Arguments),
        memberchk(constraint(Indicator, _, Types), Constraints)
    ->  foldl(check_term(Context), Arguments, Types, Seen0, Seen)
    ;   Seen = Seen0
    ).

check_term(Definitions-Label, Term, Type, Seen0, Seen) :-
    (   Type == any
    ->  Seen = Seen0
    ;   var(Term)
    ->  (   member(Var-Other, Seen0),
            Var == Term,
            \+ overlap(Type, Other)
        ->  reject(type_error(Type, Other), 'a variable of ~w would have both types', [Label])
        ;   Seen = [Term-Type|Seen0]
        )
    ;   fits(Definitions, Term, Type, Arguments, Types)
    ->  foldl(check_term(Definitions-Label), Arguments, Types, Seen0, Seen)
    ;   reject(type_error(Type, Term), 'in ~w', [Label])
    ).

fits(Definitions, Term, Type, Arguments, Types) :-
    (   built_in(Type, Term, Test)
    ->  call(Test),
        Arguments = [],
        Types = []
    ;   constructors(Definitions, Type, Constructors),
        Term =.. [Name|Arguments],
        member(Constructor, Constructors),
        Constructor =.. [Name|Types],
        same_length(Arguments, Types)
    ).

% Built-in types share values, and `any` has them all.
overlap(One, Other) :-
    (   ( One == any ; Other == any ; built_in(One, _, _), built_in(Other, _, _) )
    ->  true
    ;   One =.. [Name|Ones],
        Other =.. [Name|Others],
        maplist(overlap, Ones, Others)
    ).

% type_checks(+Types, +Arguments, -Goals)
type_checks(Types, Arguments, Goals) :-
    maplist(type_check, Types, Arguments, Goals).

type_check(Type, Term, Goal) :-
    Check = '$chr check'(Type, Term),
    (   Type == any
    ->  Goal = true
    ;   nonvar(Type),
        memberchk(Type, [int, float, number, natural, dense_int])
    ->  built_in(Type, Term, Test),
        Goal = (Test -> true ; Check)
    ;   Goal = Check
    ).

% type_clauses(+Module, +Definitions, +Constraints)// defines what type_checks/3
% calls. The check of a variable waits until it is bound.
type_clauses(Module, Definitions, Constraints) -->
    (   { member(constraint(_, _, Types), Constraints), member(Used, Types), Used \== any }
    ->  [   (   '$chr check'(Type, Term) :-
                    (   Type == any
                    ->  true
                    ;   var(Term)
                    ->  when:when(nonvar(Term), Module:'$chr check'(Type, Term))
                    ;   '$chr has type'(Type, Term)
                    ->  true
                    ;   throw(error(type_error(Type, Term), context(_, 'CHR Runtime Type Error')))
                    )
            )
        ],
        findall(Clause, type_clause(Definitions, Clause))
    ;   []
    ).

type_clause(_, ('$chr has type'(Type, Term) :- Test)) :-
    built_in(Type, Term, Test).
type_clause(Definitions, ('$chr has type'(Type, Term) :- Body)) :-
    member(type(Type, _), Definitions),
    constructors(Definitions, Type, Constructors),
    member(Constructor, Constructors),
    Constructor =.. [Name|Types],
    type_checks(Types, Arguments, Checks),
    Term =.. [Name|Arguments],
    conjunction(Checks, Body).
