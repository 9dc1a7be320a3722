% Operators, quotes, and the options of write_term/2.

:- include('../support').
:- op(200, yf, yy), op(700, fx, pre), op(200, xfy, 'A').

portray(secret(_)) :- write('<hidden>').

shout(Atom, _) :- atom(Atom), upcase_atom(Atom, Loud), write(Loud).

line(Goal) :- catch(Goal, error(Error, _), print(Error)), nl.

main :-
    forall(member(Term,
                  [ -(1), -(-(1)), -(-1), -a, -(-a), -(-), 1 - -1, 1-(-(1)), (-(1))^2, -(1^2), (-1)^2, -((a,b)),
                    \+ [a], -({a}), 1*(2+3), 1-(2-3), (a:-b,c;d->e), a is b, 1 rem (2+3), (1+2) rem 3, f(:-), [:-|:-],
                    (-)=(-), f((a,b)), f((a:-b)), [(a,b)], {a,b}, '{}'(a,b), (a|b), f('|', ','), dynamic(dynamic),
                    yy(yy(a)), yy((a,b)), pre(a)+b, 'A'('B','C'), 'A'(0,1), 2** -1, 1.0e10, 1.0e-7, -0.0, '', 'a b',
                    'a\nb\\''\e', "a\"b'", '/*', '.', é, '\xa0\', '$VAR'(27), '$VAR'('Foo'), '$VAR'(x)
                  ]),
           ( writeq(Term), write('   '), write(Term), nl )),
    line(write_canonical([X, _, X, '$VAR'(1), "s", 1+2, {a}, -(1), 'α'])),
    line(print(f(secret(1), [secret(2)], 'A', '$VAR'(1)))),
    forall(between(1, 5, Depth),
           line(write_term(f([1,2,3,4,5,6], g(h(i(j))), 1+2+3+4), [max_depth(Depth)]))),
    forall(member(Options,
                  [ [], [quoted(true)], [ignore_ops(true)], [dotlists(true)], [numbervars(true)], [portray(true)],
                    [spacing(next_argument)], [priority(400)], [fullstop(true), nl(true)], [portray_goal(shout)],
                    [quoted = true], [unheard_of(1)], [quoted(maybe)], [spacing(wide)], [_], [quoted(true)|_],
                    [priority(1201)], [variable_names([x = _])]
                  ]),
           line(write_term(['A b', {c}]-'$VAR'(1)+secret(0), Options))),
    line(write_term(f(Y, Z, Y), [variable_names(['Y' = Y, 'Other' = Y, 'Z' = Z])])),
    line(( write(+), write_term(-, [partial(true), fullstop(true)]) )),
    show(write_length(f('A', "b"), _, [quoted(true)])),
    show(write_length(f(abc), _, [max_length(3)])),
    cycles,
    set_prolog_flag(float_format, '~3f'),
    line(write(f(2.0, 1, -0.12345))).

cycles :-
    Ring = [a, b|Ring],
    Knot = f(Knot, g(Ring)),
    line(print(Ring)),
    line(writeq(h(Knot))),
    line(write_term(Ring, [max_depth(4)])),
    catch(write_term(Ring, [cycles(false)]), error(domain_error(Domain, _), _), writeln(Domain)),
    term_string(Knot, Text),
    term_string(Read, Text, [cycles(true)]),
    line(( Read == Knot -> write(same) ; write(different) )).
