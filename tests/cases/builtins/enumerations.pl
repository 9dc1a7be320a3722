% length/2 and foreach/2 keep their work between solutions, and nothing else.

main :-
    forall(limit(3, ( length([a|Tail], Length), maplist(=(Length), Tail) )), writeln(Tail)),
    freeze(Watched, ( writeln(woken), Watched = [_, _] )),
    forall(length(Watched, Count), writeln(Count)),
    once(( length(Long, Size), Size >= 50000 )),
    length(Long, Measured),
    writeln(Measured),
    foreach(member(Variable, Long), var(Variable)),
    numlist(1, 3, Front),
    append(Front, [Last], List),
    foreach(between(4, 5, Last), writeln(List)),
    Cycle = f(Cycle, 0),
    foreach(between(1, 3, Step), add(Step, Cycle)),
    arg(2, Cycle, Sum),
    writeln(Sum).

add(Step, Term) :-
    arg(2, Term, Old),
    New is Old + Step,
    setarg(2, Term, New).
