% What SWI-Prolog leaves undefined of continuations, engines and references to choice points is an error here, or
% harmless.

:- include('../support').
:- use_module(library(clpfd)).
:- use_module(library(time)).
:- table tabled_cut/1.

main :-
    forall(test(Goal), ( catch(( Goal -> Result = true ; Result = false ), Error, kind(Error, Result)),
                         show_line('~q: ~q', [Goal, Result])
                       )).

kind(error(Formal, _), Name) :- !, functor(Formal, Name, _).
kind(Ball, Ball).

test(forged(How)) :- member(How, [values, short, site, reversed, cyclic]).
test(woken).
test(stale).
test(through_findall).
test(through_table).
test(engine_yield(a)).
test(inside(with_output_to(string(_), engine_yield(a)))).
test(inside(( engine_self(E), engine_next(E, _) ))).
test(inside(( engine_self(E), engine_destroy(E) ))).
test(call_with_time_limit(0.05, inside(( repeat, fail )))).
test(own_solver).
test(transaction(inside(\+ current_transaction(_)))).
test(keeps_context).
test(hidden_from_engine).
test(hoard).

inner(X) :- ( shift(a), X = f(Y) -> catch(atom(Y), _, true) ; true ), !.
outer(X) :- catch(( inner(X), true ; true ), _, true), nonvar(X).

forged(How) :-
    once(reset(outer(_), _, call_continuation(Parts))),
    forge(How, Parts, Forged),
    call_continuation(Forged).

forge(values, Parts, Forged) :- maplist(filled(12345), Parts, Forged).
forge(cyclic, Parts, Forged) :- Body = ( Body, true ), maplist(filled(Body), Parts, Forged).
forge(short, [Part|_], [Short]) :- Part =.. [Name, Site|_], Short =.. [Name, Site].
forge(site, [Part|_], [Wrong]) :- Part =.. [Name, _|Values], Wrong =.. [Name, 4096|Values].
forge(reversed, Parts, Forged) :- reverse(Parts, Reversed), append(Parts, Reversed, Forged).

filled(Value, Part, Filled) :-
    Part =.. [Name, Site|Values],
    same_length(Values, Others),
    maplist(=(Value), Others),
    Filled =.. [Name, Site|Others].

woken :- reset(( freeze(X, shift(a)), X = 1, Y = 2 ), a, Rest), var(Y), call(Rest), Y == 2.

keeps_context :- reset(@(( shift(a), context_module(M) ), lists), a, Rest), call(Rest), M == lists.

stale :- once(( member(_, [1, 2]), prolog_current_choice(C) )), prolog_cut_to(C).
through_findall :- prolog_current_choice(C), findall(_, prolog_cut_to(C), _).
through_table :- prolog_current_choice(C), tabled_cut(C).
tabled_cut(C) :- prolog_cut_to(C).

inside(Goal) :- engine_create(_, Goal, E), engine_next(E, _).

term_expansion(expanded, hidden_from_engine) :- prolog_load_context(term, _), inside(\+ prolog_load_context(term, _)).
expanded.

own_solver :-
    X in 1..3,
    engine_create(Y, ( Y in 1..9, Y #> 7, label([Y]) ), E),
    engine_next(E, 8),
    X #> 2,
    engine_next(E, 9),
    X == 3.

hoard :- set_prolog_flag(program_space_limit, 20_000_000), hoard([]).
hoard(Engines) :-
    engine_create(_, ( numlist(1, 5000, List), engine_yield(a), length(List, _) ), E),
    engine_next(E, _),
    hoard([E|Engines]),
    is_engine(E).
