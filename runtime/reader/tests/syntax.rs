//! Runs the tables in `syntax/`, whose lines are `text ⟹ term` or `text ⟹ error Kind`.
//!
//! In the text, `⏎`, `␍`, `⇥` and `␠` stand for a newline, a carriage return, a tab and a space. Each specifier, from
//! `fy` to `xf`, is also an operator of that kind.

mod common;

use ferrolog_reader::{Operators, Specifier, Syntax, read_term};

fn check(table: &str, mut operators: Operators, syntax: Syntax) {
    for name in ["fy", "fx", "xfy", "yfx", "xfx", "yf", "xf"] {
        operators.set(9, Specifier::from_name(name).unwrap(), name);
    }
    let mut wrong = Vec::new();
    for line in table.lines().filter(|line| !line.is_empty() && !line.starts_with("# ")) {
        let (text, expected) = line.split_once('⟹').unwrap();
        let text = text.trim().replace('⏎', "\n").replace('␍', "\r").replace('⇥', "\t").replace('␠', " ");
        let actual = match read_term(&text, &operators, syntax) {
            Ok(term) => common::canonical(&term),
            Err(error) => format!("error {:?}", error.kind),
        };
        if actual != expected.trim() {
            wrong.push(format!("{line}, but got {actual}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn iso() {
    check(include_str!("syntax/both.txt"), Operators::gnu(), Syntax::iso());
    check(include_str!("syntax/iso.txt"), Operators::gnu(), Syntax::iso());
}

#[test]
fn swi() {
    check(include_str!("syntax/both.txt"), Operators::swi(), Syntax::default());
    check(include_str!("syntax/swi.txt"), Operators::swi(), Syntax::default());
}
