% Who lives where? Four neighbours have a house and a pet each. Unification
% fills in the street as the clues are taken one by one.

% A street is a list of house(Owner, Colour, Pet), from left to right.
street(Street) :-
    Street = [_, _, _, _],
    % Ines lives in the first house.
    Street = [house(ines, _, _)|_],
    % The blue house is next to hers.
    neighbours(house(ines, _, _), house(_, blue, _), Street),
    % The green house is just left of the white one.
    left_of(house(_, green, _), house(_, white, _), Street),
    % The cat lives in the red house.
    member(house(_, red, cat), Street),
    % Omar has a dog, and lives just right of Priya.
    left_of(house(priya, _, _), house(omar, _, dog), Street),
    % The parrot lives next to the cat.
    neighbours(house(_, _, parrot), house(_, _, cat), Street),
    % Tom's house is white.
    member(house(tom, white, _), Street),
    % Somebody keeps a tortoise.
    member(house(_, _, tortoise), Street).

left_of(Left, Right, [Left, Right|_]).
left_of(Left, Right, [_|Houses]) :-
    left_of(Left, Right, Houses).

neighbours(A, B, Street) :- left_of(A, B, Street).
neighbours(A, B, Street) :- left_of(B, A, Street).

% Printing every solution shows that there is only one.
main :-
    forall(( street(Street),
             nth1(Number, Street, house(Owner, Colour, Pet))
           ),
           format("~d: ~w lives in the ~w house with the ~w~n",
                  [Number, Owner, Colour, Pet])).
