//! Tokens must mean what the same text means to the reader.

use crate::{Outcome, all, term};

ferrolog::prolog! {
    // A comment may stand where no operator could.
    :- op(700, xfx, ===>).

    /// Doc comments go to the function.
    :- pred sample(term::out) is multi.
    sample([f(a), - (1), -(1), - 1, -1, 3 -1, a- -1]).  % so may Prolog comments // "of any" (kind)
    sample((~+ a, b ~= c, d =~= e, f ~== g, 1 /~ 2, 3 ~/ 4, ~ 5)).
    sample([7 / / 2, (a + b) / / -c, a / b / c, "//"atom]).
    sample(["New York"atom, "it's"atom, "[]"atom, 'x', '\'', "~w\n\"\\", r"\n", "\u{e9}\x41 \0"]).
    sample([0'a, 0xff, 0b11, 0o17, 1_000_000, 1.5e3, 1.0Inf, 123456789012345678901234567890]).
    sample([{a, b}, [H|H], (p :- q ; r -> s), // after a comma
            a ===> b, x:y:z, /* anywhere */ é]) :- H = h.
    sample(X) :- X = 1.
    sample(X) :- X =.. [g, 2].
}

#[test]
fn tokens_are_read_as_prolog() {
    let expected = [
        "[f(a), - (1), -(1), - 1, -1, 3 -1, a- -1]",
        r"\+ a, b \= c, d =\= e, f \== g, 1 /\ 2, 3 \/ 4, \ 5",
        "[7 // 2, (a + b) // -c, a / b / c, //]",
        r#"['New York', 'it''s', '[]', x, '\'', "~w\n\"\\", "\\n", "éA \0\"]"#,
        "[97, 255, 3, 15, 1000000, 1500.0, 1.0Inf, 123456789012345678901234567890]",
        "[{a, b}, [h|h], (p :- q ; r -> s), ===>(a, b), x:y:z, é]",
        "1",
        "g(2)",
    ];
    assert_eq!(all(sample()), expected.map(term));
}

#[test]
fn tokens_may_come_from_another_macro() -> Outcome {
    macro_rules! scaled {
        ($name:ident, $factor:expr, $($more:tt)*) => {
            ferrolog::prolog! {
                :- pred $name(int::in, int::out) is det.
                $name(X, Y) :- offset(Z), Y is X * $factor + Z.
                $($more)*
            }
        };
    }
    scaled!(triple, 1 + 2, offset(-1). % a comment
    );
    assert_eq!(triple(5)?, 14);
    Ok(())
}

#[test]
fn a_raw_string_takes_all_of_prolog() -> Outcome {
    ferrolog::prolog!(
        r#"
        :- pred word(codes::in, atom::out) is semidet.
        word(Codes, Word) :- phrase(word(Word), Codes), !.  % it's a grammar
        word('Yes!') --> `y\x65\s`, \+ [_].
        word(pred) --> [0'\n].
    "#
    );
    assert_eq!((word("yes")?, word("\n")?, word("yes?")?), (Some("Yes!".into()), Some("pred".into()), None));
    Ok(())
}
