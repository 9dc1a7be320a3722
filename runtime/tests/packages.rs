//! What a machine without any package can do.

use ferrolog_runtime::load::inference::Inference;
use ferrolog_runtime::load::{catalogue, complete_library, is_autoloaded, library};
use ferrolog_runtime::native::Program;
use ferrolog_runtime::package::Package;
use ferrolog_runtime::{INTERPRETER, Options, new_machine};

static BARE: Program = Program::empty(&[]);

/// The runtime calls the standard libraries unasked, so the compiler cannot know which packages those calls would need.
#[test]
fn the_standard_libraries_need_no_package() {
    let mut m = new_machine(&Options::default(), &BARE).unwrap();
    for entry in catalogue(&m) {
        let module = library(&mut m, entry.name).unwrap().unwrap();
        complete_library(&mut m, module).unwrap();
    }
    let mut inference = Inference::default();
    for id in m.database.predicates() {
        let predicate = m.database.predicate(id);
        if predicate.clauses().next().is_some() {
            let (module, functor) = (predicate.module, predicate.functor);
            inference.add_predicate(&mut m, module, functor);
        }
    }
    let mut whole = new_machine(&Options::default(), &INTERPRETER).unwrap();
    let undefined = inference.undefined.iter().map(|cause| (m.atoms.name(cause.goal.name()), cause.goal.arity()));
    let builtins: Vec<_> = whole.packages().flat_map(Package::builtins).map(|it| (it.name(), it.arity())).collect();
    let is_packaged = |&(name, arity): &_| builtins.contains(&(name, arity)) || is_autoloaded(&mut whole, name, arity);
    let packaged: Vec<_> = undefined.filter(is_packaged).collect();
    // This one is called only for a variable that the solver has constrained.
    assert_eq!(packaged, [("$fd_goals", 3)]);
}
