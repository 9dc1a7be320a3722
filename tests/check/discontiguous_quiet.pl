:- discontiguous declared/1.
:- dynamic changing/1.
:- multifile shared/1.

declared(1). changing(1). shared(1). afterwards(1).
declared(2). changing(2). shared(2). afterwards(2).
:- discontiguous afterwards/1.

around(1).
:- use_module(parts/shapes).
around(2).

:- begin_tests(unit).
test(one) :- around(1).
test(two) :- around(2).
:- end_tests(unit).

:- style_check(-discontiguous).
around(3).
