% Dynamic predicates whose changes are kept in a journal.
%
% A journal has a term on each line: created(Stamp), assert(Fact), asserta(Fact),
% retract(Fact) or retractall(Pattern, Count). A change is written before it is
% made. A journal is only appended to, or replaced by renaming a complete one.

:- module(persistency,
          [ current_persistent_predicate/1, db_attach/2, db_attached/1, db_detach/0, db_sync/1, db_sync_all/1,
            (persistent)/1, op(1150, fx, persistent)
          ]).

:- meta_predicate current_persistent_predicate(:), db_attach(:, +), db_attached(:), db_sync(:).
:- module_transparent db_detach/0.

% declared(Module, Head)
:- multifile declared/2.
:- dynamic
    declared/2,
    attached/4,     % Module, File as given, its absolute path, and how writes are synchronised
    journal/3,      % Module, its open stream, and the file's size less the stream's count of bytes
    known/2,        % Module, and the version of its file that the predicates agree with
    erased/2,       % Module, and the number of facts that its journal both adds and removes
    foreign/2.      % Module, and an entry that is not understood, which a rewrite must keep

%!  persistent(+Specs)
%   Declares predicates, as name(Field:Type, ...). It is only a directive.
persistent(Specs) :-
    throw(error(context_error(nodirective, persistent(Specs)), _)).

declarations(Specs, Module) -->
    { must_be(callable, Specs) },
    (   { Specs = (First, Others) }
    ->  declarations(First, Module),
        declarations(Others, Module)
    ;   { Specs = Home:Spec }
    ->  declarations(Spec, Home)
    ;   { Specs =.. [Name|Fields],
          foldl(type_check, Fields, Values, true, Checks),
          Fact =.. [Name|Values],
          functor(Fact, Name, Arity)
        },
        [(:- dynamic(Module:Name/Arity)), persistency:declared(Module, Fact)],
        update(assert_, Module:Fact, (Checks, persistency:db_assert(Module:Fact))),
        update(asserta_, Module:Fact, (Checks, persistency:db_asserta(Module:Fact))),
        update(retract_, Module:Fact, persistency:db_retract(Module:Fact)),
        update(retractall_, Module:Fact, persistency:db_retractall(Module:Fact))
    ).

type_check(Field, Value, Before, Checks) :-
    must_be(nonvar, Field),
    (   Field = _:Type
    ->  Checks = (Before, must_be(Type, Value))
    ;   Checks = Before
    ).

update(Prefix, Module:Fact, Body) -->
    { Fact =.. [Name|Values],
      atom_concat(Prefix, Name, Update),
      Head =.. [Update|Values]
    },
    [(Module:Head :- Body)].

%!  current_persistent_predicate(:Indicator)
%   The predicate is persistent, or is one that changes such a predicate.
current_persistent_predicate(Module:Name/Arity) :-
    declared(Module, Fact),
    functor(Fact, Base, Arity),
    member(Prefix, ['', assert_, retract_, retractall_]),
    atom_concat(Prefix, Base, Name).

%!  db_attach(:File, +Options)
%   Loads the journal File, if it exists, and writes later changes to it. The
%   option is sync(close, flush or none). If File cannot be read to its end, the
%   error is raised and nothing is attached.
db_attach(Module:File, Options) :-
    option(sync(Sync), Options, flush),
    must_be(oneof([close, flush, none]), Sync),
    absolute_file_name(File, Path, []),
    (   attached(Module, _, Old, _)
    ->  (   Old == Path
        ->  close_journal(Module),
            retractall(attached(Module, _, _, _))
        ;   permission_error(attach, db, File)
        )
    ;   load(Module, Path)
    ),
    assertz(attached(Module, File, Path, Sync)).

%!  db_attached(:File)
db_attached(Module:File) :-
    attached(Module, File, _, _).

%!  db_detach
%   Closes the calling module's journal, and forgets its facts.
db_detach :-
    context_module(Module),
    db_sync(Module:detach).

% Reading

