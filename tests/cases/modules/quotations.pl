% Quasi quotations, in source text and in text that the program reads.

:- include('../support').
:- use_module(library(quasi_quotations)).

:- quasi_quotation_syntax(text).
:- quasi_quotation_syntax(variable).

text(Content, Arguments, _, Atom-Arguments) :-
    with_quasi_quotation_input(Content, Stream, read_string(Stream, _, String)),
    atom_string(Atom, String).

variable(Content, _, Bindings, Variable) :-
    phrase_from_quasi_quotation(letter(Name), Content),
    memberchk(Name = Variable, Bindings).

letter(Name) --> [Code], { char_code(Name, Code) }.

quoted(X, {|text(X)||It's 100%. A "dot". | }
|}).

same(X, {|variable||X|}).

:- if(fail).
unread({|unknown||text|}).
:- endif.

main :-
    show(quoted(1, _)),
    show(same(1, _)),
    show(term_string(_, "[{|text||a|}, {|text(b)|||}]")),
    show(term_string(_, "f({|other(X)||a|}, X)", [quasi_quotations(_)])),
    show(term_string(_, "{|other||a|}")),
    show(term_string(_, "{|1||a|}")),
    show(term_string(_, "{|text||a")),
    open_string("{|text||a. b|}. next.", Stream),
    read(Stream, First),
    read(Stream, Second),
    print(First-Second), nl.
