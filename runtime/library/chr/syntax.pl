% The declarations and rules of CHR, as the items that the translator works on:
%
%   constraint(Name/Arity, Modes, Types)
%   type(Type, Constructors)
%   alias(Type, Meaning)
%   option(Name, Value)
%   rule(Label, Heads, Guard, Body, History)
%
% A head is head(Constraint, Fate, Role), where Fate is `removed` or `kept` and
% Role is `active` or `passive`. The removed heads come first, which is the
% order in which they are tried. Guard is a list of goals. History is `history`
% if the rule must not fire twice on the same constraints, or else `none`.

:- module('$chr_syntax', [constraint/2, is_chr/1, items/3]).

:- use_module(library(chr/terms)).

% is_chr(+Term): it is a rule or a declaration.
is_chr(Term) :-
    (   Term = (:- Directive)
    ->  nonvar(Directive),
        ( is_declaration(Directive) ; is_old_declaration(Directive) )
    ;   ( is_rule(Term) ; is_old_declaration(Term) )
    ),
    !.

is_declaration(chr_constraint(_)).
is_declaration(chr_declaration(_)).
is_declaration(chr_option(_, _)).
is_declaration(chr_preprocessor(_)).
is_declaration(chr_type(_)).

% SICStus Prolog wrote these without `:-`.
is_old_declaration(constraints(_)).
is_old_declaration(handler(_)).
is_old_declaration(rules(_)).
is_old_declaration(option(Name, _)) :-
    atom(Name),
    option_values(Name, _).

is_rule(@(_, _)).
is_rule(pragma(_, _)).
is_rule(<=>(_, _)).
is_rule(==>(_, _)).

% items(+Term, +Line, -Items)
items(Term, Line, Items) :-
    (   is_rule(Term)
    ->  rule(Term, Line, Rule),
        Items = [Rule]
    ;   Term = (:- Directive)
    ->  directive(Directive, Items)
    ;   directive(Term, Items)
    ),
    !.

% Declarations

directive(chr_constraint(Specifiers), Items) :-
    conjuncts(Specifiers, List),
    maplist(constraint, List, Items).
directive(constraints(Specifiers), Items) :-
    directive(chr_constraint(Specifiers), Items).
directive(chr_type(Definition), [Item]) :-
    type(Definition, Item).
directive(chr_option(Name, Value), [option(Name, Value)]) :-
    must_be(atom, Name),
    must_be(nonvar, Value),
    check_option(Name, Value).
directive(chr_declaration(_), _) :-
    reject(domain_error(chr_directive, chr_declaration), 'ferrolog does not support it', []).
directive(chr_preprocessor(_), _) :-
    reject(domain_error(chr_directive, chr_preprocessor), 'ferrolog does not support it', []).
directive(option(Name, Value), Items) :-
    directive(chr_option(Name, Value), Items).
directive(handler(Name), []) :-
    warn_of_no_effect(handler(Name)).
directive(rules(Names), []) :-
    warn_of_no_effect(rules(Names)).

% It may have been meant as a fact.
warn_of_no_effect(Declaration) :-
    print_message(warning, format('~q is an old declaration of CHR, and has no effect', [Declaration])).

% constraint(+Specifier, -Item)
constraint(Specifier, constraint(Name/Arity, Modes, Types)) :-
    (   subsumes_term(_/_, Specifier),
        Specifier = Name/Arity,
        atom(Name),
        integer(Arity),
        Arity >= 0
    ->  length(Arguments, Arity),
        maplist(=(?), Arguments),
        maplist(argument, Arguments, Modes, Types)
    ;   callable(Specifier),
        parts(Specifier, Name/Arity, Arguments),
        maplist(argument, Arguments, Modes, Types)
    ->  true
    ;   reject(domain_error(chr_constraint_specifier, Specifier),
               'write Name/Arity, or give each argument a mode (+, - or ?) and perhaps a type', [])
    ).

argument(Argument, Mode, Type) :-
    nonvar(Argument),
    (   Argument =.. [Mode, Type]
    ->  true
    ;   Mode = Argument,
        Type = any
    ),
    memberchk(Mode, [+, -, ?]).

type(Definition, Item) :-
    must_be(callable, Definition),
    (   Definition = '--->'(Type, Body)
    ->  alternatives(Body, Constructors),
        Item = type(Type, Constructors)
    ;   Definition = (Type == Body)
    ->  Item = alias(Type, Body)
    ;   Type = Definition,
        Body = [],
        Item = type(Type, [])
    ),
    must_be(callable, Type),
    (   new_variables(Body, Type, [])
    ->  true
    ;   reject(domain_error(chr_type, Type), 'its definition has a variable that is not a parameter', [])
    ).

alternatives(Body, Constructors) :-
    must_be(nonvar, Body),
    (   Body = (First ; Others)
    ->  must_be(nonvar, First),
        Constructors = [First|Rest],
        alternatives(Others, Rest)
    ;   Constructors = [Body]
    ).

