//! The profiler's probes, in a program that is to have them. The engine's `native/probed.rs` says what each does.
//!
//! ```text
//! pub fn len_go(m: &mut Native, list: Term) -> Term {
//!     let DEPTH = m.next_depth();
//!     m.probed().call(DEPTH, 0);
//!     'clause_1: { m.probed().clause(DEPTH, 1); ... }
//!     m.probed().clause(DEPTH, 2);
//!     let n = len_go(m, tail);
//!     m.probed().at(DEPTH, 2);
//!     ...
//! ```
//!
//! They change no term and no choice, and nothing else in the code depends on them. So the program is compiled as it
//! would be without them.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::function::Emitter;
use super::path::Path;
use super::unit::{Unit, number};

impl Unit<'_> {
    /// The receiver of an operation that the profiler is told of.
    pub(super) fn machine(&self) -> TokenStream {
        if self.has_probes { quote!(m.probed()) } else { quote!(m) }
    }

    /// An expression for such an operation, which calls the predicate at `link`.
    pub(super) fn through_link(&self, method: &TokenStream, link: &TokenStream, inputs: &[TokenStream]) -> TokenStream {
        match self.has_probes {
            // The inputs may look at the machine.
            true => quote!(({ let INPUTS = [#(#inputs),*]; m.probed().#method(#link, INPUTS) })),
            false => quote!(m.#method(#link, [#(#inputs),*])),
        }
    }
}

impl Emitter<'_, '_> {
    /// The position of the site of a clause, or of the whole procedure, if there are probes.
    fn probe_site(&mut self, clause: Option<usize>) -> Option<Literal> {
        self.unit.has_probes.then(|| number(self.site_for_probe(clause)))
    }

    /// A probe that counts by `method`, unless the procedure is only a part of a clause.
    fn counting_probe(&mut self, method: TokenStream, clause: Option<usize>) -> Option<TokenStream> {
        let method = if self.predicate.author.is_part { quote!(at) } else { method };
        self.probe(&method, clause)
    }

    fn probe(&mut self, method: &TokenStream, clause: Option<usize>) -> Option<TokenStream> {
        let site = self.probe_site(clause)?;
        let depth = (!self.is_direct()).then(|| quote!(let DEPTH = m.block_depth();));
        Some(quote!(#depth m.probed().#method(DEPTH, #site);))
    }

    /// What a direct function starts with.
    pub(super) fn take_depth(&self) -> Option<TokenStream> {
        self.unit.has_probes.then(|| quote!(let DEPTH = m.next_depth();))
    }

    /// The probe where the driver enters the procedure.
    pub(super) fn probe_arrival(&self) -> Option<TokenStream> {
        self.unit.has_probes.then(|| quote!(m.probed().arrive();))
    }

    /// The probe at the start of the procedure, and of each turn of its loop.
    pub(super) fn probe_call(&mut self) -> Option<TokenStream> {
        self.counting_probe(quote!(call), None)
    }

    /// The probe at the start of a clause.
    pub(super) fn probe_clause(&mut self, clause: usize) -> Option<TokenStream> {
        self.counting_probe(quote!(clause), Some(clause))
    }

    /// The probe after a direct call.
    pub(super) fn probe_return(&mut self, path: &Path<'_>) -> Option<TokenStream> {
        self.probe(&quote!(at), Some(path.levels[0].index))
    }

    /// The probe at the start of the block of a frame or a choice point, which goes on along `path`.
    pub(super) fn probe_block(&mut self, block: &Ident, path: &Path<'_>) -> Option<TokenStream> {
        let site = self.probe_site(path.levels.first().map(|level| level.index))?;
        Some(quote!(m.probed().resume(#block, #site);))
    }

    /// The probe before a kernel is tried. A kernel has no machine, so all its time goes to this site.
    pub(super) fn probe_kernel(&mut self) -> Option<TokenStream> {
        let (depth, probe) = (self.take_depth()?, self.probe(&quote!(at), None));
        Some(quote!(#depth #probe))
    }

    /// The count of a call of a kernel.
    pub(super) fn count_in_kernel(&mut self) -> Option<TokenStream> {
        let site = self.probe_site(None).filter(|_| !self.predicate.author.is_part)?;
        Some(quote!(safepoint.count_call(#site);))
    }
}