load(Module, Path) :-
    version(Path, Version),
    (   Version == missing
    ->  true
    ;   read_file_to_terms(Path, Entries, [encoding(utf8), module(persistency)]),
        forget(Module),
        forall(member(Entry, Entries), replay(Entry, Module))
    ),
    set_known(Module, Version).

version(Path, Version) :-
    (   exists_file(Path)
    ->  size_file(Path, Size),
        time_file(Path, Time),
        Version = Size-Time
    ;   Version = missing
    ).

set_known(Module, Version) :-
    retractall(known(Module, _)),
    assertz(known(Module, Version)).

forget(Module) :-
    forall(declared(Module, Fact), retractall(Module:Fact)),
    retractall(erased(Module, _)),
    retractall(foreign(Module, _)).

replay(Entry, Module) :-
    (   subsumes_term(created(_), Entry)
    ->  true
    ;   compound(Entry),
        arg(1, Entry, Fact),
        callable(Fact),
        declared(Module, Fact),
        change(Entry, Module)
    ->  true
    ;   assertz(foreign(Module, Entry)),
        print_message(error, format('the journal of ~q has an entry that it does not declare: ~q', [Module, Entry]))
    ).

change(assert(Fact), Module) :-
    assertz(Module:Fact).
change(asserta(Fact), Module) :-
    asserta(Module:Fact).
change(retract(Fact), Module) :-
    ignore(retract(Module:Fact)),
    count_erased(Module, 1).
change(retractall(Pattern, Count), Module) :-
    integer(Count),
    retractall(Module:Pattern),
    count_erased(Module, Count).

count_erased(Module, Count) :-
    (   retract(erased(Module, Before))
    ->  Total is Before + Count
    ;   Total = Count
    ),
    assertz(erased(Module, Total)).

is_stale(Module, Path) :-
    version(Path, Version),
    \+ known(Module, Version).

refresh(Module, Path) :-
    (   is_stale(Module, Path)
    ->  load(Module, Path)
    ;   true
    ).

% Changing

db_assert(Module:Fact) :-
    commit(Module, assert(Fact)).

db_asserta(Module:Fact) :-
    commit(Module, asserta(Fact)).

db_retract(Module:Fact) :-
    catch_up(Module),
    clause(Module:Fact, true, Reference),
    \+ clause_property(Reference, erased),
    record(Module, retract(Fact)),
    erase(Reference),
    count_erased(Module, 1).

db_retractall(Module:Pattern) :-
    catch_up(Module),
    forall(declared(Module, Pattern),
           (   aggregate_all(count, clause(Module:Pattern, true), Count),
               Count > 0
           ->  commit(Module, retractall(Pattern, Count))
           ;   true
           )).

commit(Module, Entry) :-
    catch_up(Module),
    record(Module, Entry),
    change(Entry, Module).

% Takes in what another process has written while the journal was closed.
catch_up(Module) :-
    (   \+ journal(Module, _, _),
        attached(Module, _, Path, _)
    ->  refresh(Module, Path)
    ;   true
    ).

record(Module, Entry) :-
    (   attached(Module, _, Path, Sync)
    ->  entry_text(Entry, Text),
        open_journal(Module, Path, Out),
        write(Out, Text),
        synchronise(Sync, Module, Out)
    ;   existence_error(db_file, Module)
    ).

synchronise(none, _, _).
synchronise(flush, _, Out) :- flush_output(Out).
synchronise(close, Module, _) :- close_journal(Module).

% A term that could not be read back would make the whole journal unreadable.
entry_text(Entry, Text) :-
    must_be(acyclic, Entry),
    forall(( sub_term(Part, Entry), blob(Part, Kind), \+ atom(Part), Kind \== reserved_symbol ),
           type_error(persistent_term, Part)),
    copy_term_nat(Entry, Copy),
    term_variables(Copy, Variables),
    term_singletons(Copy, Singletons),
    foldl(variable_name(Singletons), Variables, Names, 0, _),
    format(string(Text), '~W.~n', [Copy, [quoted(true), variable_names(Names), module(persistency)]]).

variable_name(Singletons, Variable, Name = Variable, Count, Next) :-
    (   member(Singleton, Singletons),
        Singleton == Variable
    ->  Name = '_',
        Next = Count
    ;   format(atom(Name), '~W', ['$VAR'(Count), [numbervars(true)]]),
        Next is Count + 1
    ).

