//! The code for a conjunction.
//!
//! Unifications, arithmetic and tests are grouped into *runs*. When one of them meets something unusual, such as an
//! attributed variable, a wrong speculation or an error, the interpreter takes over from the start of the run. Doing
//! those goals twice is the same as doing them once: a unification that has been made holds again, and so does a test
//! that has passed, unless binding a variable can change its outcome, in which case it ends the run.

use ferrolog_runtime::arithmetic::Comparison;
use ferrolog_runtime::form::{Expr, TypeTest, Var};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::function::{Emitter, pack};
use super::path::{Exit, Path};
use super::placeholders::SLOW;
use crate::ir::{Choice, Goal, Intrinsic};

/// Whether a goal that has passed might not if it were run again after later bindings.
fn ends_run(goal: &Goal) -> bool {
    match goal {
        Goal::Test(test, _) => *test == TypeTest::Var,
        Goal::Order(comparison, ..) => *comparison != Comparison::Equal,
        Goal::Inline(intrinsic, ..) => !intrinsic.is_stable,
        _ => false,
    }
}

/// The Rust operator for a comparison.
pub(crate) fn operator(comparison: Comparison) -> TokenStream {
    match comparison {
        Comparison::Less => quote!(<),
        Comparison::Equal => quote!(==),
        Comparison::AtMost => quote!(<=),
        Comparison::Greater => quote!(>),
        Comparison::AtLeast => quote!(>=),
        Comparison::Unequal => quote!(!=),
    }
}

