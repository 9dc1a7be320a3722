//! Compiling the libraries, each as a unit of its own, and writing their [`Interface`](super::Interface) as Rust.

use std::collections::BTreeSet;

use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::load::library;
use ferrolog_runtime::load::rehearsal::{finish_rehearsal, start_rehearsal};
use ferrolog_runtime::native::Numbers;
use ferrolog_runtime::{Functor, INTERPRETER, Machine, Options, new_machine};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{Linkage, crate_name};
use crate::emit::{self, LibraryUnit, SharedProcedure};
use crate::ir::ProcedureId;
use crate::program::{Claim, GENERATED_MODULE, Program};
use crate::{Export, Given, Level, Plan, Roots, executable};

/// The name of a library, and the calls to compile it for, with white space between them.
///
/// In a call such as `append(+?,?,-)` each argument lists what it may be: `+` for bound, `?` for anything and `-` for a
/// new variable. The call stands for all the combinations.
pub type Wanted = (&'static str, &'static str);

/// What the libraries so far have taken.
#[derive(Default)]
struct Taken {
    atoms: Vec<String>,
    end: Numbers,
}

/// The items of a crate that has a module for each library, and these statics:
///
/// - `INTERFACE`, the [`Interface`](super::Interface) of them all;
/// - `LIBRARIES`, a list of their units for the runtime.
///
/// # Panics
/// If `wanted` names a library or a predicate that does not exist, or a library that programs can add to.
pub fn compile(wanted: &[Wanted]) -> TokenStream {
    let (mut taken, mut modules, mut names, mut rows) = (Taken::default(), Vec::new(), Vec::new(), Vec::new());
    for &(name, calls) in wanted {
        let (name, source, row) = compile_library(name, calls, &mut taken);
        modules.push(source);
        names.push(name);
        rows.push(row);
    }
    let (atoms, end) = (taken.atoms, emit::numbers(taken.end));
    quote! {
        #(pub mod #names { #modules })*

        pub static LIBRARIES: &[&Precompiled] = &[#(&#names::LIBRARY),*];

        /// What a build must know of the libraries.
        pub static INTERFACE: Interface = Interface { atoms: &[#(#atoms),*], end: #end, libraries: &[#(#rows),*] };
    }
}

/// The name of a library's crate, its contents, and its row in the interface.
fn compile_library(name: &str, calls: &str, taken: &mut Taken) -> (Ident, TokenStream, TokenStream) {
    let m = &mut *new_machine(&Options::default(), &INTERPRETER).expect("there is memory for a machine");
    let module = library(m, name).ok().flatten().unwrap_or_else(|| panic!("there is no library({name})"));
    start_rehearsal(m);
    let rehearsal = finish_rehearsal(m);
    let exports = calls.split_whitespace().flat_map(|call| exports(m, module, call)).collect();
    let mut plan = Plan::new(m, &rehearsal, &Roots::Library(module, exports), Level::Direct);
    assert!(stands_alone(m, &plan.program, module), "library({name}) depends on what a program has loaded");
    plan.linkage = Linkage::after(m, taken.atoms.iter().map(String::as_str), taken.end);

    let LibraryUnit { items, image, shared, atoms, end } = emit::library(m, &plan, module);
    *taken = Taken { atoms, end };
    let (module, source) = (m.atoms.name(m.database.module(module).name), executable::library(&items, &image));
    let (text, offers) = (source.to_string(), shared.iter().map(|procedure| offer(&plan, procedure)));
    (crate_name(module), source, quote!(Library { module: #module, source: #text, offers: &[#(#offers),*] }))
}

/// Whether a library's code makes only the claims that every program makes, and names no module that may be missing.
fn stands_alone(m: &Machine, program: &Program, own: ModuleId) -> bool {
    let mut claims = program.predicates.iter().flat_map(|predicate| &predicate.claims);
    let is_generated = |module| m.atoms.name(m.database.module(module).name).starts_with(GENERATED_MODULE);
    claims.all(|claim| matches!(claim, Claim::Undisturbed | Claim::Arithmetic))
        && program.targets.keys().all(|&(module, _)| [own, ModuleId::SYSTEM].contains(&module) || is_generated(module))
}

/// The calls that one item of [`Wanted`] stands for.
fn exports(m: &mut Machine, module: ModuleId, call: &str) -> Vec<Export> {
    let given = |letter| match letter {
        '+' => Given::Bound,
        '-' => Given::Output,
        '?' => Given::Any,
        _ => panic!("`{letter}` in {call} is no mode"),
    };
    let (name, arguments) = call.trim_end_matches(')').split_once('(').expect("a call has arguments");
    let mut combinations = vec![Vec::new()];
    for letters in arguments.split(',') {
        let extend = |earlier: Vec<Given>| letters.chars().map(move |letter| [&earlier[..], &[given(letter)]].concat());
        combinations = combinations.into_iter().flat_map(extend).collect();
    }
    let functor = Functor::new(m.atoms.intern(name), combinations[0].len());
    let home = m.resolve(module, functor).ok().flatten().map(|id| m.database.predicate(id).module);
    assert!(home == Some(module), "the library does not define {call}");
    combinations.into_iter().map(|arguments| Export { module, functor, arguments }).collect()
}

fn offer(plan: &Plan, &SharedProcedure { id, number, ref symbol }: &SharedProcedure) -> TokenStream {
    let procedure = &plan.analysis[id];
    let (name, modes) = (&*plan.program[procedure.signature.predicate].name, procedure.signature.letters());
    let (is_once, effects) = (procedure.signature.first, procedure.summary.effects);
    let (is_direct, can_fail, binds) = (procedure.is_direct(), effects.can_fail, effects.binds);
    let (has_many, calculates) = (effects.many.is_some(), calculates(plan, id));
    quote!(Offer {
        name: #name, modes: #modes, number: #number, symbol: #symbol, is_once: #is_once,
        is_direct: #is_direct, can_fail: #can_fail, binds: #binds, has_many: #has_many, calculates: #calculates,
    })
}

/// Whether a procedure, or any that it leads to, relies on the flags for arithmetic.
fn calculates(plan: &Plan, id: ProcedureId) -> bool {
    let (mut reached, mut waiting) = (BTreeSet::new(), vec![id]);
    while let Some(id) = waiting.pop() {
        if reached.insert(id) {
            waiting.extend(plan.analysis[id].callees());
        }
    }
    reached
        .into_iter()
        .any(|id| plan.program[plan.analysis[id].signature.predicate].claims.contains(&Claim::Arithmetic))
}
