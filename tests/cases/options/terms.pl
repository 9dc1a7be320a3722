% The options for reading and writing terms.

:- include('../walk').

reads(Text, Options, Term) :-
    open_string(Text, S),
    read_term(S, Read, Options),
    Read =@= Term.

shows(Term, Options, Text) :-
    writes(write_term(Term, Options), Text).

portray(secret) :- write(hidden).

angled(Term, _) :- Term == a, write('<a>').

colour:attr_portray_hook(Value, _) :- write(Value).

attributed(Options, Ending) :-
    put_attr(X, colour, red),
    writes(write_term(X, Options), Text),
    sub_atom(Text, _, _, 0, Ending).

wide(f(aaaaaaaaaa, 1 + 2)).

works(read_term/3, back_quotes(_), reads('`a`.', [back_quotes(atom)], a)).
works(read_term/3, back_quotes(symbol_char), reads('f(`+).', [back_quotes(symbol_char)], f('`+'))).
works(read_term/3, backquoted_string(_), reads('`a`.', [backquoted_string(true)], "a")).
works(read_term/3, character_escapes(_), reads('\'\\n\'.', [character_escapes(false)], '\\n')).
works(read_term/3, comments(_), ( reads('% note\na.', [comments(C)], a), C = [_-"% note"] )).
works(read_term/3, cycles(_), ( term_string(T, "@(X, [X = f(X)])", [cycles(true)]), cyclic_term(T) )).
works(read_term/3, double_quotes(_), reads('"a".', [double_quotes(codes)], [97])).
works(read_term/3, module(_), ( op(200, xfy, arrows:(~>)), reads('a ~> b.', [module(arrows)], ~>(a, b)) )).
works(read_term/3, 'module(_), for its flags', ( set_prolog_flag(listy:double_quotes, codes), reads('"a".', [module(listy)], [97]) )).
works(read_term/3, quasi_quotations(_), ( reads('a.', [quasi_quotations(Q)], a), Q == [] )).
works(read_term/3, singletons(_), ( reads('f(X, Y, Y).', [singletons(L)], f(_, Y, Y)), L = ['X' = _] )).
works(read_term/3, singletons(warning), heard(reads('f(X).', [singletons(warning)], f(_)), [warning-singletons(_, ['X'])])).
works(read_term/3, subterm_positions(_), ( reads('ab.', [subterm_positions(P)], ab), P == 0-2 )).
works(read_term/3, syntax_errors(quiet), \+ reads('a b.', [syntax_errors(quiet)], _)).
works(read_term/3, term_position(_), ( reads('\na.', [term_position(P)], a), stream_position_data(line_count, P, 2) )).
works(read_term/3, var_prefix(_), reads('f(A, _b).', [var_prefix(true)], f('A', _))).
works(read_term/3, variable_names(_), ( reads('X.', [variable_names(L)], _), L = [N = _], N == 'X' )).
works(read_term/3, variables(_), ( reads('f(_, _).', [variables(L)], f(_, _)), L = [_, _] )).
works(read_term/3, dotlists(_), reads('\'.\'(a, []).', [dotlists(true)], [a])).

