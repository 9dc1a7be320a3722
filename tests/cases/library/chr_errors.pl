% Bad declarations and rules, each in a file of its own.

:- use_module(library(chr)).

message_hook(error(Formal, Context), error, _) :-
    copy_term(Formal, Shown),
    numbervars(Shown, 0, _),
    (   nonvar(Context), Context = context(_, Reason), atom(Reason)
    ->  format('~p: ~w~n', [Shown, Reason])
    ;   format('~p~n', [Shown])
    ).

main :-
    forall(source(Text), load_text(Text)),
    catch(chr_trace, error(Formal, Context), message_hook(error(Formal, Context), error, _)).

load_text(Text) :-
    gensym(source, Name),
    open_string(Text, Stream),
    load_files(Name:Name, [stream(Stream)]),
    close(Stream).

source(":- chr_constraint a(int).").
source(":- chr_constraint a/1, a/1.").
source(":- chr_constraint a(+colour).").
source(":- chr_option(debug, maybe).").
source(":- chr_option(speed, full).").
source(":- chr_type a == b. :- chr_type b == a.").
source(":- chr_type a ---> x. :- chr_type a ---> y.").
source(":- chr_constraint a/1.\nfirst @ a(1), b <=> true.").
source(":- chr_constraint a/1. a(X), X <=> true.").
source(":- chr_constraint a/1. a(1) \\ a(2) ==> true.").
source(":- chr_constraint a/1. a(1) <=> 3.").
source(":- chr_constraint a/1. a(X) <=> true pragma passive(X).").
source(":- chr_constraint a/1. a(1) <=> true pragma quick.").
source(":- chr_constraint a(+int). a(one) <=> true.").
source(":- chr_type t ---> x. :- chr_constraint a(+int), b(+t). a(X) <=> b(X).").
