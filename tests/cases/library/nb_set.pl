:- include('../harness').

main :- show_cases.

case(collected([b, a, f(_), b, f(_), "a"], _, _)).
case(news([a, b, a], _)).
case(collected_numbers(1000, _)).

collected(Terms, Size, List) :-
    empty_nb_set(Set),
    forall(member(Term, Terms), add_nb_set(Term, Set)),
    size_nb_set(Set, Size),
    findall(Element, gen_nb_set(Set, Element), List).

news(Terms, News) :-
    empty_nb_set(Set),
    findall(New, ( member(Term, Terms), add_nb_set(Term, Set, New) ), News).

collected_numbers(Count, Size) :-
    scrambled(Count, Numbers),
    append(Numbers, Numbers, Twice),
    collected(Twice, Size, List),
    numlist(1, Count, List).