works(write_term/3, attributes(dots), attributed([attributes(dots)], '{...}')).
works(write_term/3, attributes(write), attributed([attributes(write)], '{att(colour,red,[])}')).
works(write_term/3, attributes(portray), attributed([attributes(portray)], '{red}')).
works(write_term/3, back_quotes(string), shows("a", [quoted(true), back_quotes(string)], '`a`')).
works(write_term/3, back_quotes(symbol_char), shows("a", [quoted(true), back_quotes(symbol_char)], '"a"')).
works(write_term/3, blobs(portray), shows(secret, [blobs(portray)], secret)).
works(write_term/3, brace_terms(_), shows({a}, [ignore_ops(true), brace_terms(false)], '{}(a)')).
works(write_term/3, character_escapes(_), shows('a\nb', [quoted(true), character_escapes(false)], '\'a\nb\'')).
works(write_term/3, character_escapes_unicode(_), shows('\1\', [quoted(true), character_escapes_unicode(false)], '\'\\x1\\\'')).
works(write_term/3, cycles(false), ( X = f(X), \+ catch(shows(X, [cycles(false)], _), error(domain_error(_, _), _), fail) )).
works(write_term/3, dotlists(_), shows([a], [dotlists(true)], '.(a,[])')).
works(write_term/3, float_format(_), shows(0.126, [float_format('~2f')], '0.13')).
works(write_term/3, fullstop(_), shows(a, [fullstop(true)], 'a. ')).
works(write_term/3, ignore_ops(_), shows(1 + 2, [ignore_ops(true)], '+(1,2)')).
works(write_term/3, max_depth(_), shows([1, 2, 3, 4], [max_depth(3)], '[1,2|...]')).
works(write_term/3, module(_), ( op(200, xfy, arrows:(~>)), shows(~>(a, b), [module(arrows)], 'a~>b') )).
works(write_term/3, nl(_), shows(a, [nl(true)], 'a\n')).
works(write_term/3, no_lists(_), shows([a], [no_lists(true)], '[|](a,[])')).
works(write_term/3, numbervars(_), shows('$VAR'(1), [numbervars(true)], 'B')).
works(write_term/3, partial(_), writes(( write(a), write_term(b, [partial(true)]) ), 'a b')).
works(write_term/3, portray(_), shows(f(secret), [portray(true)], 'f(hidden)')).
works(write_term/3, portray_goal(_), shows(f(a), [portray_goal(angled)], 'f(<a>)')).
works(write_term/3, priority(_), shows(1 + 2, [priority(400)], '(1+2)')).
works(write_term/3, quote_non_ascii(_), shows('\x3b1\', [quoted(true), quote_non_ascii(true)], '\'\x3b1\\'')).
works(write_term/3, quoted(_), shows('A', [quoted(true)], '\'A\'')).
works(write_term/3, spacing(_), shows(f(a, b), [spacing(next_argument)], 'f(a, b)')).
works(write_term/3, variable_names(_), shows(X, [variable_names(['Name' = X])], 'Name')).
works(write_length/3, max_length(_), \+ write_length(abc, _, [max_length(2)])).

works(numbervars/4, attvar(_), ( put_attr(X, colour, red), numbervars(X, 0, 0, [attvar(skip)]) )).
works(numbervars/4, functor_name(_), ( numbervars(X, 0, _, [functor_name(v)]), X == v(0) )).
works(numbervars/4, singletons(_), ( numbervars(f(X), 0, _, [singletons(true)]), X == '$VAR'('_') )).

works(portray_clause/3, indent(_), writes(portray_clause(current_output, (a :- b), [indent(2)]), '  a :-\n      b.\n')).
works(portray_clause/3, variable_names(_),
      writes(portray_clause(current_output, f(X, X, Y, Y), [variable_names(['A' = Y])]), 'f(A_, A_, A, A).\n')).
works(portray_clause/3, module(_),
      ( op(200, xfy, arrows:(~>)), writes(portray_clause(current_output, f(~>(a, b)), [module(arrows)]), 'f(a~>b).\n') )).
refused(listing/2, source(true), listing(wide/1, [source(true)])).
refused(listing/2, variable_names(source), listing(wide/1, [variable_names(source)])).

works(print_term/2, fullstop(_), writes(print_term(a, [fullstop(true)]), 'a.')).
works(print_term/2, indent_arguments(2),
      ( wide(T), writes(print_term(T, [right_margin(9), indent_arguments(2)]), 'f(\n  aaaaaaaaaa,\n  1+2)') )).
works(print_term/2, indent_arguments(false),
      ( wide(T), writes(print_term(T, [right_margin(9), indent_arguments(false)]), 'f(aaaaaaaaaa,1+2)') )).
works(print_term/2, left_margin(_), ( wide(T), writes(print_term(T, [right_margin(9), left_margin(1)]), 'f(aaaaaaaaaa,\n   1+2)') )).
works(print_term/2, nl(_), writes(print_term(a, [nl(true)]), 'a\n')).
works(print_term/2, operators(_), writes(print_term(1 + 2, [operators(false)]), '+(1,2)')).
works(print_term/2, output(_), ( open_null_stream(S), writes(print_term(a, [output(S)]), '') )).
works(print_term/2, right_margin(_), ( wide(T), writes(print_term(T, [right_margin(9)]), 'f(aaaaaaaaaa,\n  1+2)') )).
works(print_term/2, write_options(_), writes(print_term('A', [write_options([])]), 'A')).
harmless(print_term/2, tab_width(_), 'margins are made of spaces', writes(print_term(a, [tab_width(4)]), a)).
