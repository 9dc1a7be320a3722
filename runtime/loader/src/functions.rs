//! The functional notation of dicts: each `Dict.Function` becomes a variable, and a call of `./3` that gives it a value.
//!
//! ```text
//! p(D, D.a) :- \+ q(D.b.c).      p(D, A) :- .(D, a, A), \+ (.(D, b, B), .(B, c, C), q(C)).
//! M.f(X) := M.a :- r(X).         f(X, M, A) :- r(X), .(M, a, A).
//! ```
//!
//! The calls stand before the innermost goal that holds the notation, from the inside out and from left to right. The
//! result is built from the top down, with a variable for each part that is still to come, so nothing recurses.

use std::ops::ControlFlow;

use ferrolog_engine::Machine;
use ferrolog_engine::database::{MetaArgument, ModuleId};
use ferrolog_engine::form::Control;
use ferrolog_term::{Fallible, Functor, Heap, PlainVar, Term, names};

use crate::expand::meta_arguments;
use crate::read::directive_of;

const NOTATION: Functor = Functor::new(names::DOT, 2);

fn has_functions(heap: &Heap, term: Term) -> bool {
    let visit =
        |part: Term| if part.has_functor(NOTATION) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    heap.walk(term, visit).is_break()
}

/// A clause or a directive without functional notation.
pub(crate) fn expand_clause_functions(m: &mut Machine, term: Term, module: ModuleId) -> Fallible<Term> {
    if !has_functions(m, term) {
        return Ok(term);
    }
    m.ensure_tree(term)?;
    let (home, plain) = m.strip_module(term, module);
    let expanded = if let Some(goal) = directive_of(plain) {
        let goal = expand_functions(m, goal, home)?;
        m.structure(names::NECK, [goal])
    } else if let Some([left, body]) = plain.as_struct(names::SINGLE_SIDED) {
        let guarded = left.deref().as_struct(names::COMMA);
        let [mut left, body] = rule(m, guarded.map_or(left, |[head, _]| head), Some(body), home)?;
        if let Some([_, guard]) = guarded {
            let guard = expand_functions(m, guard, home)?;
            left = m.structure(names::COMMA, [left, guard]);
        }
        m.structure(names::SINGLE_SIDED, [left, body])
    } else if let Some([head, body]) = plain.as_struct(names::NECK) {
        rule(m, head, Some(body), home).map(|parts| m.structure(names::NECK, parts))?
    } else {
        return rule(m, term, None, module).map(|parts| m.structure(names::NECK, parts));
    };
    Ok(if plain == term.deref() { expanded } else { m.qualified(home, expanded) })
}

/// The head and the body of a rule. The functions of a head are evaluated first, but the value of a definition last.
fn rule(m: &mut Machine, head: Term, body: Option<Term>, module: ModuleId) -> Fallible<[Term; 2]> {
    let (mut head, mut last) = (head.deref(), Vec::new());
    if let Some(defined) = defined_head(m, head, module, &mut last)? {
        head = defined;
    } else if m.strip_module(head, module).1.has_functor(NOTATION) {
        let error = m.type_error("callable", head);
        return Err(m.with_reason(error, "a dot ends a clause only before white space"));
    }
    let mut goals = Vec::new();
    let head = replace(m, head, &mut goals)?;
    if let Some(body) = body {
        goals.push(expand_functions(m, body, module)?);
    }
    goals.append(&mut last);
    Ok([head, conjunction(m, goals)])
}

/// The head of the predicate that `Dict.name(Arguments) := Value` stands for. Adds to `calls` those that `Value` needs.
fn defined_head(m: &mut Machine, head: Term, module: ModuleId, calls: &mut Vec<Term>) -> Fallible<Option<Term>> {
    let Some([left, value]) = head.as_struct(names::DEFINED_AS) else { return Ok(None) };
    let (home, plain) = m.strip_module(left, module);
    let Some([dict, function]) = plain.as_struct(names::DOT) else { return Ok(None) };
    let function = m.expect_compound(function)?;
    let arguments: Vec<Term> = function.arguments().chain([dict, replace(m, value, calls)?]).collect();
    let functor = m.room_for_compound(function.name().into(), arguments.len())?;
    let head = m.build(functor, |index, _| arguments[index]);
    Ok(Some(if home == module { head } else { m.qualified(home, head) }))
}

fn conjunction(heap: &mut Heap, goals: Vec<Term>) -> Term {
    let joined = goals.into_iter().rev().reduce(|rest, goal| heap.structure(names::COMMA, [goal, rest]));
    joined.unwrap_or(names::TRUE.into())
}

