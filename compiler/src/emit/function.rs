//! The Rust for one procedure: a direct function, or a family of blocks.
//!
//! | | Direct | Blocks |
//! | --- | --- | --- |
//! | An output is | returned | bound to a *slot*, a variable that the caller made |
//! | Success | `return` | `m.succeed()` |
//! | Failure | `Term::FAILED` | `m.backtrack()` |
//! | A call that needs a continuation | cannot occur | pushes a frame, and ends the function |
//! | A last call of itself | continues a `loop` | is a call |
//!
//! A direct loop that wraps an output in a constructor has a slot too: the hole that the next iteration fills.

use std::collections::BTreeMap;

use ferrolog_runtime::form::{Expr, Var};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use rustc_hash::FxHashMap;
use syn::Lifetime;

use super::names::{Scope, snake_case};
use super::path::{Exit, Path};
use super::placeholders::BACKTRACK;
use super::unit::{Form, Unit, number};
use crate::analysis::Procedure;
use crate::ir::ProcedureId;
use crate::program::{Predicate, parameter};
use crate::tail::Loop;

pub(super) struct Emitter<'u, 'a> {
    pub(super) unit: &'u mut Unit<'a>,
    pub(super) id: ProcedureId,
    pub(super) procedure: &'a Procedure,
    pub(super) predicate: &'a Predicate,
    pub(super) inputs: Vec<Var>,
    pub(super) outputs: Vec<Var>,
    /// The slot of each output that has one.
    pub(super) slots: Vec<Option<Ident>>,
    /// In a direct loop, the variable that holds the whole of each output whose slot is a hole.
    roots: Vec<Option<Ident>>,
    /// How it loops, if it is direct and does.
    pub(super) looping: Option<Loop>,
    /// The functions beside its main one.
    pub(super) helpers: Vec<TokenStream>,
    /// The position in the image of its clauses for the interpreter.
    pub(super) interpreted: Option<u32>,
    /// The identifiers that all its clauses share, and those of each clause.
    shared: Scope,
    clause_scopes: Vec<Scope>,
    variables: FxHashMap<(usize, Var), Ident>,
    labels: usize,
}