check_option(Name, Value) :-
    (   option_values(Name, Values)
    ->  (   Values == specifier
        ->  constraint(Value, _)
        ;   memberchk(Value, Values)
        ->  true
        ;   reject(domain_error(chr_option_value, Value), 'the option ~q takes one of ~q', [Name, Values])
        )
    ;   domain_error(chr_option, Name)
    ).

option_values(check_guard_bindings, [on, off, error]).
option_values(debug, [on, off]).
option_values(optimize, [full, experimental, off]).
option_values(toplevel_show_store, [on, off]).
option_values(mode, specifier).
% These choose only what SWI-Prolog's translator reports.
option_values(line_numbers, [on, off]).
option_values(verbosity, [on, off]).

% Rules

% rule(+Term, +Line, -Rule)
rule(Term, Line, rule(Label, Heads, Guard, Body, History)) :-
    (   Term = @(Name, Unnamed)
    ->  format(atom(Label), 'the rule ~q on line ~d', [Name, Line])
    ;   Unnamed = Term,
        format(atom(Label), 'the rule on line ~d', [Line])
    ),
    (   subsumes_term(pragma(_, _), Unnamed)
    ->  Unnamed = pragma(Plain, Written),
        conjuncts(Written, Pragmas)
    ;   Plain = Unnamed,
        Pragmas = []
    ),
    sides(Plain, Removed, Kept, Right),
    heads(Removed, removed, Named, KeptNamed),
    heads(Kept, kept, KeptNamed, []),
    pairs_keys(Named, Identifiers),
    foldl(pragma(Identifiers), Pragmas, Passive, []),
    maplist(with_role(Passive), Named, Heads),
    guard_and_body(Right, Guard, Body),
    (   Removed == [],
        \+ memberchk(no_history, Pragmas)
    ->  History = history
    ;   History = none
    ).

sides(Rule, Removed, Kept, Right) :-
    (   subsumes_term(<=>(\(_, _), _), Rule)
    ->  Rule = <=>(\(Before, After), Right),
        constraints(Before, Kept),
        constraints(After, Removed)
    ;   subsumes_term(<=>(_, _), Rule)
    ->  Rule = <=>(Left, Right),
        constraints(Left, Removed),
        Kept = []
    ;   subsumes_term(==>(\(_, _), _), Rule)
    ->  reject(domain_error(chr_rule, Rule), 'a rule that removes constraints is written with <=>', [])
    ;   subsumes_term(==>(_, _), Rule)
    ->  Rule = ==>(Left, Right),
        constraints(Left, Kept),
        Removed = []
    ;   reject(domain_error(chr_rule, Rule), 'it has neither <=> nor ==>', [])
    ).

constraints(Side, Constraints) :-
    (   subsumes_term((_, _), Side)
    ->  Side = (First, Others),
        Constraints = [First|Rest],
        constraints(Others, Rest)
    ;   Constraints = [Side]
    ).

% heads(+Constraints, +Fate)// gives Identifier-Head for each.
heads([], _) --> [].
heads([Written|Others], Fate) -->
    {   subsumes_term(#(_, _), Written)
    ->  Written = #(Constraint, Identifier)
    ;   Constraint = Written
    },
    {   \+ callable(Constraint)
    ->  reject(type_error(chr_constraint, Constraint), 'each head of a rule must be a constraint', [])
    ;   nonvar(Identifier),
        Identifier \== passive
    ->  reject(domain_error(chr_identifier, Identifier), '# is followed by a variable or by passive', [])
    ;   true
    },
    [Identifier-head(Constraint, Fate, _)],
    heads(Others, Fate).

% pragma(+Identifiers, +Pragma)// gives the identifiers that it makes passive.
pragma(Identifiers, Pragma) -->
    (   { var(Pragma) }
    ->  { reject(instantiation_error, 'a pragma cannot be a variable', []) }
    ;   { Pragma = passive(Identifier) }
    ->  passive(Identifiers, Identifier)
    ;   { Pragma = mpassive(Several), is_list(Several) }
    ->  foldl(passive(Identifiers), Several)
    ;   { memberchk(Pragma, [no_history, already_in_heads, already_in_head(_)]) }
    ->  []
    ;   { domain_error(chr_pragma, Pragma) }
    ).

passive(Identifiers, Identifier) -->
    (   { is_among(Identifier, Identifiers) }
    ->  [Identifier]
    ;   { reject(existence_error(chr_identifier, Identifier), 'no head is marked with what passive/1 names', []) }
    ).

with_role(Passive, Identifier-head(Constraint, Fate, _), head(Constraint, Fate, Role)) :-
    (   is_among(Identifier, [passive|Passive])
    ->  Role = passive
    ;   Role = active
    ).

guard_and_body(Right, Guard, Body) :-
    (   subsumes_term('|'(_, _), Right)
    ->  Right = '|'(Tests, Written),
        conjuncts(Tests, Guard)
    ;   Guard = [],
        Written = Right
    ),
    conjuncts(Written, Goals),
    maplist(check_goal, Guard),
    maplist(check_goal, Goals),
    conjunction(Goals, Body).

check_goal(Goal) :-
    (   var(Goal)
    ->  true
    ;   must_be(callable, Goal)
    ).
