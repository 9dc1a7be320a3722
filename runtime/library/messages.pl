% Messages as terms, which a program may word and intercept.
%
% A message is first turned into lines, by prolog:message//1 if that knows it.
% user:message_hook/3 is then offered the lines, and unless it succeeds they go
% to user_error.

:- module(messages,
          [ message_to_string/2, print_message/2, print_message_lines/3,
            translate_message//1, '$is_intercepted'/3, '$programs_words'/2
          ]).

%!  print_message(+Kind, +Message)
%   Shows Message. An error or a warning looks like ferrolog's own, a silent
%   message is for the hook alone, and any other starts with a percent sign.
print_message(Kind, Message) :-
    \+ \+ ( translate_message(Message, Lines, []),
            (   is_taken(Message, Kind, Lines)
            ->  true
            ;   show(Kind, Lines)
            )
          ).

is_taken(Message, Kind, Lines) :-
    (   hook(user:thread_message_hook(Message, Kind, Lines))
    ;   hook(user:message_hook(Message, Kind, Lines))
    ).

% Offers the hooks a message of the loader, which has its own words for it.
'$is_intercepted'(Kind, Message, Words) :-
    \+ \+ ( (   programs_message(Message, Lines, [])
            ->  true
            ;   Lines = ['~s'-[Words]]
            ),
            is_taken(Message, Kind, Lines)
          ).

show(silent, _) :-
    !.
show(Kind, _) :-
    ( Kind == informational ; Kind == banner ),
    current_prolog_flag(verbose, silent),
    !.
show(Kind, Lines) :-
    ( Kind == error ; Kind == warning ),
    !,
    lines_to_string(Lines, Text),
    '$report'(Kind, Text).
show(Kind, Lines) :-
    print_message_lines(user_error, kind(Kind), Lines).

hook(Goal) :-
    current_predicate(_, Goal),
    call(Goal).

%!  message_to_string(+Message, -String)
%   String is the text of Message, without a final line break.
message_to_string(Message, String) :-
    translate_message(Message, Lines, []),
    lines_to_string(Lines, String).

'$programs_words'(Ball, String) :-
    programs_message(Ball, Lines, []),
    lines_to_string(Lines, String).

%!  translate_message(+Message)//
%   The lines of Message, as print_message_lines/3 takes them.
translate_message(Message) -->
    (   programs_message(Message)
    ->  []
    ;   { nonvar(Message) },
        own_message(Message)
    ->  []
    ;   [ 'unknown message: ~p'-[Message] ]
    ).

programs_message(Message, Lines, Tail) :-
    nonvar(Message),
    (   hook(prolog:message(Message, Lines, Tail))
    ;   Message = error(Formal, _),
        nonvar(Formal),
        hook(prolog:error_message(Formal, Lines, Tail))
    ).

own_message(format(Format, Arguments)) -->
    [ Format-Arguments ].
own_message(unhandled_exception(Ball)) -->
    exception(Ball).
own_message(error(Formal, Context)) -->
    exception(error(Formal, Context)).
own_message(singletons(_, Names)) -->
    [ 'singleton variables: ~w'-[Names] ].
own_message(goal_failed(_, Goal)) -->
    [ 'the directive failed: ~p'-[Goal] ].
own_message(initialization_failure(Goal, _)) -->
    [ 'the directive failed: ~p'-[Goal] ].
own_message(initialization_error(_, Ball, _)) -->
    exception(Ball).
own_message(redefine_procedure(_, Predicate)) -->
    [ '~q is defined again'-[Predicate] ].
own_message(discontiguous(Predicate, _, _)) -->
    [ 'the clauses of ~q are not together'-[Predicate] ].
own_message(ignored_weak_import(Module, Predicate)) -->
    [ 'the definition in ~q overrides the import of ~q'-[Module, Predicate] ].
own_message(time_limit_exceeded) -->
    exception(time_limit_exceeded).

exception(Ball) -->
    { '$describe_exception'(Ball, Words) },
    [ '~s'-[Words] ].

%!  print_message_lines(+Stream, +Prefix, +Lines)
%   Writes Lines, each after Prefix, which is a format or kind(Kind). An element
%   of Lines is Format-Arguments, Format, ansi(Style, Format, Arguments),
%   url(Place) or nl. A first at_same_line leaves out the first prefix, and a
%   last flush the last line break.
print_message_lines(Stream, Prefix, Lines) :-
    must_be(list, Lines),
    prefix_text(Prefix, Start),
    (   Lines == []
    ->  true
    ;   (   Lines = [First|_],
            First == at_same_line
        ->  true
        ;   format(Stream, '~N~w', [Start])
        ),
        write_lines(Lines, Stream, Start),
        (   last(Lines, flush)
        ->  flush_output(Stream)
        ;   nl(Stream)
        )
    ).

prefix_text(kind(Kind), Text) :-
    !,
    (   kind_prefix(Kind, Prefix)
    ->  Text = Prefix
    ;   Text = '% '
    ).
prefix_text(Format-Arguments, Text) :-
    !,
    format(string(Text), Format, Arguments).
prefix_text(Format, Text) :-
    format(string(Text), Format, []).

kind_prefix(error, 'error: ').
kind_prefix(warning, 'warning: ').
kind_prefix(help, '').
kind_prefix(query, '').

lines_to_string(Lines, String) :-
    with_output_to(string(String), write_lines(Lines, current_output, '')).

write_lines([], _, _).
write_lines([Element|Elements], Stream, Prefix) :-
    write_element(Element, Stream, Prefix),
    write_lines(Elements, Stream, Prefix).

write_element(nl, Stream, Prefix) :-
    !,
    format(Stream, '~n~w', [Prefix]).
write_element(Element, Stream, _) :-
    element_format(Element, Format, Arguments),
    !,
    format(Stream, Format, Arguments).

element_format(Format-Arguments, Format, Arguments).
element_format(ansi(_, Format, Arguments), Format, Arguments).
element_format(url(Place), '~w', [Place]).
element_format(url(_, Label), '~w', [Label]).
element_format(full_stop, '.', []).
element_format(Marker, '', []) :-
    memberchk(Marker, [at_same_line, flush, begin(_, _), end(_)]).
element_format(Format, Format, []).
