% Names from earlier versions of SWI-Prolog, for the programs that still use them.

:- module(backward_compatibility,
          [ 'C'/3, at_initialization/1, checklist/2, concat/3, concat_atom/2,
            concat_atom/3, convert_time/2, convert_time/8, current_module/2,
            displayq/1, displayq/2, export_list/2, feature/2, flush/0,
            free_variables/2, hash_term/2, merge/3, merge_set/3, proper_list/1,
            read_clause/1, read_clause/2, read_pending_input/3, read_variables/2, read_variables/3,
            reconsult/1, set_feature/2, setup_and_call_cleanup/3, setup_and_call_cleanup/4,
            sformat/2, sformat/3, string_to_atom/2, string_to_list/2, sublist/3,
            substring/4, sumlist/2, write_ln/1
          ]).

:- meta_predicate
    at_initialization(0),
    checklist(1, +),
    reconsult(:),
    setup_and_call_cleanup(0, 0, 0),
    setup_and_call_cleanup(0, 0, ?, 0),
    sublist(1, +, ?).

%!  'C'(?List, ?Head, ?Tail)
%   List is [Head|Tail]. Grammar rules once matched a terminal with it.
'C'([Head|Tail], Head, Tail).

%!  reconsult(:Files)
%   As consult/1, which also replaces what a file has defined before.
reconsult(Files) :-
    consult(Files).

%!  merge(+Xs, +Ys, -Merged)
%   Merged has the elements of two sorted lists in order, with any duplicates.
merge([], Ys, Ys).
merge([X|Xs], Ys, Merged) :-
    merge_ahead(Ys, X, Xs, Merged).

merge_ahead([], X, Xs, [X|Xs]).
merge_ahead([Y|Ys], X, Xs, Merged) :-
    (   X @=< Y
    ->  Merged = [X|More],
        merge_ahead(Xs, Y, Ys, More)
    ;   Merged = [Y|More],
        merge_ahead(Ys, X, Xs, More)
    ).

%!  substring(+Text, +Start, +Length, -String)
%   String is Length characters of Text from Start on, counting from 1.
substring(Text, Start, Length, String) :-
    Before is Start - 1,
    sub_string(Text, Before, Length, _, String).

%!  convert_time(+Stamp, -String)
%   String gives the time Stamp as a local date and time.
convert_time(Stamp, String) :-
    format_time(string(String), '%a %b %e %H:%M:%S %Y', Stamp).

%!  convert_time(+Stamp, -Year, -Month, -Day, -Hour, -Minute, -Second, -Milli)
%   Splits the time Stamp into the parts of a local date and time.
convert_time(Stamp, Year, Month, Day, Hour, Minute, Second, Milli) :-
    stamp_date_time(Stamp, date(Year, Month, Day, Hour, Minute, Seconds, _, _, _), local),
    Second is truncate(Seconds),
    Milli is truncate((Seconds - Second) * 1000).

%!  current_module(?Module, ?File)
%   Module was loaded from File.
current_module(Module, File) :-
    module_property(Module, file(File)).

%!  export_list(+Module, -Indicators)
%   Module exports the predicates in Indicators.
export_list(Module, Indicators) :-
    module_property(Module, exports(Indicators)).

%!  displayq(+Term)
%   As displayq/2, to the current output.
displayq(Term) :-
    current_output(Stream),
    displayq(Stream, Term).

%!  displayq(+Stream, +Term)
%   Writes Term with quotes and without operators.
displayq(Stream, Term) :-
    write_term(Stream, Term, [quoted(true), ignore_ops(true)]).

%!  read_pending_input(+Stream, -Codes, ?Tail)
%   Now read_pending_codes/3.
read_pending_input(Stream, Codes, Tail) :-
    read_pending_codes(Stream, Codes, Tail).

%!  read_variables(-Term, -Bindings)
%   Reads Term, with a Name = Variable binding for each of its variables.
read_variables(Term, Bindings) :-
    read_term(Term, [variable_names(Bindings)]).

