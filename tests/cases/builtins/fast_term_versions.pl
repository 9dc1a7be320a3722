% What version 1 of the format has stored stays readable, and a version that is not known is refused.

main :-
    fast_term_serialized(Term, "serialized(1,f([],'[]',[1.5],\"s\"),[])"),
    print(Term), nl,
    catch(fast_term_serialized(_, "serialized(2,a,[])"), error(Error, _), true),
    print(Error), nl.
