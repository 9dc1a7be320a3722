% Proving that a goal is safe to call.
%
% The proof follows every clause that the goal can reach, down to the built-ins,
% and judges each of those by its row in the table of effects. A goal that is not
% known is refused. A predicate is first proved for any arguments. If it calls one
% of them, it is proved for those that it is given. That is sound because nothing
% that is accepted changes a term in place, or adds a rule.
%
% A goal stands at site(Module, Author, Callers). Author is `program`, `library`,
% or `meta_library` inside a library predicate whose goal arguments have been
% proved: ferrolog's libraries declare all the arguments that they call. The
% predicates that are proved or being proved are passed along, as in a grammar.

:- module(sandbox, [safe_call/1, safe_goal/1]).

:- meta_predicate safe_call(0), safe_goal(:).

%!  safe_primitive(?Goal)
%!  safe_meta(+Goal, -Called)
%!  safe_meta_predicate(?Indicator)
%   A program's word that a goal is safe; that it is if the list of goals Called
%   is; or that a predicate is if its goal arguments are.
:- multifile safe_primitive/1, safe_meta/2, safe_meta_predicate/1.
:- dynamic safe_primitive/1, safe_meta/2, safe_meta_predicate/1.

%!  safe_call(:Goal)
safe_call(Goal) :-
    safe_goal(Goal),
    call(Goal).

%!  safe_goal(:Goal)
%   Succeeds if Goal is safe. Otherwise raises a permission error, an existence
%   error, or an instantiation error if it cannot tell what would be called.
safe_goal(Goal) :-
    must_be(acyclic, Goal),
    copy_term(Goal, Copy, Waiting),
    strip_module(Goal, Module, _),
    empty_assoc(Proved),
    goals([Copy|Waiting], site(Module, program, []), Proved, _).

goals([], _) -->
    [].
goals([Goal|Goals], Site) -->
    goal(Goal, Site),
    goals(Goals, Site).

goal(Goal, Site) -->
    { var(Goal) },
    !,
    unknown_goal(Site).
goal(Module:Goal, Site) -->
    !,
    (   { atom(Module) }
    ->  { Site = site(_, Author, Callers) },
        goal(Goal, site(Module, Author, Callers))
    ;   unknown_goal(Site)
    ).
goal(Goal, Site) -->
    { must_be(callable, Goal),
      Site = site(Module, _, _),
      home(Module:Goal, Site, Home)
    },
    (   { Home == [] ; is_declared_safe(Home, Goal) }
    ->  []
    ;   { declared_calls(Home:Goal, Called) ; calls(Home:Goal, Site, Called) }
    ->  goals(Called, Site)
    ;   { functor(Goal, Name, Arity), safe_meta_predicate(Home:Name/Arity) ; is_tabling(Goal) }
    ->  goal_arguments(Module:Goal, Site)
    ;   { '$builtin_effects'(Module:Goal, Effects) }
    ->  { judge(Goal, Effects, Site) },
        goal_arguments(Module:Goal, Site)
    ;   defined(Home:Goal, Site)
    ).

unknown_goal(Site) -->
    (   { Site = site(_, meta_library, _) }
    ->  []
    ;   { raise(instantiation_error, _, Site) }
    ).

raise(Formal, Goal, site(_, _, Callers)) :-
    throw(error(Formal, sandbox(Goal, Callers))).

refuse(Goal, Site) :-
    most_general(Goal, General),
    raise(permission_error(call, sandboxed, General), Goal, Site).

most_general(Goal, General) :-
    functor(Goal, Name, Arity),
    functor(General, Name, Arity).

% Home is [] for a hook of a library that the program has not defined.
home(Module:Goal, Site, Home) :-
    (   '$builtin_effects'(Module:Goal, _)
    ->  Home = system
    ;   predicate_property(Module:Goal, defined)
    ->  '$definition'(Module:Goal, Home, _, _)
    ;   is_declared_safe(Module, Goal)
    ->  Home = Module
    ;   Site \= site(_, program, _)
    ->  Home = []
    ;   raise(existence_error(procedure, Module:Goal), Goal, Site)
    ).

