% Small built-ins that few programs call.

:- module('$sundries',
          [ '$free_variable_set'/3,
            atom_prefix/2,
            call_cleanup/3,
            call_dcg/3,
            collation_key/2,
            compiling/0,
            current_blob/2,
            fileerrors/2,
            size_abstract_term/3,
            system_mode/1
          ]).

:- meta_predicate
    call_cleanup(0, ?, 0),
    call_dcg(//, ?, ?).

%!  '$free_variable_set'(+Quantified, -Goal, -Free)
%   Goal is Quantified without its `^`. Free is v(...), with the variables by which bagof/3 would group its solutions.
'$free_variable_set'(Quantified, Goal, Free) :-
    unquantified(Quantified, Goal, Quantifiers),
    term_variables(Quantifiers, Bound),
    term_variables(Bound-Goal, All),
    append(Bound, Variables, All),
    Free =.. [v|Variables].

unquantified(Term, Goal, Quantifiers) :-
    (   nonvar(Term),
        Term = Quantifier^Inner
    ->  Quantifiers = [Quantifier|Others],
        unquantified(Inner, Goal, Others)
    ;   nonvar(Term),
        Term = Module:Inner
    ->  Goal = Module:Plain,
        unquantified(Inner, Plain, Quantifiers)
    ;   Goal = Term,
        Quantifiers = []
    ).

%!  atom_prefix(+Atom, +Prefix)
%   Atom starts with Prefix.
atom_prefix(Atom, Prefix) :-
    must_be(atomic, Prefix),
    once(sub_atom(Atom, 0, _, _, Prefix)).

%!  call_cleanup(:Goal, ?Catcher, :Cleanup)
%   As setup_call_catcher_cleanup/4, with no setup.
call_cleanup(Goal, Catcher, Cleanup) :-
    setup_call_catcher_cleanup(true, Goal, Catcher, Cleanup).

%!  call_dcg(:Body, ?State0, ?State)
%   As phrase/3, where the states need not be lists.
call_dcg(Qualified, State0, State) :-
    strip_module(Qualified, Module, Body),
    must_be(nonvar, Body),
    dcg_translate_rule((start --> Body), (start(State0, State) :- Goal)),
    call(Module:Goal).

%!  collation_key(+Text, -Key)
%   Key sorts as Text does in the locale, which goes by character codes.
collation_key(Text, Key) :-
    must_be(atomic, Text),
    atom_string(Text, Key).

%!  compiling
%   A file is being compiled to SWI-Prolog's own format, which is never so.
compiling :-
    fail.

%!  current_blob(?Blob, ?Type)
%   As blob/2, and enumerates the atoms, streams, tries, mutexes and message queues.
current_blob(Blob, Type) :-
    (   var(Blob)
    ->  blob_of_type(Type, Blob)
    ;   true
    ),
    blob(Blob, Type).

blob_of_type(text, Atom) :-
    current_atom(Atom).
blob_of_type(reserved_symbol, []).
blob_of_type(stream, Stream) :-
    stream_property(Stream, mode(_)).
blob_of_type(trie, Trie) :-
    current_trie(Trie).
blob_of_type(mutex, Mutex) :-
    mutex_property(Mutex, status(_)).
blob_of_type(message_queue, Queue) :-
    message_queue_property(Queue, size(_)).

%!  fileerrors(-Old, +New)
%   Reads and sets the flag fileerrors.
fileerrors(Old, New) :-
    current_prolog_flag(fileerrors, Old),
    set_prolog_flag(fileerrors, New).

%!  size_abstract_term(+Size, +Term, -Abstract)
%   Abstract is Term with a new variable for each compound after the first Size of each argument.
size_abstract_term(Size, Term, Abstract) :-
    must_be(nonneg, Size),
    (   compound(Term)
    ->  mapargs(abstract_argument(Size), Term, Found)
    ;   Found = Term
    ),
    Abstract = Found.

abstract_argument(Size, Term, Abstract) :-
    abstract(Term, Abstract, Size, _).

abstract(Term, Abstract, Left0, Left) :-
    (   \+ compound(Term)
    ->  Abstract = Term,
        Left = Left0
    ;   Left0 =:= 0
    ->  Left = 0
    ;   compound_name_arguments(Term, Name, Arguments),
        Fewer is Left0 - 1,
        foldl(abstract, Arguments, Abstracts, Fewer, Left),
        compound_name_arguments(Abstract, Name, Abstracts)
    ).

%!  system_mode(+Boolean)
%   Sets the flag access_level to system or to user.
system_mode(Boolean) :-
    must_be(boolean, Boolean),
    (   Boolean == true
    ->  set_prolog_flag(access_level, system)
    ;   set_prolog_flag(access_level, user)
    ).
