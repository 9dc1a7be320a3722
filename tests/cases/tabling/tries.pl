:- include('../support.pl').

main :-
    trie_new(Trie),
    forall(member(Name-Arguments,
                  [ trie_insert-[f(X, X), 1], trie_insert-[f(Y, Y), 1], trie_insert-[f(_, _), "two"],
                    trie_insert-[f(Z, Z), 3], trie_lookup-[f(_, _), _], trie_lookup-[f(a, a), _],
                    trie_update-[f(_, _), 4], trie_gen-[f(a, b), _], trie_delete-[f(_, _), _], trie_gen-[_, _] ]),
           show(on_trie(Trie, Name, Arguments), Name-Arguments)),
    trie_destroy(Trie),
    ( is_trie(Trie) -> true ; writeln(destroyed) ).

on_trie(Trie, Name, Arguments) :-
    Goal =.. [Name, Trie|Arguments],
    call(Goal).

show(Goal, Shown) :-
    catch(findall(Shown, Goal, Found), error(Error, _), Found = Error),
    show_line('~q', [Found]).
