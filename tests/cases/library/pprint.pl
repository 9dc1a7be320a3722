% print_term/2, and ansi_format/3 on a stream that is no terminal.

main :-
    print_term(foo(a, 'B c', [1, 2], _, "s"), []), nl,
    print_term(f([one, two, three, four], g([five, six, seven, eight]), k), [right_margin(20)]), nl,
    ansi_format([bold, fg(red)], "~w~n", [plain]).
