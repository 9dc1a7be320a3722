% Each directive of format/2, columns, sinks and errors.

:- include('../support').

case("~w ~q ~p ~k ~a", ['A'+'$VAR'(1), 'A', "s", 'A'+[1], 'b c']).
case("~W", [f('A', b), [quoted(true), spacing(next_argument)]]).
case("~d ~2d ~2d ~D ~2D ~I ~2I", [-12, 5, -1234, 1234567, 123456789, 1000000, 12345]).
case("~8r ~16r ~16R ~D", [64, 255, 255, 100000000000000000000]).
case("~f ~0f ~2f ~2f ~e ~3e ~g", [0.5, 2.5, 1, 1+2, 100, 12345.678, 0.1]).
case("~c~3c~*c", [0'a, 0'b, 2, 0'é]).
case("~s ~s ~s", [`codes`, "string", [c, h]]).
case("~i~w ~~", [skipped, shown]).
case("a~2nb~N~Nc", []).
case("<~@>", [forall(member(X, [1, 2]), write(X))]).
case("~w", alone).
case(`~w`, [[a]]).
case("~w~10|~w", [left, x]).
case("~t~w~10|~w", [right, x]).
case("~t~w~t~11|~w", [mid, x]).
case("~`-t~30|", []).
case("~w~`.t~w~20|", [é, 42]).
case("~w~t~6+~w~t~+~t~2f~8+", [a, b, 3.14159]).
case("too wide~3|x~t~4+.", []).
case("a~ta~tb~t~12|.", []).
case("one~n~ttwo~6|", []).
case("~*|.", [4]).
case("~w", []).
case("~w", [a, b]).
case("~z", [a]).
case("~a", [f(x)]).
case("~d", [1.5]).
case("~d", [_]).
case("~f", [a]).
case("~c", [-1]).
case("~s", [1]).
case("~*c", [a, 0'a]).
case("~37r", [1]).
case(f(x), []).
case(_, []).

twice(_, Value) :- write(Value), write(Value).

main :-
    forall(case(Format, Arguments),
           (   catch(format(string(Text), Format, Arguments), error(Error, _), true),
               (   var(Error)
               ->  writeln(Text)
               ;   show_line('~q raises ~q', [Format, Error])
               )
           )),
    write(start), format("~t~w~12|~n", [end]),
    show(format(atom(_), "~w", [a])),
    show(format(codes(_), "a", [])),
    show(format(chars(_, _), "ab", [])),
    show(format(atom(b), "a", [])),
    show(format(atom(_), "~@", [fail])),
    show(with_output_to(string(_), ( write(a), with_output_to(atom(_), write(b)), write(c) ))),
    show(with_output_to(atom(_), fail)),
    show(with_output_to(atom(_), atom_length(_, _))),
    show(format(nowhere, "a", [])),
    format_predicate(0'T, twice(_, _)),
    format("~T~n", [ab]).
