% While [] and {} are postfix operators, a list or a term in braces applies to the term before it.

:- op(100, yf, []).
:- op(100, xf, {}).

main :-
    forall(text(Text), show(Text)),
    forall(( current_op(Priority, Type, Name), Name == [] ), writeln(Priority-Type)),
    cell(Cell), write_canonical(Cell), nl,
    op(0, yf, []),
    show("a[1]"),
    writeq(Cell), nl.

cell(table[1][2, 3]).

show(Text) :-
    catch(( term_string(Term, Text), numbervars(Term, 0, _), format('~s  ~W  ~q~n', [Text, Term, [ignore_ops(true), numbervars(true)], Term]) ),
          error(syntax_error(_), _),
          format('~s  is a syntax error~n', [Text])).

text("a[1]").
text("a [1]").
text("a[]").
text("X[Y, X|Z][Z]").
text("f(x, [y])[g(z)[1]]").
text("[1][2]").
text("[a[1], b]").
text("1 + a[1] * 2").
text("-a[1]").
text("a - [1]").
text("(a :- b)[1]").
text("f(x){y, z}").
text("a {x}").
text("[]([1], b)").
text("[](a, b)").
text("'[]'([1], b)").
text("f(x){y}{z}").
text("a[1] b").
text("a[1").
