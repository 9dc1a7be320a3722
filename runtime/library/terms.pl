% Comparing, generalising and rewriting whole terms.

:- module(terms,
          [ foldsubterms/4, foldsubterms/5, mapargs/3, mapsubterms/3,
            mapsubterms_var/3, same_functor/2, same_functor/3, same_functor/4,
            subsumes/2, subsumes_chk/2, term_factorized/3, term_subsumer/3,
            variant/2
          ]).

:- meta_predicate
    foldsubterms(3, +, +, -),
    foldsubterms(4, +, ?, +, -),
    mapargs(2, ?, ?),
    mapsubterms(2, ?, ?),
    mapsubterms_var(2, ?, ?).

%!  variant(@Term1, @Term2)
%   The terms are the same but for the names of their variables.
variant(Term1, Term2) :-
    Term1 =@= Term2.

%!  subsumes_chk(@General, @Specific)
%   An older name for subsumes_term/2.
subsumes_chk(General, Specific) :-
    subsumes_term(General, Specific).

%!  subsumes(?General, @Specific)
%   Unifies the terms, provided that this leaves Specific as it is.
subsumes(General, Specific) :-
    subsumes_term(General, Specific),
    General = Specific.

%!  same_functor(?Term1, ?Term2)
%   The terms have the same name and arity. One must be bound.
same_functor(Term1, Term2) :-
    same_functor(Term1, Term2, _, _).

%!  same_functor(?Term1, ?Term2, ?Arity)
%   As same_functor/2, giving their Arity.
same_functor(Term1, Term2, Arity) :-
    same_functor(Term1, Term2, _, Arity).

%!  same_functor(?Term1, ?Term2, ?Name, ?Arity)
%   Both terms have Name and Arity. One term, or else these two, must be bound.
same_functor(Term1, Term2, Name, Arity) :-
    (   nonvar(Term2)
    ->  functor(Term2, Name, Arity, Type),
        functor(Term1, Name, Arity, Type)
    ;   nonvar(Term1)
    ->  functor(Term1, Name, Arity, Type),
        functor(Term2, Name, Arity, Type)
    ;   functor(Term1, Name, Arity),
        functor(Term2, Name, Arity)
    ).

%!  mapargs(:Goal, ?Term1, ?Term2)
%   The terms have the same functor, and Goal relates each pair of arguments.
mapargs(Goal, Term1, Term2) :-
    paired_arguments(Term1, Term2, Arguments1, Arguments2),
    maplist(Goal, Arguments1, Arguments2).

paired_arguments(Term1, Term2, Arguments1, Arguments2) :-
    same_functor(Term1, Term2),
    arguments(Term1, Arguments1),
    arguments(Term2, Arguments2).

arguments(Term, Arguments) :-
    (   compound(Term)
    ->  compound_name_arguments(Term, _, Arguments)
    ;   Arguments = []
    ).

%!  mapsubterms(:Rewrite, +Term0, -Term)
%   Replaces each outermost bound subterm for which call(Rewrite, Old, New) holds.
mapsubterms(Rewrite, Term0, Term) :-
    foldsubterms(rewrite_bound(Rewrite), Term0, Term, [], _).

rewrite_bound(Rewrite, Old, New, State, State) :-
    nonvar(Old),
    call(Rewrite, Old, New).

%!  mapsubterms_var(:Rewrite, +Term0, -Term)
%   As mapsubterms/3, but Rewrite is offered variables too.
mapsubterms_var(Rewrite, Term0, Term) :-
    foldsubterms(rewrite_any(Rewrite), Term0, Term, [], _).

rewrite_any(Rewrite, Old, New, State, State) :-
    call(Rewrite, Old, New).

%!  foldsubterms(:Step, +Term, +State0, -State)
%   Threads a state through each outermost subterm for which
%   call(Step, Sub, Before, After) holds.
foldsubterms(Step, Term, State0, State) :-
    foldsubterms(visit(Step), Term, _, State0, State).

visit(Step, Sub, _, State0, State) :-
    call(Step, Sub, State0, State).

%!  foldsubterms(:Step, +Term0, ?Term, +State0, -State)
%   As foldsubterms/4, replacing subterms by call(Step, Old, New, Before, After).
%   Step is offered the elements of a list, but not its tails.
foldsubterms(Step, Term0, Term, State0, State) :-
    (   call(Step, Term0, Term, State0, State)
    ->  true
    ;   \+ compound(Term0)
    ->  Term = Term0,
        State = State0
    ;   Term0 = [_|_]
    ->  fold_elements(Term0, Step, Term, State0, State)
    ;   paired_arguments(Term0, Term, Arguments0, Arguments),
        fold_elements(Arguments0, Step, Arguments, State0, State)
    ).

fold_elements(List0, Step, List, State0, State) :-
    (   List0 == []
    ->  List = [],
        State = State0
    ;   nonvar(List0),
        List0 = [Old|Rest0]
    ->  List = [New|Rest],
        foldsubterms(Step, Old, New, State0, State1),
        fold_elements(Rest0, Step, Rest, State1, State)
    ;   foldsubterms(Step, List0, List, State0, State)
    ).

%!  term_subsumer(+Term1, +Term2, -General)
%   General is the most specific term that has both terms as instances.
term_subsumer(Term1, Term2, General) :-
    empty_assoc(Seen),
    generalise(Term1, Term2, Result, Seen, _),
    General = Result.

% A pair of subterms that turns up again gets the same generalisation. It is
% recorded before its arguments are visited, so cyclic terms terminate.
generalise(Term1, Term2, General, Seen0, Seen) :-
    (   Term1 == Term2
    ->  General = Term1,
        Seen = Seen0
    ;   get_assoc(Term1-Term2, Seen0, Known)
    ->  General = Known,
        Seen = Seen0
    ;   put_assoc(Term1-Term2, Seen0, General, Seen1),
        (   compound(Term1),
            compound(Term2),
            paired_arguments(Term1, Term2, Arguments1, Arguments2)
        ->  paired_arguments(Term1, General, _, Arguments),
            foldl(generalise, Arguments1, Arguments2, Arguments, Seen1, Seen)
        ;   Seen = Seen1
        )
    ).

%!  term_factorized(+Term, -Skeleton, -Bindings)
%   Skeleton has a variable for each compound that Term repeats, and unifying the
%   Variable = Value Bindings gives Term back. Term may be cyclic.
term_factorized(Term, Skeleton, Bindings) :-
    empty_assoc(Empty),
    tally(Term, Empty, Uses),
    assoc_to_list(Uses, Pairs),
    factor(Uses, Term, Skeleton),
    convlist(binding(Uses), Pairs, Bindings).

% Uses maps each compound to `once` or to repeated(Variable).
tally(Term, Uses0, Uses) :-
    (   \+ compound(Term)
    ->  Uses = Uses0
    ;   get_assoc(Term, Uses0, _)
    ->  put_assoc(Term, Uses0, repeated(_), Uses)
    ;   put_assoc(Term, Uses0, once, Uses1),
        compound_name_arguments(Term, _, Arguments),
        foldl(tally, Arguments, Uses1, Uses)
    ).

factor(Uses, Term, Skeleton) :-
    (   \+ compound(Term)
    ->  Skeleton = Term
    ;   get_assoc(Term, Uses, repeated(Variable))
    ->  Skeleton = Variable
    ;   mapargs(factor(Uses), Term, Skeleton)
    ).

binding(Uses, Term-repeated(Variable), Variable = Skeleton) :-
    mapargs(factor(Uses), Term, Skeleton).
