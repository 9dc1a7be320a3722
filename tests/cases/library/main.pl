:- include('../harness').
:- use_module(library(main), [argv_options/4]).

main :- show_cases.

case(parse(['-vn3', a, '--out-file', f, '-q', -, '--', '-v'], _, _)).
case(parse(['--verbose=off', '--no-verbose', '--noverbose'], _, _)).
case(parse(['-n', '4', '--ratio=1', '-e', low, '-t', 'f(X)'], _, _)).
case(parse(['-z'], _, _)).
case(parse(['-n'], _, _)).
case(parse(['-n-1'], _, _)).
case(parse(['--ratio=2'], _, _)).
case(parse(['-e', mid], _, _)).
case(argv_options(['-v', a, '-q'], _, _, [options_after_arguments(false)])).

parse(Arguments, Positional, Options) :-
    argv_options(Arguments, Positional, Options, []).

opt_type(v, verbose, boolean).
opt_type(verbose, verbose, boolean).
opt_type(q, loud, boolean(false)).
opt_type(n, count, nonneg).
opt_type(out_file, out, file).
opt_type(ratio, ratio, between(0.0, 1.0)).
opt_type(e, level, oneof([low, high])).
opt_type(t, term, term).
