//! What all the functions of a compiled program share: its constants, its links and its image.

use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::load::image::Writer;
use ferrolog_runtime::term::{Stored, names};
use ferrolog_runtime::{Atom, Machine, Term};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;
use rustc_hash::FxHashMap;

use super::names::{Constants, Scope, snake_case};
use super::places::{Places, SiteId};
use crate::analysis::{Analysis, Graph, Mode};
use crate::ir::ProcedureId;
use crate::kernel::Kernels;
use crate::program::{Name, Program, Target};

pub(super) struct Unit<'a> {
    pub(super) m: &'a mut Machine,
    pub(super) program: &'a Program,
    pub(super) analysis: &'a Analysis,
    pub(super) graph: &'a Graph,
    pub(super) kernels: &'a Kernels,
    pub(super) image: Writer,
    /// The names of all functions.
    pub(super) functions: Scope,
    /// Each procedure's function, and its position in the program's table.
    procedures: FxHashMap<ProcedureId, (Ident, u32)>,
    companions: FxHashMap<(ProcedureId, &'static str), Ident>,
    atoms: Constants<Atom>,
    numbers: Constants<Term>,
    links: Constants<(Name, Option<SiteId>)>,
    link_table: Vec<TokenStream>,
    /// The rows of the program's table of retries.
    pub(super) retries: Vec<TokenStream>,
    pub(super) places: Places,
    /// Whether the code has the profiler's probes.
    pub(super) has_probes: bool,
    formulas: Constants<String>,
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
    pub(super) fn new(
        m: &'a mut Machine,
        program: &'a Program,
        analysis: &'a Analysis,
        graph: &'a Graph,
        kernels: &'a Kernels,
    ) -> Unit<'a> {
        let (mut functions, mut companions) = (Scope::default(), FxHashMap::default());
        let name_procedure = |(index, &id): (u32, &ProcedureId)| {
            let signature = &analysis[id].signature;
            let letter = |mode: &Mode| match mode {
                Mode::Ground => 'g',
                Mode::Bound => 'b',
                Mode::Out => 'o',
                Mode::Any => 'a',
            };
            let modes: String = signature.modes.iter().map(letter).collect();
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
            (id, (name, index))
        };
        let procedures = (0..).zip(&analysis.order).map(name_procedure).collect();
        Unit {
            m,
            program,
            analysis,
            graph,
            kernels,
            image: Writer::default(),
            functions,
            procedures,
            companions,
            atoms: Constants::new("atom"),
            numbers: Constants::new("number"),
            links: Constants::new("link"),
            link_table: Vec::new(),
            retries: Vec::new(),
            places: Places::default(),
            has_probes: false,
            formulas: Constants::new("formula"),
        }
    }

    pub(super) fn function(&self, id: ProcedureId) -> Ident {
        self.procedures[&id].0.clone()
    }

    /// The name of a procedure's kernel, for the role `kernel`, or of the function that tries it first, for `quickly`.
    pub(super) fn companion(&self, id: ProcedureId, role: &'static str) -> Ident {
        self.companions[&(id, role)].clone()
    }

    /// A procedure's position in the program's table.
    pub(super) fn position(&self, id: ProcedureId) -> u32 {
        self.procedures[&id].1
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

    pub(super) fn name(&mut self, (module, functor): Name) -> TokenStream {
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
            self.places.links.extend(site.map(|site| [self.links.len() as u32, site]));
            let (value, position) = (self.name(name), number(self.links.len()));
            let is_builtin = matches!(self.program.targets[&name], Target::Builtin(..));
            self.link_table.push(if is_builtin {
                quote!(Link::Builtin(#value))
            } else {
                quote!(Link::Predicate(#value))
            });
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
        number(self.image.term(term))
    }

    /// The table of links, and the modules of constants.
    pub(super) fn into_constants(self) -> (Vec<TokenStream>, TokenStream) {
        let modules = [
            self.atoms.into_module(" The atoms that the code mentions."),
            self.numbers.into_module(" The numbers that the code switches on."),
            self.links.into_module(" The predicates that the code calls by name."),
            self.formulas.into_module(" Arithmetic, for operands that the fast paths do not take."),
        ];
        (self.link_table, quote!(#(#modules)*))
    }
}
