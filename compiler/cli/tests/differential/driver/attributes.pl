
% A variable with the attribute `noisy` says when it is bound. The attribute says how often that succeeds.
noisy:attr_unify_hook(Solutions, _) :-
    write(bound),
    system:between(1, Solutions, Solution),
    write(Solution).
