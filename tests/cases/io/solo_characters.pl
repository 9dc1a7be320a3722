% Beyond ASCII, numerals and the soft hyphen are atoms by themselves, and the middle dot is a symbol.

:- encoding(utf8).
:- op(400, yfx, ·).

main :-
    forall(member(Text, ["f(²)", "f(½, ³)", "f(\xad\)", "a·b", "··", "a²", "²²"]), show(Text)),
    forall(member(Atom, [², '²²', 'a²', 'a·b']), ( term_to_atom(Atom, Written), atom_length(Written, Length), writeln(Length) )).

show(Text) :-
    catch(( term_string(Term, Text), Term =.. Parts, maplist(atom_codes, Parts, Codes), writeln(Codes) ),
          error(syntax_error(_), _),
          writeln('syntax error')).
