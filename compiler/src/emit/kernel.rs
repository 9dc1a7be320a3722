//! The Rust for kernels, and for the functions that try one before the ordinary code.

use ferrolog_runtime::form::{Expr, Var};
use ferrolog_runtime::number::Binary;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::Lifetime;

use super::arithmetic::{Check, variant};
use super::function::Emitter;
use super::goals::operator;
use super::unit::{Form, Unit, float};
use crate::analysis::{Numeric, Operation};
use crate::ir::{Call, Callee, Choice, Formula, Goal, ProcedureId};
use crate::kernel::{Kernel, SelfCall, passes, self_call, tests_of_promoted};

/// The clause that a conjunction of a kernel is in, and where its failure and its success lead.
#[derive(Clone)]
struct KernelContext {
    clause: usize,
    fail: TokenStream,
    /// The block that success leaves, with these variables. Without one, success returns.
    join: Option<(Lifetime, Vec<Var>)>,
}

fn rust_type(kind: Numeric) -> TokenStream {
    if kind == Numeric::Int { quote!(i64) } else { quote!(f64) }
}

fn tuple(values: &[impl quote::ToTokens]) -> TokenStream {
    if let [only] = values { quote!(#only) } else { quote!((#(#values),*)) }
}

impl Unit<'_> {
    /// The function to call for a direct procedure. The ordinary code of a kernel runs only after the kernel has given
    /// up, so it does not try again at each level.
    pub(super) fn callee_name(&self, id: ProcedureId, caller: Option<ProcedureId>) -> Ident {
        let is_inside = caller.is_some_and(|caller| self.graph.is_recursive(caller, id));
        if self.kernels.has_recursion(id) && !is_inside { self.companion(id, "quickly") } else { self.function(id) }
    }
}

impl<'a> Emitter<'_, 'a> {
    fn kernel(&self) -> &'a Kernel {
        &self.unit.kernels.0[&self.id]
    }

    /// The kernel of the procedure, if it has one, and the function that tries it first, if that pays.
    pub(super) fn kernel_functions(&mut self, doc: &str) -> Option<TokenStream> {
        let kernel = self.unit.kernels.0.get(&self.id)?;
        let inputs: Vec<Ident> = self.inputs.clone().into_iter().map(|input| self.ident_in(0, input, false)).collect();
        let (name, types) = (self.unit.companion(self.id, "kernel"), kernel.inputs.iter().copied().map(rust_type));
        let result = tuple(&kernel.outputs.iter().copied().map(rust_type).collect::<Vec<_>>());
        let start = KernelContext { clause: 0, fail: quote!(return Err(Declined::Failed)), join: None };
        let (count, clauses) = (self.count_in_kernel(), self.kernel_choice(&self.procedure.body.clauses, true, &start));
        let mut body = quote!(#count #clauses);
        if kernel.loops {
            let accumulator = kernel.accumulator.map(|function| {
                if function == Binary::Mul {
                    quote!(let mut total = 1_i64;)
                } else {
                    quote!(let (mut total, mut turns) = (0_i64, Turns::default());)
                }
            });
            let mutable: Vec<TokenStream> = inputs.iter().map(|input| quote!(mut #input)).collect();
            let (mutable, values) = (tuple(&mutable), tuple(&inputs));
            body = quote!(let #mutable = #values; #accumulator 'again: loop { #body });
        }
        // A function that other parts call by its symbol cannot be generic.
        let safepoint = match (self.unit.form, self.unit.has_probes) {
            (Form::Whole, _) => quote!(impl Safepoint),
            (Form::Divided, false) => quote!(MachineSafepoint),
            (Form::Divided, true) => quote!(CountingSafepoint),
        };
        let quickly = kernel.has_recursion.then(|| self.quickly(&name, &inputs));
        Some(quote! {
            #[doc = #doc]
            pub fn #name(safepoint: #safepoint, #(#inputs: #types),*) -> Result<#result, Declined> { #body }
            #quickly
        })
    }

    fn quickly(&mut self, kernel_name: &Ident, inputs: &[Ident]) -> TokenStream {
        let (kernel, name, ordinary) =
            (self.kernel(), self.unit.companion(self.id, "quickly"), self.unit.function(self.id));
        let unpack = kernel
            .inputs
            .iter()
            .map(|&kind| if kind == Numeric::Int { quote!(as_small_int) } else { quote!(as_float) });
        let results: Vec<Ident> = (0..kernel.outputs.len()).map(|index| format_ident!("R{index}")).collect();
        let pack = |(result, &kind): (&Ident, &Numeric)| {
            if kind == Numeric::Int { quote!(m.integer(#result)) } else { quote!(m.float(#result)) }
        };
        let terms: Vec<TokenStream> = results.iter().zip(&kernel.outputs).map(pack).collect();
        let terms = if terms.is_empty() { quote!(Term::DONE) } else { super::function::pack(&terms) };
        let [result, failed] = [quote!(Term), quote!(Term::FAILED)].map(|signal| self.signal(signal, results.len()));
        let (results, probe, m) = (tuple(&results), self.probe_kernel(), self.unit.machine());
        quote! {
            pub fn #name(m: &mut Native, #(#inputs: Term),*) -> #result {
                if !m.should_yield() #(&& let Some(#inputs) = #inputs.deref().#unpack())* {
                    #probe
                    match #kernel_name(#m.safepoint(), #(#inputs),*) {
                        Ok(#results) => return #terms,
                        Err(Declined::Failed) => return #failed,
                        Err(Declined::Unsure) => {}
                    }
                }
                #ordinary(m, #(#inputs),*)
            }
        }
    }

    fn kernel_choice(&mut self, choice: &Choice, are_clauses: bool, context: &KernelContext) -> TokenStream {
        let mut code = TokenStream::new();
        let mut order: Vec<(usize, usize)> =
            choice.alternatives.iter().map(|alternative| alternative.guard).enumerate().collect();
        if let Some(tests) = tests_of_promoted(choice).filter(|_| are_clauses && self.kernel().loops) {
            order.rotate_right(1);
            order[0].1 = tests;
        }
        for &(index, guard) in &order {
            let alternative = &choice.alternatives[index];
            let context = KernelContext { clause: if are_clauses { index } else { context.clause }, ..context.clone() };
            let label = if are_clauses { Emitter::clause_label(index) } else { self.label("branch") };
            let goals = self.kernel_goals(&alternative.goals, guard, &label, &context);
            code.extend(if guard == 0 { quote!({ #goals }) } else { quote!(#label: { #goals }) });
        }
        if order.last().is_none_or(|&(_, guard)| guard > 0) {
            let fail = &context.fail;
            code.extend(quote!(#fail;));
        }
        code
    }

    fn numbers(&mut self, vars: &[Var], context: &KernelContext) -> TokenStream {
        tuple(&vars.iter().map(|&var| self.ident_in(context.clause, var, false)).collect::<Vec<_>>())
    }

    /// The goals of an alternative. The first `guard` of them fail by leaving the block with this label.
    fn kernel_goals(&mut self, goals: &[Goal], guard: usize, label: &Lifetime, context: &KernelContext) -> TokenStream {
        let (mut code, guarding) =
            (TokenStream::new(), KernelContext { fail: quote!(break #label), ..context.clone() });
        for (at, goal) in goals.iter().enumerate() {
            let (rest, ends) = (&goals[at + 1..], at >= guard);
            let context @ KernelContext { fail, .. } = if ends { context } else { &guarding };
            code.extend(match goal {
                Goal::Build(var, expr) => {
                    let (var, value) = (self.numbers(&[*var], context), self.number(expr, context));
                    quote!(let #var = #value;)
                }
                Goal::Match(var, pattern) => {
                    let (var, value) = (self.numbers(&[*var], context), self.number(&pattern.to_expr(), context));
                    quote!(if #var != #value { #fail; })
                }
                Goal::Order(comparison, left, right) => {
                    let (left, right, operator) =
                        (self.number(left, context), self.number(right, context), operator(*comparison));
                    quote!(if !(#left #operator #right) { #fail; })
                }
                Goal::Is(var, formula, _) => {
                    let (var, (value, _)) = (self.numbers(&[*var], context), self.arithmetic(formula, context));
                    quote!(let #var = #value;)
                }
                Goal::Compare(comparison, left, right, _) => {
                    let sides = [left, right].map(|side| self.arithmetic(side, context));
                    let is_mixed = sides[0].1 != sides[1].1;
                    let [left, right] = sides.map(|(value, kind)| {
                        if is_mixed && kind == Numeric::Int { quote!(exact_float(#value).sure()?) } else { value }
                    });
                    let operator = operator(*comparison);
                    quote!(if !(#left #operator #right) { #fail; })
                }
                Goal::Test(test, var) if passes(*test, self.kernel().clauses[context.clause][var]) => continue,
                Goal::Require(_) | Goal::Cut(_) => continue,
                Goal::Test(..) | Goal::Fail | Goal::Unreachable | Goal::Inline(..) => return quote!(#code #fail;),
                Goal::Call(call) => match self.kernel_iteration(call, rest, ends, context) {
                    Some(iteration) => return quote!(#code #iteration),
                    None => self.kernel_call(call, context),
                },
                Goal::Choice(choice) if ends && rest.is_empty() => {
                    code.extend(self.kernel_choice(choice, false, context));
                    return code;
                }
                Goal::Choice(choice) => {
                    let (label, results) = (self.label("done"), self.numbers(&choice.defines, context));
                    let inside = self.kernel_choice(
                        choice,
                        false,
                        &KernelContext { join: Some((label.clone(), choice.defines.clone())), ..context.clone() },
                    );
                    // A variable has no kind if no way through the choice gets as far as defining it.
                    let kinds = &self.kernel().clauses[context.clause];
                    let types =
                        choice.defines.iter().map(|var| rust_type(kinds.get(var).copied().unwrap_or(Numeric::Int)));
                    let types = tuple(&types.collect::<Vec<_>>());
                    quote!(let #results: #types = #label: { #inside };)
                }
            });
        }
        code.extend(self.kernel_exit(context));
        code
    }

    fn kernel_exit(&mut self, context: &KernelContext) -> TokenStream {
        if let Some((label, vars)) = &context.join {
            let values = self.numbers(vars, context);
            return quote!(break #label #values;);
        }
        let values = self.numbers(&self.outputs.clone(), context);
        let values = self
            .kernel()
            .accumulator
            .map_or_else(|| values.clone(), |function| on_ints(function, &quote!(total), &values));
        quote!(return Ok(#values);)
    }

    /// The code for a call that is the next iteration of the kernel's loop, if it is.
    fn kernel_iteration(
        &mut self,
        call: &Call,
        rest: &[Goal],
        ends: bool,
        context: &KernelContext,
    ) -> Option<TokenStream> {
        let is_own = ends && context.join.is_none() && call.callee == Callee::Procedure(self.id);
        let step = match self_call(call, rest, &self.outputs).filter(|_| is_own)? {
            SelfCall::Last => quote!(safepoint.poll()?;),
            SelfCall::Accumulating(function, operand) => {
                self.kernel().accumulator.filter(|&own| own == function)?;
                let total = on_ints(function, &quote!(total), &self.arithmetic(operand, context).0);
                // A product that does not end soon overflows, unless its factors are no larger than one.
                let check = if function == Binary::Mul { quote!(safepoint.poll()) } else { quote!(turns.count()) };
                quote!(total = #total; #check?;)
            }
        };
        let values: Vec<TokenStream> = call.inputs.iter().map(|input| self.number(input, context)).collect();
        let (inputs, values) = (self.numbers(&self.inputs.clone(), context), tuple(&values));
        Some(quote!(#step #inputs = #values; continue 'again;))
    }

    fn kernel_call(&mut self, call: &Call, context: &KernelContext) -> TokenStream {
        let Callee::Procedure(id) = call.callee else { unreachable!("a kernel calls only kernels") };
        let inputs: Vec<TokenStream> = call.inputs.iter().map(|input| self.number(input, context)).collect();
        let (function, results, fail) =
            (self.unit.companion(id, "kernel"), self.numbers(&call.outputs, context), &context.fail);
        let poll = self.unit.graph.polls(self.id, id).then(|| quote!(safepoint.descend()?;));
        let invocation = quote!(#function(safepoint, #(#inputs),*));
        match fail.to_string().starts_with("return") || !call.effects.can_fail {
            true => quote!(#poll let #results = #invocation?;),
            false => {
                quote!(#poll let #results = match #invocation { Err(Declined::Failed) => #fail, other => other?, };)
            }
        }
    }

    fn number(&mut self, expr: &Expr, context: &KernelContext) -> TokenStream {
        match expr {
            Expr::Var(var) => self.numbers(&[*var], context),
            Expr::Atomic(constant) => constant.as_float().map_or_else(|| integer(constant.int_value()), float),
            Expr::Compound(..) | Expr::Literal(_) => unreachable!("a kernel holds only numbers"),
        }
    }

    fn arithmetic(&mut self, formula: &Formula, context: &KernelContext) -> (TokenStream, Numeric) {
        self.step(formula, Check::Own, context)
    }

    fn step(&mut self, formula: &Formula, check: Check, context: &KernelContext) -> (TokenStream, Numeric) {
        let as_float = |(value, kind): &(TokenStream, Numeric)| {
            if *kind == Numeric::Int { quote!(#value as f64) } else { value.clone() }
        };
        let iso = self.unit.program.iso;
        match formula {
            Formula::Var(var, _) => (self.numbers(&[*var], context), self.kernel().clauses[context.clause][var]),
            Formula::Int(value) => (integer(*value), Numeric::Int),
            Formula::Float(value, _) => (float(*value), Numeric::Float),
            Formula::Unary(function, operand) => {
                let operand = self.arithmetic(operand, context);
                let operation = Operation::unary(*function, operand.1, iso).expect("a kernel is typed");
                let (name, value, converted) = (variant(function), &operand.0, as_float(&operand));
                let result = match operation {
                    Operation::OnInts => quote!(Unary::#name.on_ints(#value)),
                    Operation::OnFloats => quote!(Unary::#name.on_floats(#converted)),
                    Operation::Rounding => quote!(round_to_int(Unary::#name, #value)),
                    Operation::Identity | Operation::ExactQuotient => return operand,
                };
                (quote!(#result.sure()?), operation.result())
            }
            Formula::Binary(function, operands) => {
                let operands = [0, 1].map(|at| self.step(&operands[at], Check::of_operands(*function)[at], context));
                let (operation, function) =
                    Operation::binary(*function, [operands[0].1, operands[1].1], iso).expect("a kernel is typed");
                let (name, [(left, _), (right, _)], converted @ [a, b]) =
                    (variant(function), &operands, &operands.each_ref().map(as_float));
                if let Some(operator) = check.bare_operator(operation, function) {
                    return (quote!((#a #operator #b)), Numeric::Float);
                }
                let value = match operation {
                    Operation::OnFloats => quote!(Binary::#name.on_floats(#(#converted),*).sure()?),
                    Operation::ExactQuotient => quote!(exact_quotient(#left, #right).sure()?),
                    Operation::OnInts | Operation::Rounding | Operation::Identity => on_ints(function, left, right),
                };
                (value, operation.result())
            }
        }
    }
}

fn integer(value: i64) -> TokenStream {
    let literal = proc_macro2::Literal::i64_suffixed(value);
    quote!(#literal)
}

fn on_ints(function: Binary, left: &TokenStream, right: &TokenStream) -> TokenStream {
    let name = variant(function);
    quote!(Binary::#name.on_ints(#left, #right).sure()?)
}
