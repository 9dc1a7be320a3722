% The shortest schedule for Fisher and Thompson's job shop of six jobs on six
% machines. The search decides which of each two operations on a machine is first.

:- use_module(library(clpfd)).

% Each job is a list of Machine-Duration.
jobs([[2-1, 0-3, 1-6, 3-7, 5-3, 4-6],
      [1-8, 2-5, 4-10, 5-10, 0-10, 3-4],
      [2-5, 3-4, 5-8, 0-9, 1-1, 4-7],
      [1-5, 0-5, 2-5, 3-3, 4-8, 5-9],
      [2-9, 1-3, 4-5, 5-4, 0-3, 3-1],
      [1-3, 3-3, 5-9, 0-10, 4-4, 2-1]]).

job(Span, Steps, Operations) :-
    foldl(step, Steps, Operations, 0, End),
    End #=< Span.

step(Machine-Duration, operation(Machine, Start, Duration), Ready, Start + Duration) :-
    Start #>= Ready.

orders([]) --> [].
orders([Operation|Operations]) -->
    foldl(order(Operation), Operations),
    orders(Operations).

order(operation(Machine, A, Length), operation(Machine, B, OtherLength)) -->
    !,
    { First #<==> A + Length #=< B,
      #\ First #<==> B + OtherLength #=< A
    },
    [First].
order(_, _) --> [].

fits(Span) :-
    jobs(Jobs),
    maplist(job(Span), Jobs, Lists),
    append(Lists, Operations),
    phrase(orders(Operations), Orders),
    label(Orders).

main :-
    between(1, inf, Span),
    fits(Span),
    !,
    writeln(Span).
