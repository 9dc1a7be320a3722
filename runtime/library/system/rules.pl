% Clauses as they were written, and copies of them.

:- module('$rules', [copy_predicate_clauses/2, rule/2, rule/3]).

:- meta_predicate
    copy_predicate_clauses(:, :),
    rule(:, -),
    rule(:, -, ?).

%!  rule(:Head, -Rule, ?Reference)
%   Rule is a clause of the predicate of Head: a fact, Head :- Body or Head => Body.
rule(Head, Rule) :-
    rule(Head, Rule, _).

rule(Module:Head, Rule, Reference) :-
    (   nonvar(Reference)
    ->  clause_property(Reference, predicate(Owner:Name/Arity)),
        functor(Head, Name, Arity)
    ;   must_be(callable, Head),
        Owner = Module,
        functor(Head, Name, Arity)
    ),
    functor(Own, Name, Arity),
    (   predicate_property(Owner:Own, ssu)
    ->  clause(Owner:Own, Body, Reference),
        single_sided(Own, Body, Written)
    ;   clause(Owner:Own, Body, Reference),
        plain(Own, Body, Written)
    ),
    Rule = Written.

plain(Head, Body, Rule) :-
    (   Body == true
    ->  Rule = Head
    ;   Rule = (Head :- Body)
    ).

% The clause of a => rule has the tests that match its head, its guard, a cut and
% its body. The last clause, which raises the error, has no cut.
single_sided(Head, Goals, (Left => Body)) :-
    split_at_cut(Goals, Tests, Body),
    fold_matches(Tests, Head, Guards),
    (   Guards = [First|Others]
    ->  conjunction(Others, First, Guard),
        Left = (Head, Guard)
    ;   Left = Head
    ).

split_at_cut(!, [], true).
split_at_cut((First, Rest), Tests, Body) :-
    (   First == !
    ->  Tests = [],
        Body = Rest
    ;   Tests = [First|More],
        split_at_cut(Rest, More, Body)
    ).

% fold_matches(+Tests, +Head, -Guards): binds Head to the pattern that the first Tests spell out.
fold_matches(Tests, Head, Guards) :-
    (   Tests = [nonvar(Part), Same = Pattern|Rest],
        Part == Same,
        is_variable_of(Head, Part),
        is_opened(Pattern, Head)
    ->  Part = Pattern,
        fold_matches(Rest, Head, Guards)
    ;   Tests = [Earlier == Later|Rest],
        is_variable_of(Head, Earlier),
        is_variable_of(Head, Later)
    ->  Earlier = Later,
        fold_matches(Rest, Head, Guards)
    ;   Guards = Tests
    ).

is_variable_of(Head, Variable) :-
    var(Variable),
    contains_var(Variable, Head).

% Unifying a term that is not a variable with such a pattern binds nothing in it.
is_opened(Pattern, Head) :-
    (   compound(Pattern)
    ->  compound_name_arguments(Pattern, _, Arguments),
        term_variables(Head, Old),
        term_variables(Old-Arguments, All),
        append(Old, New, All),
        New == Arguments
    ;   atomic(Pattern)
    ).

conjunction([], Last, Last).
conjunction([Next|Others], First, (First, Rest)) :-
    conjunction(Others, Next, Rest).

%!  copy_predicate_clauses(:From, :To)
%   Adds the clauses of From to To, which is dynamic or undefined. Each is Name/Arity.
copy_predicate_clauses(From, To) :-
    head_of(From, Source:Old),
    head_of(To, Target:New),
    functor(Old, _, Arity),
    functor(New, Name, NewArity),
    (   Arity =:= NewArity
    ->  true
    ;   domain_error(arity(Arity), To)
    ),
    (   predicate_property(Source:Old, defined)
    ->  true
    ;   existence_error(procedure, From)
    ),
    (   current_predicate(Target:Name/Arity),
        \+ predicate_property(Target:New, dynamic)
    ->  permission_error(modify, static_procedure, Name/Arity)
    ;   dynamic(Target:Name/Arity)
    ),
    (   predicate_property(Source:Old, imported_from(Home))
    ->  true
    ;   Home = Source
    ),
    forall(( rule(Source:Old, Rule), renamed(Rule, Target:Name, Copy) ), assertz(Home:Copy)).

head_of(Indicator, Module:Head) :-
    strip_module(Indicator, Module, Plain),
    must_be(ground, Plain),
    (   Plain = Name/Arity
    ->  true
    ;   Plain = Name//Visible
    ->  Arity is Visible + 2
    ;   type_error(predicate_indicator, Plain)
    ),
    functor(Head, Name, Arity).

renamed((Head :- Body), Name, (New :- Body)) :-
    !,
    renamed_head(Head, Name, New).
renamed((Head, Guard => Body), Name, (New, Guard => Body)) :-
    !,
    renamed_head(Head, Name, New).
renamed((Head => Body), Name, (New => Body)) :-
    !,
    renamed_head(Head, Name, New).
renamed(Fact, Name, New) :-
    renamed_head(Fact, Name, New).

renamed_head(Head, Module:Name, Module:New) :-
    Head =.. [_|Arguments],
    New =.. [Name|Arguments].
