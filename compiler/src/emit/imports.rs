//! The symbols by which a program calls the procedures of [precompiled](crate::precompiled) libraries.
//!
//! ```text
//! #[unsafe(export_name = "prolog.library.lists_last_bo")]                         in the library
//! fn lists_last_bo(m: &mut Native, A0: Term) -> Term { last_bo(m, A0) }
//!
//! unsafe extern "Rust" {                                                          in a program
//!     #[link_name = "prolog.library.lists_last_bo"]
//!     safe fn lists_last_bo(m: &mut Native, A0: Term) -> Term;
//! }
//! ```

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::unit::{Unit, number};
use crate::analysis::Procedure;
use crate::ir::ProcedureId;
use crate::precompiled::Offer;
use crate::program::Provenance;

/// What the symbols start with. No function of a program's own parts has such a name.
const PREFIX: &str = "prolog.library.";

/// A procedure of a library that programs can call.
pub(crate) struct SharedProcedure {
    pub(crate) id: ProcedureId,
    pub(crate) number: u32,
    pub(crate) symbol: String,
}

/// The name for the function of an offer.
pub(super) fn name(offer: &Offer) -> &'static str {
    &offer.symbol[PREFIX.len()..]
}

/// The parameters of a procedure's function after the machine, and its whole signature.
fn signature(procedure: &Procedure) -> (Vec<Ident>, TokenStream) {
    let (inputs, outputs) = procedure.positions();
    let (count, result) = match (procedure.is_direct(), number(outputs.len())) {
        (true, length) if outputs.len() > 1 => (inputs.len(), quote!([Term; #length])),
        (true, _) => (inputs.len(), quote!(Term)),
        (false, _) => (inputs.len() + outputs.len(), quote!(Next)),
    };
    let parameters: Vec<Ident> = (0..count).map(|index| format_ident!("A{index}")).collect();
    let signature = quote!((m: &mut Native, #(#parameters: Term),*) -> #result);
    (parameters, signature)
}

impl Unit<'_> {
    /// The declaration of each function that the program imports, by its name.
    pub(super) fn import_declarations(&self) -> BTreeMap<String, TokenStream> {
        let declare = |(id, offer): (ProcedureId, &Offer)| {
            let (function, symbol, (_, signature)) = (self.function(id), offer.symbol, signature(&self.analysis[id]));
            (
                function.to_string(),
                quote!(unsafe extern "Rust" { #[link_name = #symbol] safe fn #function #signature; }),
            )
        };
        self.analysis.imports().map(declare).collect()
    }

    /// The procedures that the library of `module` shares, by predicate and the most specialised first, and the functions
    /// that give them their symbols.
    pub(super) fn share(&self, module: &str) -> (Vec<SharedProcedure>, TokenStream) {
        let is_shared =
            |&id: &ProcedureId| self.program[self.analysis[id].signature.predicate].provenance == Provenance::Library;
        let mut ids: Vec<ProcedureId> = self.analysis.order.iter().copied().filter(is_shared).collect();
        ids.sort_by_key(|&id| (self.analysis[id].signature.predicate, self.analysis[id].signature.generality()));
        let (mut shared, mut functions) = (Vec::new(), TokenStream::new());
        for id in ids {
            let name = format_ident!("{module}_{}", self.function(id));
            let symbol = format!("{PREFIX}{name}");
            if self.analysis[id].twin.is_none() {
                let (function, (parameters, signature)) = (self.callee_name(id, None), signature(&self.analysis[id]));
                functions.extend(
                    quote!(#[unsafe(export_name = #symbol)] fn #name #signature { #function(m, #(#parameters),*) }),
                );
            }
            shared.push(SharedProcedure { id, number: self.position(id), symbol });
        }
        (shared, functions)
    }
}