/// One value, or an array of any other number.
pub(super) fn pack(values: &[impl quote::ToTokens]) -> TokenStream {
    if let [only] = values { quote!(#only) } else { quote!([#(#values),*]) }
}

/// The functions of a procedure, and its row in the program's table.
pub(super) fn procedure(unit: &mut Unit<'_>, id: ProcedureId) -> (TokenStream, TokenStream) {
    let procedure = &unit.analysis[id];
    let predicate = &unit.program[procedure.signature.predicate];
    let (inputs, outputs) = procedure.positions();
    let mut emitter = Emitter {
        unit,
        id,
        procedure,
        predicate,
        inputs: inputs.into_iter().map(parameter).collect(),
        outputs: outputs.into_iter().map(parameter).collect(),
        slots: Vec::new(),
        roots: Vec::new(),
        looping: Loop::of(id, procedure),
        helpers: Vec::new(),
        interpreted: None,
        shared: Scope::default(),
        clause_scopes: vec![Scope::default(); predicate.clauses.len()],
        variables: FxHashMap::default(),
        labels: 0,
    };
    emitter.name_parameters();
    let (main, entry) = (emitter.main_function(), emitter.entry());
    let helpers = emitter.helpers.iter().rev();
    (quote!(#main #(#helpers)*), entry)
}

impl<'a> Emitter<'_, 'a> {
    /// Names each argument as the first clause to have a variable there does.
    fn name_parameters(&mut self) {
        for position in 0..self.procedure.entry.len() {
            let names = self.predicate.clauses.iter().filter_map(|clause| match clause.head[position] {
                Expr::Var(var) => Some(&*clause.names[var.0 as usize]).filter(|name| !name.is_empty() && *name != "_"),
                _ => None,
            });
            let fallback = format!("arg{}", position + 1);
            let name = names.map(|name| snake_case(name, &fallback)).find(|name| !self.shared.contains(name));
            let ident = self.temporary(&name.unwrap_or(fallback));
            self.variables.insert((0, parameter(position)), ident);
        }
        for (index, output) in self.outputs.clone().into_iter().enumerate() {
            let has_slot = !self.is_direct() || self.looping.as_ref().is_some_and(|looping| looping.has_hole[index]);
            let name = format!("{}_slot", self.variables[&(0, output)]);
            let slot = has_slot.then(|| self.temporary(&name));
            let root = (has_slot && self.is_direct()).then(|| self.temporary(&format!("{name}_root")));
            self.slots.push(slot);
            self.roots.push(root);
        }
    }

    pub(super) fn is_direct(&self) -> bool {
        self.procedure.is_direct()
    }

    /// Whether it calls the runtime to unify. That costs too much for code that is only guessed not to be hot.
    pub(super) fn unifies_out_of_line(&self) -> bool {
        self.unit.program.is_trained && self.unit.program.is_compact(self.predicate)
    }

    /// An identifier that nothing else in the procedure has.
    pub(super) fn temporary(&mut self, base: &str) -> Ident {
        let (functions, clauses) = (&self.unit.functions, &self.clause_scopes);
        self.shared.claim(base, |name| functions.contains(name) || clauses.iter().any(|scope| scope.contains(name)))
    }

    /// The identifier of a variable of the clause that `path` is in.
    pub(super) fn ident(&mut self, var: Var, path: &Path<'_>) -> Ident {
        let is_barrier = path.levels.iter().any(|level| level.choice.barrier == var);
        self.ident_in(path.levels.first().map_or(0, |level| level.index), var, is_barrier)
    }

    pub(super) fn ident_in(&mut self, clause: usize, var: Var, is_barrier: bool) -> Ident {
        let clause = if (var.0 as usize) < self.procedure.entry.len() { 0 } else { clause };
        let claim = || {
            let name = self.predicate.clauses[clause].names.get(var.0 as usize).map_or("", |name| name);
            let name = snake_case(name, &if is_barrier { "barrier".to_owned() } else { format!("v{}", var.0) });
            self.clause_scopes[clause]
                .claim(&name, |name| self.shared.contains(name) || self.unit.functions.contains(name))
        };
        self.variables.entry((clause, var)).or_insert_with(claim).clone()
    }

    pub(super) fn clause_label(index: usize) -> Lifetime {
        Lifetime::new(&format!("'clause_{}", index + 1), Span::call_site())
    }

    pub(super) fn label(&mut self, base: &str) -> Lifetime {
        self.labels += 1;
        Lifetime::new(&format!("'{base}_{}", self.labels), Span::call_site())
    }

    /// A name for another function of this procedure.
    pub(super) fn helper_name(&mut self, role: &str) -> Ident {
        let (name, shared, clauses) =
            (format!("{}_{role}", self.unit.function(self.id)), &self.shared, &self.clause_scopes);
        self.unit
            .functions
            .claim(&name, |name| shared.contains(name) || clauses.iter().any(|scope| scope.contains(name)))
    }

    pub(super) fn slot_idents(&self) -> Vec<Ident> {
        self.slots.iter().flatten().cloned().collect()
    }

    /// The path at the start of a new block that is given `vars`, and the identifiers that it takes, slots included.
    pub(super) fn carry(&mut self, vars: &[Var], path: &Path<'a>) -> (Path<'a>, Vec<Ident>) {
        let mut carried = Path { locals: BTreeMap::new(), levels: path.levels.clone(), fail: self.failure() };
        for &var in vars {
            let is_bound = path.locals.get(&var).is_some_and(|local| local.is_bound);
            carried.define(var, self.ident(var, path), is_bound);
        }
        let parameters = [carried.current(vars), self.slot_idents()].concat();
        (carried, parameters)
    }

    /// What the function returns for a signal.
    pub(super) fn signal(&self, signal: TokenStream, outputs: usize) -> TokenStream {
        let count = number(outputs);
        if outputs > 1 { quote!([#signal; #count]) } else { signal }
    }

    /// An expression that makes the whole procedure fail.
    fn failure(&self) -> TokenStream {
        let result = self.signal(quote!(Term::FAILED), self.outputs.len());
        if self.is_direct() { quote!(return #result) } else { quote!(#BACKTRACK) }
    }

    /// The body of a block, or of a function that one jumps to, in which the code for backtracking is written once.
    pub(super) fn block_body(&self, code: TokenStream) -> TokenStream {
        let m = self.unit.machine();
        match BACKTRACK.count(code.clone()) {
            0 => code,
            1 => BACKTRACK.fill(code, &quote!(return #m.backtrack())),
            _ => {
                let code = BACKTRACK.fill(code, &quote!(break 'fail));
                quote!('fail: { #code } #m.backtrack())
            }
        }
    }

    /// Whether it is a direct loop that has holes to close when it deoptimises.
    pub(super) fn has_holes(&self) -> bool {
        self.roots.iter().any(Option::is_some)
    }

    /// An expression that deoptimises, with a resumption that will be given the procedure's outputs when it is called.
    pub(super) fn leave(&self, resumption: &TokenStream, values: &[impl quote::ToTokens]) -> TokenStream {
        let (arguments, slots) = (quote!(#resumption, &[#(#values),*]), self.slot_idents());
        if !self.is_direct() {
            quote!(return m.resume(#arguments, &[#(#slots),*]))
        } else if self.has_holes() {
            quote!(break 'again m.deoptimise_in_line(#arguments))
        } else {
            let result = self.signal(quote!(m.deoptimise(#arguments)), self.outputs.len());
            quote!(return #result)
        }
    }

    /// The code for the end of an alternative.
    pub(super) fn exit(&mut self, path: &Path<'_>) -> TokenStream {
        match &path.level().exit {
            Exit::Join(label, vars) => {
                let values = path.current(vars);
                if values.is_empty() {
                    quote!(break #label;)
                } else {
                    let values = pack(&values);
                    quote!(break #label #values;)
                }
            }
            Exit::Goto(function, vars) => {
                let arguments = [path.current(vars), self.slot_idents()].concat();
                quote!(return #function(m, #(#arguments),*);)
            }
            Exit::Return if self.is_direct() => {
                let (mut fills, mut results) = (TokenStream::new(), Vec::new());
                for ((value, slot), root) in path.current(&self.outputs).into_iter().zip(&self.slots).zip(&self.roots) {
                    if let Some(slot) = slot {
                        fills.extend(quote!(m.fill(#slot, #value);));
                    }
                    results.push(root.as_ref().map_or(quote!(#value), |root| quote!(#root.deref())));
                }
                let result = if results.is_empty() { quote!(Term::DONE) } else { pack(&results) };
                quote!(#fills return #result;)
            }
            Exit::Return => {
                let (values, slots) = (path.current(&self.outputs), self.slot_idents());
                let m = self.unit.machine();
                quote!(#(m.bind(#slots, #values);)* return #m.succeed();)
            }
        }
    }

    fn main_function(&mut self) -> TokenStream {
        let start = Path { locals: BTreeMap::new(), levels: Vec::new(), fail: self.failure() };
        let (path, parameters) = self.carry(&self.inputs.clone(), &start);
        let inputs = path.current(&self.inputs);
        let (probe, clauses) = (self.probe_call(), self.choice(&self.procedure.body.clauses, &[], Exit::Return, path));
        let body = quote!(#probe #clauses);
        let (name, doc) = (
            self.unit.function(self.id),
            format!(" {}", crate::vocabulary::headline(self.unit.program, self.unit.analysis, self.id)),
        );
        if !self.is_direct() {
            let body = self.block_body(body);
            return quote!(#[doc = #doc] pub fn #name(m: &mut Native, #(#parameters: Term),*) -> Next { #body });
        }
        let slots = self.slot_idents();
        let iteration = quote!(loop { let [#(#inputs),*] = next; #body });
        let body = match &self.looping {
            None => body,
            Some(_) if slots.is_empty() => quote!(let mut next: [Term; _] = [#(#inputs),*]; 'again: #iteration),
            Some(_) => {
                let (roots, resumption): (Vec<Ident>, _) =
                    (self.roots.iter().flatten().cloned().collect(), self.close_holes());
                let result = self.signal(
                    quote!(m.deoptimise(#resumption, &[m.resumption(), #(#roots,)* #(#slots),*])),
                    self.outputs.len(),
                );
                quote! {
                    #(let #roots = m.new_var(); let mut #slots = #roots;)*
                    let mut next: [Term; _] = [#(#inputs),*];
                    'again: #iteration;
                    #result
                }
            }
        };
        let result = self.signal(quote!(Term), self.outputs.len());
        let fast = self.kernel_functions(&format!("{doc}: on machine numbers"));
        let depth = self.take_depth();
        quote!(#fast #[doc = #doc] pub fn #name(m: &mut Native, #(#inputs: Term),*) -> #result { #depth #body })
    }

    fn entry(&mut self) -> TokenStream {
        let function = self.unit.callee_name(self.id, None);
        let inputs: Vec<Ident> = (0..self.inputs.len()).map(|index| format_ident!("A{index}")).collect();
        let slots: Vec<Ident> = (0..self.outputs.len()).map(|index| format_ident!("O{index}")).collect();
        let derefs: Vec<TokenStream> = slots.iter().map(|slot| quote!(#slot.deref())).collect();
        let direct = quote!(#function(m, #(#inputs),*));
        let call = match self.is_direct() {
            true => self.deliver_out_of_line(&direct, &slots).unwrap_or_else(|| self.deliver(&direct, &derefs)),
            false => quote!(return #function(m, #(#inputs,)* #(#derefs),*);),
        };
        let (group, fallback) = (number(self.unit.group(self.id)), self.fallback().map(number));
        let fallback = fallback.map_or(quote!(None), |position| quote!(Some(#position)));
        let probe = self.probe_arrival();
        let body = quote!({ #probe let [#(#inputs,)* #(#slots),*] = m.arguments(); #call });
        let run = match self.unit.form {
            Form::Whole => quote!(|m| #body),
            // The table is in the root, which is to have no code.
            Form::Divided => {
                let name = self.helper_name("entry");
                self.helpers.push(quote!(fn #name(m: &mut Native) -> Next #body));
                quote!(#name)
            }
        };
        quote!(Procedure { run: #run, group: #group, fallback: #fallback })
    }

    /// As [`Emitter::deliver`], in less code and with one more jump, if the runtime has a function for so many `slots`.
    pub(super) fn deliver_out_of_line(&self, call: &TokenStream, slots: &[Ident]) -> Option<TokenStream> {
        match slots {
            _ if self.unit.has_probes => None,
            [] => Some(quote!(let result = #call; return m.deliver_status(result);)),
            [slot] => Some(quote!(let result = #call; return m.deliver_output(result, #slot);)),
            _ => None,
        }
    }

    /// Ends a block with a call of a direct function whose outputs go to `slots`.
    pub(super) fn deliver(&self, call: &TokenStream, slots: &[impl quote::ToTokens]) -> TokenStream {
        let parts = match slots.len() {
            0 => quote!(result, []),
            1 => quote!(result, [result]),
            _ => quote!(result[0], result),
        };
        let m = self.unit.machine();
        quote!(let result = #call; return #m.deliver(#parts, [#(#slots),*]);)
    }
}
