ferrolog::prolog! {
    :- pred size(list(int)::in, int::out) is det.
    size(List, Size) :- lenght(List, Size).
    ask(Answer) :- oracle(Answer).
}

ferrolog::prolog! {
    :- pred missing(int::in) is semidet.
}

fn main() {}
