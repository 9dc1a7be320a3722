ferrolog::prolog! {
    :- pred max(int::in, int::in, int::out) is det.
    max(X, Y, X) :- X >= Y.
    max(X, Y, Y) :- X =< Y.

    :- pred pick(list(int)::in, int::out) is semidet.
    pick(List, X) :- List ~== [], candidate(List, X).
    candidate(List, X) :- member(X, List), X > 0.

    :- pred sign(int::out) is det.
    sign(S) :- ( S = -1 ; S = 1 ).

    :- dynamic stock/2.
    :- pred left(atom::in, int::out) is semidet.
    left(Item, Count) :- stock(Item, Count).

    :- pred careful(int::out) is det.
    careful(N) :- catch(between(1, 2, N), _, N = 0).

    :- table reach/1.
    :- pred reach(int::out) is det.
    reach(1).
}

fn main() {}
