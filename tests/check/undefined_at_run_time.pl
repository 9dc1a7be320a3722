% What is loaded while the program runs may define anything, so only a likely slip is reported.

main :- consult(rules), solve(X), writln(X).
