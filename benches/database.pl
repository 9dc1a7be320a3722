% Assert and retract: a bank's accounts, a journal that is searched by either
% party, a counter, and a queue of payments to make.
% options: -- 300

:- dynamic balance/2, payment/3, journal/4, counter/1.

open_accounts(Count) :-
    forall(between(1, Count, Account), assertz(balance(Account, 100))).

order_payments(0, _, _) :- !.
order_payments(N, Accounts, Seed0) :-
    Seed is Seed0 * 48271 mod 2147483647,
    From is Seed mod Accounts + 1,
    To is Seed // 1024 mod Accounts + 1,
    Amount is Seed mod 97,
    assertz(payment(From, To, Amount)),
    M is N - 1,
    order_payments(M, Accounts, Seed).

next_number(Number) :-
    retract(counter(Last)),
    Number is Last + 1,
    assertz(counter(Number)).

adjust(Account, Change) :-
    retract(balance(Account, Old)),
    !,
    New is Old + Change,
    assertz(balance(Account, New)).

settle :-
    retract(payment(From, To, Amount)),
    balance(From, Balance),
    Balance >= Amount,
    adjust(From, -Amount),
    adjust(To, Amount),
    next_number(Number),
    assertz(journal(Number, From, To, Amount)),
    fail.
settle.

turnover(Account, Turnover) :-
    aggregate_all(sum(Amount), journal(_, Account, _, Amount), Paid),
    aggregate_all(sum(Amount), journal(_, _, Account, Amount), Received),
    Turnover is Paid + Received.

main :-
    size(Payments),
    Accounts is Payments // 10 + 1,
    assertz(counter(0)),
    open_accounts(Accounts),
    order_payments(Payments, Accounts, 1),
    settle,
    counter(Settled),
    aggregate_all(sum(Balance * Turnover), (balance(Account, Balance), turnover(Account, Turnover)), Sum),
    retractall(journal(_, _, _, _)),
    format("~d ~d~n", [Settled, Sum]).

size(Size) :-
    current_prolog_flag(argv, Argv),
    last(Argv, Argument),
    atom_number(Argument, Size),
    !.
size(100000).
