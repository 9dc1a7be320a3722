//! Translating grammar rules to clauses.

use ferrolog_term::text::code;
use ferrolog_term::{Fallible, Heap, PlainVar, Term, View, names};

use super::split_module;
use crate::Machine;

/// A grammar body still to be translated, between two lists, into an unbound variable.
struct PendingBody {
    body: Term,
    before: Term,
    after: Term,
    hole: PlainVar,
}

/// The clause for `Head --> Body`.
pub fn translate_rule(m: &mut Machine, head: Term, body: Term) -> Fallible<Term> {
    let (before, after) = (m.new_var(), m.new_var());
    let (head, body) = match head.deref().as_struct(names::COMMA) {
        Some([head, pushback]) => {
            let middle = m.new_var();
            let body = translate_body(m, body, before, middle)?;
            // SWI-Prolog takes any body for the terminals that are pushed back.
            let pushback = match m.syntax.iso {
                true => terminals(m, pushback.deref(), after, middle)?,
                false => translate_body(m, pushback, after, middle)?,
            };
            (head, m.structure(names::COMMA, [body, pushback]))
        }
        None => (head, translate_body(m, body, before, after)?),
    };
    let head = nonterminal(m, head.deref(), before, after)?;
    Ok(m.structure(names::NECK, [head, body]))
}

/// The goal that parses `body` from `before`, leaving `after`.
pub fn translate_body(m: &mut Machine, body: Term, before: Term, after: Term) -> Fallible<Term> {
    let (hole, budget) = (m.new_plain_var(), m.heap_cells());
    let mut worklist = vec![PendingBody { body, before, after, hole }];
    let mut steps = 0;
    while let Some(pending) = worklist.pop() {
        steps += 1;
        if steps == budget {
            m.ensure_tree(body)?;
        }
        let goal = translate_step(m, &pending, &mut worklist)?;
        m.bind(pending.hole, goal);
    }
    Ok(Term::from(hole).deref())
}

fn translate_step(m: &mut Machine, pending: &PendingBody, worklist: &mut Vec<PendingBody>) -> Fallible<Term> {
    let (body, before, after) = (pending.body.deref(), pending.before, pending.after);
    let mut part = |m: &mut Machine, body: Term, before: Term, after: Term| {
        let hole = m.new_plain_var();
        worklist.push(PendingBody { body, before, after, hole });
        Term::from(hole)
    };
    // The rest of the input is unified last, so that a bound one cannot get round a cut.
    let then_nothing = |m: &mut Machine, goal: Term| {
        let same = m.structure(names::EQUALS, [after, before]);
        m.structure(names::COMMA, [goal, same])
    };
    if body.is_var() {
        return Ok(m.structure(names::PHRASE, [body, before, after]));
    }
    if body == Term::NIL || body.is_cons() || body.is_string() {
        return terminals(m, body, before, after);
    }
    let name = m.expect_callable(body)?.name();
    Ok(match (name, &body.arguments().take(3).collect::<Vec<_>>()[..]) {
        (names::COMMA | names::ARROW | names::SOFT_ARROW, &[first, second]) => {
            let middle = m.new_var();
            let parts = [part(m, first, before, middle), part(m, second, middle, after)];
            m.structure(name, parts)
        }
        (names::SEMICOLON | names::BAR, &[first, second]) => {
            let parts = [first, second].map(|branch| part(m, branch, before, after));
            m.structure(names::SEMICOLON, parts)
        }
        (names::NOT_PROVABLE, &[negated]) => {
            let anywhere = m.new_var();
            let goal = part(m, negated, before, anywhere);
            let goal = m.structure(name, [goal]);
            then_nothing(m, goal)
        }
        (names::COLON, &[module, inner]) => {
            let goal = part(m, inner, before, after);
            m.structure(name, [module, goal])
        }
        (names::CURLY, &[goal]) => then_nothing(m, goal),
        (names::CURLY, []) if body.is_atom() => m.structure(names::EQUALS, [before, after]),
        (names::CUT, []) => then_nothing(m, body),
        _ => nonterminal(m, body, before, after)?,
    })
}

fn terminals(heap: &mut Heap, terminals: Term, before: Term, after: Term) -> Fallible<Term> {
    let list = match terminals.view() {
        View::String(text) => heap.list_with_tail(text.chars().map(code), after),
        View::Var(_) | View::Atom(_) | View::Blob(_) | View::Number(_) | View::Compound(_) => {
            let items = terminals.as_list().ok_or_else(|| heap.type_error("list", terminals))?;
            heap.list_with_tail(items, after)
        }
    };
    Ok(heap.structure(names::EQUALS, [before, list]))
}

fn nonterminal(m: &mut Machine, nonterminal: Term, before: Term, after: Term) -> Fallible<Term> {
    let (module, nonterminal) = split_module(nonterminal);
    let name = m.expect_head(nonterminal)?.name();
    if nonterminal.is_cons() || nonterminal == Term::NIL {
        return Err(m.permission_error("define", "dcg_nonterminal", nonterminal));
    }
    let arguments: Vec<Term> = nonterminal.arguments().chain([before, after]).collect();
    let goal = m.compound(name, &arguments);
    Ok(module.map_or(goal, |module| m.structure(names::COLON, [module, goal])))
}
