main :- writeln(user_error, started).

unused(X).
