% Loading while the program runs. Each row has predicates and modules of its own.

:- include('../walk').

:- multifile exception/3.
exception(undefined_predicate, on_demand/0, retry) :-
    loaded('demand.pl', 'on_demand.').

goal_expansion(twice(X, Y), Y is 2 * X).

works(errors, 'a syntax error costs one clause',
      ( heard(writes(loaded('f.pl', 'a(x y). e1. :- write(a). :- initialization(write(b)).'), ab), [error-error(syntax_error(_), _)]),
        answers(y, e1, [y]) )).
works(errors, 'the next file is not affected', heard(( loaded('f.pl', 'a(.'), writes(loaded('g.pl', ':- write(a).'), a) ), [_])).
works(errors, 'nor is the file that asked',
      ( put_file('g.pl', 'a(.'), heard(writes(loaded('f.pl', ':- [g]. :- write(a).'), a), [_]) )).
works(errors, 'an open condition ends with its file',
      heard(( loaded('f.pl', ':- if(fail).'), writes(loaded('g.pl', ':- write(a).'), a) ), [error-_])).
works(errors, 'the other files of a list are loaded', ( put_file('g.pl', 'e2.'), raises([absent, g], existence_error(_, _)), answers(y, e2, [y]) )).
works(errors, 'a ball that is no error reaches the caller', catch(( loaded('f.pl', ':- throw(out).'), fail ), out, true)).

works(message_hook/3, singletons, heard(loaded('f.pl', 'h1(X).'), [warning-singletons(_, ['X'])])).
works(message_hook/3, (discontiguous), heard(loaded('f.pl', 'h2(1). h3. h2(2).'), [warning-discontiguous(_, _, _)])).
works(message_hook/3, 'a directive fails', heard(loaded('f.pl', ':- fail.'), [warning-goal_failed(directive, _)])).
works(message_hook/3, 'a directive raises',
      heard(loaded('f.pl', ':- h4.'), [error-error(existence_error(_, _), _), warning-goal_failed(_, _)])).
works(message_hook/3, 'an initialization raises',
      heard(loaded('f.pl', ':- initialization(h4).'), [error-initialization_error(_, _, _)])).
works(message_hook/3, 'a clause is refused', heard(loaded('f.pl', 'atom(a).'), [error-error(permission_error(_, _, _), _)])).
works(exception/3, undefined_predicate, answers(y, on_demand, [y])).

works(reloading, 'what is gone from the file goes',
      ( loaded('f.pl', 'r1(1). r2.'), loaded('f.pl', 'r1(2).'), answers(X, r1(X), [2]), is_undefined(r2), \+ current_predicate(r2/0) )).
works(reloading, 'asserted clauses stay behind',
      ( loaded('f.pl', ':- dynamic r3/1. r3(1).'), assertz(r3(9)), consult(f), answers(X, r3(X), [1, 9]) )).
works(reloading, 'a multifile predicate keeps its order',
      ( loaded('f.pl', ':- multifile r4/1. r4(1).'), loaded('g.pl', ':- multifile r4/1. r4(2).'), consult(f), answers(X, r4(X), [1, 2]) )).
works(reloading, 'tables are emptied',
      ( loaded('f.pl', ':- table r5/1. r5(1).'), answers(X, r5(X), [1]), loaded('f.pl', ':- table r5/1. r5(2).'), answers(X, r5(X), [2]) )).
works(reloading, unload_file/1, ( loaded('f.pl', 'r6.'), unload_file(f), is_undefined(r6) )).
works(reloading, 'another file replaces a dynamic predicate',
      ( heard(( loaded('f.pl', ':- dynamic r7/1. r7(1).'), loaded('g.pl', ':- dynamic r7/1. r7(2).') ), _), answers(X, r7(X), [2]) )).

works(imports, 'of two the first stays',
      ( loaded('f.pl', ':- module(m1, [i1/1]). i1(first).'),
        heard(loaded('g.pl', ':- module(m2, [i1/1, i2/0]). i1(second). i2.'), [error-error(permission_error(_, _, _), _)]),
        answers(X, i1(X), [first]), answers(y, i2, [y]) )).
works(imports, 'a definition overrides a library',
      ( heard(loaded('f.pl', ':- module(m3, [i3/1]). :- use_module(library(lists)). last(_, mine). i3(X) :- last([1], X).'), _),
        answers(X, i3(X), [mine]) )).
works(imports, 'operators come only when asked for',
      ( put_file('f.pl', ':- module(m4, [i4/0, op(200, xfy, ~~>)]). i4.'), use_module(f, [i4/0]), \+ current_op(_, _, ~~>) )).
works(imports, 'a link leads to the same module',
      ( put_file('f.pl', ':- module(m5, []). :- write(a).'), shell('ln -s f.pl g.pl'), writes(( use_module(f), use_module(g) ), a) )).
works(imports, 'a module has one file',
      ( loaded('f.pl', ':- module(m6, []). i(1).'),
        heard(catch(loaded('g.pl', ':- module(m6, []). i(2).'), error(permission_error(_, _, _), _), true), _),
        answers(X, m6:i(X), [1]) )).

works(flags, 'those of a file do not reach a module that it loads',
      ( put_file('g.pl', ':- module(m7, [s1/1]). s1("a").'), loaded('f.pl', ':- set_prolog_flag(double_quotes, chars). :- use_module(g). s2("a").'),
        answers(X, s1(X), ["a"]), answers(X, s2(X), [[a]]), set_prolog_flag(double_quotes, string) )).
works(flags, 'nor a test unit',
      ( loaded('f.pl', ':- set_prolog_flag(double_quotes, chars). :- begin_tests(u). test(t) :- string("a"). :- end_tests(u).'),
        set_prolog_flag(double_quotes, string), run_tests(u) )).

works(goal_expansion/2, 'a rule with =>', ( loaded('f.pl', 'g1(X, Y), twice(X, 4) => twice(X, Y).'), answers(Y, g1(2, Y), [4]) )).
works(goal_expansion/2, 'a closure', ( loaded('f.pl', 'g2(L) :- maplist(twice, [1, 2], L).'), answers(L, g2(L), [[2, 4]]) )).
works(goal_expansion/2, 'under ^', ( loaded('f.pl', 'g3(L) :- setof(Y, X^( X = 1, twice(X, Y) ), L).'), answers(L, g3(L), [[2]]) )).

works(names, '.prolog', ( put_file('f.prolog', 'n1.'), consult(f), answers(y, n1, [y]) )).
works(names, prolog_file_type/2,
      ( put_file('f.rules', 'n2.'), assertz(prolog_file_type(rules, prolog)), consult(f), answers(y, n2, [y]) )).
