//! The solutions of the queens puzzle as a lazy iterator.

ferrolog::prolog! {
    /// The column of the queen in each row.
    :- pred queens(int::in, list(int)::out) is nondet.
    queens(N, Queens) :- numlist(1, N, Columns), place(Columns, [], Queens).

    place([], Queens, Queens).
    place(Free, Placed, Queens) :-
        select(Queen, Free, Rest),
        ~+ attacks(Queen, 1, Placed),
        place(Rest, [Queen|Placed], Queens).

    attacks(Queen, Distance, [Other|_]) :- abs(Queen - Other) =:= Distance.
    attacks(Queen, Distance, [_|Others]) :- Next is Distance + 1, attacks(Queen, Next, Others).
}

fn main() -> Result<(), ferrolog::Error> {
    assert_eq!(queens(8).count(), 92);
    // Only as much of the search runs as this one board needs.
    for column in queens(12).next().transpose()?.unwrap_or_default() {
        println!("{}", (1..=12).map(|at| if at == column { " Q" } else { " ." }).collect::<String>());
    }
    Ok(())
}
