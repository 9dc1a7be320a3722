% The conditions of answers that are undefined in the well-founded semantics.
%
% A delay stands for an undefined literal. Only the built-ins whose names start with `$delay` look inside one.

:- module(wfs,
          [ call_delays/2,
            call_residual_program/2,
            delays_residual_program/2,
            answer_residual/2,
            op(900, fy, tnot)
          ]).

:- meta_predicate
    call_delays(0, :),
    call_residual_program(0, :),
    delays_residual_program(:, :),
    answer_residual(:, :).

%!  call_delays(:Goal, -Condition)
%   Calls Goal. Condition is `true`, or the undefined literals that the solution has used, newest first.
call_delays(Goal, Module:Condition) :-
    delays_of(Goal, Delays),
    conjunction(Module, Delays, Condition).

delays_of(Goal, Delays) :-
    '$delays'(Before),
    '$set_delays'([]),
    call(Goal),
    '$delays'(Delays),
    append(Delays, Before, All),
    '$set_delays'(All).

%!  call_residual_program(:Goal, -Program)
%   Calls Goal. Program has a clause for each undefined answer on which the solution depends.
call_residual_program(Goal, Module:Program) :-
    delays_of(Goal, Delays),
    program(Module, Delays, Program).

%!  delays_residual_program(:Condition, -Program)
%   The same program, for a condition that call_delays/2 has given.
delays_residual_program(Condition, Module:Program) :-
    findall(Delay, condition_delay(Condition, Delay), Delays),
    program(Module, Delays, Program).

condition_delay(Qualified, Delay) :-
    strip_module(Qualified, Module, Condition),
    must_be(callable, Condition),
    (   memberchk(Condition, [(Left, Right), (Left ; Right)])
    ->  ( condition_delay(Module:Left, Delay) ; condition_delay(Module:Right, Delay) )
    ;   Condition = tnot(Goal)
    ->  table_answer(Module:Goal, [Delay])
    ;   Condition \== true,
        current_table(Module:Condition, Table)
    ->  '$table_answers'(Table, Answers),
        member(_-[Delay], Answers)
    ;   Condition \== true,
        once(table_answer(Module:Condition, [Delay]))
    ).

% Goal is an answer in a table. The list has its delay, if it is undefined.
table_answer(Goal, Delays) :-
    '$tables'(Goal, Tables),
    member(Table, Tables),
    '$tbl_table_status'(Table, _, Home:Call, Answer),
    strip_module(Goal, _, Call),
    is_seen_as(Goal, Home),
    '$table_answers'(Table, Answers),
    member(Answer-Delays, Answers).

is_seen_as(Goal, Home) :-
    predicate_property(Goal, implementation_module(Home)).

%!  answer_residual(:Goal, -Residual)
%   Goal is an answer in a table, which is true if Residual is.
answer_residual(Goal, Module:Residual) :-
    table_answer(Goal, Delays),
    (   Delays = [Delay]
    ->  disjunction(Module, Delay, Residual)
    ;   Residual = true
    ).

program(Module, Delays, Program) :-
    empty_assoc(Seen),
    clauses(Delays, Module, Seen, Clauses),
    % One answer may be in several tables.
    list_to_set(Clauses, Distinct),
    Program = Distinct.

% The clauses of the answers that some delays lead to, depth first. That of undefined/0 would explain nothing.
clauses([], _, _, []).
clauses([Delay|Delays], Module, Seen0, Clauses) :-
    delay_key(Delay, Key),
    (   \+ get_assoc(Key, Seen0, _),
        '$delay_literal'(Key, Literal),
        Literal \== '$negation':undefined,
        '$delay_conditions'(Key, Conditions)
    ->  put_assoc(Key, Seen0, seen, Seen),
        append(Conditions, Used),
        append(Used, Delays, Rest),
        (   Literal = tnot(_)
        ->  Clauses = Later
        ;   as_seen(Module, Literal, Head),
            disjunction(Module, Key, Body),
            Clauses = [(Head :- Body)|Later]
        ),
        clauses(Rest, Module, Seen, Later)
    ;   clauses(Delays, Module, Seen0, Clauses)
    ).

% A delay without the bindings that its caller has added.
delay_key(-(Table), -(Table)).
delay_key(-(Table, Position, _), -(Table, Position, [])).

disjunction(Module, Delay, Disjunction) :-
    '$delay_conditions'(Delay, Conditions),
    maplist(conjunction(Module), Conditions, Conjunctions),
    joined(;, Conjunctions, Disjunction).

conjunction(_, [], Conjunction) :-
    !,
    Conjunction = true.
conjunction(Module, Delays, Conjunction) :-
    maplist(literal(Module), Delays, Literals),
    joined(',', Literals, Joined),
    Conjunction = Joined.

joined(_, [Only], Only) :-
    !.
joined(Operator, [First|Others], Joined) :-
    joined(Operator, Others, Rest),
    Joined =.. [Operator, First, Rest].

literal(Module, Delay, Literal) :-
    (   '$delay_literal'(Delay, Qualified)
    ->  as_seen(Module, Qualified, Literal)
    ;   Literal = undefined
    ).

% A literal, without its module if that is Module.
as_seen(Module, tnot(Goal), tnot(Seen)) :-
    !,
    as_seen(Module, Goal, Seen).
as_seen(Module, Home:Goal, Seen) :-
    (   memberchk(Home, [Module, '$negation'])
    ->  Seen = Goal
    ;   Seen = Home:Goal
    ).

% The toplevel calls this for an undefined answer. It shows the residual program, and gives the goals that stand for it.
explained(Goals) :-
    '$delays'(Delays),
    (   current_prolog_flag(toplevel_list_wfs_residual_program, true)
    ->  program(user, Delays, Program),
        show_program(Program),
        maplist(literal(user), Delays, Goals)
    ;   Goals = [undefined]
    ).

show_program([]).
show_program([First|Others]) :-
    format(user_output, "~N% WFS residual program~n", []),
    forall(member(Clause, [First|Others]), show_indented(Clause)).

show_indented(Clause) :-
    with_output_to(string(Text), portray_clause(Clause)),
    split_string(Text, "\n", "", Lines),
    forall(( member(Line, Lines), Line \== "" ), format(user_output, "    ~s~n", [Line])).
