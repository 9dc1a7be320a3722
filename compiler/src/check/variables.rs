//! Mistakes with the variables of one clause: a name that is written only once, and arithmetic on a variable that no
//! earlier goal can have bound.

use ferrolog_runtime::reader::{Diagnostic, Parsed, Variable};

use super::Lint;
use crate::spelling::nearest;
use crate::written::{Neck, Piece, Written};

/// Control constructs that are nested deeper than this are taken to bind all their variables.
const MAX_NESTING: usize = 100;
/// The most variables that one warning names.
const MAX_NAMED: usize = 8;
/// The directives in which a variable is a pattern or a type parameter.
const PATTERNS: &[&str] = &["pred", "mode", "table", "meta_predicate", "type"];

pub(super) fn is_singleton(variable: &Variable<'_>) -> bool {
    variable.occurrences == 1 && !variable.name.starts_with('_')
}

/// Another variable of the clause whose name is nearly that of `var`.
fn namesake(written: &Written, var: usize) -> Option<&str> {
    let name = &*written.variables[var];
    // `List1` and `List2` are meant to differ.
    let stem = |name: &'_ str| name.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    let others = written.variables.iter().map(|other| &**other).filter(|other| !other.starts_with('_'));
    nearest(name, others.filter(|other| stem(other) != stem(name)), |other| other)
}

/// The warning for a term's singletons, other than those that are reported as `unbound`.
pub(super) fn singletons(written: &Written, parsed: &Parsed<'_>, unbound: &[Unbound<'_>]) -> Option<Diagnostic> {
    let is_wanted = |var: usize| is_singleton(&parsed.variables[var]) && unbound.iter().all(|it| it.var != var);
    if !(0..parsed.variables.len()).any(is_wanted)
        || !parsed.quotations.is_empty()
        || written.directive().and_then(Piece::functor).is_some_and(|(name, _)| PATTERNS.contains(&name))
    {
        return None;
    }
    let found = written.root().subterms().filter_map(|piece| Some((piece.var().filter(|&var| is_wanted(var))?, piece)));
    let found: Vec<(usize, Piece<'_>)> = found.collect();
    let named = &found[..found.len().min(MAX_NAMED)];
    let names: Vec<String> = named.iter().map(|&(var, _)| format!("`{}`", written.variables[var])).collect();
    let message = match (&names[..], found.len() - named.len()) {
        ([only], _) => format!("the variable {only} appears only once"),
        ([others @ .., last], 0) => format!("the variables {} and {last} each appear only once", others.join(", ")),
        (_, more) => format!("the variables {} and {more} more each appear only once", names.join(", ")),
    };
    let pairs = named.iter().filter_map(|&(var, _)| Some((&written.variables[var], namesake(written, var)?)));
    // Two singletons with nearly the same name are the likeliest typing error.
    let hint = match pairs.min_by_key(|(_, meant)| !named.iter().any(|&(var, _)| *written.variables[var] == **meant)) {
        Some((_, meant)) if named.len() == 1 => format!("did you mean `{meant}`?"),
        Some((name, meant)) => format!("should `{name}` and `{meant}` be the same?"),
        None => format!("if that is intended, write `_` or `_{}`", written.variables[named[0].0]),
    };
    let labels = named.iter().map(|(_, piece)| piece.label(""));
    Some(labels.fold(Lint::Singleton.warning(message), Diagnostic::with_label).with_hint(hint))
}

/// A variable that is sure to be unbound when it is evaluated.
pub(crate) struct Unbound<'a> {
    pub(crate) var: usize,
    pub(crate) occurrence: Piece<'a>,
    goal: Piece<'a>,
}

/// Goes through a body in the order in which it runs. Each method is given the variables that may have a value by then.
#[derive(Default)]
struct Flow<'a> {
    found: Vec<Unbound<'a>>,
    depth: usize,
}

fn bind(term: Piece<'_>, bound: &mut [bool]) {
    term.subterms().filter_map(Piece::var).for_each(|var| bound[var] = true);
}

impl<'a> Flow<'a> {
    fn body(&mut self, body: Piece<'a>, is_grammar: bool, bound: &mut [bool]) {
        if self.depth == MAX_NESTING {
            return bind(body, bound);
        }
        self.depth += 1;
        body.operands(&[",", "->", "*->"]).into_iter().for_each(|goal| self.goal(goal, is_grammar, bound));
        self.depth -= 1;
    }

