% Transparent predicates, which look their goals up here and give meta arguments their caller's module.

:- module(context, [where/1, direct/1, called/1, collected/1, negated/0, passed/1, moved/1, nested/1, declared/2, first/1]).

:- module_transparent where/1, direct/1, called/1, collected/1, negated/0, passed/1, moved/1, nested/1, declared/2, first/1.
:- meta_predicate declared(:, -), same(:, -).

home(context).
same(X, X).

where(Module) :- context_module(Module).
direct(X) :- home(X).
called(X) :- call(home, X).
collected(Xs) :- findall(X, home(X), Xs).
negated :- \+ home(user).
passed(X) :- same(x, X).
moved(Module) :- other:context_module(Module).
nested(X-Module) :- @(( home(X), where(Module) ), inner).
declared(_, Module) :- context_module(Module).

first(X) :- member(X, [1, 2]), !.
first(3).
