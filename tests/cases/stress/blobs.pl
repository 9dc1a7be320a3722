% Tries and string streams that nothing refers to are freed, and all others are kept.

:- dynamic held/1.
:- table in_table/1.

in_table(Trie) :- marked_trie(Trie).

marked_trie(Trie) :-
    trie_new(Trie),
    trie_insert(Trie, key, value).

% Several times as much garbage as the limit has room for.
churn :-
    forall(between(1, 15000, N),
           (   trie_new(Trie),
               trie_insert(Trie, f(N), N),
               open_string("text", _)
           )).

keep :-
    marked_trie(InClause), assertz(held(InClause)),
    marked_trie(InGlobal), nb_setval(global, InGlobal),
    marked_trie(Inner), trie_new(Outer), trie_insert(Outer, inner, Inner), nb_setval(outer, Outer),
    in_table(_),
    assertz(held(nothing), Reference), nb_setval(reference, Reference),
    open_string("aliased.", Aliased), set_stream(Aliased, alias(named)),
    open_string("current.", Current), set_input(Current),
    open_null_stream(Null), set_stream(Null, file_name(unheld)).

kept(clause, Trie) :- once(held(Trie)).
kept(global, Trie) :- nb_getval(global, Trie).
kept(trie, Trie) :- nb_getval(outer, Outer), trie_lookup(Outer, inner, Trie).
kept(table, Trie) :- in_table(Trie).

% Fills the program space with one trie, which is garbage afterwards.
fill :-
    trie_new(Trie),
    catch(forall(between(1, inf, N), trie_insert(Trie, N, N)), error(Error, _), true),
    is_trie(Trie),
    writeln(Error).

main :-
    set_prolog_flag(program_space_limit, 4000000),
    \+ \+ keep,
    marked_trie(Local),
    findall(Trie, ( member(_, [1, 2]), marked_trie(Trie), churn ), Found),
    forall(member(Trie, [Local|Found]), trie_lookup(Trie, key, value)),
    forall(kept(Where, Trie), ( trie_lookup(Trie, key, value), writeln(Where) )),
    nb_getval(reference, Reference), clause(Head, true, Reference), writeln(Head),
    read(named, Aliased), read(Current), writeln(Aliased-Current),
    stream_property(_, file_name(unheld)),
    \+ \+ fill,
    forall(between(1, 5000, N), assertz(held(N))),
    churn,
    writeln(done).