%!  read_variables(+Stream, -Term, -Bindings)
%   As read_variables/2, from Stream.
read_variables(Stream, Term, Bindings) :-
    read_term(Stream, Term, [variable_names(Bindings)]).

%!  at_initialization(:Goal)
%   Now initialization/1.
at_initialization(Goal) :-
    initialization(Goal).

%!  checklist(:Goal, +List)
%   Now maplist/2.
checklist(Goal, List) :-
    maplist(Goal, List).

%!  concat(?Front, ?Back, ?Atom)
%   Now atom_concat/3.
concat(Front, Back, Atom) :-
    atom_concat(Front, Back, Atom).

%!  concat_atom(+Parts, -Atom)
%   Now atomic_list_concat/2.
concat_atom(Parts, Atom) :-
    atomic_list_concat(Parts, Atom).

%!  concat_atom(?Parts, +Separator, ?Atom)
%   Now atomic_list_concat/3.
concat_atom(Parts, Separator, Atom) :-
    atomic_list_concat(Parts, Separator, Atom).

%!  feature(?Flag, ?Value)
%   Now current_prolog_flag/2.
feature(Flag, Value) :-
    current_prolog_flag(Flag, Value).

%!  flush
%   Now flush_output/0.
flush :-
    flush_output.

%!  free_variables(@Term, -Variables)
%   Now term_variables/2.
free_variables(Term, Variables) :-
    term_variables(Term, Variables).

%!  hash_term(@Term, -Hash)
%   Now term_hash/2.
hash_term(Term, Hash) :-
    term_hash(Term, Hash).

%!  merge_set(+Xs, +Ys, -Union)
%   Now ord_union/3.
merge_set(Xs, Ys, Union) :-
    ord_union(Xs, Ys, Union).

%!  proper_list(@Term)
%   Now is_list/1.
proper_list(Term) :-
    is_list(Term).

%!  read_clause(-Term)
%   Now read_term/2.
read_clause(Term) :-
    read_term(Term, []).

%!  read_clause(+Stream, -Term)
%   Now read_term/3.
read_clause(Stream, Term) :-
    read_term(Stream, Term, []).

%!  set_feature(+Flag, +Value)
%   Now set_prolog_flag/2.
set_feature(Flag, Value) :-
    set_prolog_flag(Flag, Value).

%!  setup_and_call_cleanup(:Setup, :Goal, :Cleanup)
%   Now setup_call_cleanup/3.
setup_and_call_cleanup(Setup, Goal, Cleanup) :-
    setup_call_cleanup(Setup, Goal, Cleanup).

%!  setup_and_call_cleanup(:Setup, :Goal, ?Catcher, :Cleanup)
%   Now setup_call_catcher_cleanup/4.
setup_and_call_cleanup(Setup, Goal, Catcher, Cleanup) :-
    setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup).

%!  sformat(-String, +Format)
%   As sformat/3, with no arguments.
sformat(String, Format) :-
    sformat(String, Format, []).

%!  sformat(-String, +Format, +Arguments)
%   String is what format/2 would write.
sformat(String, Format, Arguments) :-
    format(string(String), Format, Arguments).

%!  string_to_atom(?String, ?Atom)
%   Now atom_string/2, with the arguments the other way round.
string_to_atom(String, Atom) :-
    atom_string(Atom, String).

%!  string_to_list(?String, ?Codes)
%   Now string_codes/2.
string_to_list(String, Codes) :-
    string_codes(String, Codes).

%!  sublist(:Test, +List, -Kept)
%   Now include/3.
sublist(Test, List, Kept) :-
    include(Test, List, Kept).

%!  sumlist(+Numbers, -Sum)
%   Now sum_list/2.
sumlist(Numbers, Sum) :-
    sum_list(Numbers, Sum).

%!  write_ln(+Term)
%   Now writeln/1.
write_ln(Term) :-
    writeln(Term).
