//! What the clauses of a program, as they were written, say about the arguments that it declares.
//!
//! A term stands for a declared argument if it is that argument in a head or a call, or is compared with a variable
//! that stands for one. Predicates that have no declaration are not looked into, since they may serve several types.

use ferrolog_runtime::Machine;
use ferrolog_runtime::database::{ModuleId, PredicateId};
use ferrolog_runtime::load::rehearsal::Rehearsal;
use ferrolog_runtime::load::{Loader, operators_of, syntax_of};
use ferrolog_runtime::reader::{Diagnostic, Label, chars, read_clause};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{CODE, Declaration, Type};
use crate::check::variables::unbound_in_arithmetic;
use crate::written::{CONS, Kind, NIL, Neck, Piece, Written};

/// How far into an argument its subterms are checked.
const MAX_DEPTH: usize = 12;
const CONTROL: &[&str] = &[",", ";", "|", "->", "*->"];
const COMPARISONS: &[&str] = &["=", "==", "\\=", "\\==", "dif"];

/// A term without its arguments.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Symbol {
    /// An integer.
    Integer,
    /// A rational number that is not an integer.
    Rational,
    /// A float.
    Float,
    /// A string.
    String,
    /// The empty list.
    Nil,
    /// An atom or a compound term.
    Callable(String, usize),
}

/// A place in a declared argument.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
struct ArgumentPath {
    declaration: usize,
    argument: usize,
    path: Vec<(String, usize, usize)>,
}

/// A subterm that must fit the type of a declared argument.
pub struct Pattern<'a> {
    /// The declaration.
    pub declaration: &'a Declaration,
    /// The position of the argument.
    pub argument: usize,
    /// The name, the arity and the position of the argument at each step from there to the subterm.
    pub path: Vec<(String, usize, usize)>,
    /// What the subterm is.
    pub symbol: Symbol,
    /// Where it is written.
    pub label: Label,
}

/// The clauses of a program that has declarations.
pub struct Clauses<'a> {
    declarations: &'a [Declaration],
    /// The predicate of each declaration.
    declared: Vec<Option<PredicateId>>,
    /// The rules, and the facts of the declared predicates, each with its module and its predicate.
    written: Vec<(Written, ModuleId, PredicateId)>,
}

fn spelling(ty: &Type) -> String {
    match ty {
        Type::Rust(name, _) => name.clone(),
        Type::List(item) => format!("[{}]", spelling(item)),
        Type::Pair(parts) => format!("({}, {})", spelling(&parts[0]), spelling(&parts[1])),
        other => format!("{other:?}"),
    }
}

fn has_rust_type(ty: &Type) -> bool {
    match ty {
        Type::Rust(..) => true,
        Type::List(item) => has_rust_type(item),
        Type::Pair(parts) => parts.iter().any(has_rust_type),
        Type::Int | Type::BigInt | Type::Float | Type::Bool | Type::Char | Type::Text(_) | Type::Term => false,
    }
}

/// The goals of a clause that are no control constructs.
fn goals_of<'w>(written: &'w Written) -> Vec<Piece<'w>> {
    let rule = written.rule();
    let mut waiting: Vec<Piece<'w>> = rule.guard.into_iter().chain(rule.body).collect();
    if rule.neck == Neck::Grammar {
        let braces = |piece: Piece<'w>| piece.parts("{}").map(|[goal]| goal);
        waiting = waiting.into_iter().flat_map(|body| body.operands(CONTROL)).filter_map(braces).collect();
    }
    let mut goals = Vec::new();
    while let Some(body) = waiting.pop() {
        for goal in body.operands(CONTROL) {
            match (goal.functor().map_or("", |(name, _)| name), &goal.arguments()[..]) {
                ("\\+" | "once" | "ignore" | "forall", inner) => waiting.extend(inner),
                ("findall" | "aggregate_all", &[_, inner, _]) => waiting.push(inner),
                _ => goals.push(goal),
            }
        }
    }
    goals
}

