:- initialization(main).

main :- writeln(user_error, started), halt(0).

unused(List, Length) :- lenght(List, _).
