% Walks a table of the options, flags and directives that ferrolog accepts.
% Nothing may be accepted and then ignored, so each has one of three rows:
%
%   works(Where, What, Goal)
%       Goal succeeds, and would not if What were ignored.
%   refused(Where, What, Goal)
%       Goal raises not_implemented/2.
%   harmless(Where, What, Reason, Goal)
%       What cannot change a result, for Reason. Goal gives it, and succeeds.
%
% Each goal runs in an empty folder of its own.

:- discontiguous works/3, refused/3, harmless/4.
:- dynamic works/3, refused/3, harmless/4.

main :-
    forall(row(Where, What, Kind, Goal), check_row(Where, What, Kind, Goal)).

row(Where, What, works, Goal) :- works(Where, What, Goal).
row(Where, What, refused, is_refused(Goal)) :- refused(Where, What, Goal).
row(Where, What, harmless, Goal) :- harmless(Where, What, _, Goal).

check_row(Where, What, Kind, Goal) :-
    copy_term(What, Shown),
    numbervars(Shown, 0, _, [singletons(true)]),
    catch(( in_scratch(Goal) -> Outcome = Kind ; Outcome = 'FAILS' ), Error, Outcome = 'RAISES'(Error)),
    format('~q ~q: ~w~n', [Where, Shown, Outcome]).

is_refused(Goal) :-
    catch(( Goal, fail ), error(not_implemented(_, _), _), true).

:- include('../scratch').
