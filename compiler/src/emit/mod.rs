//! From moded procedures to Rust.
//!
//! The result is a function or a family of blocks for each procedure ([`function`]), and the static `PROGRAM` that
//! describes them to the runtime. They are either the contents of one module, or are divided into [`parts`].

mod arithmetic;
mod attach;
mod calls;
mod choices;
mod decompile;
pub(crate) mod exports;
mod function;
mod goals;
mod imports;
mod items;
mod kernel;
pub(crate) mod layout;
mod modules;
mod names;
mod packages;
mod parts;
mod path;
mod placeholders;
mod places;
mod probes;
mod resume;
mod retries;
mod switch;
mod terms;
mod unit;

use ferrolog_runtime::Machine;
use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::load::rehearsal::Rehearsal;
use ferrolog_runtime::native::Numbers;
use ferrolog_runtime::profiler::indicator;
use proc_macro2::TokenStream;
use quote::quote;
use rustc_hash::FxHashMap;

pub(crate) use self::imports::SharedProcedure;
use self::items::Item;
use self::layout::Layout;
use self::parts::{Crates, Division, Kind, Source};
use self::unit::{Form, Unit, number};
use crate::ir::ProcedureId;
use crate::program::Provenance;
use crate::{Divided, Plan, Share, naming};

/// The items of the program's module, which expect the runtime's prelude and a constant `IMAGE`, and that image.
/// The code has the profiler's probes if it `is_profiled`, or if it is known to call the profiler.
pub(crate) fn program(
    m: &mut Machine,
    rehearsal: &Rehearsal,
    plan: &Plan,
    is_profiled: bool,
) -> (TokenStream, Vec<u8>) {
    let mut unit = Unit::new(m, plan, Form::Whole, &Layout::default());
    unit.has_probes = is_profiled || plan.program.effects.profiles();
    let (functions, rows) = procedures(&mut unit, |functions| functions);
    let (tables, image) = tables(&mut unit, rehearsal, rows);
    let (functions, constants) = (modules::divide(plan, &functions), unit.constant_modules());
    let imports = unit.import_declarations().into_values();
    (quote!(#functions #(#imports)* #constants #tables), image)
}

/// A precompiled library in Rust.
pub(crate) struct LibraryUnit {
    /// The items of a module that defines `pub static LIBRARY`. They expect what those of a program do.
    pub(crate) items: TokenStream,
    pub(crate) image: Vec<u8>,
    pub(crate) shared: Vec<SharedProcedure>,
    /// The atoms of the libraries before it, and then its own.
    pub(crate) atoms: Vec<String>,
    /// The first numbers that it leaves free.
    pub(crate) end: Numbers,
}

/// The unit of the library whose `module` has been planned.
pub(crate) fn library(m: &mut Machine, plan: &Plan, module: ModuleId) -> LibraryUnit {
    let mut unit = Unit::new(m, plan, Form::Whole, &Layout::default());
    let (functions, rows) = procedures(&mut unit, |functions| functions);
    let (shared, symbols) = unit.share(unit.m.atoms.name(unit.m.database.module(module).name));
    let (fields, module) = (code_fields(&mut unit, rows), unit.module(module));
    let (image, constants) = (unit.image.finish_library(&plan.program.generated), unit.constant_modules());
    let items = quote! {
        #(#functions)* #symbols #constants

        /// The library, as the runtime sees it.
        ///
        /// Safety: the compiler has written all its code and its image.
        pub static LIBRARY: Precompiled =
            Precompiled { module: #module, unit: unsafe { Program::new(Description { #fields ..Description::EMPTY }) } };
    };
    LibraryUnit { items, image, shared, atoms: unit.atom_names(), end: unit.end() }
}

/// The same program in parts, of which as many as may be are the same as in the build that left the `earlier` layout.
pub(crate) fn divided(
    m: &mut Machine,
    rehearsal: &Rehearsal,
    plan: &Plan,
    is_profiled: bool,
    earlier: Layout,
) -> Divided {
    let mut unit = Unit::new(m, plan, Form::Divided, &earlier);
    unit.has_probes = is_profiled || plan.program.effects.profiles();
    let (functions, rows) = procedures(&mut unit, Item::functions);
    let layout = unit.layout();
    if layout.is_wasteful() && !earlier.procedures.is_empty() {
        return divided(m, rehearsal, plan, is_profiled, Layout::default());
    }
    let (tables, image) = tables(&mut unit, rehearsal, rows);

    let mut procedures: Vec<_> = plan.analysis.with_code().map(|id| source(&unit, id)).zip(functions).collect();
    procedures.sort_by_key(|(source, _)| source.group);
    let functions = procedures.into_iter().flat_map(|(source, items)| items.into_iter().map(move |it| (source, it)));
    let (sources, mut items): (Vec<Source>, Vec<Item>) = functions.unzip();
    items.extend(unit.constant_items());
    let declaration = |(name, text): (String, TokenStream)| Item { name, text: text.to_string(), signature: None };
    items.extend(unit.import_declarations().into_iter().map(declaration));
    let Crates { root, parts, shares, homes } =
        Division::new(&items, &sources, &tables.to_string()).divide(&earlier.homes);
    let needs_whole_runtime = is_profiled || packages::need_whole_runtime(unit.m, &plan.program.effects);
    let share = |(predicate, words): (usize, usize)| {
        let written = naming::as_written(unit.m, plan.program.predicates[predicate].author.predicate);
        Share { predicate: indicator(unit.m, written), words }
    };
    let shares = shares.into_iter().map(|shares| shares.into_iter().map(share).collect()).collect();
    let libraries = plan.linkage.libraries.clone();
    Divided { root, parts, libraries, shares, image, needs_whole_runtime, layout: Layout { homes, ..layout } }
}

fn source(unit: &Unit<'_>, id: ProcedureId) -> Source {
    let procedure = &unit.analysis[id];
    let predicate = &unit.program[procedure.signature.predicate];
    let kind = match predicate.provenance {
        Provenance::Library => Kind::Library,
        _ if unit.program.is_compact(predicate) => Kind::Compact,
        _ => Kind::Fast,
    };
    Source {
        group: unit.graph.group(id),
        predicate: procedure.signature.predicate.0,
        procedure: unit.position(id),
        kind,
        is_direct: procedure.is_direct(),
    }
}

/// What `keep` makes of the functions of each procedure that has code, in order, and the table of procedures.
fn procedures<T>(unit: &mut Unit<'_>, keep: impl Fn(TokenStream) -> T) -> (Vec<T>, Vec<TokenStream>) {
    let (mut functions, mut rows) = (Vec::new(), FxHashMap::default());
    for id in unit.analysis.with_code() {
        let (code, row) = function::procedure(unit, id);
        functions.push(keep(code));
        rows.insert(id, row);
    }
    let vacant = || quote!(Procedure { run: Native::backtrack, group: 0, fallback: None });
    (
        functions,
        unit.procedure_table.rows().map(|id| id.and_then(|id| rows.remove(id)).unwrap_or_else(vacant)).collect(),
    )
}

/// An expression for some numbers.
pub(crate) fn numbers(Numbers { link, procedure, group, term }: Numbers) -> TokenStream {
    let [link, procedure, group, term] = [link, procedure, group, term].map(number);
    quote!(Numbers { link: #link, procedure: #procedure, group: #group, term: #term })
}

/// The fields of a `Description` that are about the code of a unit, which must all have been emitted.
fn code_fields(unit: &mut Unit<'_>, procedures: Vec<TokenStream>) -> TokenStream {
    unit.finish_terms();
    let (links, groups, (places, returns)) = (unit.link_rows(), attach::table(unit), unit.finish_places());
    let (first, retries) = (numbers(unit.linkage.first), &unit.retries);
    quote! {
        first: #first,
        links: &[#(#links),*],
        procedures: &[#(#procedures),*],
        groups: #groups,
        retries: &[#(#retries),*],
        returns: &[#(#returns),*],
        places: #places,
        image: IMAGE,
    }
}

/// The items that describe the program to the runtime, and its image.
fn tables(unit: &mut Unit<'_>, rehearsal: &Rehearsal, procedures: Vec<TokenStream>) -> (TokenStream, Vec<u8>) {
    let fields = code_fields(unit, procedures);
    // Naming an atom for the code may add it to the image's list, so the image is finished last.
    let image = unit.image.finish(unit.m, rehearsal, &unit.program.generated);
    let (atoms, packages) = (unit.atom_names(), packages::list(unit.m, &unit.program.effects));
    let libraries = unit.linkage.libraries.iter().map(|library| library.crate_name());
    let items = quote! {
        /// The program, as the runtime sees it.
        ///
        /// Safety: the compiler has written all its code and its image.
        pub static PROGRAM: Program = unsafe { Program::new(DESCRIPTION) };

        const DESCRIPTION: Description = Description {
            atoms: &[#(#atoms),*],
            libraries: &[#(&crate::#libraries::LIBRARY),*],
            #fields
            packages: #packages,
        };
    };
    (items, image)
}