% A declaration must cover the goal as it is, not just an instance of it.
is_declared_safe(Home, Goal) :-
    copy_term(Goal, Copy),
    ( safe_primitive(Home:Copy) ; Home == system, safe_primitive(Copy) ),
    Copy =@= Goal,
    !.

declared_calls(Goal, Called) :-
    copy_term(Goal, Copy),
    safe_meta(Copy, Called),
    Copy =@= Goal.

% The goal that table/1 makes changes only its predicate's table. No program can spell its name.
is_tabling(Goal) :-
    functor(Goal, Name, _),
    sub_atom(Name, 0, _, _, '$$tabled'),
    '$builtin_effects'(Goal, _).

% The goals that are called by those predicates whose declarations do not tell.
calls(system:phrase(Body, _), _, [Goal]) :-
    grammar_goal(Body, Goal).
calls(system:phrase(Body, _, _), _, [Goal]) :-
    grammar_goal(Body, Goal).
calls(system:put_attr(_, Module, Value), _, [Module:attr_unify_hook(Value, _)]).
calls(system:format(Template), Site, Goals) :-
    template_goals(Template, [], Site, Goals).
calls(system:format(Template, Arguments), Site, Goals) :-
    template_goals(Template, Arguments, Site, Goals).
calls(system:format(Sink, Template, Arguments), Site, Goals) :-
    is_text_sink(Sink, Site),
    template_goals(Template, Arguments, Site, Goals).
calls(system:with_output_to(Sink, Goal), Site, [Goal]) :-
    is_text_sink(Sink, Site).
calls(system:writeln(_), _, []).
calls(solution_sequences:distinct(Goal), _, [Goal]).
calls(solution_sequences:distinct(_, Goal), _, [Goal]).
calls(yall:Lambda, _, [Goal]) :-
    Lambda =.. [>>, Head, Body|Arguments],
    nonvar(Head),
    (   Head = _/Parameters
    ->  true
    ;   Parameters = Head
    ),
    is_list(Parameters),
    length(Parameters, Taken),
    length(Arguments, Given),
    Extra is max(0, Given - Taken),
    closure_goal(Extra, Body, Goal).

is_text_sink(Sink, Site) :-
    (   var(Sink)
    ->  raise(instantiation_error, _, Site)
    ;   memberchk(Sink, [atom(_), string(_), codes(_), codes(_, _), chars(_), chars(_, _)])
    ).

% Any argument may be the goal of a ~@, or hold the portray_goal of a ~W.
template_goals(Template, Arguments, Site, Goals) :-
    (   ground(Template)
    ->  text_to_string(Template, String),
        string_chars(String, Chars),
        phrase(directives(Letters), Chars)
    ;   raise(instantiation_error, _, Site)
    ),
    (   \+ memberchk(@, Letters),
        \+ memberchk('W', Letters)
    ->  Goals = []
    ;   is_list(Arguments)
    ->  argument_goals(Letters, Arguments, Goals)
    ;   raise(instantiation_error, _, Site)
    ).

% The letters of the directives that take arguments, and * for each that takes a count.
directives(Letters) -->
    [~],
    !,
    (   [*]
    ->  { Letters = [*|Own] }
    ;   ( ['`', _] -> [] ; count ),
        { Letters = Own }
    ),
    ( [:] -> [] ; [] ),
    (   [Letter],
        { \+ memberchk(Letter, [~, n, 'N', t, '|', +]) }
    ->  { Own = [Letter|Later] }
    ;   ( [_] -> [] ; [] ),
        { Own = Later }
    ),
    directives(Later).
directives(Letters) -->
    [_],
    !,
    directives(Letters).
directives([]) -->
    [].

count -->
    (   [Digit],
        { char_type(Digit, digit(_)) }
    ->  count
    ;   []
    ).

argument_goals([@|Letters], [Goal|Arguments], [Goal|Goals]) :-
    !,
    argument_goals(Letters, Arguments, Goals).
