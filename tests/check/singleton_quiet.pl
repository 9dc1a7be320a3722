marked(_, _Name, __, _1).
twice(X, X).
in_a_branch(X) :- ( X = Y ; Y = X ).

:- table best(Key, max).
best(a, 1).

:- if(fail).
skipped(X).
:- endif.

:- no_style_check(single_var).
switched_off(X, Y).
