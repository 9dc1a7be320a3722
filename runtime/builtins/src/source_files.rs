//! `source_file_property/2`.

use ferrolog_engine::database::{FileId, Place};
use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_loader::{Loader, file_atom};
use ferrolog_term::{Solved, Term, names};

pub(crate) const BUILTINS: &[Builtin] = &[
    // The time of a file differs between a build and its executable.
    Builtin::nondet("source_file_property(-,?)", source_file_property)
        .does(Effects::READS_CLAUSES.and(Effects::VARIES)),
];

fn source_file_property(m: &mut Machine, arguments: &[Term]) -> Solved {
    let files: Vec<FileId> = Loader::of(m).files().filter(|(_, file)| !file.is_library).map(|(id, _)| id).collect();
    let mut solutions = Vec::new();
    for file in files {
        let name = file_atom(m, file);
        if m.can_unify(name, arguments[0]) {
            for property in properties(m, file) {
                if m.can_unify(property, arguments[1]) {
                    solutions.push(m.cons(name, property));
                }
            }
        }
    }
    let pattern = m.cons(arguments[0], arguments[1]);
    m.solutions(pattern, &solutions)
}

fn file_and_line(m: &mut Machine, place: Place) -> [Term; 2] {
    [file_atom(m, place.file), Term::int(place.line.into())]
}

fn properties(m: &mut Machine, id: FileId) -> Vec<Term> {
    let inclusions = Loader::of(m).files().flat_map(|(_, file)| file.history.inclusions.iter().copied());
    let inclusions: Vec<(FileId, Place)> = inclusions.collect();
    let file = Loader::of(m).file(id);
    let (history, module, is_loaded) = (file.history.clone(), file.module, file.loaded);
    let mut found = Vec::new();
    if is_loaded {
        let (modified, source) = (m.float(history.modified), m.atom("file"));
        found.extend([m.term("modified", &[modified]), m.term("source", &[source])]);
        found.extend(module.map(|module| m.heap.term("module", &[m.database.module(module).name.into()])));
        for (module, place) in history.contexts {
            let place = place.map(|place| file_and_line(m, place));
            let location = place.map_or(names::USER.into(), |place| m.structure(names::COLON, place));
            found.push(m.heap.term("load_context", &[m.database.module(module).name.into(), location, Term::NIL]));
        }
    }
    for (included, place) in inclusions {
        if place.file == id {
            let parts =
                [file_atom(m, included), m.heap.float(m.extensions.get::<Loader>().file(included).history.modified)];
            found.push(m.term("includes", &parts));
        }
        if included == id {
            let place = file_and_line(m, place);
            found.push(m.term("included_in", &place));
        }
    }
    if is_loaded {
        let clauses = m.database.predicates().flat_map(|predicate| m.database.predicate(predicate).clauses());
        let clauses = Term::count(clauses.filter(|clause| clause.owner == Some(id)).count());
        found.extend([
            m.term("load_count", &[Term::count(history.loads as usize)]),
            m.term("number_of_clauses", &[clauses]),
        ]);
    }
    if Loader::of(m).is_being_reloaded(id) {
        found.push(m.atom("reloading"));
    }
    found
}
