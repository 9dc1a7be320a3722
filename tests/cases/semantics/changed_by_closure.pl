% A term in a closure is one term, however the goal that changes it is spelt.

main :-
    maplist(number_by(setarg, next(0)), [a, b, c], Numbered),
    print(Numbered), nl.

number_by(Change, Counter, Item, Item-Number) :-
    arg(1, Counter, Last),
    Number is Last + 1,
    call(Change, 1, Counter, Number).
