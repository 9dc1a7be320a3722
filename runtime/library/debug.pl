% Messages that are switched on by topic, and assertions.

:- module(prolog_debug,
          [ assertion/1, debug/1, debug/3, debug_message_context/1,
            debugging/1, debugging/2, list_debug_topics/0, list_debug_topics/1,
            nodebug/1
          ]).

:- meta_predicate
    assertion(0),
    debug(+, +, :).

:- multifile
    prolog:assertion_failed/2,
    prolog:debug_print_hook/3.

% topic(Topic, Streams): a topic is on when it has a stream to print to.
:- dynamic topic/2.

%!  debug(+Topic)
%   Switches on the topics that unify with Topic. `Topic > Output` sends them to
%   a stream or appends them to a file.
debug(Spec) :-
    (   nonvar(Spec),
        Spec = (Topic > Output)
    ->  output_stream(Output, Stream)
    ;   Topic = Spec,
        Stream = user_error
    ),
    change_outputs(Topic, union([Stream])).

%!  nodebug(+Topic)
%   Switches off the topics that unify with Topic, or with `Topic > Output` only
%   that output.
nodebug(Spec) :-
    (   nonvar(Spec),
        Spec = (Topic > Output)
    ->  change_outputs(Topic, exclude(writes_to(Output)))
    ;   change_outputs(Spec, intersection([]))
    ).

output_stream(Output, Stream) :-
    (   is_stream(Output)
    ->  Stream = Output
    ;   open(Output, append, Stream)
    ).

writes_to(Output, Stream) :-
    (   Output == Stream
    ->  true
    ;   atom(Output),
        stream_property(Stream, file_name(File)),
        same_file(File, Output)
    ).

change_outputs(Topic, Change) :-
    findall(Known-Streams, take_topic(Topic, Known, Streams), Taken),
    (   member(General-_, Taken),
        subsumes_term(General, Topic)
    ->  Topics = Taken
    ;   Topics = [Topic-[]|Taken]
    ),
    forall(member(Known-Streams0, Topics),
           (   call(Change, Streams0, Streams),
               assertz(topic(Known, Streams))
           )).

take_topic(Topic, Known, Streams) :-
    clause(topic(Known, Streams), true, Reference),
    \+ Known \= Topic,
    erase(Reference).

%!  debug_topic(+Topic)
%   Makes Topic known, switched off if it is new. Programs that have debugging
%   goals of their own call this and optimise_debug/0 as they expand them.
:- public debug_topic/1, optimise_debug/0.

debug_topic(Topic) :-
    (   topic(Known, _),
        Known =@= Topic
    ->  true
    ;   assertz(topic(Topic, []))
    ).

%!  optimise_debug
%   The flags say to leave debugging goals out of the clauses being loaded.
optimise_debug :-
    (   current_prolog_flag(optimise_debug, default)
    ->  current_prolog_flag(optimise, true)
    ;   current_prolog_flag(optimise_debug, true)
    ).

%!  debugging(?Topic)
%   Topic is switched on.
debugging(Topic) :-
    (   ground(Topic)
    ->  once(topic(Topic, [_|_]))
    ;   topic(Topic, [_|_])
    ).

%!  debugging(?Topic, ?On)
%   Topic is known, and On is `true` or `false`.
debugging(Topic, On) :-
    topic(Topic, Streams),
    (   Streams == []
    ->  On = false
    ;   On = true
    ).

%!  debug(+Topic, +Format, :Arguments)
%   Prints a comment line as format/2 would, if Topic is switched on.
debug(Topic, Format, Arguments) :-
    (   \+ topic(Topic, [_|_])
    ->  true
    ;   \+ \+ print_debug(Topic, Format, Arguments)
    ).

print_debug(Topic, Format, Qualified) :-
    strip_module(Qualified, Module, Arguments),
    (   prolog:debug_print_hook(Topic, Format, Arguments)
    ->  true
    ;   topic(Topic, [First|Rest]),
        Module:format(string(Text), Format, Arguments),
        forall(member(Stream, [First|Rest]),
               (   format(Stream, '% ~w~n', [Text]),
                   flush_output(Stream)
               ))
    ).

%!  list_debug_topics
%   Prints the known topics and whether each is switched on.
list_debug_topics :-
    list_debug_topics([]).

%!  list_debug_topics(+Options)
%   As list_debug_topics/0, for the topics that match search(Text), active(Bool)
%   and output(Output). Text alone stands for a search.
list_debug_topics(Options) :-
    (   is_list(Options)
    ->  forall(( debugging(Topic, On),
                 maplist(matches(Topic, On), Options)
               ),
               format(user_error, '% ~p~t~40| ~w~n', [Topic, On]))
    ;   must_be(atomic, Options),
        list_debug_topics([search(Options)])
    ).

matches(Topic, On, Option) :-
    (   Option = search(Text)
    ->  format(atom(Written), '~p', [Topic]),
        maplist(downcase_atom, [Written, Text], [Name, Part]),
        once(sub_atom(Name, _, _, _, Part))
    ;   Option = active(Wanted)
    ->  On == Wanted
    ;   Option = output(Output)
    ->  once(( topic(Topic, Streams),
               member(Stream, Streams),
               writes_to(Output, Stream)
             ))
    ;   true
    ).

%!  debug_message_context(+Change)
%   Adds +Item to the flag message_context, or takes -Item out of it.
debug_message_context(Change) :-
    must_be(nonvar, Change),
    (   current_prolog_flag(message_context, Items0)
    ->  true
    ;   Items0 = []
    ),
    (   Change = +Item
    ->  union(Items0, [Item], Items)
    ;   Change = -Item
    ->  delete(Items0, Item, Items)
    ;   type_error(debug_message_context, Change)
    ),
    create_prolog_flag(message_context, Items, [type(term)]).

%!  assertion(:Goal)
%   Checks that Goal succeeds, without keeping its bindings. If it fails or
%   raises, prolog:assertion_failed/2 may take over; otherwise this is an error.
assertion(Goal) :-
    (   \+ catch(Goal, Ball, assertion_raised(Ball, Goal))
    ->  assertion_failed(fail, Goal)
    ;   true
    ).

% A ball that stops the program from outside says nothing about the assertion.
assertion_raised(Ball, Goal) :-
    (   memberchk(Ball, ['$aborted', unwind(_), time_limit_exceeded])
    ->  throw(Ball)
    ;   assertion_failed(Ball, Goal)
    ).

assertion_failed(Reason, Goal) :-
    (   prolog:assertion_failed(Reason, Goal)
    ->  true
    ;   print_message(error, format('Assertion failed: ~p', [Goal])),
        throw(error(assertion_error(Reason, Goal), _))
    ).
