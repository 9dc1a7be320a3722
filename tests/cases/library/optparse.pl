:- include('../support').
:- use_module(library(optparse)).

specs([ [opt(size), type(integer), default(1), shortflags([s]), longflags([size, rows]), meta('N'), help(rows)],
        [ opt(fast), type(boolean), default(true), shortflags([f]), longflags([fast]),
          help('skips the checks that take longest, which is safe on all but the oldest of the files')
        ],
        [opt(path), default('/tmp')]
      ]).

parsed(Arguments, Options-Rest) :-
    specs(Specs),
    opt_parse(Specs, Arguments, Options, Rest).

main :-
    forall(member(Arguments, [[], ['-s2', a, '--rows=3'], ['--no-fast', b], ['-f', false], ['-z'], ['--size', '1.5']]),
           show(parsed(Arguments, _))),
    show(opt_parse([[opt(a), type(integer), default(x)]], [], _, _)),
    specs(Specs),
    opt_help(Specs, Help),
    write(Help).
