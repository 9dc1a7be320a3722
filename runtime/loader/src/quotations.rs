//! Quasi quotations. The reader leaves a variable for each `{|Syntax||Text|}`, and the program's own parser for that
//! syntax binds it. Such a parser is a hook: a build confines it, and the executable runs it again on the text.

use ferrolog_engine::Machine;
use ferrolog_engine::database::ModuleId;
use ferrolog_reader::Parsed;
use ferrolog_term::{Fallible, Functor, Stop, Term, names};

use crate::rehearsal::ask;

/// The term that has been read in `module`, with its quotations parsed, and the variable for each of its names.
pub fn term_read_in(m: &mut Machine, parsed: &Parsed<'_>, module: ModuleId) -> Fallible<(Term, Vec<Term>)> {
    let mut quotations = Vec::new();
    let (term, variables) = m.term_and_quotations_of(parsed, names::DOT, &mut quotations)?;
    if !quotations.is_empty() {
        let bindings = m.bindings_of(parsed, &variables, |_| true);
        parse_quotations(m, &quotations, bindings, module)?;
    }
    Ok((term.deref(), variables))
}

/// Calls the parser of each quotation in a term whose variables have these `bindings`.
pub fn parse_quotations(m: &mut Machine, quotations: &[[Term; 3]], bindings: Term, module: ModuleId) -> Fallible<()> {
    for &[syntax, text, result] in quotations {
        let Some(name) = syntax.deref().functor().map(Functor::name) else {
            return Err(syntax_error(m, "invalid_quasi_quotation_syntax", &[syntax]));
        };
        let culprits = [name.into(), m.database.module(module).name.into()];
        if !m.resolve(module, Functor::new(name, 4))?.is_some_and(|id| m.database.predicate(id).parses_quotations) {
            return Err(syntax_error(m, "unknown_quasi_quotation_syntax", &culprits));
        }
        let arguments = m.list(syntax.deref().arguments());
        let goal = m.compound(name, &[text, arguments, bindings, result]);
        if !ask(m, goal, module)? {
            return Err(syntax_error(m, "failed_to_parse_quasi_quotation", &culprits));
        }
    }
    Ok(())
}

fn syntax_error(m: &mut Machine, kind: &str, culprits: &[Term]) -> Stop {
    let kind = m.term(kind, culprits);
    m.error("syntax_error", &[], &[kind])
}

/// The list that the option `quasi_quotations` gives in place of parsing them.
pub fn quotation_terms(m: &mut Machine, quotations: Vec<[Term; 3]>, bindings: Term) -> Term {
    m.map_list(quotations, Term::NIL, |m, [syntax, text, result]| {
        let codes: Vec<Term> =
            text.as_str().unwrap_or_default().chars().map(|it| Term::int(u32::from(it).into())).collect();
        let codes = m.list(codes);
        m.term("quasi_quotation", &[syntax, codes, bindings, result])
    })
}
