% Goals, sets of variables and errors, for the translator of CHR.

:- module('$chr_terms',
          [ conjunction/2,
            conjuncts/2,
            is_among/2,
            known_variables/3,
            new_variables/3,
            parts/3,
            reject/3
          ]).

% conjuncts(+Goal, -Goals): without `true`.
conjuncts(Goal, Goals) :-
    conjuncts(Goal, Goals, []).

conjuncts(Goal) -->
    (   { var(Goal) }
    ->  [Goal]
    ;   { Goal = (First, Second) }
    ->  conjuncts(First),
        conjuncts(Second)
    ;   { Goal == true }
    ->  []
    ;   [Goal]
    ).

% conjunction(+Goals, -Goal): without `true`, unless nothing else is left.
conjunction([], true).
conjunction([First|Goals], Goal) :-
    conjunction(Goals, Rest),
    (   First == true
    ->  Goal = Rest
    ;   Rest == true
    ->  Goal = First
    ;   Goal = (First, Rest)
    ).

% parts(+Constraint, -Indicator, -Arguments)
parts(Constraint, Name/Arity, Arguments) :-
    Constraint =.. [Name|Arguments],
    length(Arguments, Arity).

is_among(Var, [Other|Others]) :-
    (   Var == Other
    ->  true
    ;   is_among(Var, Others)
    ).

% new_variables(+Term, +Known, -New): those of Term that are not in the term Known.
new_variables(Term, Known, New) :-
    term_variables(Known, Old),
    term_variables(Old-Term, All),
    append(Old, New, All).

% known_variables(+Term, +Known, -Shared): those of Term that are in the term Known.
known_variables(Term, Known, Shared) :-
    new_variables(Term, Known, New),
    new_variables(Term, New, Shared).

% reject(+Formal, +Format, +Arguments): raises an error that gives its reason.
reject(Formal, Format, Arguments) :-
    copy_term(Arguments, Shown),
    term_variables(Shown, Vars),
    maplist(=('$VAR'('_')), Vars),
    format(atom(Reason), Format, Shown),
    throw(error(Formal, context(_, Reason))).
