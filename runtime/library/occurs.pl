% Finding and counting subterms. The `term` predicates match by unification, and
% the `var` predicates by identity.

:- module(occurs,
          [ contains_term/2, contains_var/2, free_of_term/2, free_of_var/2,
            occurrences_of_term/3, occurrences_of_var/3, sub_term/2,
            sub_term_shared_variables/3, sub_var/2
          ]).

%!  sub_term(?Sub, +Term)
%   Sub unifies with Term or a term inside it: parents first, left to right.
sub_term(Term, Term).
sub_term(Sub, Term) :-
    compound(Term),
    compound_name_arity(Term, _, Arity),
    between(1, Arity, Position),
    arg(Position, Term, Argument),
    sub_term(Sub, Argument).

%!  sub_var(@Sub, +Term)
%   Succeeds once for each subterm of Term that is identical to Sub.
sub_var(Sub, Term) :-
    sub_term(Candidate, Term),
    Candidate == Sub.

%!  contains_term(?Sub, +Term)
%   Unifies Sub with the first subterm of Term that allows it.
contains_term(Sub, Term) :-
    sub_term(Sub, Term),
    !.

%!  contains_var(@Sub, +Term)
%   A subterm of Term is identical to Sub.
contains_var(Sub, Term) :-
    sub_var(Sub, Term),
    !.

%!  free_of_term(@Sub, +Term)
%   No subterm of Term unifies with Sub.
free_of_term(Sub, Term) :-
    \+ sub_term(Sub, Term).

%!  free_of_var(@Sub, +Term)
%   No subterm of Term is identical to Sub.
free_of_var(Sub, Term) :-
    \+ sub_var(Sub, Term).

%!  occurrences_of_term(@Sub, +Term, ?Count)
%   Count subterms of Term unify with Sub.
occurrences_of_term(Sub, Term, Count) :-
    aggregate_all(count, sub_term(Sub, Term), Count).

%!  occurrences_of_var(@Sub, +Term, ?Count)
%   Count subterms of Term are identical to Sub.
occurrences_of_var(Sub, Term, Count) :-
    aggregate_all(count, sub_var(Sub, Term), Count).

%!  sub_term_shared_variables(+Sub, +Term, -Variables)
%   Variables are those of the subterm Sub that Term also has outside it.
sub_term_shared_variables(Sub, Term, Variables) :-
    term_variables(Sub, Candidates),
    include(also_outside(Sub, Term), Candidates, Shared),
    sort(Shared, Variables).

also_outside(Sub, Term, Variable) :-
    occurrences_of_var(Variable, Sub, Inside),
    occurrences_of_var(Variable, Term, Everywhere),
    Everywhere > Inside.
