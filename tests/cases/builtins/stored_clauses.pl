% A clause is matched as it is stored until it has been tried often enough to get code.
% Each goal here runs on both sides of that point, and must not tell the difference.

:- dynamic fact/2, law/2, entry/2.

steady(Template, Goal) :-
    findall(All, ( between(1, 30, _), findall(Template, Goal, All) ), [First|Later]),
    (   maplist(=@=(First), Later)
    ->  \+ \+ ( numbervars(First, 0, _), print(First), nl )
    ;   writeln(unsteady(Goal))
    ).

facts :-
    numlist(1, 200, Long),
    Big is 1 << 80,
    forall(member(Fact, [ fact(f(g(a), [1, 2]), ground), fact(f(X, X), shared), fact(f(_, h(Y)), Y),
                          fact("text", string), fact(Big, big), fact(Long, long), fact(f(), empty) ]),
           assertz(Fact)),
    steady(K-A-B, fact(f(A, B), K)),
    steady(K, fact(f(g(a), [1, 3]), K)),
    steady(K-C, fact(f(g(C), g(b)), K)),
    steady(K, ( member(T, ["text", "other", Big, f(), f]), fact(T, K) )),
    steady(K, ( append(Front, [_], Long), member(Last, [200, 0]), append(Front, [Last], L), fact(L, K) )),
    steady(K-W, ( freeze(V, W = woken(V)), fact(f(g(V), [_|_]), K), nonvar(V) )),
    steady(K, ( Z = f(Z, Z), fact(Z, K) )).

% Only the rules of a predicate that has changed often begin without code.
rules :-
    forall(between(1, 300, N), assertz(law(filler, N))),
    retractall(law(filler, _)),
    assertz(( law(cut, X) :- member(X, [1, 2, 3]), X > 1, ! )),
    assertz(  law(cut, never) ),
    assertz(( law(opaque(G), X) :- member(X, [1, 2]), G )),
    assertz(( law(branch(C), X) :- ( C ; X = other ) )),
    assertz(( law(error, X) :- catch(X is foo + 1, error(X, _), true) )),
    assertz(( law(last, X) :- deterministic(D), X = D )),
    steady(R, law(cut, R)),
    steady(R, law(opaque(!), R)),
    steady(R, law(branch((true -> R = then)), R)),
    steady(R, law(error, R)),
    steady(R, law(last, R)).

% An index that no call uses is dropped, even while a call is still going through it.
unused_index :-
    forall(between(1, 60, N), ( Key is N mod 3, assertz(entry(Key, N)) )),
    findall(N, ( entry(1, N), forall(between(1, 400, M), ( assertz(entry(1, new(M))), retract(entry(_, new(M))) )) ), Ns),
    print(Ns), nl,
    aggregate_all(count, entry(1, _), Count),
    print(Count), nl.

main :- facts, rules, unused_index.
