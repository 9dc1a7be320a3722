% An error names the feature that is missing.

main :-
    forall(member(Goal, [use_module(library(pce)), use_module(library(http/http_open)), thread_create(true, _, []),
                         use_module(library(nonesuch))]),
           catch(Goal, error(Error, Context), explain(Error, Context))).

explain(Error, Context) :-
    (   nonvar(Context), Context = context(_, Reason), atom(Reason)
    ->  format('~q: ~w~n', [Error, Reason])
    ;   format('~q~n', [Error])
    ).
