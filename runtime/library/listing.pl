% Clauses as a person would type them.
%
% A style, style(Stream, Options), says where and how terms are written. Each
% layout predicate starts at the current column, which it is given as Indent.

:- module(prolog_listing,
          [ listing/0, listing/1, listing/2, portray_clause/1, portray_clause/2,
            portray_clause/3
          ]).

:- meta_predicate
    listing(:),
    listing(:, +).

right_margin(78).

%!  listing
%   Writes the predicates of the module user.
listing :-
    forall(own_predicate(user, _, _, Head), list_predicate(user, Head)).

%!  listing(:What)
%!  listing(:What, +Options)
%   Writes the predicates that Name, Name/Arity, Name//Arity or a list of these
%   stands for, or the clauses that match a head.
listing(What) :-
    listing(What, []).

listing(Qualified, Options) :-
    strip_module(Qualified, Module, What),
    must_be(nonvar, What),
    forall(( member(Option, [source(true), variable_names(source)]), option(Option, Options) ),
           '$unsupported_option'(Option)),
    (   is_list(What)
    ->  forall(member(One, What), listing(Module:One, Options))
    ;   findall(Home-Head, specified(What, Module, Home, Head), Found),
        forall(member(Home-Head, Found), list_predicate(Home, Head))
    ).

specified(Name/Arity, Module, Home, Head) :-
    !,
    visible_predicate(Module, Name, Arity, Home, Head).
