struct Opaque;

ferrolog::prolog! {
    :- pred double(int::in, int::out) is det.
    double(X, Y) :- Y is 2 * X.

    :- pred keep(Opaque::in) is det.
    keep(_).
}

fn main() {
    let _ = double("two");
}
