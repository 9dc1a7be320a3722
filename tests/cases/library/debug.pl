:- include('../harness').
:- use_module(library(debug)).

main :- show_cases.

case(debugging(parser)).
case(debug(parser, 'unseen', [])).
case(debug(parser)).
case(debugging(parser, _)).
case(debug(parser, 'read ~w', [term])).
case(nodebug(parser)).
case(debugging(parser, _)).
case(debug(net(_))).
case(debug(net(http), 'status ~d', [200])).
case(nodebug(_)).
case(debugging(net(http))).
case(assertion(_ = 1)).
case(assertion(1 > 2)).
case(assertion(throw(ball))).

:- multifile prolog:debug_print_hook/3, prolog:assertion_failed/2.

prolog:debug_print_hook(Topic, Format, _) :-
    format('hook: ~w ~w~n', [Topic, Format]).

prolog:assertion_failed(Reason, _) :-
    format('hook: ~w~n', [Reason]).