impl<'a> Emitter<'_, 'a> {
    /// The code for the innermost alternative from its goal `at` on. It never runs off its end.
    pub(super) fn goals_from(&mut self, at: usize, mut path: Path<'a>) -> TokenStream {
        let mut code = TokenStream::new();
        if path.level().is_guarding() && at == path.level().alternative().guard {
            code = self.pass_guard(&mut path);
        }
        code.extend(match path.goals().get(at) {
            None => self.exit(&path),
            Some(Goal::Fail | Goal::Unreachable) => {
                let fail = &path.fail;
                quote!(#fail;)
            }
            Some(Goal::Call(call)) => self.call(call, at, path),
            Some(Goal::Choice(choice)) => self.nested_choice(choice, at, path),
            Some(_) => self.run(at, path),
        });
        code
    }

    fn run(&mut self, start: usize, mut path: Path<'a>) -> TokenStream {
        let (before, alternative) = (path.clone(), path.level().alternative());
        let (mut code, mut at) = (TokenStream::new(), start);
        while let Some(goal) = alternative.goals.get(at) {
            if at == alternative.guard && path.level().is_guarding() {
                if path.level().checkpoint().is_some() || !alternative.overlaps.is_empty() {
                    break;
                }
                code.extend(self.pass_guard(&mut path));
            }
            if self.primitive(goal, &mut path, &mut code).is_none() {
                break;
            }
            at += 1;
            if ends_run(goal) {
                break;
            }
        }
        let (rest, places) = (self.goals_from(at, path), SLOW.count(code.clone()));
        if places == 0 {
            return quote!(#code #rest);
        }
        let deoptimise = self.restart(start, &before);
        if places == 1 {
            let code = SLOW.fill(code, &deoptimise);
            return quote!(#code #rest);
        }
        let label = self.label("slow");
        let code = SLOW.fill(code, &quote!(break #label));
        quote!(#label: { #code #rest } #deoptimise;)
    }

    /// Returns none for a goal that cannot be part of a run.
    fn primitive(&mut self, goal: &Goal, path: &mut Path<'a>, code: &mut TokenStream) -> Option<()> {
        let fail = path.fail.clone();
        match goal {
            Goal::Build(var, expr) => self.build_variable(*var, expr, path, code),
            Goal::Match(var, pattern) => self.match_variable(*var, pattern, path, code),
            Goal::Require(var) => {
                let value = self.dereferenced(*var, true, path, code);
                code.extend(quote!(if !#value.is_atomic() { #SLOW; }));
            }
            Goal::Is(var, formula, constraint) => self.is(*var, formula, constraint.is_some(), path, code),
            Goal::Compare(comparison, left, right, constraint) => {
                self.compare(*comparison, [left, right], constraint.is_some(), path, code)
            }
            Goal::Order(comparison, left, right) => {
                let fails = self.order_fails(*comparison, [left, right], path, code);
                code.extend(quote!(if #fails { #fail; }));
            }
            Goal::Test(test, var) => {
                let value = self.dereferenced(*var, *test != TypeTest::Var, path, code);
                let text = if matches!(test, TypeTest::Atom | TypeTest::Callable) { "text_" } else { "" };
                let name = self.unit.m.atoms.name(test.name()).trim_start_matches("non");
                let method = format_ident!("is_{text}{name}");
                let negation = (*test != TypeTest::Nonvar).then(|| quote!(!));
                code.extend(quote!(if #negation #value.#method() { #fail; }));
            }
            Goal::Inline(intrinsic, inputs, outputs, _) => self.inline(intrinsic, inputs, outputs, path, code),
            // A barrier that was never needed means that no choice point has been pushed.
            Goal::Cut(barrier) => {
                if let Some(local) = path.locals.get(barrier) {
                    let barrier = &local.current;
                    code.extend(quote!(if !m.cut_quietly(#barrier) { #SLOW; }));
                }
            }
            Goal::Call(_) | Goal::Choice(_) | Goal::Fail | Goal::Unreachable => return None,
        }
        Some(())
    }

    fn order_fails(
        &mut self,
        comparison: Comparison,
        sides: [&Expr; 2],
        path: &mut Path<'a>,
        code: &mut TokenStream,
    ) -> TokenStream {
        let [left, right] = sides.map(|side| self.operand(side, path, code));
        let is_constant = sides.iter().any(|side| matches!(side, Expr::Atomic(_)));
        match comparison {
            Comparison::Equal if is_constant => quote!(#left != #right),
            Comparison::Unequal if is_constant => quote!(#left == #right),
            Comparison::Equal => quote!(!m.identical(#left, #right)),
            Comparison::Unequal => quote!(m.identical(#left, #right)),
            Comparison::Less => quote!(m.compare(#left, #right).is_ge()),
            Comparison::AtMost => quote!(m.compare(#left, #right).is_gt()),
            Comparison::Greater => quote!(m.compare(#left, #right).is_le()),
            Comparison::AtLeast => quote!(m.compare(#left, #right).is_lt()),
        }
    }

    /// A term, dereferenced.
    fn operand(&mut self, expr: &Expr, path: &mut Path<'a>, code: &mut TokenStream) -> TokenStream {
        match expr {
            Expr::Var(var) if path.is_defined(*var) => {
                let value = self.dereferenced(*var, false, path, code);
                quote!(#value)
            }
            _ => self.build(expr, path, code),
        }
    }

    fn inline(
        &mut self,
        intrinsic: &Intrinsic,
        inputs: &[Expr],
        outputs: &[Var],
        path: &mut Path<'a>,
        code: &mut TokenStream,
    ) {
        let inputs: Vec<TokenStream> = inputs.iter().map(|input| self.operand(input, path, code)).collect();
        outputs.iter().for_each(|&output| path.define(output, self.ident(output, path), false));
        let (method, results) = (format_ident!("{}", intrinsic.method), path.current(outputs));
        if results.is_empty() {
            let fail = &path.fail;
            return code.extend(
                quote!(match m.#method(#(#inputs),*) { Some(true) => {} Some(false) => #fail, None => #SLOW, }),
            );
        }
        code.extend(quote!(let Some([#(#results),*]) = m.#method(#(#inputs),*) else { #SLOW };));
        if intrinsic.can_fail {
            let (first, fail) = (&results[0], &path.fail);
            code.extend(quote!(if #first == Term::FAILED { #fail; }));
        }
    }

    /// The defined variables that are needed by `goals` or later.
    pub(super) fn live(&self, goals: &[Goal], path: &Path<'_>, is_defined: impl Fn(Var) -> bool) -> Vec<Var> {
        let mut vars = path.mentioned(goals);
        vars.extend(&self.outputs);
        vars.into_iter().filter(|&var| is_defined(var)).collect()
    }

    /// Before choice points can be pushed, takes the barrier of each choice that `goals` or later ones cut.
    pub(super) fn take_barriers(&mut self, goals: &[Goal], path: &mut Path<'a>) -> TokenStream {
        let mut barriers: Vec<Var> = path.levels.iter().map(|level| level.choice.barrier).collect();
        let mentioned = path.mentioned(goals);
        barriers.retain(|barrier| mentioned.contains(barrier) && !path.is_defined(*barrier));
        barriers.iter().for_each(|&barrier| path.define(barrier, self.ident(barrier, path), true));
        let idents = path.current(&barriers);
        quote!(#(let #idents = m.barrier();)*)
    }

    fn nested_choice(&mut self, choice: &'a Choice, at: usize, mut path: Path<'a>) -> TokenStream {
        let after = &path.goals()[at + 1..];
        if after.is_empty() && !path.level().is_guarding() {
            return self.choice(choice, after, path.level().exit.clone(), path);
        }
        if choice.effects.blocks.is_none() {
            let label = self.label("done");
            let inside = self.choice(choice, after, Exit::Join(label.clone(), choice.defines.clone()), path.clone());
            choice.defines.iter().for_each(|&var| path.define(var, self.ident(var, &path), false));
            let results = pack(&path.current(&choice.defines));
            let result_type = self.signal(quote!(Term), choice.defines.len());
            let binding = (!choice.defines.is_empty()).then(|| quote!(let #results: #result_type =));
            let rest = self.goals_from(at + 1, path);
            return quote!(#binding #label: { #inside }; #rest);
        }
        let barriers = self.take_barriers(after, &mut path);
        let live = self.live(after, &path, |var| path.is_defined(var) || choice.defines.contains(&var));
        let (function, (carried, parameters)) = (self.helper_name("join"), self.carry(&live, &path));
        let rest = self.goals_from(at + 1, carried);
        let rest = self.block_body(rest);
        self.helpers.push(quote!(fn #function(m: &mut Native, #(#parameters: Term),*) -> Next { #rest }));
        let inside = self.choice(choice, after, Exit::Goto(function, live), path);
        quote!(#barriers #inside)
    }
}