argument_goals(['W'|Letters], [_, Options|Arguments], Goals) :-
    !,
    '$builtin_effects'(write_term(_, Options), Effects),
    \+ memberchk(unknown, Effects),
    argument_goals(Letters, Arguments, Goals).
argument_goals([_|Letters], [_|Arguments], Goals) :-
    !,
    argument_goals(Letters, Arguments, Goals).
argument_goals(_, _, []).

% Goal arguments

meta_arguments(Module:Goal, Pairs) :-
    (   predicate_property(Module:Goal, meta_predicate(Declaration))
    ->  Declaration =.. [_|Kinds],
        Goal =.. [_|Arguments],
        pairs_keys_values(Pairs, Kinds, Arguments)
    ;   Pairs = []
    ).

goal_arguments(Goal, Site) -->
    { meta_arguments(Goal, Pairs),
      convlist(argument_goal, Pairs, Goals)
    },
    goals(Goals, Site).

argument_goal(Extra-Closure, Goal) :-
    integer(Extra),
    closure_goal(Extra, Closure, Goal).
argument_goal((^)-Term, Goal) :-
    (   nonvar(Term),
        Term = _^Inner
    ->  argument_goal((^)-Inner, Goal)
    ;   Goal = Term
    ).
argument_goal((//)-Body, Goal) :-
    grammar_goal(Body, Goal).

closure_goal(Extra, Closure, Goal) :-
    (   ( var(Closure) ; Extra =:= 0 )
    ->  Goal = Closure
    ;   Closure = Module:Inner
    ->  Goal = Module:Extended,
        closure_goal(Extra, Inner, Extended)
    ;   must_be(callable, Closure),
        Closure =.. Parts,
        length(More, Extra),
        append(Parts, More, All),
        Goal =.. All
    ).

grammar_goal(Body, Goal) :-
    (   strip_module(Body, _, Plain),
        ( var(Plain) ; Plain = _:_ )
    ->  true
    ;   dcg_translate_rule((start --> Body), (_ :- Goal))
    ).

% Built-ins

judge(Goal, Effects, Site) :-
    Site = site(Module, Author, _),
    (   functor(Goal, Name, _),
        ( Name == halt ; Author == program, sub_atom(Name, 0, _, _, $), Name \== ($) )
    ->  refuse(Goal, Site)
    ;   member(Effect, Effects),
        Effect \== unknown,
        \+ is_harmless(Effect, Author),
        \+ ( Effect == changes_clauses, Author == program, is_update_of_facts(Module:Goal, Site) )
    ->  refuse(Goal, Site)
    ;   memberchk(unknown, Effects)
    ->  (   ground(Goal)
        ->  refuse(Goal, Site)
        ;   raise(instantiation_error, Goal, Site)
        )
    ;   Author == program,
        meta_arguments(Module:Goal, Pairs),
        member((:)-Argument, Pairs),
        \+ Argument \= _:_
    ->  refuse(Goal, Site)
    ;   true
    ).

is_harmless(Effect, _) :-
    memberchk(Effect, [reads_state, reads_clauses, sees_identity, sees_choices, varies]).
is_harmless(Effect, Author) :-
    Author \== program,
    memberchk(Effect, [changes_own_terms, suspends]).

% The facts must be of the module's own predicate, and no hook. In user, any that is not declared may be one.
is_update_of_facts(Module:Goal, Site) :-
    Goal =.. [Name, Fact],
    memberchk(Name, [assert, asserta, assertz, retract, retractall]),
    (   var(Fact)
    ->  raise(instantiation_error, Goal, Site)
    ;   callable(Fact),
        \+ memberchk(Fact, [_:_, (_ :- _), (_ => _), ?=>(_, _)]),
        \+ is_library(Module),
        ( Module == user -> predicate_property(user:Fact, dynamic) ; true ),
        \+ predicate_property(Module:Fact, multifile),
        \+ predicate_property(Module:Fact, imported_from(_))
    ).

is_library(Module) :-
    module_property(Module, class(Class)),
    memberchk(Class, [library, system]).

% Predicates with clauses

defined(Home:Goal, Site) -->
    { Site = site(Module, Author, _),
      '$definition'(Module:Goal, _, Provided, _),
      meta_arguments(Module:Goal, Pairs)
    },
    (   { Pairs == [], predicate_property(Module:Goal, transparent) }
    ->  { refuse(Goal, Site) }
    ;   { Provided == false }
    ->  clauses(Home:Goal, Pairs, program, Site)
    ;   { Author \== program }
    ->  goal_arguments(Module:Goal, Site),
        { entered_author(Pairs, Author, Inside) },
        clauses(Home:Goal, Pairs, Inside, Site)
    ;   { predicate_property(Home:Goal, exported), functor(Goal, Name, _), \+ sub_atom(Name, 0, _, _, $) }
    ->  goal_arguments(Module:Goal, Site),
        { entered_author(Pairs, library, Inside) },
        clauses(Home:Goal, Pairs, Inside, Site)
    ;   { refuse(Goal, Site) }
    ).

entered_author(Pairs, Outside, Inside) :-
    (   member(Kind-_, Pairs),
        ( integer(Kind) ; Kind == (^) ; Kind == (//) ),
        \+ memberchk((:)-_, Pairs)
    ->  Inside = meta_library
    ;   Inside = Outside
    ).

clauses(Home:Goal, Pairs, Author, Site, Proved0, Proved) :-
    Site = site(Module, _, Callers),
    most_general(Goal, General),
    (   Pairs == []
    ->  Given = Goal
    ;   maplist(qualified(Module), Pairs, Arguments),
        functor(Goal, Name, _),
        Given =.. [Name|Arguments]
    ),
    Inside = site(Home, Author, [Home:Goal|Callers]),
    (   include(subsumes_term(Home:General), Callers, Recursive),
        length(Recursive, Depth),
        Depth < 12,
        acyclic_term(Given)
    ->  Given =.. [Functor|Parts],
        maplist(closure_or_unknown, Parts, Closures),
        Partial =.. [Functor|Closures],
        first_proof([General, Partial, Given], Inside, Proved0, Proved)
    ;   first_proof([General], Inside, Proved0, Proved)
    ).

qualified(Module, Kind-Argument, Qualified) :-
    (   ( integer(Kind) ; memberchk(Kind, [:, ^, //]) ),
        \+ subsumes_term(_:_, Argument)
    ->  Qualified = Module:Argument
    ;   Qualified = Argument
    ).

closure_or_unknown(Argument, Kept) :-
    (   callable(Argument),
        Argument \= [_|_]
    ->  Kept = Argument
    ;   true
    ).

% Each head is more specific than the one before, and is tried if that was too general.
first_proof([Head|Heads], Site, Proved0, Proved) :-
    (   exclude(=@=(Head), Heads, [Next|Others])
    ->  catch(proof(Head, Site, Proved0, Proved),
              error(instantiation_error, sandbox(_, _)),
              first_proof([Next|Others], Site, Proved0, Proved))
    ;   proof(Head, Site, Proved0, Proved)
    ).

proof(Head, Site, Proved0, Proved) :-
    Site = site(Home, Author, _),
    variant_sha1(Author-Home-Head, Key),
    (   get_assoc(Key, Proved0, _)
    ->  Proved = Proved0
    ;   put_assoc(Key, Proved0, true, Assumed),
        '$definition'(Home:Head, _, _, Rules),
        findall(Rule, ( member(Rule, Rules), arg(1, Rule, Head) ), Matching),
        foldl(rule(Site), Matching, Assumed, Proved)
    ).

rule(Site, rule(Head, Body, Module, Provided)) -->
    { Site = site(_, Outer, Callers),
      (   acyclic_term(Head)
      ->  true
      ;   refuse(Head, Site)
      ),
      (   Provided == true
      ->  Author = Outer
      ;   Author = program
      )
    },
    goal(Body, site(Module, Author, Callers)).
