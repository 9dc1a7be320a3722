//! Source files: their encodings, and the messages that quote them.

use std::sync::Arc;

use ferrolog_reader::{DecodeError, Diagnostic, Operators, Source, Span, Syntax, decode_source, read_clause};

#[test]
fn encodings_agree() {
    let text = "café(x).\n";
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<_>>();
    for text_saved in [text.to_owned(), format!("\u{feff}{text}")] {
        for bytes in [utf16(&text_saved, u16::to_le_bytes), utf16(&text_saved, u16::to_be_bytes), text_saved.into()] {
            assert_eq!(decode_source(&bytes).unwrap(), text);
        }
    }
    assert_eq!(decode_source(b"caf\xe9(x).\r").unwrap(), text);
    assert_eq!(decode_source(b"\x80\x93\x94\x9f\xa0").unwrap(), "€“”Ÿ\u{a0}");
    assert_eq!(decode_source(b"\x81\x8d\x8f\x90\x9d").unwrap(), "\u{81}\u{8d}\u{8f}\u{90}\u{9d}");
    assert_eq!(decode_source(b"\xff\xfe\x3d\xd8\x00\xde").unwrap(), "\u{1f600}");
}

#[test]
fn undecodable_files_are_named_for_what_they_are() {
    assert_eq!(decode_source(b"\xef\xbb\xbfa.\n\xe9"), Err(DecodeError::InvalidUtf8 { line: 2 }));
    assert_eq!(decode_source(b"\xff\xfea\0b"), Err(DecodeError::InvalidUtf16));
    assert_eq!(decode_source(b"\xfe\xff\xd8\x3d\0a"), Err(DecodeError::InvalidUtf16));
    assert_eq!(decode_source(b"\xff\xfe\0\0a\0\0\0"), Err(DecodeError::Utf32));
    assert_eq!(decode_source(b"\x7fELF\x02\0\xc0"), Err(DecodeError::Binary));
}

#[test]
fn positions_count_characters_from_one() {
    let source = Source::new("x.pl", "é.\r\nb.\n");
    assert_eq!([0, 2, 5, 8, 99].map(|offset| source.line_column(offset)), [(1, 1), (1, 2), (2, 1), (3, 1), (3, 1)]);
    assert_eq!([0, 4, 5, 8, 99].map(|offset| source.line(offset)), [1, 1, 2, 3, 3]);
}

fn first_error(text: &str) -> String {
    let error = read_clause(text, &mut 0, &Operators::swi(), Syntax::default()).unwrap().unwrap_err();
    Diagnostic::syntax(Arc::new(Source::new("x.pl", text)), &error).to_string()
}

#[test]
fn a_message_quotes_the_line() {
    let expected = "\
error: syntax error: a variable cannot take arguments
 --> x.pl:2:6
  |
2 |     日本, Goal(x).
  |           ^^^^
  = help: start the name with a lower-case letter, or use call/N";
    assert_eq!(first_error("a :-\r\n\t日本, Goal(x).\r\n"), expected);
    assert_eq!(Diagnostic::warning("odd").with_hint("look").to_string(), "warning: odd\n  = help: look");
}

#[test]
fn pasted_characters_are_named() {
    assert!(first_error("write(“hi”).").starts_with("error: syntax error: curly quote “ (U+201C)"));
    assert!(first_error("a :-\u{a0}b.").starts_with("error: syntax error: non-breaking space (U+00A0)"));
    assert!(first_error("a\u{200b}.").starts_with("error: syntax error: invisible character (U+200B)"));
}

#[test]
fn a_huge_line_is_clipped() {
    let source = Arc::new(Source::new("x.pl", "é".repeat(10_000)));
    let message = Diagnostic::error("long").at(source, Span { start: 10_000, end: 20_000 }).to_string();
    let lines: Vec<_> = message.lines().collect();
    assert_eq!(lines[3], format!("1 | ...{}...", "é".repeat(200)));
    assert_eq!(lines[4], format!("  | {}{}", " ".repeat(103), "^".repeat(100)));
}
