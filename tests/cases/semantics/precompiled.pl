% The precompiled libraries, in the calls that their code does not expect.

:- use_module(library(dcg/basics)).

:- dynamic seen/1.

show(Goal) :-
    catch(findall(Goal, limit(4, Goal), Solutions), error(Error, _), Solutions = Error),
    \+ \+ ( numbervars(Solutions, 0, _), print(Solutions), nl ).

main :-
    partial_lists,
    errors,
    woken_goals,
    arithmetic,
    changed_closures,
    long_lists.

% An argument that is bound at the top is taken for a whole list.
partial_lists :-
    show(append([a|_], [z], _)),
    show(last([a, b|_], _)),
    show(same_length([a|_], _)),
    show(pairs_keys([a-1|_], _)),
    show(delete([a, b|_], a, [b])).

errors :-
    show(append([[]|_], _)),
    show(sum_list([1, a], _)),
    show(append(none, _)),
    show(numlist(1, a, _)),
    show(nth1(a, [a], _)),
    show(get_assoc(a, none, _)),
    show(phrase(atom(_), _)).

woken_goals :-
    freeze(X, writeln(woken(X))),
    freeze(Tail, ( writeln(tail), Tail \== [] )),
    forall(member(X, [1, 2]), true),
    (   append([a], [], [a|Tail])
    ->  writeln(appended)
    ;   writeln(refused)
    ),
    dif(Y, b),
    findall(Y, select(Y, [a, b, c], _), Ys),
    print(Ys), nl.

arithmetic :-
    show(sum_list([1152921504606846975, 1152921504606846975, 1r3], _)),
    show(max_list([1, 2.5, 2], _)),
    sum_list([0.1, 0.7], Near),
    set_prolog_flag(float_rounding, to_positive),
    sum_list([0.1, 0.7], Up),
    set_prolog_flag(float_rounding, to_nearest),
    print(Near-Up), nl.

% The library's code is detached while it waits for its closure.
changed_closures :-
    Closure = check,
    assertz(seen(Closure)),
    seen(Stored),
    maplist(Stored, [1, 2, 3], Results),
    set_prolog_flag(occurs_check, false),
    print(Results), nl.

check(N, Result) :-
    (   N =:= 2
    ->  set_prolog_flag(occurs_check, true)
    ;   true
    ),
    (   append([], X, f(X))
    ->  Result = cyclic
    ;   Result = refused
    ).

% These outgrow the nursery and the Rust stack.
long_lists :-
    numlist(1, 3000, Numbers),
    foldl([N, A0, A]>>put_assoc(N, A0, N, A), Numbers, t, Assoc),
    assoc_to_values(Assoc, Values),
    foldl([N, Nested, [Nested, N]]>>true, Values, [], Deep),
    flatten(Deep, Flat),
    sum_list(Flat, Sum),
    print(Sum), nl.
