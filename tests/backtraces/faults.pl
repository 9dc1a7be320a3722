% Each way of raising an error that a backtrace must place. The argument names one.

:- style_check(-undefined).
:- initialization(main, main).

main :-
    current_prolog_flag(argv, [Name]),
    fault(Name),
    writeln(unreached).

fault(arithmetic) :- report(0), nl.
fault(last_builtin) :- size(1, _), nl.
fault(last_check) :- size(2, _), nl.
fault(last_library) :- validate(a), nl.
fault(unknown) :- dispatch(2), nl.
fault(ambiguous) :- either(2), nl.
fault(recursion) :- total([1, 2, 3, a], _), nl.
fault(mutual) :- even(6), nl.
fault(search) :- pair(_, _), fail.
fault(lambda) :- inverses([1, 0], _), nl.
fault(fused) :- positive([1, b]), nl.
fault(cleanup) :- guarded, nl.
fault(grammar) :- phrase(digits, [1, x]), nl.
fault(tabled) :- cost(0, _), nl.
fault(asserted) :- assertz((made(X) :- X > 0, nl)), made(a), nl.
fault(deep) :- count(0, _), nl.
fault(growing) :- grow([]), nl.
fault(key) :- area(box{width: 1}, _), nl.
fault(nested) :- transaction(report(0)), nl.
fault(engine) :- engine_create(x, grow([]), Engine, [stack_limit(2000000)]), engine_next(Engine, _), nl.
fault(cyclic) :- set_prolog_flag(occurs_check, error), X = f(X), nl.

:- dynamic made/1.

report(Divisor) :-
    ratio(1, Divisor, Ratio),
    writeln(Ratio).

ratio(A, B, Ratio) :-
    Sum is A + B,
    Ratio is Sum // B.

size(0, Size) :- atom_length(a, Size).
size(1, Size) :- atom_length(_, Size).
size(2, _) :- nb_getval(absent, []).

validate(X) :- X \== [], check(X).
check(X) :- must_be(integer, X).

dispatch(1) :- atom_concat(a, b, Name), call(Name).
dispatch(2) :- atom_concat(a, c, Name), missing(Name).

either(1) :- must_be(atom, 1).
either(2) :- must_be(atom, 2).

total([], 0).
total([X|Xs], Total) :-
    succ(_, X),
    total(Xs, Rest),
    Total is Rest + X.

even(0) :- throw(bottom).
even(N) :- M is N - 1, odd(M), write(even).
odd(N) :- M is N - 1, even(M), write(odd).

pair(X, Y) :-
    small(X),
    reciprocal(X, Y),
    small(Y).
small(X) :- X = 1 ; X = 0.
reciprocal(X, Y) :- Y is 1 / X ; Y = X.

inverses(Xs, Ys) :-
    maplist([X, Y]>>inverse(X, Y), Xs, Ys),
    length(Ys, _).
inverse(X, Y) :- Y is 1 / X.

positive(Xs) :-
    member(X, Xs),
    X < 0.

guarded :-
    catch(cleaned, other, true),
    nl.
cleaned :-
    setup_call_cleanup(true, ratio(1, 0, _), catch(throw(inner), _, true)),
    nl.

digits --> [].
digits -->
    digit,
    digits.
digit --> [D], { D < 10 }.

:- table cost/2.
cost(N, Cost) :- Cost is 1 / N.

count(N, Total) :-
    M is N + 1,
    count(M, Rest),
    atom_length(Rest, Total).

grow(List) :- List \== done, grow([List|List]).

area(Shape, Area) :-
    Width = Shape.width,
    Area is Width * Shape.height.
