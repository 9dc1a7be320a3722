% For programs that are a list of goals. The last argument of a clause of `case`
% is a goal, and any others are labels. As data the goal would only ever be
% interpreted, so a hook makes it the body of a predicate that is named after its
% line. On line 7,
%
%     case(succ(N, M)) :- member(N, [1, 2]).
%
% becomes
%
%     case_7_1(N, M) :- succ(N, M).
%     case_outputs('7.1', [N], Outputs) :- case_7_1(N, M), Outputs = [M].
%     case_row([], [succ(N, M)-key('7.1', [N], [M])]) :- member(N, [1, 2]).
%
% So main/0 reaches every goal through calls that are written out, and the
% compiler sees M as an output, as it would in a real program. A case that ends
% in member(Goal, [...]) gets a predicate for each goal in the list.
%
% Two cases must not start on the same line. The goal that runs and the goal that
% is printed share only their variables, so a term that is changed in place must
% come from the body of the case.

:- include(support).

% show_cases: shows each case that has no label.
show_cases :-
    forall(case_key([], Goal, Key), show_case(Goal, Key)).

% show_case(+Goal, +Key): prints what show(Goal) would.
show_case(Goal, Key) :-
    catch(findall(Goal, run_case(Key), Solutions), error(Error, _), true),
    show_outcome(Goal, Error, Solutions).

% case_key(?Labels, -Goal, -Key): the cases in order, each with its key for run_case/1.
case_key(Labels, Goal, Key) :-
    case_row(Labels, Pairs),
    member(Goal-Key, Pairs).

% run_case(+Key): runs the predicate for a goal, and binds the goal's variables.
% The type test tells the compiler that only one clause of case_outputs/3 can match.
run_case(key(Name, Inputs, Variables)) :-
    atom(Name),
    case_outputs(Name, Inputs, Outputs),
    Variables = Outputs.

% The terms to print and the hook's helpers are dynamic to spare rustc their code.
:- dynamic(( case_row/2, case_clauses/3, case_goals/4, goal_clauses/5 )).
:- discontiguous(( case_row/2, case_outputs/3 )).

case_clauses(Case, Body, [( case_row(Labels, Pairs) :- Setup )|Clauses]) :-
    Case =.. [case|Arguments],
    append(Labels, [Goal], Arguments),
    case_goals(Body, Goal, Setup, Goals),
    term_variables(Setup, Inputs),
    source_location(_, Line),
    goal_clauses(Goals, Line-1, Inputs, Pairs, Clauses).

case_goals(member(Element, Goals), Goal, true, Goals) :-
    Element == Goal,
    !.
case_goals(( First, Rest ), Goal, ( First, Setup ), Goals) :-
    !,
    case_goals(Rest, Goal, Setup, Goals).
case_goals(Setup, Goal, Setup, [Goal]).

goal_clauses([], _, _, [], []).
goal_clauses([Goal|Goals], Line-Index, Inputs, [Goal-key(Name, Inputs, New)|Pairs], [Rule, Entry|Clauses]) :-
    atomic_list_concat([Line, Index], '.', Name),
    atomic_list_concat([case, Line, Index], '_', Predicate),
    term_variables(Inputs-Goal, Variables),
    append(Inputs, New, Variables),
    Head =.. [Predicate|Variables],
    Rule = ( Head :- Goal ),
    Entry = ( case_outputs(Name, Inputs, Outputs) :- Head, Outputs = New ),
    Next is Index + 1,
    goal_clauses(Goals, Line-Next, Inputs, Pairs, Clauses).

% The hook must have no effects, or a build would leave the cases unread.
term_expansion(Term, Clauses) :-
    (   Term = ( Case :- Body )
    ->  case_clauses(Case, Body, Clauses)
    ;   case_clauses(Term, true, Clauses)
    ).
