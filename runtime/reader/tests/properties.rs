//! Properties that hold of any text, tried on seeded jumbles of awkward fragments.

mod common;

use std::sync::Arc;

use ferrolog_reader::{
    ClauseEnd, Diagnostic, Node, Operators, Source, Specifier, Syntax, chars, read_clause, read_number, read_term,
};

const FRAGMENTS: &str = "a¦f(¦X¦_¦(¦)¦[¦]¦{¦}¦,¦|¦.¦. ¦.\n¦ ¦ ¦\n¦\r\n¦'¦''¦\"¦`¦\\¦\\x41¦\\u¦0'¦0x¦1¦16¦1.5¦e¦Inf¦r\
                         ¦-¦=¦*¦/¦/*¦*/¦%¦:-¦\\+¦!¦;¦mod¦dynamic¦é¦→¦“¦\u{a0}¦\u{feff}¦\0¦#!";

/// Texts of up to `longest` fragments, each in every syntax.
fn samples(longest: usize) -> impl Iterator<Item = (String, Syntax)> {
    let fragments: Vec<_> = FRAGMENTS.split('¦').collect();
    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    let mut below = move |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    let verbatim = Syntax { character_escapes: false, ..Syntax::default() };
    (0..20_000).flat_map(move |_| {
        let text: String = (0..=below(longest)).map(|_| fragments[below(fragments.len())]).collect();
        [Syntax::default(), Syntax::iso(), verbatim].map(|syntax| (text.clone(), syntax))
    })
}

#[test]
fn any_text_gives_terms_or_messages() {
    let mut operators = Operators::swi();
    operators.set(200, Specifier::Yf, "!");
    operators.set(700, Specifier::Xf, "mod");
    for (text, syntax) in samples(12) {
        let source = Arc::new(Source::new("x.pl", text.as_str()));
        let (mut offset, mut before) = (0, 0);
        while let Some(result) = read_clause(&text, &mut offset, &operators, syntax) {
            assert!(offset > before, "no progress in {text:?}");
            match result {
                Ok(term) => {
                    assert!(!common::canonical(&term).is_empty());
                    assert!(term.spans.iter().all(|span| text[..offset].get(span.start..span.end).is_some()));
                }
                Err(error) => assert!(Diagnostic::syntax(source.clone(), &error).to_string().contains('^')),
            }
            before = offset;
        }
    }
}

#[test]
fn a_number_reads_the_same_as_a_term() {
    for (text, syntax) in samples(4) {
        if let Ok(number) = read_number(&text, syntax) {
            assert_eq!(read_term(&text, &Operators::swi(), syntax).unwrap().nodes, [number], "{text:?}");
        }
    }
}

#[test]
fn a_stream_finds_the_same_end_as_a_text() {
    let operators = Operators::swi();
    for (text, syntax) in samples(5) {
        let text = text + " .\n'next'.\n";
        let mut offset = 0;
        if let Some(Ok(_)) = read_clause(&text, &mut offset, &operators, syntax) {
            let mut clause = ClauseEnd::new(syntax);
            assert!(text.chars().any(|c| clause.feed(c)), "{text:?}");
            assert_eq!(clause.text(), &text[..offset]);
        }
    }
}

#[test]
fn an_iso_stream_gives_up_a_quote_at_the_end_of_its_line() {
    for text in ["a('x). \nb.\n", "a('x\\\\\n). \nb.\n"] {
        let mut clause = ClauseEnd::new(Syntax::iso());
        assert!(text.chars().any(|c| clause.feed(c)) && !clause.text().contains('b'), "{text:?}");
    }
}

#[test]
fn quotes_are_needed_exactly_when_the_bare_name_reads_differently() {
    for (name, syntax) in samples(3) {
        let text = format!("f({name} )");
        let bare = read_term(&text, &Operators::empty(), syntax);
        let reads_back = bare.is_ok_and(|term| term.nodes.len() == 2 && term.nodes[0] == Node::Atom((&name).into()));
        assert_eq!(chars::atom_needs_quotes(&name), !reads_back, "{name:?}");
    }
}
