% The state of the reader, under the names by which SWI-Prolog's libraries reach it when they read source text
% themselves.

:- module('$source_state',
          [ '$append'/3, '$current_source_module'/1, '$pop_input_context'/0, '$push_input_context'/1,
            '$restore_lex_state'/1, '$save_lex_state'/2, '$set_source_module'/1, '$set_source_module'/2,
            '$style_check'/2
          ]).

%!  '$current_source_module'(-Module)
%   Module is the one that source text is being read for.
'$current_source_module'(Module) :-
    (   \+ source_location(_, _),
        nb_current('$source_module', Chosen)
    ->  Module = Chosen
    ;   prolog_load_context(module, Module)
    ).

%!  '$set_source_module'(+Module)
%!  '$set_source_module'(-Old, +Module)
'$set_source_module'(Module) :-
    (   '$load_into'(Module)
    ->  true
    ;   nb_setval('$source_module', Module)
    ).

'$set_source_module'(Old, Module) :-
    '$current_source_module'(Old),
    '$set_source_module'(Module).

%!  '$push_input_context'(+Kind)
%!  '$pop_input_context'
%   Save and restore the current input.
'$push_input_context'(_) :-
    current_input(Input),
    ( nb_current('$input_contexts', Inputs) -> true ; Inputs = [] ),
    nb_setval('$input_contexts', [Input|Inputs]).

'$pop_input_context' :-
    nb_current('$input_contexts', [Input|Inputs]),
    nb_setval('$input_contexts', Inputs),
    set_input(Input).

%!  '$style_check'(-Old, +New)
%   Old is the list of the style checks that are on, and New that of those which are to be.
'$style_check'(Old, New) :-
    findall(Style, ( style(Style), style_check(?(Style)) ), Old),
    forall(style(Style), ( memberchk(Style, New) -> style_check(+Style) ; style_check(-Style) )).

style(singleton).
style(discontiguous).

%!  '$save_lex_state'(-State, +Options)
%!  '$restore_lex_state'(+State)
%   Save and restore what a file's directives may change until its end.
'$save_lex_state'(Styles, _) :-
    '$style_check'(Styles, Styles).

'$restore_lex_state'(Styles) :-
    '$style_check'(_, Styles).

%!  '$append'(?Front, ?Back, ?List)
%   As append/3, for expansion hooks that must not load a library.
'$append'(Front, Back, List) :-
    append(Front, Back, List).
