//! Compiles the text of a program.

use ferrolog_compiler::Roots;
use ferrolog_compiler::dump::Stage;
use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::load::rehearsal::{finish_rehearsal, start_rehearsal};
use ferrolog_runtime::load::{Loader, consult_text};
use ferrolog_runtime::{Dialect, Options, new_machine};

/// A program started by `main/0`, as it is after a stage. It may begin with the comment `% traditional`.
pub fn dump(stage: &str, text: &str) -> String {
    let dialect = if text.starts_with("% traditional") { Dialect::Traditional } else { Dialect::Swi };
    let mut m = new_machine(&Options { dialect, ..Options::default() }, &ferrolog_runtime::INTERPRETER).unwrap();
    start_rehearsal(&mut m);
    consult_text(&mut m, "test.pl", text.to_owned(), ModuleId::USER).unwrap();
    let rehearsal = finish_rehearsal(&mut m);
    assert_eq!((Loader::of(&m).syntax_errors, Loader::of(&m).errors), (0, 0));
    let main = m.atom("main");
    let roots = Roots::Goal(m.store(main));
    Stage::named(stage).unwrap().dump(&mut m, &rehearsal, &roots, None)
}

/// The functions that a program started by `main/0` is compiled to, formatted, each with its path.
pub fn functions(text: &str) -> Vec<(String, String)> {
    let file = syn::parse_file(&dump("rust", text)).unwrap();
    functions_among(&file.items, "")
}

fn functions_among(items: &[syn::Item], prefix: &str) -> Vec<(String, String)> {
    let functions = |item: &syn::Item| match item {
        syn::Item::Fn(function) => {
            let file = syn::File { items: vec![item.clone()], ..syn::parse_str("").unwrap() };
            vec![(format!("{prefix}{}", function.sig.ident), prettyplease::unparse(&file))]
        }
        syn::Item::Mod(module) => functions_among(&module.content.as_ref().unwrap().1, &format!("{}::", module.ident)),
        _ => Vec::new(),
    };
    items.iter().flat_map(functions).collect()
}
