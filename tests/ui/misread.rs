#![deny(warnings)]

ferrolog::prolog! {
    half(X, Y) :- Y is X // 2,
        + 1.
}

ferrolog::prolog! {
    operators([+, //, mod,
        rem]).
}

ferrolog::prolog! {
    letters("\x41b").
}

ferrolog::prolog! {
    a. % an "unclosed quote
    b. % swallows" this line
}

ferrolog::prolog! {
    same(Left, Lfet) :- Left = 1.
}

fn main() {}
