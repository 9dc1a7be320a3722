//! What comes with a term, what the flags do, and how reading goes on from clause to clause.

mod common;

use common::canonical;
use ferrolog_reader::{Node, Operators, Parsed, Quoted, Specifier, Syntax, read_clause, read_number, read_term};

fn term(text: &str) -> Parsed<'_> {
    read_term(text, &Operators::swi(), Syntax::default()).unwrap()
}

/// Each clause of the text, or the name of its error.
fn clauses(text: &str, syntax: Syntax) -> Vec<String> {
    let (operators, mut offset) = (Operators::swi(), 0);
    std::iter::from_fn(|| read_clause(text, &mut offset, &operators, syntax))
        .map(|result| result.map_or_else(|error| error.kind.name().to_owned(), |term| canonical(&term)))
        .collect()
}

#[test]
fn a_span_covers_the_whole_subterm() {
    let text = " (a + b) * f(-1, [X|T]) . ";
    let parsed = term(text);
    let pieces: Vec<_> = parsed.spans.iter().map(|span| &text[span.start..span.end]).collect();
    assert_eq!(pieces, ["a", "b", "a + b", "-1", "X", "T", "[X|T]", "f(-1, [X|T])", "(a + b) * f(-1, [X|T])"]);
    assert_eq!(parsed.span, parsed.spans[8]);
}

#[test]
fn variables_are_shared_by_name_except_the_anonymous() {
    let variables = term("f(X, _, _Y, X, _)").variables;
    let summary: Vec<_> = variables.iter().map(|v| (v.name, v.occurrences, v.first.start)).collect();
    assert_eq!(summary, [("X", 2, 2), ("_", 1, 5), ("_Y", 1, 8), ("_", 1, 15)]);

    let many: String = (0..100).map(|n| format!("V{n},")).collect();
    let text = format!("[{many}{many}end]");
    assert_eq!(term(&text).variables.iter().map(|v| v.occurrences).collect::<Vec<_>>(), [2; 100]);
}

#[test]
fn flags_give_quoted_text_its_meaning() {
    let read = |meaning| clauses(r#""aé". ""."#, Syntax { double_quotes: meaning, ..Syntax::default() });
    assert_eq!(read(Quoted::Codes), ["[97,233]", "[]"]);
    assert_eq!(read(Quoted::Chars), ["[a,é]", "[]"]);
    assert_eq!(read(Quoted::Atom), ["aé", "''"]);
    assert_eq!(read(Quoted::String), [r#""aé""#, r#""""#]);
    let verbatim = Syntax { character_escapes: false, ..Syntax::default() };
    assert_eq!(clauses(r"'a\n\'. 0'\ .", verbatim), [r"'a\\n\\'", "92"]);
}

#[test]
fn reading_goes_on_after_an_error() {
    for syntax in [Syntax::default(), Syntax::iso()] {
        let read = |text| clauses(text, syntax);
        assert_eq!(read("a b. c. f(. d. % end"), ["operator_expected", "c", "end_of_clause", "d"]);
        assert_eq!(read("a('\\q. '). b."), ["undefined_char_escape", "b"]);
        assert_eq!(read("a('x).\nb.\nc('y').\n"), ["end_of_file_in_quoted", "b", "c(y)"]);
        assert_eq!(read("a(\"x).\nb."), ["end_of_file_in_quoted", "b"]);
        assert_eq!(read("a. b"), ["a", "end_of_file"]);
        assert_eq!(read("a. /* b."), ["a", "end_of_file_in_block_comment"]);
    }
}

#[test]
fn the_offset_stops_just_past_the_dot() {
    let mut offset = 0;
    read_clause("a. b.", &mut offset, &Operators::empty(), Syntax::default());
    assert_eq!(offset, 2);
}

#[test]
fn operators_can_be_changed() {
    let mut operators = Operators::iso();
    operators.set(200, Specifier::Xf, "!");
    operators.set(300, Specifier::Xfx, "!");
    let read = |text| canonical(&read_term(text, &operators, Syntax::default()).unwrap());
    assert_eq!([read("a ! b"), read("a ! = b"), read("[a !]")], ["!(a,b)", "=(!(a),b)", "[!(a)]"]);

    operators.set(0, Specifier::Yfx, "!");
    assert_eq!((operators.infix("!"), operators.is_operator("!")), (None, true));
    operators.set(0, Specifier::Yf, "!");
    assert!(!operators.is_operator("!"));
    assert_eq!(operators.iter().count(), Operators::iso().iter().count());
}

#[test]
fn numbers_from_text() {
    let swi = |text| read_number(text, Syntax::default()).ok();
    let iso = |text| read_number(text, Syntax::iso()).ok();
    assert_eq!(swi(" /* c */\n-12"), Some(Node::Int(-12)));
    assert_eq!(swi("+1.5"), Some(Node::Float(1.5)));
    assert_eq!(swi("-9223372036854775808"), Some(Node::Int(i64::MIN)));
    assert!(matches!(swi("9223372036854775808"), Some(Node::Big(big)) if big.value() == (1_u64 << 63).into()));
    assert_eq!((swi("- 1"), iso("- 1")), (None, Some(Node::Int(-1))));
    for text in ["", "-", "1 ", "1.", "1a", "a", "--1", "0'", "(1)"] {
        assert_eq!((swi(text), iso(text)), (None, None), "{text:?}");
    }
}

#[test]
fn size_and_depth_are_unlimited() {
    const N: usize = 200_000;
    for (open, close, nodes_each) in [("f(", ")", 1), ("[", "]", 2), ("- ", "", 1), ("a,", "", 2), ("", "+a", 2)] {
        let text = format!("{}x{}", open.repeat(N), close.repeat(N));
        assert_eq!(term(&text).nodes.len(), N * nodes_each + 1, "{open}x{close}");
    }
    let list = format!("[{}0]", "0,".repeat(N));
    assert_eq!(term(&list).nodes.last(), Some(&Node::List { len: N as u32 + 1 }));
}
