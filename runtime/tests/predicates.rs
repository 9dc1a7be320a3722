//! Keeps `docs/predicates.md` in step with the table of built-ins and the exports of the libraries.

use std::collections::{BTreeMap, BTreeSet};

use ferrolog_runtime::absent::ABSENT;
use ferrolog_runtime::database::is_iso_core;
use ferrolog_runtime::every_package;
use ferrolog_runtime::load::library_exports;
use ferrolog_runtime::package::Package;

const UPDATE: &str = "FERROLOG_UPDATE=1 cargo test -p ferrolog-runtime --test predicates";

/// The arities of each name.
#[derive(Default)]
struct Predicates(BTreeMap<String, BTreeSet<usize>>);

impl Predicates {
    /// Adds a predicate, unless it is one of the system's own helpers.
    fn add(&mut self, name: &str, arity: usize) {
        if !name.starts_with('$') {
            self.0.entry(name.to_owned()).or_default().insert(arity);
        }
    }

    /// A paragraph with a line for each initial letter, and one for the symbols.
    fn paragraph(&self) -> String {
        let mut lines: BTreeMap<Option<char>, Vec<String>> = BTreeMap::new();
        for (name, arities) in &self.0 {
            let arities: Vec<String> = arities.iter().map(usize::to_string).collect();
            let initial = name.chars().next().filter(char::is_ascii_alphabetic);
            lines.entry(initial).or_default().push(format!("`{name}/{}`", arities.join(",")));
        }
        lines.into_values().map(|line| line.join(", ")).collect::<Vec<_>>().join(",\n")
    }
}

fn page() -> String {
    let (mut core, mut other, mut libraries) = (Predicates::default(), Predicates::default(), BTreeMap::new());
    let mut built_in =
        |name: &str, arity| if is_iso_core(name, arity) { &mut core } else { &mut other }.add(name, arity);
    every_package().flat_map(Package::builtins).for_each(|builtin| built_in(builtin.name(), builtin.arity()));
    for entry in
        every_package().flat_map(|package| package.libraries).filter(|library| !library.name.starts_with("clpfd/"))
    {
        let (library, on_demand, exports) = (entry.name, entry.autoload, library_exports(entry));
        let note = if on_demand { "" } else { "Needs `use_module/1`.\n\n" };
        for (name, arity) in exports {
            match library.starts_with("system/") {
                true => built_in(&name, arity),
                false => libraries.entry((library, note)).or_insert_with(Predicates::default).add(&name, arity),
            }
        }
    }
    let mut page = format!(
        "# Predicates\n\n\
         Every predicate that ferrolog provides. They behave as in SWI-Prolog 9, but for what\n\
         [language.md](language.md) lists. A nonterminal is listed with its two extra arguments.\n\n\
         This page is generated from the code, by `{UPDATE}`.\n\n\
         ## ISO core\n\nA program cannot redefine these.\n\n{}\n\n\
         ## Other built-ins\n\n{}\n\n\
         ## Libraries\n\nUnless it says otherwise, a library is loaded when one of its predicates is first needed.\n\n",
        core.paragraph(),
        other.paragraph(),
    );
    for ((library, note), predicates) in libraries {
        page += &format!("### {library}\n\n{note}{}\n\n", predicates.paragraph());
    }
    page += "## Absent\n\nUsing one of these raises an existence error that names the feature.\n\n\
             | Feature | Libraries | Predicates |\n| --- | --- | --- |\n";
    let cell = |names: &[&str]| names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    for absent in ABSENT {
        page += &format!("| {} | {} | {} |\n", absent.feature, cell(absent.libraries), cell(absent.predicates));
    }
    page
}

#[test]
fn the_list_of_predicates_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/predicates.md");
    if std::env::var_os("FERROLOG_UPDATE").is_some() {
        std::fs::write(path, page()).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == page(), "docs/predicates.md is out of date; run {UPDATE}");
}

#[test]
fn every_built_in_states_its_effects() {
    let silent: Vec<_> = every_package()
        .flat_map(Package::builtins)
        .filter(|builtin| builtin.effects.is_all())
        .map(|it| it.signature)
        .collect();
    assert_eq!(silent, [""; 0]);
}
