//! Compiles the text of a program.

use ferrolog_compiler::{Level, Plan, Roots};
use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::{Machine, Options};

/// The functions that a program started by `main/0` is compiled to, formatted, each with its name.
pub fn functions(text: &str) -> Vec<(String, String)> {
    let mut m = Machine::new(&Options::default()).unwrap();
    m.start_recording();
    m.consult_text("test.pl", text.to_owned(), ModuleId::USER).unwrap();
    let recording = m.finish_recording();
    assert_eq!((m.loader.syntax_errors, m.loader.errors), (0, 0));
    let main = m.atom("main");
    let roots = Roots::Goal(m.store(main));
    let items = Plan::new(&mut m, &recording, &roots, Level::Direct).emit(&mut m, &recording).items;
    let file: syn::File = syn::parse2(items).unwrap();
    let function = |item: &syn::Item| {
        let syn::Item::Fn(function) = item else { return None };
        Some((
            function.sig.ident.to_string(),
            prettyplease::unparse(&syn::File { items: vec![item.clone()], ..file.clone() }),
        ))
    };
    file.items.iter().filter_map(function).collect()
}
