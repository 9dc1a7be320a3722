% The goals that attributed variables stand for.

:- module('$residue', [copy_term/3, frozen/2, call_residue_vars/2, '$portray_attributes'/2]).

:- meta_predicate call_residue_vars(0, -).

%!  copy_term(+Term, -Copy, -Goals)
%   Copy is Term without attributes, and calling Goals would put them back.
%   Each module's attribute_goals//1 says how; it may bind what it likes.
copy_term(Term, Copy, Goals) :-
    term_attvars(Term, Vars),
    (   Vars == []
    ->  Goals = [],
        copy_term(Term, Copy)
    ;   findall(Plain, plain_copy(Term, Vars, Plain), [Copy-Goals])
    ).

plain_copy(Term, Vars, Plain) :-
    variable_goals(Vars, Goals, []),
    copy_term_nat(Term-Goals, Plain).

variable_goals([]) --> [].
variable_goals([Var|Vars]) -->
    (   { get_attrs(Var, Attributes) }
    ->  module_goals(Attributes, Var)
    ;   []
    ),
    variable_goals(Vars).

module_goals([], _) --> [].
module_goals(att(Module, Value, More), Var) -->
    (   { nonvar(Var) }
    ->  []
    ;   { Module == '$fd' }
    ->  '$fd_goals'(Var)
    ;   { current_predicate(Module:attribute_goals/3) },
        Module:attribute_goals(Var)
    ->  []
    ;   [put_attr(Var, Module, Value)]
    ),
    module_goals(More, Var).

%!  frozen(@Term, -Goal)
%   Goal is the conjunction of the goals that wait on the variables of Term.
frozen(Term, Goal) :-
    term_attvars(Term, Attributed),
    maplist(get_attrs, Attributed, Attributes),
    term_variables(Term-Attributes, Vars),
    copy_term(Vars, Copies, Goals),
    maplist(restore, Copies, Vars),
    sort(Goals, Distinct),
    conjunction(Distinct, Goal).

% A copy that attribute_goals//1 has bound must not bind its original.
restore(Copy, Var) :-
    (   var(Copy),
        \+ attvar(Copy)
    ->  Copy = Var
    ;   true
    ).

conjunction([], true).
conjunction([Goal|Goals], Conjunction) :-
    (   Goals == []
    ->  Conjunction = Goal
    ;   Conjunction = (Goal, Rest),
        conjunction(Goals, Rest)
    ).

%!  call_residue_vars(:Goal, -Vars)
%   Calls Goal. Vars are the attributed variables that it made or changed,
%   whether or not Goal can reach them.
call_residue_vars(Goal, Vars) :-
    term_attvars(Goal, Before),
    '$swap_residue'(Outer, [start]),
    call(Goal),
    '$swap_residue'(Changed, Outer),
    (   Outer == []
    ->  true
    ;   append(Changed, Outer, Both),
        '$swap_residue'(_, Both)
    ),
    term_attvars(Goal, After),
    include(var, Before, Unbound),
    term_variables(Unbound, Old),
    term_variables(Old-After, All),
    append(Old, Copied, All),
    reverse(Changed, InOrder),
    append(InOrder, Copied, Candidates),
    include(attvar, Candidates, Attributed),
    term_variables(Attributed, Vars).

% What write_term/2 shows of attributes, under the option attributes(portray).
'$portray_attributes'(att(Module, Value, More), Var) :-
    (   current_predicate(Module:attr_portray_hook/2),
        Module:attr_portray_hook(Value, Var)
    ->  true
    ;   Module == freeze
    ->  print(freeze(Var, Value))
    ;   format('~w = ...', [Module])
    ),
    (   More == []
    ->  true
    ;   write(', '),
        '$portray_attributes'(More, Var)
    ).