    fn goal(&mut self, goal: Piece<'a>, is_grammar: bool, bound: &mut [bool]) {
        // A function on a dict is evaluated first, and may bind a key or an argument.
        goal.subterms().filter(|piece| piece.is_function()).for_each(|call| bind(call.arguments()[1], bound));
        match (goal.functor().map_or("", |(name, _)| name), &goal.arguments()[..]) {
            (";" | "|", [_, _]) => {
                let before = bound.to_vec();
                for branch in goal.operands(&[";", "|"]) {
                    let mut after = before.clone();
                    self.body(branch, is_grammar, &mut after);
                    bound.iter_mut().zip(after).for_each(|(bound, after)| *bound |= after);
                }
            }
            ("\\+", &[negated]) => self.body(negated, is_grammar, &mut bound.to_vec()),
            ("{}", &[inner]) if is_grammar => self.body(inner, false, bound),
            _ if is_grammar => bind(goal, bound),
            ("once" | "call", &[inner]) => self.body(inner, false, bound),
            ("forall", &[condition, action]) => {
                let mut inside = bound.to_vec();
                [condition, action].into_iter().for_each(|part| self.body(part, false, &mut inside));
            }
            ("findall", &[_, inner, results]) => {
                self.body(inner, false, &mut bound.to_vec());
                bind(results, bound);
            }
            ("is", &[result, value]) => {
                self.evaluate(value, goal, bound);
                bind(result, bound);
            }
            ("<" | ">" | "=<" | ">=" | "=:=" | "=\\=", [_, _]) => self.evaluate(goal, goal, bound),
            _ => bind(goal, bound),
        }
    }

    fn evaluate(&mut self, expression: Piece<'a>, goal: Piece<'a>, bound: &mut [bool]) {
        for (var, occurrence) in expression.subterms().filter_map(|piece| Some((piece.var()?, piece))) {
            let is_new = self.found.len() < MAX_NAMED && self.found.iter().all(|earlier| earlier.var != var);
            if !bound[var] && is_new {
                self.found.push(Unbound { var, occurrence, goal });
            }
        }
    }
}

/// `given` says which variables a call gives values, if that is known. Otherwise all in the head may have one.
pub(crate) fn unbound_in_arithmetic(written: &Written, given: Option<Vec<bool>>) -> Vec<Unbound<'_>> {
    let (mut flow, mut bound) = (Flow::default(), vec![false; written.variables.len()]);
    if let Some(goal) = written.directive() {
        flow.body(goal, false, &mut bound);
        return flow.found;
    }
    let rule = written.rule();
    if let Some(body) = rule.body {
        // The variables of all that comes before the body may have values, those of a module in front of the head
        // included.
        let before = written.root().subterms().take_while(|piece| piece.span().end <= rule.head.span().end);
        before.filter_map(Piece::var).for_each(|var| bound[var] = true);
        let mut bound = given.unwrap_or(bound);
        for part in rule.guard.into_iter().chain([body]) {
            flow.body(part, rule.neck == Neck::Grammar, &mut bound);
        }
    }
    flow.found
}

pub(super) fn unbound_warning(written: &Written, &Unbound { var, occurrence, goal }: &Unbound<'_>) -> Diagnostic {
    let name = &written.variables[var];
    let warning = Lint::UnboundArithmetic.warning(format!("arithmetic on `{name}`, which cannot have a value here"));
    let warning = warning.with_label(occurrence.label("this raises an instantiation error"));
    let mut uses = written.root().subterms().filter(|piece| piece.var() == Some(var));
    let elsewhere = uses.find(|piece| piece.span().end <= goal.span().start || goal.span().end <= piece.span().start);
    let is_own_result = goal.parts("is").is_some_and(|[result, _]| result.var() == Some(var));
    match (elsewhere, namesake(written, var)) {
        _ if is_own_result => warning.with_hint("a variable cannot change its value; give the result a new name"),
        (Some(earlier), _) if earlier.span().start < goal.span().start => warning
            .with_label(earlier.label("any value that it gets here is undone by then"))
            .with_hint("a binding does not outlast its branch, a negation, `forall/2` or `findall/3`"),
        (Some(later), _) => warning
            .with_label(later.label("this comes too late"))
            .with_hint("goals run from left to right; put the arithmetic after the goal that gives the value"),
        (None, Some(meant)) => warning.with_hint(format!("did you mean `{meant}`?")),
        (None, None) => warning,
    }
}
