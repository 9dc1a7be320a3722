ferrolog::prolog! {
    :- pred p(number::in) is det.
    :- pred p(int::inout) is det.
    :- pred p(int) is det.
    :- pred p(int::in) is sometimes.
    :- pred p(int::in).
    :- pred p(int::in) is det as one, two.
    :- pred p("Vec<"::in) is det as q.
    :- pred p(int::in) is det as "two words"atom.
    :- pred p(int::in) is det.
    :- pred p(float::in) is det.
    p(_).
}

mod hidden {
    ferrolog::prolog! {
        :- pred secret is det as private.
        secret.
    }
}

#[derive(ferrolog::ToTerm)]
enum Clash {
    Leaf,
    #[prolog(name = "leaf")]
    Tip,
}

fn main() {
    let _ = hidden::secret();
}
