ferrolog::prolog! {
    :- pred double(int::in, int::out) is det.
    double(X, Y) :- Y is X 2.
    spaced(X) :- atom (X).
}

ferrolog::prolog!(r#"
    half(X, Y) :-
        Y is X // .
"#);

fn main() {
    let _ = double(1);
}
