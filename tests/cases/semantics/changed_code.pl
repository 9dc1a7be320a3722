% Code that is running notices each change to the predicates that it calls, wherever it stands at the time.

:- discontiguous event/1.
:- multifile policy/1.

main :-
    forall(member(Case, [frame, deep, failing, choice, branch, loop, closure, hopeless, added, asserted, imported,
                         control, built_in, declared, woken, restored, flag]),
           ( catch(findall(Result, case(Case, Result), Results), error(Error, _), Results = Error),
             writeq(Case-Results), nl
           )).

% Consults a file that holds these clauses.
load(Clauses) :-
    tmp_file_stream(text, File, Stream),
    forall(member(Clause, Clauses), format(Stream, "~q.~n", [Clause])),
    close(Stream),
    consult(File),
    delete_file(File).

% Changes a predicate by built-ins that return, so that the caller can be a plain function.
replace(Head, Indicator) :-
    abolish(Indicator),
    assertz(Head).

case(frame, Before-After) :- limit(Before), load([limit(20)]), limit(After).
case(deep, Values) :- descend(3, Values).
case(failing, Colour) :- ( replace(colour(blue), colour/1), fail -> true ; colour(Colour) ).
case(choice, Value) :- staged(Value).
case(branch, Value) :- ( speed(Value) ; load([speed(fast)]), fail ; speed(Value) ).
case(loop, Item-Size) :- item(Item, [a, b, c]), size(Size), load([size(Item), item(z, _)]).
case(closure, Sizes) :- each([1, 2, 3], grow(10), Sizes).
case(hopeless, Known) :- ( known(Known) ; load([event(start)]), known(Known) ).
case(added, Policies) :- load([(:- multifile policy/1), policy(added)]), findall(Policy, policy(Policy), Policies).
case(asserted, Last) :- atom_to_term('last([own], mine)', Clause, _), assertz(Clause), last([own], Last).
case(imported, Sum) :-
    load([(:- module(sums, [sum_list/2])), sum_list(_, none)]),
    sum_list([1, 2], Sum).
case(control, Seen) :- load([(not(_) :- true)]), negated(Seen).
case(built_in, [Sum, Found, Number]) :-
    load([plus(_, _, own), memberchk(own, _), between(_, _, own)]),
    plus(1, 2, Sum), memberchk(Found, [a]), between(1, 2, Number), nonvar(Number).
case(declared, Widths) :- Names = [width/1], dynamic(Names), assertz(width(2)), findall(Width, width(Width), Widths).
case(woken, Shape) :- freeze(Gate, replace(shape(round), shape/1)), opened(Gate), shape(Shape).
case(restored, First-Second) :- load([level(2)]), levels(First), load([level(1)]), levels(Second).
case(flag, Before-After) :- half(4, Before), set_prolog_flag(iso, true), half(4, After), set_prolog_flag(iso, false).

limit(10).

descend(0, []) :- !, replace(depth(new), depth/1).
descend(Count, [Before-After|Values]) :- depth(Before), Less is Count - 1, descend(Less, Values), depth(After).

depth(old).
colour(red).

staged(Value) :- stage(Value).
staged(_) :- load([stage(second)]), fail.
staged(Value) :- stage(Value).

stage(first).
speed(slow).

item(Item, [Item|_]).
item(Item, [_|Items]) :- item(Item, Items).

size(none).

each([], _, []).
each([Input|Inputs], Goal, [Output|Outputs]) :- call(Goal, Input, Output), each(Inputs, Goal, Outputs).

grow(Step, Input, Output) :- Output is Input + Step, load([each(_, _, [replaced])]).

known(Name) :- event(Event), atom_concat(Event, ed, Name).

policy(given).

negated(Seen) :- ( not(true) -> Seen = own ; Seen = built_in ).

width(1).
opened(open).
shape(square).

level(1).
levels([Level]) :- level(Level).

half(Whole, Half) :- Half is Whole / 2.
