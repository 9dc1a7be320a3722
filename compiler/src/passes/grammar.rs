//! Translating a grammar body that is written out in a clause, as the runtime would when `phrase/3` is called.

use ferrolog_runtime::form::Expr;
use ferrolog_runtime::term::names;
use ferrolog_runtime::text::code;
use ferrolog_runtime::{Functor, Term};

use crate::program::clause::{VariableNames, new_var};
use crate::program::terms::{and, callable, compound, elements, equals, has_open_part};
use crate::program::{MAX_GOALS, Resolver};

/// A longer string is matched in pieces, which keeps terms shallow.
const MAX_TERMINALS: usize = 48;

pub(super) struct Translator<'a, 'm> {
    pub(super) resolver: &'a mut Resolver<'m>,
    /// The variables of the clause that the goal is for.
    pub(super) names: &'a mut VariableNames,
}

impl Translator<'_, '_> {
    /// The goal that parses `body` from `before`, leaving `after`. There is none if a part of the body is a variable or
    /// is malformed, which `phrase/3` must then deal with.
    pub(super) fn translate(&mut self, body: &Expr, before: &Expr, after: &Expr) -> Option<Expr> {
        // The rest of the input is unified last, so that a bound one cannot get round a cut.
        let then_nothing = |goal: Expr| and(goal, equals(after.clone(), before.clone()));
        if let Expr::Literal(literal) = body {
            let text = self.resolver.string(literal).filter(|text| text.len() <= MAX_TERMINALS * MAX_GOALS)?;
            let codes: Vec<Expr> = text.chars().map(|character| Expr::Atomic(code(character))).collect();
            return Some(self.terminals(&codes, before, after));
        }
        if matches!(body, Expr::Compound(Functor::CONS, _)) || *body == Expr::Atomic(Term::NIL) {
            let terminals: Vec<Expr> = elements(body)?.into_iter().cloned().collect();
            return Some(self.terminals(&terminals, before, after));
        }
        Some(match callable(body)? {
            (name @ (names::COMMA | names::ARROW | names::SOFT_ARROW), [first, second]) => {
                let middle = new_var(self.names);
                compound(name, [self.translate(first, before, &middle)?, self.translate(second, &middle, after)?])
            }
            (names::SEMICOLON | names::BAR, [first, second]) => {
                let branches = [self.translate(first, before, after)?, self.translate(second, before, after)?];
                compound(names::SEMICOLON, branches)
            }
            (names::NOT_PROVABLE, [negated]) => {
                let anywhere = new_var(self.names);
                then_nothing(compound(names::NOT_PROVABLE, [self.translate(negated, before, &anywhere)?]))
            }
            (names::COLON, [Expr::Var(_), _]) => return None,
            (names::COLON, [module, inner]) => {
                compound(names::COLON, [module.clone(), self.translate(inner, before, after)?])
            }
            (names::CURLY, [goal]) if has_open_part(goal) => return None,
            (names::CURLY, [goal]) => then_nothing(goal.clone()),
            (names::CURLY, []) => equals(before.clone(), after.clone()),
            (names::CUT, []) => then_nothing(body.clone()),
            (name, arguments) => compound(name, [arguments, &[before.clone(), after.clone()]].concat()),
        })
    }

    fn terminals(&mut self, terminals: &[Expr], before: &Expr, after: &Expr) -> Expr {
        if terminals.len() > MAX_TERMINALS {
            let ((first, rest), middle) = (terminals.split_at(MAX_TERMINALS), new_var(self.names));
            return and(self.terminals(first, before, &middle), self.terminals(rest, &middle, after));
        }
        let cons = |tail: Expr, head: &Expr| Expr::Compound(Functor::CONS, vec![head.clone(), tail]);
        equals(before.clone(), terminals.iter().rev().fold(after.clone(), cons))
    }
}
