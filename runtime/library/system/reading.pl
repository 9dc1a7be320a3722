% Reading as the loader does.

:- module('$reading', [read_clause/3]).

%!  read_clause(+Stream, -Term, +Options)
%   read_term/3 in the module that is being loaded. Unless Options say otherwise,
%   a syntax error is printed and the next term is read.
read_clause(Stream, Term, Options) :-
    must_be(list, Options),
    exclude(is_about_comments, Options, Given),
    prolog_load_context(module, Module),
    (   style_check(?(singleton))
    ->  Defaults = [syntax_errors(dec10), module(Module), singletons(warning)]
    ;   Defaults = [syntax_errors(dec10), module(Module)]
    ),
    merge_options(Given, Defaults, All),
    read_term(Stream, Term, All).

% No hook takes structured comments.
is_about_comments(Option) :-
    subsumes_term(process_comment(_), Option).
