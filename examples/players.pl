% Classifying the players of a tennis club, with cut and with negation.
%
% A winner won every game, a fighter won some and lost some, and a sport lost
% every game.

beat(ada, ben).
beat(ada, cleo).
beat(ben, dev).
beat(cleo, dev).

player(ada).
player(ben).
player(cleo).
player(dev).

% With cut: each clause relies on those above it having failed. It is short,
% but is right only when Class is unbound in the call.
class_by_cut(Player, fighter) :- beat(Player, _), beat(_, Player), !.
class_by_cut(Player, winner) :- beat(Player, _), !.
class_by_cut(Player, sport) :- beat(_, Player), !.

% With negation: each clause is true by itself, in any order.
class_by_negation(Player, fighter) :- won(Player), lost(Player).
class_by_negation(Player, winner) :- won(Player), \+ lost(Player).
class_by_negation(Player, sport) :- lost(Player), \+ won(Player).

won(Player) :- once(beat(Player, _)).
lost(Player) :- once(beat(_, Player)).

answer(Goal) :-
    (   call(Goal)
    ->  format("~w: yes~n", [Goal])
    ;   format("~w: no~n", [Goal])
    ).

main :-
    forall(( player(Player),
             class_by_cut(Player, Class),
             class_by_negation(Player, Class)
           ),
           format("~w is a ~w~n", [Player, Class])),
    % Naming the class skips the first clause and its cut, so the two disagree.
    answer(class_by_cut(ben, winner)),
    answer(class_by_negation(ben, winner)).
