% Random terms, under random operators, read back from what is written, in both syntaxes.

main :-
    nb_setval(seed, 20240229),
    forall(member(Iso, [false, true]),
           (   set_prolog_flag(iso, Iso),
               forall(between(1, 40, _), ( random_operators, forall(between(1, 25, _), trial) )),
               write(done(Iso)), nl
           )).

below(Bound, Number) :-
    nb_getval(seed, Old),
    New is (Old * 1103515245 + 12345) mod 2147483648,
    nb_setval(seed, New),
    Number is (New >> 8) mod Bound.

pick(List, Element) :-
    length(List, Length),
    below(Length, Index),
    nth0(Index, List, Element).

own_operators([p, q, e, +++, 'A b', !, 'é', '']).

% ISO allows no name to be infix and postfix at once.
random_operators :-
    own_operators(Names),
    forall(member(Name, Names),
           (   forall(member(Old, [fy, xfx, xf]), op(0, Old, Name)),
               forall(member(Specifiers, [[fy, fx], [xfx, xfy, yfx, xf, yf]]),
                      (   pick(Specifiers, Specifier),
                          pick([0, 200, 200, 500, 999, 1000, 1200], Priority),
                          op(Priority, Specifier, Name)
                      ))
           )).

name_of(Name) :-
    own_operators(Own),
    pick([Own, Own, [-, -, +, *, ^, =, \+, :-, ',', '|', ;, mod, dynamic, $], [f, [], {}, '.', '/*', 'X', '\n\\''']], Names),
    pick(Names, Name).

term(Depth, Variables, Term) :-
    (   Depth =:= 0
    ->  below(3, Kind)
    ;   below(12, Kind)
    ),
    Below is Depth - 1,
    term(Kind, Below, Variables, Term).

term(0, _, _, Atom) :- !, name_of(Atom).
term(1, _, _, Number) :- !, pick([0, 1, -1, 1.5, -0.0, 1.0e100, 123456789012345678901234567890], Number).
term(2, _, Variables, Term) :-
    !,
    (   current_prolog_flag(iso, true)
    ->  pick(Variables, Term)
    ;   pick(["a\"b\x1\", "" | Variables], Term)
    ).
term(3, Depth, Variables, [Head|Tail]) :- !, term(Depth, Variables, Head), term(Depth, Variables, Tail).
term(_, Depth, Variables, Term) :-
    name_of(Name),
    pick([[_], [_], [_, _], [_, _], [_, _, _]], Arguments),
    maplist(term(Depth, Variables), Arguments),
    Term =.. [Name|Arguments].

trial :-
    term(3, [_, _], Term),
    forall(member(Writer, [writeq, write_canonical, spaced, portray_fact]), reads_back(Writer, Term)).

spaced(Term) :-
    write_term(Term, [quoted(true), spacing(next_argument), fullstop(true)]).

portray_fact(Term) :-
    portray_clause((head :- goal(Term))).

reads_back(Writer, Term) :-
    with_output_to(string(Text), call(Writer, Term)),
    (   catch(term_string(Read, Text), error(syntax_error(_), _), fail),
        (   Writer == portray_fact
        ->  Read =@= (head :- goal(Term))
        ;   Read =@= Term
        )
    ->  true
    ;   format('~k is written ~s~n', [Term, Text])
    ).
