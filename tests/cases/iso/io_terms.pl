% Reading and writing terms, operators and character conversion.
% options: --dialect iso

:- include(support).

parsed(Text, Term) :- parsed(Text, Term, [], _).

% parsed(Text, Term, Options, Next): Next is the character that reading leaves.
parsed(Text, Term, Options, Next) :-
    open(f, write, Out), write(Out, Text), close(Out),
    open(f, read, In, [eof_action(eof_code)]),
    catch(read_term(In, Term, Options), error(syntax_error(_), _), Term = syntax_error),
    get_char(In, Next),
    close(In).

written(Term, Options) :- write_term(Term, Options), write('   ').

canonical(Term) :- write_canonical(Term), write('   ').

converted(Text, Term) :-
    char_conversion(&, ','), char_conversion(x, y), set_prolog_flag(char_conversion, on),
    parsed(Text, Term),
    set_prolog_flag(char_conversion, off).

case(parsed('term1. term2.', _, [], _)).
case(parsed('foo(A+Roo, A+_, _B).', _, [variables(_), variable_names(_), singletons(_)], _)).
case(parsed('foo 123. b.', _, [], _)).
case(parsed('a.%', _, [], _)).
case(parsed(Text, _)) :-
    member(Text,
           [ '', '% only', '3.1', '0''. .', '0''''''.', '"a""b".', '''a\\\nb''.', '''\\x41\\\\101\\''.', '''\\e''.',
             '''a\nb''.', '- 1.', '-(1).', '- (1).', '-(-(1)).', '1 - 1.', '- = - .', '(-) = (-).', '[-].', 'f(:-, a).',
             'f(a :- b).', '[a|b|c].', '{}(a).', '[](a).', '1.e5.', '1.0e5.', '0x1F.', '0b2.', 'a = \\+b.', 'f (a).',
             'X(a).', '/* a. */ b.', 'a- - -b.', '''.''(a,[]).', 'a:b:c.', '1 = 2 = 3.'
           ]).
case(read_term(_, _)).
case(read_term(_, [_])).
case(read_term(_, [bar])).
case(read_term(_, bar)).
case(read_term(user_output, _, [])).
case(read(_, _)).
case(read(foo, _)).
case(_ = [- (1), - (- (1)), -(-1), - (1^2), - (a^2), -a, -(-a), - (-), -[-], 1 - -1, -1^2, (- (1))^2, - (a, b)]).
case(_ = [\+ (a, b), \+a, f(;, '|', ','), (a :- b, c), [(a, b)], {a, b}, (*)=(*), 1 rem (2+3), (1+2)*3, a= \b]).
case(_ = ['', 'a b', 'it''s', '\n\t\\', '\33\', [], '[]', {}, '.', '/*', //*, 'A', aB, 1.0e100, '$VAR'(1), '$VAR'(a)]).
case(canonical([1, 'A', {a}, - (1), 1+2, '$VAR'(0)])).
case(written([1, 'A']+'$VAR'(51), Options)) :-
    member(Options, [[], [quoted(true)], [ignore_ops(true)], [numbervars(true)], [quoted(true), quoted(false)]]).
case(written(f(X, Y), [variable_names(['X' = X, y = Y, 'Z' = X])])).
case(write_term(a, Options)) :-
    member(Options,
           [ _, [_], [quoted(true)|_], [quoted(_)], [quoted(true)|foo], [foo], [quoted(yes)], [variable_names([_])],
             [variable_names([1 = a])], [variable_names(foo)]
           ]).
case(write(user_input, a)).
case(writeq(_, a)).
case(write_canonical(1, a)).
case((op(9, fy, fy), op(9, yf, yf), op(9, xfy, xfy), op(9, yfx, yfx))).
case(_ = [fy(yf(1)), yf(fy(1)), yfx(fy(1), 2), fy(yfx(1, 2)), yfx(xfy(1, 2), 3), xfy(1, yfx(2, 3))]).
case((op(0, fy, fy), op(0, yf, yf), op(0, xfy, [xfy, yfx]), \+ current_op(9, _, _))).
case(op(Priority, Specifier, Name)) :-
    member(Priority/Specifier/Name,
           [ _/xfx/a, 1/_/a, 1/xfx/_, 1/xfx/[a|_], 1/xfx/[_], a/xfx/a, 1/1/a, 1/xfx/1, 1/xfx/[1], 1201/xfx/a,
             -1/xfx/a, 1/yfy/a, 1000/xfy/(','), 1000/xfy/'|', 1100/fx/'|', 200/xfy/{}, 200/xfy/[[]], 200/xf/(+)
           ]).
case(current_op(_, _, -)).
case(current_op(1100, _, _)).
case(current_op(_, _, none)).
case(current_op(1201, _, _)).
case(current_op(a, _, _)).
case(current_op(_, yfy, _)).
case(current_op(_, _, 1)).
case(converted('f(x & ''x'' & 0''x).', _)).
case(parsed('x.', _)).
case(current_char_conversion(x, _)).
case(current_char_conversion(_, y)).
case(current_char_conversion(1, _)).
case(char_conversion(_, a)).
case(char_conversion(ab, a)).
