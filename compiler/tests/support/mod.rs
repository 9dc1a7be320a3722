//! Compiles the text of a program.

use ferrolog_compiler::Roots;
use ferrolog_compiler::dump::Stage;
use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::{Machine, Options};

/// A program started by `main/0`, as it is after a stage.
pub fn dump(stage: &str, text: &str) -> String {
    let mut m = Machine::new(&Options::default()).unwrap();
    m.start_rehearsal();
    m.consult_text("test.pl", text.to_owned(), ModuleId::USER).unwrap();
    let rehearsal = m.finish_rehearsal();
    assert_eq!((m.loader.syntax_errors, m.loader.errors), (0, 0));
    let main = m.atom("main");
    let roots = Roots::Goal(m.store(main));
    Stage::named(stage).unwrap().dump(&mut m, &rehearsal, &roots)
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