impl<'a> Clauses<'a> {
    /// Reads again the text of the clauses that matter. One that a hook has made of another term is left out.
    pub fn read(m: &Machine, rehearsal: &Rehearsal, declarations: &'a [Declaration]) -> Clauses<'a> {
        let visible = |it: &Declaration| m.database.visible(it.module, it.functor).map(|id| m.database.home(id));
        let declared: Vec<_> = declarations.iter().map(visible).collect();
        let mut written = Vec::new();
        for &(file, offset, predicate) in rehearsal.clause_starts.iter().filter(|_| !declarations.is_empty()) {
            let Some(source) = &Loader::of(m).file(file).source else { continue };
            let (module, home) = (m.database.predicate(predicate).module, m.database.home(predicate));
            let operators = operators_of(m, module);
            let Some(Ok(parsed)) = read_clause(&source.text, &mut { offset }, operators, syntax_of(m, module)) else {
                continue;
            };
            let clause = Written::new(source.clone(), &parsed, m.atoms.lists());
            if clause.rule().body.is_some() || declared.contains(&Some(home)) {
                written.push((clause, module, home));
            }
        }
        Clauses { declarations, declared, written }
    }

    fn of(&self, predicate: PredicateId) -> impl Iterator<Item = &Written> {
        self.written.iter().filter(move |(.., owner)| *owner == predicate).map(|(written, ..)| written)
    }

    /// A name for each argument of a declaration: that of the first variable which a head has there, in snake case.
    pub fn parameter_names(&self, declaration: usize) -> Vec<Option<String>> {
        let mut names = vec![None; self.declarations[declaration].arguments.len()];
        for written in self.declared[declaration].into_iter().flat_map(|predicate| self.of(predicate)) {
            for (position, argument) in written.rule().head.arguments().into_iter().enumerate() {
                let name = argument.var().map(|var| chars::snake_case(written.variables[var].trim_start_matches('_')));
                if names[position].is_none()
                    && name.as_ref().is_some_and(|name| !name.is_empty())
                    && !names.contains(&name)
                {
                    names[position] = name;
                }
            }
        }
        names
    }

    /// An error for each output that arithmetic reads before anything can have bound it.
    pub fn unbound_outputs(&self, m: &Machine) -> Vec<Diagnostic> {
        let (mut errors, mut reported) = (Vec::new(), FxHashSet::default());
        for (declaration, &predicate) in self.declarations.iter().zip(&self.declared) {
            for written in predicate.into_iter().flat_map(|predicate| self.of(predicate)) {
                let mut given = vec![false; written.variables.len()];
                let rule = written.rule();
                let arguments = rule.head.arguments().into_iter().zip(&declaration.arguments);
                let (outputs, inputs): (Vec<_>, Vec<_>) = arguments.partition(|(_, argument)| argument.is_output);
                let variables = |arguments: Vec<(Piece<'_>, _)>| -> Vec<usize> {
                    arguments.into_iter().flat_map(|(term, _)| term.subterms()).filter_map(Piece::var).collect()
                };
                variables(inputs).into_iter().for_each(|var| given[var] = true);
                let outputs = variables(outputs);
                for found in unbound_in_arithmetic(written, Some(given)) {
                    let label = found.occurrence.label("this raises an instantiation error");
                    if outputs.contains(&found.var) && reported.insert((label.source.name.clone(), label.span.start)) {
                        let (name, predicate) =
                            (&written.variables[found.var], m.atoms.name(declaration.functor.name()));
                        let message =
                            format!("arithmetic on `{name}`, which is an output of `{predicate}` and has no value yet");
                        let error = Diagnostic { code: Some(CODE), ..Diagnostic::error(message).with_label(label) };
                        errors.push(error.with_hint("give it a value first, or declare the argument `in`"));
                    }
                }
            }
        }
        errors
    }

    /// The declarations that give an argument of a predicate a Rust type, if all of that predicate's give the same.
    fn slot(&self, predicate: PredicateId, argument: usize) -> Option<ArgumentPath> {
        let own: Vec<usize> = (0..self.declared.len()).filter(|&it| self.declared[it] == Some(predicate)).collect();
        let of = |declaration: usize| &self.declarations[declaration].arguments[argument];
        // More terms will do for an output.
        let &declaration = own.iter().max_by_key(|&&declaration| of(declaration).is_output)?;
        let is_agreed = own.iter().all(|&other| spelling(&of(other).ty) == spelling(&of(declaration).ty));
        (is_agreed && has_rust_type(&of(declaration).ty)).then_some(ArgumentPath {
            declaration,
            argument,
            path: Vec::new(),
        })
    }

    /// The subterms that must fit a Rust type, without those that would only repeat a check.
    pub fn patterns(&self, m: &Machine) -> Vec<Pattern<'a>> {
        let (mut patterns, mut seen) = (Vec::new(), FxHashSet::default());
        for (written, module, predicate) in &self.written {
            for (slot, piece) in self.placed_terms(m, written, *module, *predicate) {
                let symbol = match piece.kind() {
                    Kind::Var(_) => continue,
                    Kind::Callable(NIL, 0) => Symbol::Nil,
                    Kind::Callable(name, arity) | Kind::Homonym(name, arity) => {
                        Symbol::Callable(name.to_owned(), arity)
                    }
                    Kind::Constant(text) if text.starts_with('"') => Symbol::String,
                    Kind::Constant(text) if text.starts_with("Float") => Symbol::Float,
                    Kind::Constant(text) if text.starts_with("Rational") => Symbol::Rational,
                    Kind::Int(_) | Kind::Constant(_) => Symbol::Integer,
                };
                if seen.insert((slot.clone(), symbol.clone())) {
                    let ArgumentPath { declaration, argument, path } = slot;
                    let declaration = &self.declarations[declaration];
                    patterns.push(Pattern { declaration, argument, path, symbol, label: piece.label("") });
                }
            }
        }
        patterns
    }

