% The quickest way for three people to build a shed.

:- use_module(library(clpfd)).

% job(Name, Hours, People, JobsBefore)
job(foundation, 3, 2, []).
job(cut_timber, 4, 1, []).
job(walls,      3, 2, [foundation, cut_timber]).
job(make_door,  2, 2, [cut_timber]).
job(roof,       2, 2, [walls]).
job(wiring,     3, 1, [walls]).
job(paint,      1, 3, [roof, make_door]).

schedule(Tasks, Finish) :-
    findall(task(_, Hours, _, People, Name), job(Name, Hours, People, _), Tasks),
    maplist(arg(1), Tasks, Starts),
    Starts ins 0..24,
    cumulative(Tasks, [limit(3)]),
    maplist(in_order(Tasks), Tasks),
    foldl(later_end, Tasks, 0, Last),
    Finish #= Last,
    once(labeling([min(Finish)], Starts)).

in_order(Tasks, task(Start, _, _, _, Name)) :-
    job(Name, _, _, Before),
    maplist(ends_by(Tasks, Start), Before).

ends_by(Tasks, Time, Name) :-
    memberchk(task(_, _, End, _, Name), Tasks),
    End #=< Time.

later_end(task(_, _, End, _, _), Latest, max(End, Latest)).

main :-
    schedule(Tasks, Finish),
    forall(member(task(Start, Hours, _, _, Name), Tasks),
           format("~w~t~12|~*c~*c~n", [Name, Start, 0'., Hours, 0'#])),
    format("done in ~d hours~n", [Finish]).