/// A copy of `term` with a variable for each function. Adds to `calls` the goals that bind those.
fn replace(heap: &mut Heap, term: Term, calls: &mut Vec<Term>) -> Fallible<Term> {
    let (first_call, whole) = (calls.len(), heap.new_plain_var());
    let mut waiting = vec![(term.deref(), whole)];
    while let Some((term, hole)) = waiting.pop() {
        let Some(compound) = term.as_compound() else {
            heap.bind(hole, term);
            continue;
        };
        heap.ensure_room(2 * compound.arity() + 2)?;
        let holes: Vec<PlainVar> = compound.arguments().map(|_| heap.new_plain_var()).collect();
        waiting.extend(compound.arguments().zip(holes.iter().copied()));
        let arguments: Vec<Term> = holes.into_iter().map(Term::from).collect();
        if compound.functor() == NOTATION {
            calls.push(heap.structure(names::DOT, [arguments[0], arguments[1], hole.into()]));
        } else {
            let copy = heap.proper_compound(compound.name(), &arguments);
            heap.bind(hole, copy);
        }
    }
    // They were met from the outside in, and from right to left.
    calls[first_call..].reverse();
    Ok(Term::from(whole).deref())
}

/// What is left to do for a body.
enum Task {
    /// Expands a goal, under whose `^` prefixes to look if it is existential, and binds the variable to the result.
    Goal { goal: Term, module: ModuleId, is_existential: bool, hole: PlainVar },
    /// Binds the variable to the results of the calls from this one on, which `bagof/3` must not take to be free.
    Quantify(PlainVar, usize),
}

/// The expansion of one body.
#[derive(Default)]
struct Body {
    tasks: Vec<Task>,
    /// The variable for each function so far.
    results: Vec<Term>,
}

/// A goal without functional notation.
pub fn expand_functions(m: &mut Machine, goal: Term, module: ModuleId) -> Fallible<Term> {
    if !has_functions(m, goal) {
        return Ok(goal);
    }
    m.ensure_tree(goal)?;
    let mut body = Body::default();
    let whole = body.later(m, goal, module, false);
    while let Some(task) = body.tasks.pop() {
        let (hole, term) = match task {
            Task::Goal { goal, module, is_existential, hole } => (hole, body.goal(m, goal, module, is_existential)?),
            Task::Quantify(hole, first) => (hole, m.list(body.results[first..].iter().copied())),
        };
        m.bind(hole, term);
    }
    Ok(whole.deref())
}

impl Body {
    /// A variable that will be bound to the expansion of `goal`.
    fn later(&mut self, heap: &mut Heap, goal: Term, module: ModuleId, is_existential: bool) -> Term {
        let hole = heap.new_plain_var();
        self.tasks.push(Task::Goal { goal: goal.deref(), module, is_existential, hole });
        hole.into()
    }

    fn goal(&mut self, m: &mut Machine, goal: Term, module: ModuleId, is_existential: bool) -> Fallible<Term> {
        m.ensure_room(goal.arguments().len())?;
        let (home, plain) = m.strip_module(goal, module);
        if plain != goal {
            let (name, inner) = (m.database.module(home).name, self.later(m, plain, home, is_existential));
            return Ok(m.structure(names::COLON, [name.into(), inner]));
        }
        if let Some((control, parts)) = Control::of(goal).filter(|_| !is_existential)
            && control != Control::Qualified
        {
            let parts = parts.map(|part| self.later(m, part, module, false));
            return m.expect_callable(goal).map(|functor| m.structure(functor.name(), parts));
        }
        if !has_functions(m, goal) {
            return Ok(goal);
        }
        if is_existential {
            return Ok(self.existential(m, goal, module));
        }
        let mut goals = Vec::new();
        let goal = if goal.has_functor(NOTATION) {
            replace(m, goal, &mut goals).map(|value| m.structure(names::CALL, [value]))?
        } else {
            self.call(m, goal, module, &mut goals)?
        };
        self.results.extend(goals.iter().filter_map(|call| call.arguments().next_back()));
        goals.push(goal);
        Ok(conjunction(m, goals))
    }

    fn existential(&mut self, heap: &mut Heap, goal: Term, module: ModuleId) -> Term {
        let parts = match goal.as_struct(names::CARET) {
            Some([variables, inner]) => [variables, self.later(heap, inner, module, true)],
            None => {
                let variables = heap.new_plain_var();
                self.tasks.push(Task::Quantify(variables, self.results.len()));
                [variables.into(), self.later(heap, goal, module, false)]
            }
        };
        heap.structure(names::CARET, parts)
    }

    /// The call of a predicate, whose goal arguments keep their functions to themselves.
    fn call(&mut self, m: &mut Machine, goal: Term, module: ModuleId, calls: &mut Vec<Term>) -> Fallible<Term> {
        let functor = m.expect_callable(goal)?;
        let callee = if Control::named(functor).is_none() { m.resolve(module, functor)? } else { None };
        let usages = callee.map(|id| meta_arguments(m, id)).unwrap_or_default();
        let arguments = goal.arguments().enumerate().map(|(position, argument)| match usages.get(position) {
            Some(MetaArgument::Closure(0)) => Ok(self.later(m, argument, module, false)),
            Some(MetaArgument::Existential) => Ok(self.later(m, argument, module, true)),
            _ => replace(m, argument, calls),
        });
        let arguments = arguments.collect::<Fallible<Vec<Term>>>()?;
        Ok(m.compound(functor.name(), &arguments))
    }
}
