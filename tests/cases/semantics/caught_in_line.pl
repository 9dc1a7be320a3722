% catch/3 around a deterministic goal undoes, recovers and passes exceptions on as it does around any other.

main :-
    quotient(6, 3, Exact), quotient(1, 0, None), print(Exact-None), nl,
    undone(_, Term), print(Term), nl,
    findall(Item-Found, ( member(Item, [1, 2]), collected(Item, Found) ), Pairs), print(Pairs), nl,
    findall(Way, recovered(Way), Ways), print(Ways), nl,
    catch(nested(3), Ball, true), print(Ball), nl,
    ( guarded(5, Kept) -> print(Kept) ; print(failed) ), nl,
    ( refused(1) -> print(succeeded) ; print(failed) ), nl,
    total([1, a, 2, b], 0, Total), print(Total), nl,
    unthrown(Left), print(Left), nl.

quotient(Dividend, Divisor, Result) :-
    catch(Result is Dividend // Divisor, error(Error, _), Result = Error).

undone(Variable, Term) :-
    catch(( Variable = bound, fault(Variable) ), fault(Copy), true),
    ( var(Variable) -> Term = unbound(Copy) ; Term = Variable ).

fault(Culprit) :- throw(fault(Culprit)).

% The exception abandons a findall/3 that began inside the catch/3, and must leave the one around it alone.
collected(Item, Found) :-
    catch(findall(Item, ( Item > 1 -> fault(Item) ; true ), Found), fault(_), Found = abandoned).

recovered(Way) :- catch(fault(1), fault(_), member(Way, [first, second])).

nested(0) :- !, throw(0).
nested(Depth) :-
    Less is Depth - 1,
    catch(nested(Less), Less, throw(Depth)).

guarded(Input, Kept) :-
    (   Twice is 2 * Input,
        catch(fault(Twice), fault(Thrown), Sum is Twice + Thrown),
        Sum > 100
    ->  Kept = large
    ;   Kept = small(Input)
    ).

refused(Input) :- catch(Input > 1, _, true).

total([], Total, Total).
total([Item|Items], Sum, Total) :-
    catch(Next is Sum + Item, error(type_error(_, _), _), Next = Sum),
    total(Items, Next, Total).

unthrown(Left) :- catch(true, Ball, true), ( var(Ball) -> Left = unbound ; Left = Ball ).