    /// Each subterm of a clause that stands in a declared argument, with its place there.
    fn placed_terms<'w>(
        &self,
        m: &Machine,
        written: &'w Written,
        module: ModuleId,
        predicate: PredicateId,
    ) -> Vec<(ArgumentPath, Piece<'w>)> {
        let goals = goals_of(written);
        let callee = |goal: Piece<'_>| {
            let (name, arity) = goal.functor()?;
            let functor = ferrolog_runtime::Functor::new(m.atoms.lookup(name)?, arity);
            m.database.visible(module, functor).map(|id| m.database.home(id))
        };
        let calls = goals.iter().filter_map(|&goal| Some((callee(goal)?, goal)));
        let mut waiting = Vec::new();
        for (predicate, call) in calls.chain([(predicate, written.rule().head)]) {
            let arguments = call.arguments().into_iter().enumerate();
            waiting.extend(arguments.filter_map(|(position, term)| Some((self.slot(predicate, position)?, term))));
        }
        let comparisons = goals.iter().filter_map(|goal| COMPARISONS.iter().find_map(|name| goal.parts::<2>(name)));
        let mut compared: FxHashMap<usize, Vec<Piece<'w>>> = FxHashMap::default();
        for (side, other) in comparisons.flat_map(|[a, b]| [(a, b), (b, a)]) {
            if let Some(var) = side.var() {
                compared.entry(var).or_default().push(other);
            }
        }
        let (mut placed, head) = (Vec::new(), written.rule().head.span());
        while let Some((slot, term)) = waiting.pop() {
            // The value of a function is not known, and a dict's keys are looked at only when it is converted.
            if term.is_function() || term.is_dict() {
                continue;
            }
            // A variable that is only passed to a declared predicate may be tested for other terms first.
            if let Some(var) = term.var().filter(|_| term.span().end <= head.end || !slot.path.is_empty()) {
                waiting.extend(compared.remove(&var).into_iter().flatten().map(|other| (slot.clone(), other)));
            }
            for (position, argument) in term.arguments().into_iter().enumerate().filter(|_| slot.path.len() < MAX_DEPTH)
            {
                let (mut slot, step) =
                    (slot.clone(), term.functor().map(|(name, arity)| (name.to_owned(), arity, position)));
                // The tail of a list has the type of the list, so one such step says all that several would.
                let is_repeated = position == 1 && term.parts::<2>(CONS).is_some() && slot.path.last() == step.as_ref();
                slot.path.extend(step.filter(|_| !is_repeated));
                waiting.push((slot, argument));
            }
            placed.push((slot, term));
        }
        placed
    }
}
