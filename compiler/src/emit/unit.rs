//! What all the functions of a compiled program share: its constants, its links and its image.

use std::collections::BTreeMap;
use std::hash::Hash;

use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::load::image::Writer;
use ferrolog_runtime::native::Numbers;
use ferrolog_runtime::term::{Stored, names};
use ferrolog_runtime::{Atom, Functor, Machine, Term};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;
use rustc_hash::FxHashMap;

use super::imports;
use super::items::Item;
use super::layout::{Key, Layout, Table, key};
use super::names::{Constants, Scope, snake_case};
use super::places::{Places, SiteId};
use crate::Plan;
use crate::analysis::{Analysis, Graph};
use crate::ir::ProcedureId;
use crate::kernel::Kernels;
use crate::precompiled::Linkage;
use crate::program::{Name, Program, Target};

/// How a program is laid out for rustc.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// As the items of one module, which a person can read.
    Whole,
    /// As [parts](super::parts).
    Divided,
}

pub(super) struct Unit<'a> {
    pub(super) form: Form,
    pub(super) m: &'a mut Machine,
    pub(super) program: &'a Program,
    pub(super) analysis: &'a Analysis,
    pub(super) graph: &'a Graph,
    pub(super) kernels: &'a Kernels,
    pub(super) linkage: &'a Linkage,
    pub(super) image: Writer,
    /// The names of all functions.
    pub(super) functions: Scope,
    /// Each procedure's function, and its position in the program's table.
    procedures: FxHashMap<ProcedureId, (Ident, u32)>,
    pub(super) procedure_table: Table<ProcedureId>,
    /// The position in the program's table of each of the graph's groups.
    groups: FxHashMap<usize, u32>,
    pub(super) group_table: Table<()>,
    /// The terms that the code refers to, which go into the image last.
    terms: FxHashMap<Stored, u32>,
    term_table: Table<Embedded>,
    companions: FxHashMap<(ProcedureId, &'static str), Ident>,
    atoms: Constants<Atom>,
    numbers: Constants<Term>,
    links: Constants<(Name, Option<SiteId>)>,
    link_table: Table<TokenStream>,
    /// The rows of the program's table of retries.
    pub(super) retries: Vec<TokenStream>,
    pub(super) places: Places,
    /// Whether the code has the profiler's probes.
    pub(super) has_probes: bool,
    formulas: Constants<String>,
}

/// A row of the image's table of terms.
enum Embedded {
    Term(Stored),
    /// A second position for the term at this one.
    Alias(u32),
}

/// An unsuffixed integer literal.
pub(crate) fn number(value: impl TryInto<i64, Error: std::fmt::Debug>) -> Literal {
    Literal::i64_unsuffixed(value.try_into().expect("counts are small"))
}

/// An expression for any float.
pub(crate) fn float(value: f64) -> TokenStream {
    match value {
        f64::INFINITY => quote!(f64::INFINITY),
        f64::NEG_INFINITY => quote!(f64::NEG_INFINITY),
        _ if value.is_nan() => quote!(f64::NAN),
        _ => format!("{value:?}_f64").parse().expect("a float is a literal"),
    }
}

