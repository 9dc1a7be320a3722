% Lists whose elements are computed as they are looked at.
%
% The tail is an attributed variable. Binding it computes the next slice, which is
% kept so that backtracking does not compute it again.

:- module(lazy_lists,
          [ lazy_engine_next/4, lazy_findall/3, lazy_findall/4, lazy_get_codes/4, lazy_list/2, lazy_list/3,
            lazy_list_iterator/4, lazy_list_length/2, lazy_list_materialize/1, lazy_message_queue/4,
            lazy_read_lines/4, lazy_read_terms/4
          ]).

:- meta_predicate lazy_findall(?, 0, -), lazy_findall(+, ?, 0, -), lazy_list(2, -), lazy_list(3, +, -).

%!  lazy_list(:Next, -List)
%   call(Next, Slice, Tail) gives each slice of List, with Tail = [] at the end.
lazy_list(Next, List) :-
    put_attr(List, lazy_lists, pending(slices(Next), none)).

%!  lazy_list(:Next, +State, -List)
%   call(Next, State0, State, Element) gives each element, and fails at the end.
lazy_list(Next, State, List) :-
    put_attr(List, lazy_lists, pending(states(Next, State), none)).

% The source of the later slices is linked, as a copy would lose the changes that Next makes to itself.
attr_unify_hook(Pending, List) :-
    (   arg(2, Pending, none)
    ->  arg(1, Pending, Source),
        once(next_slice(Source, Slice, Tail, Later)),
        (   var(Tail)
        ->  put_attr(Tail, lazy_lists, pending(Later, none))
        ;   true
        ),
        keep(Source, Pending, Slice)
    ;   true
    ),
    arg(2, Pending, List).

next_slice(slices(Next), Slice, Tail, unlinked) :-
    call(Next, Slice, Tail).
next_slice(states(Next, State), Slice, Tail, states(Next, After)) :-
    (   call(Next, State, After, Element)
    ->  Slice = [Element|Tail]
    ;   Slice = [],
        Tail = []
    ).

keep(Source, Pending, Slice) :-
    nb_setarg(2, Pending, Slice),
    arg(2, Pending, Kept),
    '$skip_list'(_, Kept, Tail),
    (   get_attr(Tail, lazy_lists, Later),
        arg(1, Later, unlinked)
    ->  nb_linkarg(1, Later, Source)
    ;   true
    ).

attribute_goals(List) -->
    { get_attr(List, lazy_lists, pending(Source, _)) },
    source_goal(Source, List).

source_goal(slices(Next), List) --> [lazy_list(Next, List)].
source_goal(states(Next, State), List) --> [lazy_list(Next, State, List)].

%!  lazy_list_materialize(?List)
%   Computes all of List.
lazy_list_materialize(List) :-
    lazy_list_length(List, _).

%!  lazy_list_length(+List, -Length)
lazy_list_length(List, Length) :-
    length_from(List, 0, Length).

length_from(List, Before, Length) :-
    '$skip_list'(Count, List, Tail),
    Known is Before + Count,
    (   Tail == []
    ->  Length = Known
    ;   \+ attvar(Tail)
    ->  must_be(list, Tail)
    ;   Tail = []
    ->  Length = Known
    ;   Tail = [_|_],
        length_from(Tail, Known, Length)
    ).

%!  lazy_findall(+Chunk, ?Template, :Goal, -List)
%   As findall/3, but an engine finds the solutions when they are needed, Chunk at a time.
lazy_findall(Template, Goal, List) :-
    lazy_findall(1, Template, Goal, List).

lazy_findall(Chunk, Template, Goal, List) :-
    must_be(positive_integer, Chunk),
    engine_create(Template, Goal, Engine),
    lazy_list(lazy_engine_next(Engine, Chunk), List).

% Slice has up to Count of the elements that Fetch gives before it fails.
slice(Count, Fetch, Slice, Tail) :-
    (   Count =< 0
    ->  Slice = Tail
    ;   call(Fetch, Element)
    ->  Slice = [Element|Later],
        Left is Count - 1,
        slice(Left, Fetch, Later, Tail)
    ;   Slice = [],
        Tail = []
    ).

%!  lazy_engine_next(+Engine, +Count, -Slice, -Tail)
lazy_engine_next(Engine, Count, Slice, Tail) :-
    slice(Count, engine_next(Engine), Slice, Tail).

%!  lazy_get_codes(+Stream, +Count, -Slice, -Tail)
lazy_get_codes(Stream, Count, Slice, Tail) :-
    slice(Count, next_code(Stream), Slice, Tail).

next_code(Stream, Code) :-
    get_code(Stream, Code),
    Code \== -1.

%!  lazy_read_terms(+Stream, +Options, -Slice, -Tail)
%   Options are chunk(Count) and those of read_term/3.
lazy_read_terms(Stream, Options, Slice, Tail) :-
    select_option(chunk(Count), Options, Others, 10),
    slice(Count, next_term(Stream, Others), Slice, Tail).

next_term(Stream, Options, Term) :-
    read_term(Stream, Term, Options),
    Term \== end_of_file.

%!  lazy_read_lines(+Stream, +Options, -Slice, -Tail)
%   Options are chunk(Count) and as(string, atom, codes or chars).
lazy_read_lines(Stream, Options, Slice, Tail) :-
    option(chunk(Count), Options, 10),
    option(as(Type), Options, string),
    must_be(oneof([atom, string, codes, chars]), Type),
    slice(Count, next_line(Stream, Type), Slice, Tail).

next_line(Stream, Type, Line) :-
    read_line_to_string(Stream, String),
    String \== end_of_file,
    Sink =.. [Type, Line],
    format(Sink, '~s', [String]).

%!  lazy_message_queue(+Queue, +Options, -Slice, -Tail)
%   Options are chunk(Count) and those of thread_get_message/3, whose failure ends the list.
lazy_message_queue(Queue, Options, Slice, Tail) :-
    select_option(chunk(Count), Options, Others, 1),
    slice(Count, next_message(Queue, Others), Slice, Tail).

next_message(Queue, Options, Message) :-
    thread_get_message(Queue, Message, Options).

%!  lazy_list_iterator(+Iterator, -Element, :Fetch, :IsEnd)
%   A directive that defines Iterator with three more arguments: Count, Slice and Tail.
lazy_list_iterator(Iterator, Element, Fetch, IsEnd) :-
    throw(error(context_error(nodirective, lazy_list_iterator(Iterator, Element, Fetch, IsEnd)), _)).

:- multifile system:term_expansion/2.
:- dynamic system:term_expansion/2.

system:term_expansion((:- Directive), (Head :- Body)) :-
    nonvar(Directive),
    Directive = lazy_list_iterator(Iterator, Element, Fetch, IsEnd),
    extend_goal(Iterator, [Count, Slice, Tail], Head),
    extend_goal(Iterator, [Left, Later, Tail], Again),
    Body = (   Count =< 0
           ->  Slice = Tail
           ;   Fetch,
               \+ IsEnd
           ->  Slice = [Element|Later],
               Left is Count - 1,
               Again
           ;   Slice = [],
               Tail = []
           ).
