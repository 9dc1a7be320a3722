% GNU Prolog's built-ins for arguments, clocks, atoms, lists and control.

:- module(gnu_extras,
          [ argument_counter/1,
            argument_list/1,
            argument_value/2,
            call_det/2,
            cpu_time/1,
            date_time/1,
            for/3,
            get_seed/1,
            keysort/1,
            list/1,
            list_or_partial_list/1,
            lower_upper/2,
            msort/1,
            new_atom/1,
            new_atom/2,
            nth/3,
            number_atom/2,
            partial_list/1,
            prolog_pid/1,
            randomize/0,
            real_time/1,
            set_seed/1,
            setarg/4,
            sort/1,
            stop/0,
            sublist/2,
            suffix/2,
            user_time/1
          ]).

:- meta_predicate call_det(0, -).

%!  argument_value(+Index, ?Argument)
%   The program's own name is argument 0.
argument_value(Index, Argument) :-
    must_be(nonneg, Index),
    current_prolog_flag(os_argv, [Name|_]),
    argument_list(Arguments),
    nth0(Index, [Name|Arguments], Argument).

argument_list(Arguments) :-
    current_prolog_flag(argv, Arguments).

argument_counter(Count) :-
    argument_list(Arguments),
    length([_|Arguments], Count).

prolog_pid(Pid) :-
    current_prolog_flag(pid, Pid).

stop :-
    halt.

%!  cpu_time(-Milliseconds)
%   The processor time since the start. user_time/1 is the same, and
%   real_time/1 goes by the clock on the wall.
cpu_time(Milliseconds) :-
    statistics(cputime, Seconds),
    Milliseconds is truncate(1000 * Seconds).

user_time(Milliseconds) :-
    cpu_time(Milliseconds).

real_time(Milliseconds) :-
    statistics(epoch, Start),
    get_time(Now),
    Milliseconds is truncate(1000 * (Now - Start)).

date_time(dt(Year, Month, Day, Hour, Minute, Second)) :-
    get_time(Now),
    stamp_date_time(Now, date(Year, Month, Day, Hour, Minute, Exact, _, _, _), local),
    Second is truncate(Exact).

set_seed(Seed) :-
    must_be(nonneg, Seed),
    set_random(seed(Seed)).

get_seed(Seed) :-
    random_property(state(State)),
    Seed is State mod (1 << 64).

randomize :-
    set_random(seed(random)).

%!  call_det(:Goal, -Deterministic)
%   Deterministic says whether Goal left no choice point.
call_det(Goal, Deterministic) :-
    call_cleanup(Goal, Finished = true),
    (   Finished == true
    ->  Deterministic = true
    ;   Deterministic = false
    ).

for(Counter, Low, High) :-
    between(Low, High, Counter).

setarg(Position, Term, Value, Undo) :-
    must_be(boolean, Undo),
    (   Undo == true
    ->  setarg(Position, Term, Value)
    ;   nb_setarg(Position, Term, Value)
    ).

number_atom(Number, Atom) :-
    (   var(Atom)
    ->  atom_number(Atom, Number)
    ;   atom_codes(Atom, Codes),
        number_codes(Number, Codes)
    ).

lower_upper(Lower, Upper) :-
    (   var(Lower)
    ->  downcase_atom(Upper, Lower)
    ;   upcase_atom(Lower, Upper)
    ).

new_atom(Atom) :-
    new_atom(term_, Atom).

new_atom(Prefix, Atom) :-
    gensym(Prefix, Atom).

list(Term) :-
    is_list(Term).

partial_list(Term) :-
    '$skip_list'(_, Term, Tail),
    var(Tail).

list_or_partial_list(Term) :-
    is_of_type(list_or_partial_list, Term).

nth(Position, List, Element) :-
    nth1(Position, List, Element).

suffix(List, List).
suffix(Suffix, [_|List]) :-
    suffix(Suffix, List).

%!  sublist(?Sublist, +List)
%   Sublist is List with any of its elements left out.
sublist(List, List).
sublist(Sublist, [First|Rest]) :-
    proper_sublist(Rest, First, Sublist).

proper_sublist(Sublist, _, Sublist).
proper_sublist([Next|Rest], _, Sublist) :-
    proper_sublist(Rest, Next, Sublist).
proper_sublist([Next|Rest], First, [First|Sublist]) :-
    proper_sublist(Rest, Next, Sublist).

%!  sort(+List)
%   Sorts List in place, for good.
sort(List) :-
    sort(List, Sorted),
    overwrite(Sorted, List).

msort(List) :-
    msort(List, Sorted),
    overwrite(Sorted, List).

keysort(List) :-
    keysort(List, Sorted),
    overwrite(Sorted, List).

overwrite([], _).
overwrite([First|Rest], Cell) :-
    nb_linkarg(1, Cell, First),
    nb_linkarg(2, Cell, Rest).
