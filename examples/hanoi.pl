% The towers of Hanoi, solved by searching the states of the puzzle.
%
% A state is pegs(Left, Middle, Right). A peg lists its discs from the top
% down, and a smaller number is a smaller disc.

% move(+State, -Next): one disc goes from one peg to another.
move(pegs(A0, B0, C), pegs(A, B, C)) :- either_way(A0, B0, A, B).
move(pegs(A0, B, C0), pegs(A, B, C)) :- either_way(A0, C0, A, C).
move(pegs(A, B0, C0), pegs(A, B, C)) :- either_way(B0, C0, B, C).

either_way([Disc|From], To, From, [Disc|To]) :- fits(Disc, To).
either_way(To, [Disc|From], [Disc|To], From) :- fits(Disc, To).

fits(_, []).
fits(Disc, [Top|_]) :- Disc < Top.

% path(+State, +Goal, +Limit, +Seen, -Path): Path leads from State to Goal in
% at most Limit moves. Avoiding the states in Seen keeps it out of circles.
path(Goal, Goal, _, _, [Goal]).
path(State, Goal, Limit, Seen, [State|Path]) :-
    Limit > 0,
    move(State, Next),
    \+ member(Next, Seen),
    Fewer is Limit - 1,
    path(Next, Goal, Fewer, [State|Seen], Path).

solve(Discs, Limit, Path) :-
    numlist(1, Discs, Tower),
    path(pegs(Tower, [], []), pegs([], [], Tower), Limit, [], Path).

report(Discs, Limit) :-
    (   solve(Discs, Limit, Path)
    ->  format("~d discs within ~d moves:~n", [Discs, Limit]),
        forall(member(pegs(A, B, C), Path),
               format("  ~w ~w ~w~n", [A, B, C]))
    ;   format("~d discs within ~d moves: impossible~n", [Discs, Limit])
    ).

main :-
    report(3, 6),
    report(3, 7).