impl<'a> Unit<'a> {
    /// A unit that keeps to the numbers of an `earlier` build.
    pub(super) fn new(m: &'a mut Machine, plan: &'a Plan, form: Form, earlier: &Layout) -> Unit<'a> {
        let Plan { program, analysis, graph, kernels, linkage } = plan;
        let mut procedure_table = Table::after(&earlier.procedures, linkage.first.procedure);
        let mut group_table = Table::after(&earlier.groups, linkage.first.group);
        let (mut functions, mut companions) = (Scope::default(), FxHashMap::default());
        let name_procedure = |id: ProcedureId| {
            let signature = &analysis[id].signature;
            let modes = signature.letters();
            let name = snake_case(&program[signature.predicate].name, "predicate");
            let name = format!(
                "{name}_{}{}",
                if modes.is_empty() { "0" } else { &modes },
                if signature.first { "_once" } else { "" }
            );
            let name = functions.claim(&name, |_| false);
            if kernels.0.contains_key(&id) {
                for role in ["kernel", "quickly"] {
                    companions.insert((id, role), functions.claim(&format!("{name}_{role}"), |_| false));
                }
            }
            let position = procedure_table.add(name.to_string(), id);
            (id, (name, position))
        };
        let mut procedures: FxHashMap<_, _> = analysis.with_code().map(name_procedure).collect();
        let mut imported = BTreeMap::new();
        for (id, offer) in analysis.imports() {
            let name = imported.entry(offer.symbol).or_insert_with(|| functions.claim(imports::name(offer), |_| false));
            procedures.insert(id, (name.clone(), offer.number));
        }
        // A group is known by the first in the alphabet of its predicates.
        let mut titles = BTreeMap::<usize, &str>::new();
        for &id in &analysis.order {
            let name = &*program[analysis[id].signature.predicate].name;
            titles.entry(graph.group(id)).and_modify(|title| *title = name.min(title)).or_insert(name);
        }
        let groups = titles.into_iter().map(|(group, title)| (group, group_table.add(title, ()))).collect();
        Unit {
            form,
            image: earlier.image(m, &linkage.atoms),
            m,
            program,
            analysis,
            graph,
            kernels,
            linkage,
            functions,
            procedures,
            procedure_table,
            groups,
            group_table,
            terms: FxHashMap::default(),
            term_table: Table::after(&earlier.terms, linkage.first.term),
            companions,
            atoms: Constants::new("atom", form),
            numbers: Constants::new("number", form),
            links: Constants::new("link", form),
            link_table: Table::after(&earlier.links, linkage.first.link),
            retries: Vec::new(),
            places: Places::default(),
            has_probes: false,
            formulas: Constants::new("formula", form),
        }
    }

    fn code_of(&self, id: ProcedureId) -> &(Ident, u32) {
        &self.procedures[&self.analysis[id].twin.unwrap_or(id)]
    }

    pub(super) fn function(&self, id: ProcedureId) -> Ident {
        self.code_of(id).0.clone()
    }

    /// The name of a procedure's kernel, for the role `kernel`, or of the function that tries it first, for `quickly`.
    pub(super) fn companion(&self, id: ProcedureId, role: &'static str) -> Ident {
        self.companions[&(id, role)].clone()
    }

    /// A procedure's position in the program's table.
    pub(super) fn position(&self, id: ProcedureId) -> u32 {
        self.code_of(id).1
    }

    /// The position of a procedure's group in the program's table.
    pub(super) fn group(&self, id: ProcedureId) -> u32 {
        self.groups[&self.graph.group(id)]
    }

    /// What the next build will know a name by.
    pub(super) fn key_of(&self, (module, functor): Name) -> Key {
        key((
            [self.m.database.module(module).name, functor.name()].map(|atom| self.m.atoms.name(atom)),
            functor.arity(),
        ))
    }

    fn identifier(&self, atom: Atom) -> String {
        if atom == names::NIL { "nil".to_owned() } else { snake_case(self.m.atoms.name(atom), "atom") }
    }

    /// The constant that is an atom as a term.
    pub(super) fn atom(&mut self, atom: Atom) -> TokenStream {
        self.atoms.get(&atom).unwrap_or_else(|| {
            let value = match (self.image.atom_index(atom).map(number), atom.fixed_index().map(number)) {
                (Some(index), _) => quote!(Atom::of_program(#index)),
                (None, index) => quote!(Atom::fixed(#index)),
            };
            self.atoms.add(atom, &self.identifier(atom), quote!(: Term = Term::atom(#value)))
        })
    }

    /// An atom or a number that needs no heap.
    pub(super) fn constant(&mut self, constant: Term) -> TokenStream {
        if let Some(atom) = constant.as_atom() {
            self.atom(atom)
        } else if let Some(value) = constant.as_float().map(float) {
            quote!(const { Term::float(#value) })
        } else {
            let value = number(constant.int_value());
            quote!(int(#value))
        }
    }

    /// An atom or a number that needs no heap, as a pattern.
    pub(super) fn label(&mut self, constant: Term) -> TokenStream {
        if let Some(atom) = constant.as_atom() {
            return self.atom(atom);
        }
        self.numbers.get(&constant).unwrap_or_else(|| {
            let name = constant
                .as_small_int()
                .map_or_else(|| "float".to_owned(), |value| format!("int_{}", value.unsigned_abs()));
            let value = self.constant(constant);
            self.numbers.add(constant, &name, quote!(: Term = #value))
        })
    }

    /// The constant that is the name of a module.
    pub(super) fn module(&mut self, module: ModuleId) -> TokenStream {
        self.atom(self.m.database.module(module).name)
    }

    fn name(&mut self, (module, functor): Name) -> TokenStream {
        let module = self.module(module);
        let (name, arity) = (self.atom(functor.name()), number(functor.arity()));
        quote!(Name::new(#module, #name, #arity))
    }

    /// The constant that is the position of a name in the program's links.
    pub(super) fn link(&mut self, name: Name) -> TokenStream {
        self.link_at(name, None)
    }

    /// The same, for a last call at `site`. It has no frame, so it gets a link of its own, by which an error is placed.
    pub(super) fn link_at(&mut self, name: Name, site: Option<SiteId>) -> TokenStream {
        self.links.get(&(name, site)).unwrap_or_else(|| {
            let (value, description) = (self.name(name), (self.key_of(name), site.map(|it| self.key_of_site(it))));
            let is_builtin = matches!(self.program.targets[&name], Target::Builtin(..));
            let row = if is_builtin { quote!(Link::Builtin(#value)) } else { quote!(Link::Predicate(#value)) };
            let position = self.link_table.add(description, row);
            self.places.links.extend(site.map(|site| [position, site]));
            let position = number(position);
            self.links.add(
                (name, site),
                &format!("{}_{}", self.identifier(name.1.name()), name.1.arity()),
                quote!(: usize = #position),
            )
        })
    }

    /// The constant that is an expression in postfix order.
    pub(super) fn formula(&mut self, steps: &[TokenStream]) -> TokenStream {
        let steps = quote!(&[#(#steps),*]);
        let (key, name) = (steps.to_string(), format!("f{}", self.formulas.len()));
        self.formulas.get(&key).unwrap_or_else(|| self.formulas.add(key, &name, quote!(: &[Operation] = #steps)))
    }

    /// The position of a term in the image.
    pub(super) fn embed(&mut self, term: &Stored) -> Literal {
        number(self.embed_term(term))
    }

    /// The same, as a number.
    pub(super) fn embed_term(&mut self, term: &Stored) -> u32 {
        *self.terms.entry(term.clone()).or_insert_with(|| {
            let description = term.to_words(|atom| Atom::from_index(key(self.m.atoms.name(atom)) as u32));
            self.term_table.add(description, Embedded::Term(term.clone()))
        })
    }

    /// A new position in the image for the term at `position`.
    pub(super) fn alias(&mut self, position: u32, description: impl Hash) -> u32 {
        self.term_table.add((position, description), Embedded::Alias(position))
    }

    /// The numbers that have been given so far, for the next build.
    pub(super) fn layout(&self) -> Layout {
        Layout {
            atoms: self.atom_names(),
            procedures: self.procedure_table.keys(),
            groups: self.group_table.keys(),
            links: self.link_table.keys(),
            terms: self.term_table.keys(),
            homes: BTreeMap::new(),
        }
    }

    /// The first numbers that have not been given.
    pub(super) fn end(&self) -> Numbers {
        let (link, term) = (self.link_table.end(), self.term_table.end());
        Numbers { link, procedure: self.procedure_table.end(), group: self.group_table.end(), term }
    }

    /// The names of the program's own atoms so far.
    pub(super) fn atom_names(&self) -> Vec<String> {
        self.image.atoms().iter().map(|&atom| self.m.atoms.name(atom).to_owned()).collect()
    }

    /// Puts the terms into the image, whose table must still be empty.
    pub(super) fn finish_terms(&mut self) {
        let (rows, nothing): (Vec<_>, _) = (self.term_table.rows().collect(), self.m.store_plain(Term::NIL));
        for (position, mut row) in (0..).zip(rows.iter().copied()) {
            while let Some(&Embedded::Alias(original)) = row {
                row = rows[(original - self.term_table.first) as usize];
            }
            let first = self.image.term(if let Some(Embedded::Term(term)) = row { term } else { &nothing });
            if first != position {
                self.image.alias(first);
            }
        }
    }

    /// The rows of the table of links.
    pub(super) fn link_rows(&mut self) -> Vec<TokenStream> {
        let rows: Vec<Option<TokenStream>> = self.link_table.rows().map(|row| row.cloned()).collect();
        let mut vacant = || {
            let name = self.name((ModuleId::SYSTEM, Functor::new(names::TRUE, 0)));
            quote!(Link::Builtin(#name))
        };
        rows.into_iter().map(|row| row.unwrap_or_else(&mut vacant)).collect()
    }

    /// The constants of a whole program.
    pub(super) fn constant_modules(&self) -> TokenStream {
        let modules = [
            self.atoms.module(" The atoms that the code mentions."),
            self.numbers.module(" The numbers that the code switches on."),
            self.links.module(" The predicates that the code calls by name."),
            self.formulas.module(" Arithmetic, for operands that the fast paths do not take."),
        ];
        quote!(#(#modules)*)
    }

    /// The constants of a divided program.
    pub(super) fn constant_items(&self) -> impl Iterator<Item = Item> {
        self.atoms.items().chain(self.numbers.items()).chain(self.links.items()).chain(self.formulas.items())
    }
}