open_journal(Module, _, Out) :-
    journal(Module, Out, _),
    !.
open_journal(Module, Path, Out) :-
    open(Path, append, Out, [encoding(utf8)]),
    size_file(Path, Size),
    byte_count(Out, Count),
    Offset is Size - Count,
    assertz(journal(Module, Out, Offset)),
    (   Size =:= 0
    ->  write_header(Out)
    ;   ends_in_newline(Path)
    ->  true
    ;   nl(Out)
    ).

write_header(Out) :-
    get_time(Now),
    format(Out, '~q.~n', [created(Now)]).

ends_in_newline(Path) :-
    setup_call_cleanup(open(Path, read, In, [type(binary)]), ( seek(In, -1, eof, _), get_byte(In, 0'\n) ), close(In)).

% If the file has grown by more than was written here, it is left stale.
close_journal(Module) :-
    (   retract(journal(Module, Out, Offset))
    ->  byte_count(Out, Count),
        close(Out),
        attached(Module, _, Path, _),
        Size is Offset + Count,
        (   version(Path, Size-Time)
        ->  set_known(Module, Size-Time)
        ;   true
        )
    ;   true
    ).

%!  db_sync(:What)
%   What is reload, update, gc, gc(Percentage), gc(always), close, detach or nop.
%   If it is unbound, it becomes the first that is needed of reload, gc and close.
db_sync(Module:What) :-
    (   attached(Module, _, Path, _)
    ->  (   var(What)
        ->  needed(Module, Path, What)
        ;   true
        ),
        sync(What, Module, Path)
    ;   ignore(What = nop)
    ).

%!  db_sync_all(+What)
db_sync_all(What) :-
    forall(attached(Module, _, _, _), db_sync(Module:What)).

needed(Module, Path, What) :-
    (   \+ journal(Module, _, _),
        is_stale(Module, Path)
    ->  What = reload
    ;   is_wasteful(Module, 50)
    ->  What = gc
    ;   journal(Module, _, _)
    ->  What = close
    ;   What = nop
    ).

sync(nop, _, _) :-
    !.
sync(close, Module, _) :-
    !,
    close_journal(Module).
sync(What, Module, Path) :-
    memberchk(What, [reload, update]),
    !,
    close_journal(Module),
    refresh(Module, Path).
sync(gc, Module, Path) :-
    !,
    sync(gc(50), Module, Path).
sync(gc(When), Module, Path) :-
    !,
    sync(reload, Module, Path),
    (   ( When == always ; is_wasteful(Module, When) )
    ->  rewrite(Module, Path)
    ;   true
    ).
sync(detach, Module, _) :-
    !,
    close_journal(Module),
    retractall(attached(Module, _, _, _)),
    forget(Module).
sync(What, _, _) :-
    domain_error(db_sync, What).

is_wasteful(Module, Percentage) :-
    erased(Module, Erased),
    aggregate_all(count, fact(Module, _), Count),
    Erased * 100 > Percentage * Count.

fact(Module, Fact) :-
    declared(Module, Fact),
    clause(Module:Fact, true).

rewrite(Module, Path) :-
    atom_concat(Path, '.new', New),
    setup_call_cleanup(open(New, write, Out, [encoding(utf8)]),
                       ( write_facts(Module, Out), flush_output(Out) ),
                       close(Out)),
    rename_file(New, Path),
    retractall(erased(Module, _)),
    version(Path, Version),
    set_known(Module, Version).

write_facts(Module, Out) :-
    write_header(Out),
    forall(( fact(Module, Fact), Entry = assert(Fact) ; foreign(Module, Entry) ),
           ( entry_text(Entry, Text), write(Out, Text) )).

:- multifile system:term_expansion/2.
:- dynamic system:term_expansion/2.

system:term_expansion((:- Directive), Clauses) :-
    nonvar(Directive),
    Directive = persistent(Specs),
    prolog_load_context(module, Module),
    phrase(declarations(Specs, Module), Clauses).
