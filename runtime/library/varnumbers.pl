% From numbered variables back to variables.

:- module(varnumbers, [max_var_number/3, varnumbers/2, varnumbers/3, varnumbers_names/3]).

%!  varnumbers(+Term, +Start, -Copy)
%   Copy has a new variable for each '$VAR'(N) of Term with N at least Start.
varnumbers(Term, Copy) :-
    varnumbers(Term, 0, Copy).

varnumbers(Term, Start, Copy) :-
    must_be(acyclic, Term),
    empty_assoc(None),
    foldsubterms(restore(numbered_from(Start)), Term, Copy, None, _).

numbered_from(Start, Number) :-
    must_be(integer, Number),
    Number >= Start.

%!  varnumbers_names(+Term, -Copy, -Bindings)
%   Copy has a new variable for each '$VAR'(Name), and Bindings lists them as
%   Name = Variable.
varnumbers_names(Term, Copy, Bindings) :-
    must_be(acyclic, Term),
    empty_assoc(None),
    foldsubterms(restore(nonvar), Term, Copy, None, Variables),
    assoc_to_list(Variables, Pairs),
    maplist(binding, Pairs, Bindings).

binding(Name-Variable, Name = Variable).

restore(Wanted, Part, Variable, Known, More) :-
    var_number(Part, Label),
    call(Wanted, Label),
    (   get_assoc(Label, Known, Variable)
    ->  More = Known
    ;   put_assoc(Label, Known, Variable, More)
    ).

%!  max_var_number(+Term, +Start, -Max)
%   Max is the greatest of Start and each integer N of a '$VAR'(N) in Term.
max_var_number(Term, Start, Max) :-
    must_be(acyclic, Term),
    foldsubterms(greater, Term, Start, Max).

greater(Part, Max0, Max) :-
    var_number(Part, Number),
    integer(Number),
    Max is max(Max0, Number).
