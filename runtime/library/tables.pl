% Looking at tables, under the names that XSB uses.

:- module(tables,
          [ get_call/3,
            get_calls/3,
            get_returns/2,
            get_returns/3,
            get_returns_and_tvs/3,
            get_returns_and_dls/3,
            get_returns_for_call/2,
            get_residual/2,
            abolish_table_pred/1,
            abolish_table_call/1,
            abolish_table_call/2,
            abolish_table_subgoals/2,
            tfindall/3,
            't not'/1,
            set_pil_on/0,
            set_pil_off/0,
            '$tbl_table_status'/2,
            '$tbl_local_variant_table'/1,
            '$tbl_delay_list'/1,
            '$tbl_trienode'/1,
            op(900, fy, tnot)
          ]).

:- use_module(library(wfs), []).

:- meta_predicate
    get_call(:, -, -),
    get_calls(:, -, -),
    get_returns_and_dls(+, -, :),
    get_returns_for_call(:, :),
    get_residual(:, -),
    abolish_table_pred(:),
    abolish_table_call(:),
    abolish_table_call(:, +),
    abolish_table_subgoals(:, +),
    tfindall(?, 0, -),
    't not'(0).

%!  get_call(:Goal, -Table, -Template)
%   Table is that of a variant of Goal. Template is ret(...), with the variables of Goal.
get_call(Goal, Table, Template) :-
    current_table(Goal, Table),
    !,
    call_of(Table, Goal, Template).

%!  get_calls(:Goal, -Table, -Template)
%   The same for each table whose goal unifies with Goal.
get_calls(Goal, Table, Template) :-
    '$tables'(Goal, Tables),
    member(Table, Tables),
    call_of(Table, Goal, Template).

call_of(Table, Goal, Template) :-
    '$tbl_table_status'(Table, _, Home:Call, Template),
    strip_module(Goal, Module, Plain),
    (   subsumes_term(_:_, Plain)
    ->  Plain = Home:Call
    ;   Plain = Call,
        predicate_property(Module:Call, implementation_module(Home))
    ).

%!  get_returns(+Table, ?Answer)
%!  get_returns(+Table, ?Answer, -Number)
%   Answer is an instance of the template of Table.
get_returns(Table, Answer) :-
    get_returns(Table, Answer, _).

get_returns(Table, Answer, Number) :-
    '$table_answers'(Table, Answers),
    nth1(Number, Answers, Answer-_).

%!  get_returns_and_tvs(+Table, ?Answer, ?Truth)
%   Truth is `t` for a true answer, and `u` for an undefined one.
get_returns_and_tvs(Table, Answer, Truth) :-
    '$table_answers'(Table, Answers),
    member(Answer-Delays, Answers),
    (   Delays == []
    ->  Truth = t
    ;   Truth = u
    ).

%!  get_returns_and_dls(+Table, ?Answer, -Conditions)
%   Conditions has a list of literals for each way in which the answer could be true. It is empty for a true answer.
get_returns_and_dls(Table, Answer, Module:Conditions) :-
    '$table_answers'(Table, Answers),
    member(Answer-Delays, Answers),
    (   Delays = [Delay]
    ->  '$delay_conditions'(Delay, Alternatives),
        maplist(maplist(wfs:literal(Module)), Alternatives, Literals),
        Conditions = Literals
    ;   Conditions = []
    ).

%!  get_residual(:Goal, -Literals)
%   Goal is an answer in a table, and is true if Literals are.
get_residual(Goal, Literals) :-
    strip_module(Goal, Module, _),
    get_calls(Goal, Table, Template),
    get_returns_and_dls(Table, Template, Module:Conditions),
    (   Conditions == []
    ->  Literals = []
    ;   member(Literals, Conditions)
    ).

%!  get_returns_for_call(:Goal, -Answer)
%   Answer is an instance of Goal in the table of a variant of Goal.
get_returns_for_call(Goal, _:Answer) :-
    copy_term(Goal, Copy),
    get_call(Copy, Table, Template),
    get_returns(Table, Template),
    strip_module(Copy, _, Answer).

%!  abolish_table_pred(:Predicate)
%   Abolishes the tables of a predicate, given by its indicator or by a goal.
abolish_table_pred(Qualified) :-
    strip_module(Qualified, Module, Predicate),
    must_be(callable, Predicate),
    (   Predicate = Name/Arity
    ->  true
    ;   functor(Predicate, Name, Arity)
    ),
    functor(Goal, Name, Arity),
    abolish_table_subgoals(Module:Goal).

%!  abolish_table_call(:Goal)
%!  abolish_table_call(:Goal, +Options)
%!  abolish_table_subgoals(:Goal, +Options)
%   As abolish_table_subgoals/1, which always abolishes the undefined answers that depend on the tables.
abolish_table_call(Goal) :-
    abolish_table_subgoals(Goal).

abolish_table_call(Goal, Options) :-
    abolish_table_subgoals(Goal, Options).

abolish_table_subgoals(Goal, Options) :-
    must_be(list(oneof([abolish_tables_transitively, abolish_tables_singly])), Options),
    abolish_table_subgoals(Goal).

%!  tfindall(?Template, :Goal, -Answers)
%   As findall/3.
tfindall(Template, Goal, Answers) :-
    findall(Template, Goal, Answers).

%!  't not'(:Goal)
%   As tnot/1.
't not'(Goal) :-
    tnot(Goal).

%!  set_pil_on
%!  set_pil_off
%   Switch a trace of XSB's own instructions, of which there are none here.
set_pil_on.

set_pil_off.

'$tbl_table_status'(Table, Status) :-
    '$tbl_table_status'(Table, Status, _, _).

% A new trie from the goal of each table to that table.
'$tbl_local_variant_table'(Trie) :-
    trie_new(Trie),
    forall(current_table(Module:Goal, Table), trie_insert(Trie, Module:Goal, Table)).

% The list is empty unless the running derivation is undefined.
'$tbl_delay_list'(Delays) :-
    '$delays'(Delays).

% The value that trie_gen/3 gives with each answer of a table.
'$tbl_trienode'([]).
