% Reading and writing dicts.

:- include('../support').

main :-
    forall(text(Text), read_back(Text)),
    forall(member(Text, ["t{b: (X), 1:y}", "X.put(a).b"]),
           ( term_string(_, Text, [subterm_positions(Positions)]), print(Positions), nl )),
    show(point{y: 2, x: 1} = _{x: _, y: _}),
    show(_{x: 1} = _{x: 1, y: 2}),
    write_canonical(T{a: T, b: _{}, c: 1 + 2}), nl,
    write_term(t{a: 1, b: f(x, y)}, _{spacing: next_argument, nl: true}),
    write_term(t{a: f(g(h))}, [max_depth(3), nl(true)]),
    portray_clause((wide :- use(order{customer: "a name that takes up much of a line",
                                      item: part{maker: "and another one that takes up even more of it",
                                                 number: 12345678901234567890},
                                      offset: 1}))).

read_back(Text) :-
    catch(( term_string(Term, Text), show_line('~w is ~q', [Text, Term]) ),
          error(syntax_error(Error), _),
          ( functor(Error, Name, _), format('~w: ~w~n', [Text, Name]) )).

text("t{}").
text("'a b'{'c d':1, 1:2, -1:3, []:4}").
text("_{a:(b,c), d: -1, e:(f:-g), h:i:j, + : +, k:{l}}").
text("#{a:1} - -{b:2}").
text("a-{b}").
text("X.a.b + -Y.put(c, 1).d").
text("t{a:1}.Key").
text("t{a:1, a:2}").
text("t{a}").
text("t{X:1}").
text("t{1.5:1}").
text("t {a:1}").
