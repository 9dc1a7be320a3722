% What a program adds to the toplevel's answers.

:- module('$answers', [residual_goals/1]).

:- meta_predicate
    residual_goals(2).

:- dynamic collector/1.

%!  residual_goals(:NonTerminal)
%   Each answer also shows the list of goals that NonTerminal describes, such as
%   the constraints that are kept in global variables.
residual_goals(NonTerminal) :-
    (   collector(NonTerminal)
    ->  true
    ;   assertz(collector(NonTerminal))
    ).

% The toplevel calls this.
collected(Goals) :-
    findall(Collector, collector(Collector), Collectors),
    foldl(collect, Collectors, Goals, []).

collect(Collector, Goals, Rest) :-
    (   call(Collector, Goals, Rest)
    ->  true
    ;   Goals = Rest
    ).
