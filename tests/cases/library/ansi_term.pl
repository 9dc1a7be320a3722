:- use_module(library(ansi_term)).

on_terminal(Goal) :-
    catch(with_output_to(codes(Codes), ( set_stream(current_output, tty(true)), Goal )), error(Codes, _), true),
    (   is_list(Codes)
    ->  exclude(==(0'\e), Codes, Visible),
        format('~s~n', [Visible])
    ;   writeln(Codes)
    ).

main :-
    set_prolog_flag(color_term, true),
    forall(member(Style, [[bold, fg(red)], warning, bg8(h(red)), fg('#102030'), fg('#f80'), hfg(default), loud]),
           on_terminal(ansi_format(Style, 'a~t~3|~w', [b]))),
    set_prolog_flag(color_term, false),
    on_terminal(ansi_format(bold, plain, [])),
    set_prolog_flag(hyperlink_term, true),
    on_terminal(ansi_hyperlink(current_output, '/a b':1)).