specified(Name//Visible, Module, Home, Head) :-
    !,
    visible_predicate(Module, Name, Arity, Home, Head),
    Visible is Arity - 2.
specified(Name, Module, Home, Head) :-
    atom(Name),
    !,
    visible_predicate(Module, Name, _, Home, Head).
specified(Head, Module, Home, Head) :-
    must_be(callable, Head),
    functor(Head, Name, Arity),
    visible_predicate(Module, Name, Arity, Home, Head).

visible_predicate(Module, Name, Arity, Home, Head) :-
    defined(Module, Name, Arity, Head),
    (   predicate_property(Module:Head, imported_from(Origin))
    ->  Home = Origin
    ;   Home = Module
    ).

own_predicate(Module, Name, Arity, Head) :-
    defined(Module, Name, Arity, Head),
    \+ ( atom(Name), sub_atom(Name, 0, _, _, '$') ),
    \+ predicate_property(Module:Head, imported_from(_)).

defined(Module, Name, Arity, Head) :-
    current_predicate(Name, Module:Head),
    functor(Head, Name, Arity).

list_predicate(Module, Head) :-
    findall(Declaration, declaration(Module, Head, Declaration), Declarations),
    forall(member(Kind-Subject, Declarations), format(':- ~w ~q.~n', [Kind, Subject])),
    (   Declarations == []
    ->  true
    ;   nl
    ),
    forall(( clause(Module:Head, _, Reference),
             clause(Module:General, Body, Reference)
           ),
           portray_clause(current_output, (General :- Body), [numbervars(false)])),
    nl.

declaration(Module, Head, Kind-Name/Arity) :-
    member(Property-Kind, [tabled-(table), (dynamic)-(dynamic), (multifile)-(multifile)]),
    predicate_property(Module:Head, Property),
    functor(Head, Name, Arity).
declaration(Module, Head, (meta_predicate)-Modes) :-
    predicate_property(Module:Head, meta_predicate(Modes)).

%!  portray_clause(@Clause)
%!  portray_clause(+Stream, @Clause)
%!  portray_clause(+Stream, @Clause, +Options)
%   Writes Clause with a goal on each line, lettered variables and an end dot.
%   Options are indent(Columns) and those of write_term/3.
portray_clause(Clause) :-
    portray_clause(current_output, Clause, []).

portray_clause(Stream, Clause) :-
    portray_clause(Stream, Clause, []).

portray_clause(Stream, Clause, Dict) :-
    is_dict(Dict),
    !,
    dict_options(Dict, Options),
    portray_clause(Stream, Clause, Options).
portray_clause(Stream, Clause, Options) :-
    option(indent(Indent), Options, 0),
    option(variable_names(Given), Options, []),
    variable_names(Clause, Given, Names),
    append([quoted(true), numbervars(true), spacing(next_argument)|Options], [variable_names(Names)], All),
    tab(Stream, Indent),
    (   acyclic_term(Clause)
    ->  clause_layout(Clause, Indent, style(Stream, All))
    ;   last_term(Clause, 1200, style(Stream, All))
    ).

% A letter that has been given to one variable is not used for another.
variable_names(Clause, Given, Names) :-
    '$lettered_variables'(Clause, Lettered),
    (   Given == []
    ->  Names = Lettered
    ;   convlist(spare_name(Given), Lettered, Spare),
        append(Given, Spare, Names)
    ).

spare_name(Given, Letter = Variable, Name = Variable) :-
    \+ ( member(_ = Named, Given), Named == Variable ),
    untaken(Letter, Given, Name).

untaken(Name0, Given, Name) :-
    (   Name0 \== '_',
        memberchk(Name0 = _, Given)
    ->  atom_concat(Name0, '_', Longer),
        untaken(Longer, Given, Name)
    ;   Name = Name0
    ).

clause_layout(Clause, _, Style) :-
    var(Clause),
    !,
    last_term(Clause, 1200, Style).
clause_layout((Head :- Body), _, Style) :-
    Body == true,
    \+ rule(Head, _, _, _),
    \+ subsumes_term((:- _), Head),
    \+ subsumes_term((?- _), Head),
    !,
    fact(Head, Style).
clause_layout((:- Goal), Indent, Style) :-
    !,
    text(':- ', Style),
    Inner is Indent + 3,
    last_goals(Goal, Inner, Style).
clause_layout(Clause, Indent, Style) :-
    rule(Clause, Head, Neck, Body),
    !,
    (   overlong_head(Head, Column, Style)
    ->  data(Head, Column, Style)
    ;   operand(Head, 1199, Style)
    ),
    text(Neck, Style),
    Inner is Indent + 4,
    new_line(Inner, Style),
    last_goals(Body, Inner, Style).
clause_layout(Fact, _, Style) :-
    fact(Fact, Style).

fact(Fact, Style) :-
    (   overlong_head(Fact, Column, Style)
    ->  data(Fact, Column, Style),
        full_stop(Style)
    ;   last_term(Fact, 1200, Style)
    ).

% A head that starts its line is never broken.
overlong_head(Head, Column, Style) :-
    Style = style(Stream, _),
    line_position(Stream, Column),
    Column > 0,
    must_break(Head, Column, Style).

% An atom that is an operator needs parentheses beside another operator.
operand(Term, Priority, Style) :-
    (   atom(Term),
        is_operation(Term)
    ->  text('(', Style),
        term(Term, 1200, Style),
        text(')', Style)
    ;   term(Term, Priority, Style)
    ).

rule(Term, _, _, _) :-
    var(Term),
    !,
    fail.
rule((Head :- Body), Head, ' :-', Body).
rule((Head --> Body), Head, ' -->', Body).
rule((Head => Body), Head, ' =>', Body).

last_term(Term, Priority, style(Stream, Options)) :-
    write_term(Stream, Term, [priority(Priority), fullstop(true), nl(true)|Options]).

last_goals(Goals, Indent, Style) :-
    goals(Goals, Indent, Style),
    full_stop(Style).

full_stop(style(Stream, _)) :-
    write_term(Stream, '.', [partial(true), nl(true)]).

conjuncts(Goals, List, Tail) :-
    (   nonvar(Goals),
        Goals = (First, Rest)
    ->  conjuncts(First, List, More),
        conjuncts(Rest, More, Tail)
    ;   List = [Goals|Tail]
    ).

goals(Goals, Indent, Style) :-
    conjuncts(Goals, List, []),
    one_per_line(List, goal, Indent, Style).

goal(Goal, _, Style) :-
    \+ compound(Goal),
    !,
    operand(Goal, 999, Style).
goal(Goal, Indent, Style) :-
    control(Goal, _, _, _),
    !,
    text('(   ', Style),
    branches(Goal, 1100, Indent, Style),
    new_line(Indent, Style),
    text(')', Style).
goal(\+ Goal, Indent, Style) :-
    !,
    text('\\+ ', Style),
    Inner is Indent + 3,
    (   is_control(Goal)
    ->  goal_argument(Goal, Inner, Style)
    ;   callable(Goal),
        ( Goal = (\+ _) ; \+ is_operation(Goal) )
    ->  goal(Goal, Inner, Style)
    ;   operand(Goal, 900, Style)
    ).
goal({Goals}, Indent, Style) :-
    !,
    enclosed('{ ', Goals, '}', Indent, Style).
goal(Goal, Indent, Style) :-
    compound(Goal),
    \+ is_operation(Goal),
    predicate_property(user:Goal, meta_predicate(Modes)),
    compound_name_arguments(Goal, Name, Arguments),
    Modes =.. [_|Uses],
    pairs_keys_values(Pairs, Uses, Arguments),
    member(0-Argument, Pairs),
    is_control(Argument),
    !,
    arguments(Name, Pairs, meta_argument, Indent, Style).
goal(Goal, Indent, Style) :-
    data(Goal, 998, Indent, Style).

% control(+Goal, -Left, -Connective, -Right)
control(Goal, _, _, _) :-
    var(Goal),
    !,
    fail.
control((Left ; Right), Left, ';   '-1100, Right).
control((Left -> Right), Left, '->  '-1050, Right).
control((Left *-> Right), Left, '*-> '-1050, Right).

is_control(Goal) :-
    nonvar(Goal),
    (   Goal = (_, _)
    ->  true
    ;   control(Goal, _, _, _)
    ).

% The inside of a parenthesis that opens at Indent, up to Priority.
branches(Goal, Priority, Indent, Style) :-
    (   control(Goal, Left, Connective-Own, Right),
        Own =< Priority
    ->  Lower is Own - 1,
        branches(Left, Lower, Indent, Style),
        new_line(Indent, Style),
        text(Connective, Style),
        branches(Right, Own, Indent, Style)
    ;   Inner is Indent + 4,
        goals(Goal, Inner, Style)
    ).

goal_argument(Goal, Indent, Style) :-
    (   Goal = (_, _)
    ->  enclosed('( ', Goal, ')', Indent, Style)
    ;   goal(Goal, Indent, Style)
    ).

meta_argument(Use-Argument, Indent, Style) :-
    (   Use == 0,
        is_control(Argument)
    ->  goal_argument(Argument, Indent, Style)
    ;   data(Argument, Indent, Style)
    ).

enclosed(Open, Goals, Close, Indent, Style) :-
    text(Open, Style),
    Inner is Indent + 2,
    goals(Goals, Inner, Style),
    new_line(Indent, Style),
    text(Close, Style).

% A list or compound that would pass the margin has an argument on each line.
data(Term, Indent, Style) :-
    data(Term, 999, Indent, Style).

data(Term, Priority, Indent, Style) :-
    (   \+ must_break(Term, Indent, Style)
    ->  term(Term, Priority, Style)
    ;   Term = [_|_]
    ->  list(Term, Indent, Style)
    ;   is_dict(Term)
    ->  dict(Term, Indent, Style)
    ;   compound_name_arguments(Term, Name, Arguments),
        arguments(Name, Arguments, data, Indent, Style)
    ).

must_break(Term, Indent, style(_, Options)) :-
    compound(Term),
    \+ compound_name_arity(Term, _, 0),
    \+ is_operation(Term),
    Term \= {_},
    Term \= _{},
    Term \= '$VAR'(_),
    right_margin(Margin),
    Room is Margin - Indent,
    Room > 0,
    \+ fits(Term, Room, Options).

% To break where SWI-Prolog does, quotes are not counted, and a variable A counts as $VAR(A).
fits(Term, Room, Options) :-
    append(Options, [spacing(standard), quoted(false), numbervars(false), max_length(Room)], Measuring),
    write_length(Term, Length, Measuring),
    aggregate_all(count, ( sub_term(Part, Term), var(Part) ), Variables),
    Length + 6 * Variables =< Room.

is_operation(Term) :-
    functor(Term, Name, Arity, _),
    current_op(_, Specifier, Name),
    atom_length(Specifier, Length),
    ( Arity =:= 0 ; Arity =:= Length - 1 ),
    !.

list(List, Indent, Style) :-
    '$skip_list'(Length, List, Tail),
    length(Elements, Length),
    append(Elements, _, List),
    text('[ ', Style),
    Inner is Indent + 2,
    one_per_line(Elements, data, Inner, Style),
    (   Tail == []
    ->  true
    ;   new_line(Indent, Style),
        text('| ', Style),
        data(Tail, Inner, Style)
    ),
    new_line(Indent, Style),
    text(']', Style).

dict(Dict, Indent, Style) :-
    dict_pairs(Dict, Tag, Pairs),
    measured_term(Tag, Indent, Brace, Style),
    text('{ ', Style),
    Inner is Brace + 2,
    one_per_line(Pairs, entry, Inner, Style),
    new_line(Brace, Style),
    text('}', Style).

% Writes a term that starts at the column Start and ends at End.
measured_term(Term, Start, End, Style) :-
    term(Term, 999, Style),
    Style = style(_, Options),
    write_length(Term, Length, Options),
    End is Start + Length.

arguments(Name, Arguments, Layout, Indent, Style) :-
    format(atom(Start), '~q(', [Name]),
    text(Start, Style),
    atom_length(Start, Length),
    Inner is Indent + Length,
    one_per_line(Arguments, Layout, Inner, Style),
    text(')', Style).

one_per_line([Item|Items], Layout, Indent, Style) :-
    layout(Layout, Item, Indent, Style),
    (   Items == []
    ->  true
    ;   text(',', Style),
        new_line(Indent, Style),
        one_per_line(Items, Layout, Indent, Style)
    ).

layout(goal, Goal, Indent, Style) :-
    goal(Goal, Indent, Style).
layout(data, Term, Indent, Style) :-
    data(Term, Indent, Style).
layout(entry, Key-Value, Indent, Style) :-
    measured_term(Key, Indent, Colon, Style),
    Style = style(Stream, Options),
    write_term(Stream, :, [partial(true)]),
    Inner is Colon + 1,
    (   must_break(Value, Inner, Style)
    ->  data(Value, Inner, Style)
    ;   write_term(Stream, Value, [priority(999), partial(true)|Options])
    ).
layout(meta_argument, Argument, Indent, Style) :-
    meta_argument(Argument, Indent, Style).

term(Term, Priority, style(Stream, Options)) :-
    write_term(Stream, Term, [priority(Priority)|Options]).

text(Text, style(Stream, _)) :-
    write(Stream, Text).

new_line(Indent, style(Stream, _)) :-
    nl(Stream),
    tab(Stream, Indent).
