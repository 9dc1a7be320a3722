% Walks a table of what ferrolog accepts: options, flags, directives and kinds of
% file. Nothing may be accepted and then ignored, so each has one of three rows:
%
%   works(Where, What, Goal)
%       Goal succeeds, and would not if What were ignored.
%   refused(Where, What, Goal)
%       Goal raises not_implemented/2, or for a flag a permission error.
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
    catch(( Goal, fail ), error(Formal, _), true),
    memberchk(Formal, [not_implemented(_, _), permission_error(modify, flag, _)]).

% raises(:Goal, ?Formal)
raises(Goal, Formal) :-
    catch(( Goal, fail ), error(Raised, _), true),
    subsumes_term(Formal, Raised).

% writes(:Goal, ?Text): Text is an atom.
writes(Goal, Text) :-
    with_output_to(atom(Written), Goal),
    Written = Text.

% answers(?Template, :Goal, ?List): Goal is looked up only when it runs.
answers(Template, Goal, List) :-
    findall(Template, Goal, Found),
    Found = List.

is_undefined(Goal) :-
    raises(Goal, existence_error(procedure, _)).

with_flag(Flag, Value, Goal) :-
    current_prolog_flag(Flag, Old),
    setup_call_cleanup(set_prolog_flag(Flag, Value), once(Goal), set_prolog_flag(Flag, Old)).

% loaded(+File, +Text): writes File, and consults it.
loaded(File, Text) :-
    put_file(File, Text),
    consult(File).

% heard(:Goal, ?Messages): the errors and warnings of Goal, each as Kind-Term.
:- dynamic listening/0, message_heard/1.
:- multifile message_hook/3.

message_hook(Term, Kind, _) :-
    listening,
    Kind \== silent,
    assertz(message_heard(Kind-Term)).

heard(Goal, Messages) :-
    setup_call_cleanup(assertz(listening), once(Goal), retract(listening)),
    findall(Message, retract(message_heard(Message)), Heard),
    subsumes_term(Messages, Heard),
    Messages = Heard.

:- include(scratch).
