//! The code that builds terms and takes them apart.

use ferrolog_runtime::Functor;
use ferrolog_runtime::form::{Expr, Var};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::function::{Emitter, pack};
use super::path::Path;
use super::placeholders::SLOW;
use super::unit::number;
use crate::ir::{Access, Pattern};

/// The most arguments of one compound whose general unifications have their commonest case in line.
const MAX_UNIFIED_IN_LINE: usize = 2;

/// The code that goes on only if a `unification` holds.
fn settled(unification: &TokenStream, path: &Path<'_>) -> TokenStream {
    let fail = &path.fail;
    quote!(match #unification { Unified::Yes => {} Unified::No => #fail, Unified::Blocked => #SLOW, })
}

impl<'a> Emitter<'_, 'a> {
    /// The identifier that is to hold a variable's dereferenced value from here on.
    fn refine(&mut self, var: Var, is_bound: bool, path: &mut Path<'a>) -> Ident {
        // What is seen through a binding that may be undone must not replace what was there before.
        let mut local = path.locals[&var].clone();
        local.current =
            if path.is_tentative() { self.temporary(&local.original.to_string()) } else { local.original.clone() };
        local.is_bound = is_bound;
        let ident = local.current.clone();
        path.locals.insert(var, local);
        ident
    }

    /// A variable's dereferenced value. `is_bound` says that the code goes on only if it is bound.
    pub(super) fn dereferenced(
        &mut self,
        var: Var,
        is_bound: bool,
        path: &mut Path<'a>,
        code: &mut TokenStream,
    ) -> Ident {
        let old = path.locals[&var].clone();
        if old.is_bound {
            return old.current;
        }
        let (new, old) = (self.refine(var, is_bound, path), old.current);
        code.extend(quote!(let #new = #old.deref();));
        new
    }

    /// A variable's dereferenced value. If it is unbound, the code does `otherwise`.
    pub(super) fn bound(
        &mut self,
        var: Var,
        otherwise: impl FnOnce(&mut Self) -> TokenStream,
        path: &mut Path<'a>,
        code: &mut TokenStream,
    ) -> Ident {
        let old = path.locals[&var].clone();
        if old.is_bound {
            return old.current;
        }
        let (otherwise, new, old) = (otherwise(self), self.refine(var, true, path), old.current);
        code.extend(quote!(let Some(#new) = #old.bound() else { #otherwise };));
        new
    }

    /// An expression for a term that does not touch the machine.
    pub(super) fn build(&mut self, expr: &Expr, path: &mut Path<'a>, code: &mut TokenStream) -> TokenStream {
        let ident = match expr {
            Expr::Atomic(constant) => return self.unit.constant(*constant),
            Expr::Var(var) => {
                if !path.is_defined(*var) {
                    self.build_variable(*var, expr, path, code);
                }
                path.locals[var].current.clone()
            }
            Expr::Compound(..) | Expr::Literal(_) => {
                let (value, ident) = (self.construction(expr, path, code), self.temporary("term"));
                code.extend(quote!(let #ident = #value;));
                ident
            }
        };
        quote!(#ident)
    }

    /// An expression that makes a term, and must be the next to use the heap.
    fn construction(&mut self, expr: &Expr, path: &mut Path<'a>, code: &mut TokenStream) -> TokenStream {
        match expr {
            Expr::Var(_) | Expr::Atomic(_) => self.build(expr, path, code),
            Expr::Literal(literal) => {
                let values: Vec<TokenStream> =
                    literal.variables.iter().map(|&var| self.build(&Expr::Var(var), path, code)).collect();
                let index = self.unit.embed(&literal.template);
                quote!(m.literal(#index, [#(#values),*]))
            }
            Expr::Compound(functor, parts) => {
                let header = usize::from(*functor != Functor::CONS);
                let values = self.build_around(parts, path, code, |_, position| {
                    let offset = number(header + position);
                    quote!(m.upcoming_var(#offset))
                });
                if *functor == Functor::CONS {
                    return quote!(m.cons(#(#values),*));
                }
                let name = self.unit.atom(functor.name());
                quote!(m.make(#name, [#(#values),*]))
            }
        }
    }

    /// Builds several terms, leaving those that are new variables to the last: `place` gives the cell for each.
    pub(super) fn build_around(
        &mut self,
        exprs: &[Expr],
        path: &mut Path<'a>,
        code: &mut TokenStream,
        place: impl Fn(Var, usize) -> TokenStream,
    ) -> Vec<TokenStream> {
        let built: Vec<Option<TokenStream>> =
            exprs.iter().map(|expr| (!matches!(expr, Expr::Var(_))).then(|| self.build(expr, path, code))).collect();
        let finish = |(position, (expr, built)): (usize, (&Expr, Option<TokenStream>))| {
            if let Expr::Var(var) = *expr
                && !path.is_defined(var)
            {
                let (ident, cell) = (self.ident(var, path), place(var, position));
                code.extend(quote!(let #ident = #cell;));
                path.define(var, ident, false);
            }
            built.unwrap_or_else(|| self.build(expr, path, code))
        };
        exprs.iter().zip(built).enumerate().map(finish).collect()
    }

    pub(super) fn build_variable(&mut self, var: Var, expr: &Expr, path: &mut Path<'a>, code: &mut TokenStream) {
        let (value, is_bound) = match expr {
            Expr::Var(other) if *other == var => (quote!(m.new_var()), false),
            Expr::Var(other) => (self.build(expr, path, code), path.locals[other].is_bound),
            _ => (self.construction(expr, path, code), true),
        };
        let ident = self.ident(var, path);
        code.extend(quote!(let #ident = #value;));
        path.define(var, ident, is_bound);
    }

    pub(super) fn match_variable(&mut self, var: Var, pattern: &Pattern, path: &mut Path<'a>, code: &mut TokenStream) {
        if pattern.key().is_some_and(|(_, access)| access == Access::Read) {
            self.bound(var, |_| quote!(#SLOW), path, code);
        }
        let local = path.locals[&var].clone();
        self.match_term(&local.current, local.is_bound, pattern, path, code);
    }

    fn match_term(
        &mut self,
        term: &Ident,
        is_bound: bool,
        pattern: &Pattern,
        path: &mut Path<'a>,
        code: &mut TokenStream,
    ) {
        let fail = path.fail.clone();
        let is_read = pattern.key().is_some_and(|(_, access)| access == Access::Read);
        if is_read && !is_bound {
            code.extend(quote!(let Some(#term) = #term.bound() else { #SLOW };));
        }
        let unification = match pattern {
            Pattern::Define(var) => {
                let ident = self.ident(*var, path);
                if ident != *term {
                    code.extend(quote!(let #ident = #term;));
                }
                return path.define(*var, ident, is_bound);
            }
            Pattern::Constant(constant, _) => {
                let constant = self.unit.constant(*constant);
                if is_read || is_bound {
                    return code.extend(quote!(if #term != #constant { #fail; }));
                }
                if self.unifies_out_of_line() {
                    quote!(m.unify(#term, #constant))
                } else {
                    quote!(m.match_constant(#term, #constant))
                }
            }
            Pattern::Compound(functor, parts, _) if is_read || is_bound => {
                let (opening, inside) = self.open(term, *functor, parts, path);
                return code.extend(quote!(#opening else { #fail }; #inside));
            }
            Pattern::Compound(functor, parts, _) => {
                return self.match_or_bind(term, pattern, (*functor, parts), path, code);
            }
            Pattern::Equal(other, access) => {
                let other = self.build(other, path, code);
                if *access == Access::Read {
                    quote!(m.match_ground(#term, #other))
                } else if self.unifies_out_of_line() {
                    quote!(m.unify(#term, #other))
                } else {
                    quote!(m.match_any(#term, #other))
                }
            }
        };
        code.extend(settled(&unification, path));
    }

    /// The `let` that takes a dereferenced compound apart, and the code that matches its arguments.
    fn open(
        &mut self,
        term: &Ident,
        functor: Functor,
        parts: &[Pattern],
        path: &mut Path<'a>,
    ) -> (TokenStream, TokenStream) {
        let name = |part: &Pattern| {
            if let Pattern::Define(var) = part { self.ident(*var, path) } else { self.temporary("part") }
        };
        let idents: Vec<Ident> = parts.iter().map(name).collect();
        let mut inside = TokenStream::new();
        let general = parts.iter().filter(|part| matches!(part, Pattern::Equal(_, Access::Write))).count();
        for (ident, part) in idents.iter().zip(parts) {
            match part {
                Pattern::Equal(other, Access::Write) if general > MAX_UNIFIED_IN_LINE => {
                    let other = self.build(other, path, &mut inside);
                    inside.extend(settled(&quote!(m.unify(#ident, #other)), path));
                }
                _ => self.match_term(ident, false, part, path, &mut inside),
            }
        }
        let accessor = if functor == Functor::CONS {
            quote!(as_cons())
        } else {
            let name = self.unit.atom(functor.name());
            quote!(parts(#name))
        };
        (quote!(let Some([#(#idents),*]) = #term.#accessor), inside)
    }

    fn match_or_bind(
        &mut self,
        term: &Ident,
        pattern: &Pattern,
        (functor, parts): (Functor, &[Pattern]),
        path: &mut Path<'a>,
        code: &mut TokenStream,
    ) {
        let mut defined = Vec::new();
        pattern.for_each_var(&mut |var| {
            if !path.is_defined(var) && !defined.contains(&var) {
                defined.push(var);
            }
        });
        let (found, mut reading, mut writing) = (self.temporary("found"), path.clone(), path.clone());
        let (opening, read) = self.open(&found, functor, parts, &mut reading);
        let mut write = TokenStream::new();
        let built = self.build(&pattern.to_expr(), &mut writing, &mut write);
        defined.iter().for_each(|&var| path.define(var, self.ident(var, path), false));
        let [results, after_read, after_write] =
            [&*path, &reading, &writing].map(|path| (!defined.is_empty()).then(|| pack(&path.current(&defined))));
        let (binding, fail) = (results.map(|results| quote!(let #results =)), &path.fail);
        code.extend(quote! {
            let #found = #term.deref();
            #binding if #opening {
                #read
                #after_read
            } else if !#found.is_var() {
                #fail;
            } else if #found.is_plain_var() {
                #write
                m.bind(#found, #built);
                #after_write
            } else {
                #SLOW;
            };
        });
    }
}
