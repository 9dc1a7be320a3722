% What programs and the toplevel see of the CHR store. Constraints come in the
% order of their declarations, and of one kind the newest is first.

:- module(chr_runtime, [chr_show_store/1, current_chr_constraint/1, find_chr_constraint/1]).

:- use_module(library(chr/store), [alive/3, constraints/2]).

:- meta_predicate current_chr_constraint(:).

% declared(Module, Name, Arity, Key, IsShown): the translator adds one for each constraint.
:- multifile declared/5.

%!  find_chr_constraint(?Constraint)
%   Enumerates the constraints in the stores of all modules.
find_chr_constraint(Constraint) :-
    stored(_, Constraint).

%!  current_chr_constraint(:Constraint)
%   The same for one module, or for each if that is unbound.
current_chr_constraint(Qualified) :-
    strip_module(Qualified, Context, Plain),
    (   subsumes_term(_:_, Plain)
    ->  Plain = Module:Constraint,
        stored(Module, Constraint)
    ;   stored(Context, Plain)
    ).

%!  chr_show_store(+Module)
%   Prints the constraints of Module, one to a line.
chr_show_store(Module) :-
    forall(stored(Module, Constraint), ( print(Constraint), nl )).

stored(Module, Constraint) :-
    (   nonvar(Constraint)
    ->  functor(Constraint, Name, Arity)
    ;   true
    ),
    declared(Module, Name, Arity, Key, _),
    constraints(Key, Suspensions),
    member(Suspension, Suspensions),
    arg(1, Suspension, State),
    var(State),
    constraint(Suspension, Found),
    Constraint = Found.

constraint(Suspension, Constraint) :-
    Suspension =.. [Name, _, _, _, _|Arguments],
    Constraint =.. [Name|Arguments].

% shown_constraints// gives the goals for the toplevel, without copying them.
shown_constraints -->
    { current_prolog_flag(chr_toplevel_show_store, true),
      findall(Module-Key, declared(Module, _, _, Key, on), Tables)
    },
    foldl(table_goals, Tables).

table_goals(Module-Key) -->
    { constraints(Key, Suspensions),
      alive(Suspensions, Alive, [])
    },
    foldl(goal(Module), Alive).

goal(Module, Suspension) -->
    { constraint(Suspension, Constraint) },
    [Module:Constraint].
