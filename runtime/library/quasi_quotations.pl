% What the parser of a quasi quotation reads its text with. The declaration
% quasi_quotation_syntax/1 is built in.

:- module(quasi_quotations,
          [phrase_from_quasi_quotation/2, quasi_quotation_syntax_error/1, with_quasi_quotation_input/3]).

:- meta_predicate phrase_from_quasi_quotation(//, +), with_quasi_quotation_input(+, -, 0).

%!  with_quasi_quotation_input(+Content, -Stream, :Goal)
%   Runs Goal once, with a stream that holds the quoted text. Its failure is a syntax error.
with_quasi_quotation_input(Content, Stream, Goal) :-
    (   setup_call_cleanup(open_string(Content, Stream), once(Goal), close(Stream))
    ->  true
    ;   quasi_quotation_syntax_error(quasi_quotation_parser_failed)
    ).

%!  phrase_from_quasi_quotation(:Grammar, +Content)
%   Parses the codes of the quoted text. Failure is a syntax error.
phrase_from_quasi_quotation(Grammar, Content) :-
    string_codes(Content, Codes),
    (   phrase(Grammar, Codes)
    ->  true
    ;   quasi_quotation_syntax_error(quasi_quotation_parser_failed)
    ).

%!  quasi_quotation_syntax_error(+Error)
%   Raises syntax_error(Error).
quasi_quotation_syntax_error(Error) :-
    throw(error(syntax_error(Error), _)).
