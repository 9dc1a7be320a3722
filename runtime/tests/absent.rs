//! Keeps the table of absent features in step with what is defined.

use std::collections::BTreeSet;

use ferrolog_runtime::absent::{ABSENT, of_predicate};
use ferrolog_runtime::every_package;
use ferrolog_runtime::load::library_exports;

/// The built-ins of SWI-Prolog 9.0.4 that ferrolog lacks, one `Name/Arity` on each line.
const LACKING: &str = include_str!("absent.txt");

/// The names and arities that a program can call without loading anything.
fn defined() -> BTreeSet<(Box<str>, usize)> {
    let builtins = every_package().flat_map(|package| package.builtins()).map(|it| (it.name().into(), it.arity()));
    let libraries = every_package().flat_map(|package| package.libraries).filter(|library| library.autoload);
    builtins.chain(libraries.flat_map(library_exports)).collect()
}

#[test]
fn each_built_in_that_is_lacking_names_its_feature() {
    let defined = defined();
    for line in LACKING.lines() {
        let (name, arity) = line.rsplit_once('/').unwrap();
        assert!(!defined.contains(&(name.into(), arity.parse().unwrap())), "{line} is defined");
        assert!(of_predicate(name).is_some(), "{line} names no feature");
    }
}

#[test]
fn nothing_that_is_defined_is_called_absent() {
    let is_absent = |name: &str| ABSENT.iter().any(|absent| absent.predicates.contains(&name));
    assert_eq!(defined().into_iter().filter(|(name, _)| is_absent(name)).collect::<Vec<_>>(), []);
    let libraries = every_package().flat_map(|package| package.libraries).map(|library| library.name);
    let listed: Vec<_> = libraries.filter(|name| ABSENT.iter().any(|absent| absent.libraries.contains(name))).collect();
    assert_eq!(listed, [""; 0]);
}
