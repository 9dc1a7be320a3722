% Filtering, counting and reordering the solutions of a goal.

:- module(solution_sequences,
          [ call_nth/2, distinct/1, distinct/2, group_by/4, limit/2, offset/2,
            order_by/2, reduced/1, reduced/3
          ]).

:- meta_predicate
    call_nth(0, ?),
    distinct(0),
    distinct(?, 0),
    group_by(?, ?, 0, -),
    limit(+, 0),
    offset(+, 0),
    order_by(+, 0),
    reduced(0),
    reduced(?, 0, +).

%!  distinct(:Goal)
%   The solutions of Goal, less the variants of earlier ones.
distinct(Goal) :-
    distinct(Goal, Goal).

%!  distinct(?Witness, :Goal)
%   The solutions of Goal that give Witness a value it has not had before.
distinct(Witness, Goal) :-
    term_variables(Witness, Variables),
    empty_nb_set(Seen),
    call(Goal),
    add_nb_set(Variables, Seen, true).

%!  reduced(:Goal)
%   As distinct/1 in bounded memory, so some repeats may get through.
reduced(Goal) :-
    reduced(Goal, Goal, []).

%!  reduced(?Witness, :Goal, +Options)
%   As distinct/2, but forgets all it has seen on passing size_limit(Count).
reduced(Witness, Goal, Options) :-
    option(size_limit(Limit), Options, 10000),
    term_variables(Witness, Variables),
    empty_nb_set(Initial),
    State = seen(Initial),
    call(Goal),
    arg(1, State, Seen),
    add_nb_set(Variables, Seen, true),
    size_nb_set(Seen, Size),
    (   Size > Limit
    ->  empty_nb_set(Empty),
        '$nb_setarg'(1, State, Empty)
    ;   true
    ).

%!  call_nth(:Goal, ?Nth)
%   This is solution number Nth of Goal, counting from 1.
call_nth(Goal, Nth) :-
    (   var(Nth)
    ->  numbered(Goal, Nth)
    ;   \+ integer(Nth)
    ->  type_error(integer, Nth)
    ;   Nth < 1
    ->  domain_error(not_less_than_one, Nth)
    ;   numbered(Goal, Nth)
    ->  true
    ).

numbered(Goal, Nth) :-
    State = count(0),
    call(Goal),
    arg(1, State, Before),
    Count is Before + 1,
    '$nb_setarg'(1, State, Count),
    Nth = Count.

%!  limit(+Count, :Goal)
%   The first Count solutions of Goal, or all if Count is `infinite`.
limit(Count, Goal) :-
    (   Count == infinite
    ->  call(Goal)
    ;   Count > 0,
        numbered(Goal, Nth),
        (   Nth >= Count
        ->  !
        ;   true
        )
    ).

%!  offset(+Count, :Goal)
%   The solutions of Goal after the first Count.
offset(Count, Goal) :-
    (   Count >= 0
    ->  numbered(Goal, Nth),
        Nth > Count
    ;   domain_error(not_less_than_zero, Count)
    ).

%!  order_by(+Keys, :Goal)
%   The solutions of Goal, stably sorted on a list of asc(Term) and desc(Term).
order_by(Keys, Goal) :-
    must_be(list, Keys),
    (   Keys == []
    ->  domain_error(non_empty_list, Keys)
    ;   maplist(sort_key, Keys, Orders, Terms)
    ),
    term_variables(Goal, Variables),
    Row =.. [row, Variables|Terms],
    findall(Row, Goal, Rows),
    sort_rows(Orders, 2, Rows, Sorted),
    member(Row, Sorted).

sort_key(Key, Order, Term) :-
    (   var(Key)
    ->  instantiation_error(Key)
    ;   Key = asc(Term)
    ->  Order = (@=<)
    ;   Key = desc(Term)
    ->  Order = (@>=)
    ;   domain_error(order_specifier, Key)
    ).

% The sort is stable, so the most significant column goes last.
sort_rows([], _, Rows, Rows).
sort_rows([Order|Orders], Column, Rows, Sorted) :-
    Next is Column + 1,
    sort_rows(Orders, Next, Rows, ByRest),
    sort(Column, Order, ByRest, Sorted).

%!  group_by(?By, ?Template, :Goal, -Bag)
%   For each value of By in turn, Bag has Template for the solutions with it.
group_by(By, Template, Goal, Bag) :-
    term_variables(By, Free),
    term_variables(Free-Goal, All),
    append(Free, Others, All),
    bagof(Template, Others^Goal, Bag).
