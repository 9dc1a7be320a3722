% catch_with_backtrace/3, library(prolog_stack) and the frames of a running goal.
:- use_module(library(prolog_stack)).

main :-
    forall(member(Test, [caught, plain, unmatched, foreign, again, recursion, current, frames, wrong]),
           ( format('~w:~n', [Test]), test(Test) )).

ratio(A, B, R) :- R is A // B, nl.
report(Z) :- ratio(1, Z, R), writeln(R).
size(X) :- atom_length(X, N), writeln(N).

down(0) :- !, size(_), nl.
down(N) :- M is N - 1, down(M), nl.

outer(Stack) :- inner(Stack), Stack \== [].
inner(Stack) :- get_prolog_backtrace(2, Stack), Stack \== [].

parent(Frame) :- child(Frame), Frame \== none.
child(Frame) :- prolog_current_frame(Frame), Frame \== none.

test(caught) :-
    catch_with_backtrace(report(0), Error, true),
    Error = error(Formal, context(prolog_stack(Stack), _)),
    writeln(Formal),
    show(Stack, [ratio/3, report/1]),
    message_to_string(Error, Message),
    sub_string(Message, _, _, _, "ratio").
test(plain) :-
    catch(size(_), error(_, context(Culprit, _)), true),
    strip_module(Culprit, _, Indicator),
    writeln(Indicator).
test(unmatched) :-
    catch(catch_with_backtrace(size(_), other, true), error(Formal, context(Culprit, _)), true),
    strip_module(Culprit, _, Indicator),
    writeln(Formal-Indicator).
test(foreign) :-
    forall(member(Ball, [ball, error(formal, own_context)]),
           ( catch_with_backtrace(throw(Ball), Caught, true), writeln(Caught) )).
test(again) :-
    catch_with_backtrace(catch_with_backtrace(report(0), Inner, throw(Inner)), Error, true),
    Error = error(_, context(prolog_stack(Stack), _)),
    show(Stack, [ratio/3]).
test(recursion) :-
    catch_with_backtrace(down(1000), error(_, context(prolog_stack(Stack), _)), true),
    Stack = [First|_],
    prolog_stack_frame_property(First, predicate(Culprit)),
    writeln(Culprit),
    length(Stack, Length),
    writeln(Length).
test(current) :-
    outer(Stack),
    print_prolog_backtrace(user_output, Stack, [show_file(basename)]).
test(frames) :-
    parent(Frame),
    prolog_frame_attribute(Frame, parent, Parent),
    forall(member(Each, [Frame, Parent]),
           ( prolog_frame_attribute(Each, predicate_indicator, Indicator), writeln(Indicator) )),
    prolog_frame_attribute(Frame, level, Level),
    prolog_frame_attribute(Parent, level, Below),
    Level =:= Below + 1,
    get_prolog_backtrace(1, Stack, [frame(Parent)]),
    show(Stack, [parent/1, child/1]).
test(wrong) :-
    prolog_current_frame(Frame),
    catch(prolog_frame_attribute(Frame, argument(1), _), error(Refusal, _), true),
    writeln(Refusal),
    catch(prolog_frame_attribute(none, level, _), error(Error, _), true),
    writeln(Error).

show(Stack, Wanted) :-
    forall(( member(Frame, Stack),
             prolog_stack_frame_property(Frame, predicate(Indicator)),
             memberchk(Indicator, Wanted),
             prolog_stack_frame_property(Frame, location(_:Line))
           ),
           format('~q on line ~d~n', [Indicator, Line])).
