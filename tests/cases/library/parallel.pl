% library(thread) gives the results of running in turn, wherever its goals run. The first goals of each predicate are
% handed out at once, so each case has a predicate of its own, and says whether workers have done any of it.

:- dynamic price/2, seen/1.

price(tea, 3).
price(cake, 5).

main :-
    set_prolog_flag(cpu_count, 2),
    nb_setval(scale, 10),
    forall(between(1, 25, Number), show(Number)).

show(Number) :-
    '$adopted_tasks'(Before),
    catch(( case(Number, Result) -> true ; Result = failed ), Ball, Result = raised(Ball)),
    '$adopted_tasks'(After),
    (   After > Before
    ->  Where = workers
    ;   Where = 'in turn'
    ),
    numbervars(Result, 0, _),
    format("~d ~w: ~q~n", [Number, Where, Result]).

% Terms of each kind come back, with their sharing and cycles.
case(1, Ts) :- concurrent_maplist(made, [1, 2, 3], Ts).
case(2, [X, Y]) :- concurrent_maplist(wrapped, [f(X), g(Y)], [w(A, L, M), _]), setarg(1, L, z), M == [z], A = f(1).
case(3, In) :- In = [f(a), f(b)], concurrent_maplist(=, In, [Out, _]), setarg(1, Out, changed).
case(4, cyclic) :- concurrent_maplist(looped, [a, b], [T, _]), T = f(a, U), same_term(T, U).
% An element sees what earlier ones have bound, and would loop without that.
case(5, Ls) :- Ls = [L, L, L], concurrent_maplist(two_long, [L, M, M], [first, first, later]), M = [_|_].
% The first element that does not succeed decides, and no later one writes.
case(6, _) :- concurrent_maplist(noisy, [1, 2, fail, loop, 5]).
case(7, _) :- concurrent_maplist(checked, [1, throw(first), throw(second), loop]).
% Facts and global variables may be read, and goals made at run time.
case(8, Costs) :- concurrent_maplist(cost, [tea, cake], [2, 4], Costs).
case(9, X-Y) :- concurrent(2, [built(succ(1), X), built(atom_length(abc), Y)], []).
% An effect takes place once, in its turn, and later elements see it.
case(10, Counts) :- concurrent_maplist(noted, [quiet, a, quiet, b, quiet], Counts).
case(11, State) :- State = count(0), concurrent_maplist(bump(State), [1, 2, 3]).
case(12, State) :- State = last(0), concurrent_maplist(store(State), [1, 2, 3]).
case(13, same) :-
    set_random(seed(7)), concurrent_maplist(draw, [1000, 1000, 1000], Xs),
    set_random(seed(7)), maplist(draw, [1000, 1000, 1000], Xs).
case(14, X) :- freeze(X, writeln(woken)), concurrent_maplist(given, [_, X]).
% Generators.
case(15, all) :- concurrent_forall(between(1, 4, X), listed(X)).
case(16, _) :- concurrent_forall(between(1, inf, X), small(X)).
case(17, Pairs) :- findall(X-Y, concurrent_and(member(X, [f(1), 2, f(3), f(4)]), paired(X, Y)), Pairs).
case(18, Xs) :-
    findall(X, ( concurrent_and(member(X, [1, 2, 3, 4]), unseen(X)), Next is X + 1, assertz(seen(Next)) ), Xs).
case(19, all) :- concurrent_forall(announced(X), positive(X)).
% Rivals, and a time limit.
case(20, X) :- first_solution(X, [loop, fail, X = found], [on_fail(continue)]).
case(21, _) :- first_solution(_, [loop, throw(ball)], []).
case(22, _) :- call_with_time_limit(0.05, concurrent_maplist(endless, [1, 2])).
% A clause that has run before the workers start is guarded too.
case(23, Ticks) :- ticked(_), concurrent_maplist(ticked, [_, _]), ticked(Ticks).
% So is a retraction, which native code makes itself.
case(24, Items) :- concurrent_maplist(sold, [1, 2], Items).
% A limit must see every call.
case(25, Result) :- call_with_inference_limit(concurrent_maplist(counted, [500, 500]), 600, Result).

made(N, t(Atom, "text", Big, 1.0e300, 1r3, V, V, _, f(), tag{key: N})) :-
    format(atom(Atom), "new ~d", [N]),
    Big is N << 70.

wrapped(T, w(T, L, L)) :- length(L, 1).

looped(X, T) :- T = f(X, T).

two_long(L, first) :- var(L), L = [_, _].
two_long(L, later) :- ( var(L) -> loop ; true ).

loop :- repeat, fail.

noisy(X) :- format("~w~t~6|seen~n", [X]), ( integer(X) -> true ; call(X) ).

checked(X) :- ( integer(X) -> true ; call(X) ).

cost(Item, Count, Cost) :- price(Item, Price), nb_getval(scale, Scale), Cost is Price * Count * Scale.

built(Closure, Result) :- Closure =.. Parts, append(Parts, [Result], All), Goal =.. All, call(Goal).

noted(X, Count) :- ( X == quiet -> true ; assertz(seen(X)) ), aggregate_all(count, seen(_), Count).

bump(State, N) :- arg(1, State, Old), New is Old + N, nb_setarg(1, State, New).

store(State, N) :- setarg(1, State, N).

draw(Bound, X) :- X is random(Bound).

given(1).

listed(X) :- writeln(X).

small(X) :- X < 3.

paired(f(N), Y) :- Y is N * N.

unseen(X) :- \+ seen(X).

announced(X) :- member(X, [1, 2]), writeln(user_output, X).

positive(X) :- X > 0.

endless(_) :- loop.

ticked(N) :- flag(ticks, N, N + 1).

sold(_, Item) :- retract(price(Item, _)), !.

counted(N) :- forall(between(1, N, X), positive(X)).
