% Errors in words, and the hooks around print_message/2.

:- multifile prolog:message//1, prolog:error_message//1.

prolog:message(greeting(Name)) --> [ 'Hello, ~w.'-[Name], nl, 'Welcome.' ].
prolog:error_message(too_hot(Degrees)) --> [ '~d degrees is too hot'-[Degrees] ].

message_hook(quiet(What), Kind, _) :- format('hooked ~w ~w~n', [Kind, What]).

near(_, _).

explain(Goal) :-
    catch(Goal, Ball, print_message(error, Ball)).

main :-
    set_stream(user_output, alias(user_error)),
    Ring = f(Ring),
    forall(member(Goal,
                  [ atom_length(_, _), atom_length(f(X, X, _), _), atom_length(a, b), _ is foo + 1, _ is 1 / 0,
                    atom_to_term('f(a b)', _, _), op(1201, xfx, a), near(1), open(missing, read, _),
                    open(missing, read, stream), get_char(user_output, _), assertz((atom(_) :- true)), put_code(-2),
                    format('~w ~w~n', [a]), format('~a', [f(x)]), put_char(Ring), past_end, bad_clause,
                    throw(error(too_hot(99), _)), throw(error(unheard_of, _)), throw(error(type_error(list, "s"), _))
                  ]),
           explain(Goal)),
    print_message(informational, greeting(you)),
    print_message(warning, format('~a and ~a', [this, that])),
    print_message(silent, greeting(nobody)),
    print_message(error, quiet(please)),
    print_message(help, mystery(1)),
    term_string(_, "f(A, _B, _c)", [singletons(warning)]),
    print_message_lines(user_output, '> ', ['a~w'-[1], nl, b, ansi(bold, '~w', [c])]).

past_end :-
    tell(text), write('a.\n  b c.'), told,
    open(text, read, In, [eof_action(error)]),
    read_string(In, _, _), get_char(In, _), get_char(In, _).

bad_clause :-
    open(text, read, In),
    read(In, _), read(In, _).
