% left(:Goal): prints Goal as its first solution leaves it, with the constraints
% that remain, or that it fails or raises.
left(Goal) :-
    left(Goal, Goal).

% left(+Goal, :Call): as left/1, with Call run in the place of Goal.
left(Goal, Call) :-
    \+ \+ (   catch(Call, error(Error, _), true)
          ->  (   nonvar(Error)
              ->  show_line('~q raises ~q', [Goal, Error])
              ;   copy_term(Goal, Copy, Qualified),
                  maplist(unqualified, Qualified, Goals),
                  numbervars(Copy-Goals, 0, _),
                  format('~q leaves ~q~n', [Copy, Goals])
              )
          ;   show_line('~q fails', [Goal])
          ).

unqualified(Goal, Plain) :-
    strip_module(Goal, _, Plain).

% all(+Template, :Goal): prints the list of solutions.
all(Template, Goal) :-
    findall(Template, Goal, Solutions),
    show_line('~q gives ~q', [Goal, Solutions]).

:- include('../harness').
