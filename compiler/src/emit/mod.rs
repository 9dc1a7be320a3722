//! From moded procedures to Rust.
//!
//! The result is the contents of one module: a function or a family of blocks for each procedure ([`function`]), and
//! the static `PROGRAM` that describes them to the runtime. It holds no `unsafe`.

mod arithmetic;
mod attach;
mod calls;
mod choices;
mod decompile;
pub(crate) mod exports;
mod function;
mod goals;
mod kernel;
mod names;
mod packages;
mod parts;
mod path;
mod places;
mod probes;
mod resume;
mod retries;
mod switch;
mod terms;
mod unit;

use ferrolog_runtime::Machine;
use ferrolog_runtime::load::rehearsal::Rehearsal;
use proc_macro2::TokenStream;
use quote::quote;

use self::unit::Unit;
use crate::Plan;

/// The items of the program's module, which expect the runtime's prelude and a constant `IMAGE`, and that image.
/// The code has the profiler's probes if it `is_profiled`, or if it is known to call the profiler.
pub(crate) fn program(
    m: &mut Machine,
    rehearsal: &Rehearsal,
    plan: &Plan,
    is_profiled: bool,
) -> (TokenStream, Vec<u8>) {
    let mut unit = Unit::new(m, &plan.program, &plan.analysis, &plan.graph, &plan.kernels);
    unit.has_probes = is_profiled || packages::calls_profiler(&plan.program.effects);
    let (functions, entries): (Vec<TokenStream>, Vec<TokenStream>) =
        plan.analysis.order.iter().map(|&id| function::procedure(&mut unit, id)).unzip();
    let (groups, reliances) = attach::tables(&mut unit);
    let (places, returns) = unit.finish_places();
    // Naming an atom for the code may add it to the image's list, so the image is finished last.
    let mut writer = std::mem::take(&mut unit.image);
    let image = writer.finish(unit.m, rehearsal, &plan.program.generated);
    let atoms: Vec<String> = writer.atoms().iter().map(|&atom| unit.m.atoms.name(atom).to_owned()).collect();
    let packages = packages::reached(unit.m, &plan.program.effects);
    let retries = std::mem::take(&mut unit.retries);
    let (links, constants) = unit.into_constants();
    let functions = parts::divide(plan, &functions);
    let items = quote! {
        #functions
        #constants

        /// The program, as the runtime sees it.
        ///
        /// Safety: the compiler has written all its code and its image.
        pub static PROGRAM: Program = unsafe { Program::new(DESCRIPTION) };

        const DESCRIPTION: Description = Description {
            atoms: &[#(#atoms),*],
            links: &[#(#links),*],
            procedures: &[#(#entries),*],
            groups: &[#(#groups),*],
            reliances: &[#(#reliances),*],
            retries: &[#(#retries),*],
            returns: &[#(#returns),*],
            places: #places,
            image: IMAGE,
            packages: #packages,
        };
    };
    (items, image)
}
