% Taking goals, heads and predicate indicators apart, and putting them together.

:- module(prolog_code,
          [ body_term_calls/2, comma_list/2, extend_goal/3, head_name_arity/3, is_control_goal/1,
            is_predicate_indicator/1, mkconj/3, mkdisj/3, most_general_goal/2, pi_head/2,
            predicate_label/2, predicate_sort_key/2, semicolon_list/2
          ]).

:- meta_predicate body_term_calls(:, -).

%!  comma_list(?Conjunction, ?Goals)
%!  semicolon_list(?Disjunction, ?Goals)
%   Goals are the leaves of the term, however it nests. There is at least one.
comma_list(Conjunction, Goals) :-
    operands(',', Conjunction, Goals).

semicolon_list(Disjunction, Goals) :-
    operands(;, Disjunction, Goals).

operands(Name, Term, Goals) :-
    (   var(Term),
        is_list(Goals)
    ->  Goals = [First|Rest],
        nest(Rest, First, Name, Term)
    ;   leaves(Name, Term, Leaves, []),
        Goals = Leaves
    ).

nest([], Last, _, Last).
nest([Next|Rest], First, Name, Term) :-
    Term =.. [Name, First, Others],
    nest(Rest, Next, Name, Others).

leaves(Name, Term) -->
    (   { compound(Term), compound_name_arguments(Term, Name, [Left, Right]) }
    ->  leaves(Name, Left),
        leaves(Name, Right)
    ;   [Term]
    ).

%!  mkconj(+A, +B, -Conjunction)
%!  mkdisj(+A, +B, -Disjunction)
%   Joins two goals, nested to the right. A goal that adds nothing is left out.
mkconj(A, B, Conjunction) :-
    join(',', [true], A, B, Conjunction).

mkdisj(A, B, Disjunction) :-
    join(;, [fail, false], A, B, Disjunction).

join(Name, Neutral, A, B, Joined) :-
    (   atom(A), memberchk(A, Neutral)
    ->  Joined = B
    ;   atom(B), memberchk(B, Neutral)
    ->  Joined = A
    ;   compound(A), compound_name_arguments(A, Name, [First, Second])
    ->  join(Name, Neutral, Second, B, Rest),
        join(Name, Neutral, First, Rest, Joined)
    ;   Joined =.. [Name, A, B]
    ).

%!  is_predicate_indicator(@Term)
%   Term is Name/Arity or Name//Arity, perhaps with a module.
is_predicate_indicator(Term) :-
    nonvar(Term),
    (   Term = Module:Indicator
    ->  atom(Module),
        is_predicate_indicator(Indicator)
    ;   ( Term = Name/Arity -> true ; Term = Name//Arity ),
        atom(Name),
        integer(Arity),
        Arity >= 0
    ).

%!  pi_head(?Indicator, ?Head)
%   Head is the most general head of the predicate. Both have the same module, if any.
pi_head(Indicator, Head) :-
    (   ( is_qualified(Indicator) ; var(Indicator), is_qualified(Head) )
    ->  Indicator = Module:PlainIndicator,
        Head = Module:PlainHead,
        pi_head(PlainIndicator, PlainHead)
    ;   Indicator = Name/Arity
    ->  head_name_arity(Head, Name, Arity)
    ;   Indicator = Name//Written
    ->  plus(Written, 2, Arity),
        head_name_arity(Head, Name, Arity)
    ;   type_error(predicate_indicator, Indicator)
    ).

is_qualified(Term) :-
    subsumes_term(_:_, Term).

%!  head_name_arity(?Head, ?Name, ?Arity)
%   functor/3, which also takes a compound without arguments.
head_name_arity(Head, Name, Arity) :-
    (   compound(Head)
    ->  compound_name_arity(Head, Name, Arity)
    ;   functor(Head, Name, Arity)
    ).

%!  most_general_goal(+Goal, -General)
%   General is Goal with new variables for its arguments.
most_general_goal(Goal, General) :-
    must_be(callable, Goal),
    (   Goal = Module:Plain
    ->  General = Module:PlainGeneral,
        most_general_goal(Plain, PlainGeneral)
    ;   compound(Goal)
    ->  compound_name_arity(Goal, Name, Arity),
        compound_name_arity(General, Name, Arity)
    ;   General = Goal
    ).

%!  extend_goal(?Closure, +Extra, -Goal)
%   Goal is what call/N makes of Closure and the arguments Extra.
extend_goal(Closure, Extra, Goal) :-
    (   var(Closure)
    ->  Goal =.. [call, Closure|Extra]
    ;   Closure = Module:Plain
    ->  Goal = Module:Extended,
        extend_goal(Plain, Extra, Extended)
    ;   compound(Closure)
    ->  compound_name_arguments(Closure, Name, Own),
        append(Own, Extra, Arguments),
        compound_name_arguments(Goal, Name, Arguments)
    ;   must_be(callable, Closure),
        Goal =.. [Closure|Extra]
    ).

%!  predicate_label(+Indicator, -Label)
%   Label is an atom that names the predicate, without the modules user and system.
predicate_label(Indicator, Label) :-
    (   is_qualified(Indicator)
    ->  Indicator = Module:Plain,
        predicate_label(Plain, Short),
        (   ( Module == user ; Module == system )
        ->  Label = Short
        ;   atomic_list_concat([Module, Short], :, Label)
        )
    ;   is_predicate_indicator(Indicator)
    ->  Indicator =.. [Slash, Name, Arity],
        atomic_list_concat([Name, Arity], Slash, Label)
    ;   type_error(predicate_indicator, Indicator)
    ).

%!  predicate_sort_key(+Indicator, -Key)
%   Key is the name of the predicate.
predicate_sort_key(Indicator, Key) :-
    strip_module(Indicator, _, Plain),
    is_predicate_indicator(Plain),
    arg(1, Plain, Key).

%!  is_control_goal(@Goal)
%   Goal is a conjunction, a disjunction, a conditional or a negation.
is_control_goal(Goal) :-
    compound(Goal),
    compound_name_arity(Goal, Name, Arity),
    memberchk(Name/Arity, [(',')/2, (;)/2, ('|')/2, (->)/2, (*->)/2, (\+)/1]).

%!  body_term_calls(:Body, -Goal)
%   Goal is Body, or is called by it through control constructs and meta arguments.
%   It has a module if that is not the one of Body.
body_term_calls(Home:Body, Goal) :-
    calls(Body, Home, Home, Goal).

calls(Body, Outer, Home, Goal) :-
    strip_module(Outer:Body, Module, Plain),
    (   (   Module == Home
        ->  Goal = Plain
        ;   Goal = Module:Plain
        )
    ;   compound(Plain),
        \+ is_qualified(Plain),
        Plain \= _^_,
        predicate_property(Module:Plain, meta_predicate(Declaration)),
        arg(Position, Declaration, Usage),
        arg(Position, Plain, Argument),
        argument_goal(Usage, Argument, Called),
        calls(Called, Module, Home, Goal)
    ).

argument_goal(0, Goal, Goal) :-
    !.
argument_goal(Usage, Closure, Goal) :-
    strip_module(Closure, _, Plain),
    callable(Plain),
    (   Usage == (//)
    ->  Count = 2
    ;   integer(Usage),
        Count = Usage
    ),
    length(Extra, Count),
    extend_goal(Closure, Extra, Goal).
