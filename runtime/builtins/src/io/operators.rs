//! `op/3` and `current_op/3`.

use ferrolog_engine::database::ModuleId;
use ferrolog_engine::effects::Effects;
use ferrolog_engine::flags::changed_flag;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::write::TERM_PRIORITY;
use ferrolog_loader::{check_syntax_is_open, define_operator, inherited_operator, with_operators_of};
use ferrolog_reader::{Fixity, Operator, Specifier};
use ferrolog_term::{Atom, Fallible, Heap, Solved, Term, names};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("op(+,+,+)", op).does(Effects::CHANGES_SYNTAX.and(Effects::DECLARES)),
    Builtin::nondet("current_op(-,-,-)", current_op).does(Effects::READS_STATE),
];

/// The lowest priority that `|` may have as an operator, unless the flag `access_level` is `system`.
const BAR_PRIORITY: u16 = 1001;

fn priority_of(term: Term) -> Option<u16> {
    term.as_small_int()?.try_into().ok().filter(|&priority| priority <= TERM_PRIORITY)
}

fn specifier_of(heap: &Heap, term: Term) -> Option<Specifier> {
    Specifier::from_name(heap.atoms.name(term.as_atom()?))
}

fn operator_name(m: &mut Machine, term: Term) -> Fallible<Atom> {
    if term.deref() == Term::NIL { Ok(names::NIL) } else { m.expect_atom(term) }
}

/// The module of a name, or else `module`, and the name without it.
fn unqualified(m: &mut Machine, term: Term, module: ModuleId) -> (ModuleId, Term) {
    if m.syntax.iso { (module, term) } else { m.strip_module(term, module) }
}

fn op(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (priority, specifier, (module, subject)) =
        (arguments[0], arguments[1], unqualified(m, arguments[2], m.context));
    let (items, tail) = subject.list_prefix();
    if priority.is_var() || specifier.is_var() || tail.is_var() || items.clone().any(Term::is_var) {
        return Err(m.instantiation_error());
    }
    m.expect_integer(priority)?;
    m.expect_atom(specifier)?;
    // In a module, the priority -1 gives up the module's own definition for that of `user`.
    let inherits = priority == Term::int(-1) && module != ModuleId::USER && !m.syntax.iso;
    let priority = if inherits { Term::int(0) } else { priority };
    let priority = priority_of(priority).ok_or_else(|| m.domain_error("operator_priority", priority))?;
    let specifier = specifier_of(m, specifier).ok_or_else(|| m.domain_error("operator_specifier", specifier))?;
    let operator = Operator { priority, specifier };
    let is_name = if subject == Term::NIL { !m.syntax.iso } else { subject.is_atom() };
    let subjects = if is_name { vec![subject] } else { m.expect_list(subject)?.collect() };
    let checked = |subject| {
        let (module, subject) = unqualified(m, subject, module);
        operator_name(m, subject).and_then(|name| check(m, name, operator).map(|()| (module, name)))
    };
    for (module, name) in subjects.into_iter().map(checked).collect::<Fallible<Vec<_>>>()? {
        check_syntax_is_open(m, "operator", name.into())?;
        m.ensure_program_space(0)?;
        let inherited = if inherits { inherited_operator(m, specifier.fixity(), name) } else { None };
        define_operator(m, module, inherited.unwrap_or(operator), name);
    }
    Ok(true)
}

/// Refuses a definition that would make text ambiguous.
fn check(m: &mut Machine, name: Atom, Operator { priority, specifier }: Operator) -> Fallible<()> {
    let is_system = name == names::BAR && changed_flag(m, "access_level") == Some(names::SYSTEM.into());
    let text = m.atoms.name(name);
    let clashes = match (name, specifier.fixity()) {
        (names::COMMA, _) => return Err(m.permission_error("modify", "operator", name.into())),
        (names::BAR, fixity) => fixity != Fixity::Infix || (!is_system && (1..BAR_PRIORITY).contains(&priority)),
        (names::NIL | names::CURLY, _) => m.syntax.iso,
        _ if priority == 0 || !m.syntax.iso => false,
        (_, Fixity::Infix) => m.operators.postfix(text).is_some(),
        (_, Fixity::Postfix) => m.operators.infix(text).is_some(),
        (_, Fixity::Prefix) => false,
    };
    if clashes { Err(m.permission_error("create", "operator", name.into())) } else { Ok(()) }
}

fn current_op(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (module, name) = unqualified(m, arguments[2], ModuleId::USER);
    with_operators_of(m, module, |m| definitions(m, [arguments[0], arguments[1], name]))
}

fn definitions(m: &mut Machine, [priority, specifier, name]: [Term; 3]) -> Solved {
    let wanted = (priority_of(priority), specifier_of(m, specifier));
    if !m.syntax.iso {
        if !priority.is_var() {
            m.expect_integer(priority)?;
        }
        if !specifier.is_var() {
            m.expect_atom(specifier)?;
        }
    }
    if !priority.is_var() && wanted.0.is_none() {
        return Err(m.domain_error("operator_priority", priority));
    }
    if !specifier.is_var() && wanted.1.is_none() {
        return Err(m.domain_error("operator_specifier", specifier));
    }
    let definitions: Vec<(Term, Operator)> = if name.is_var() {
        let all: Vec<_> = m.operators.iter().map(|(name, operator)| (name.to_owned(), operator)).collect();
        all.into_iter()
            .map(|(name, operator)| (if name == "[]" { Term::NIL } else { m.atom(&name) }, operator))
            .collect()
    } else {
        let atom = operator_name(m, name)?;
        let text = m.atoms.name(atom);
        let own = [m.operators.prefix(text), m.operators.infix(text), m.operators.postfix(text)];
        own.into_iter().flatten().map(|operator| (name, operator)).collect()
    };
    let mut solutions = Vec::new();
    for (name, Operator { priority, specifier }) in definitions {
        if wanted.0.is_none_or(|wanted| wanted == priority) && wanted.1.is_none_or(|wanted| wanted == specifier) {
            let specifier = m.atom(specifier.name());
            solutions.push(m.list([Term::int(priority.into()), specifier, name]));
        }
    }
    let pattern = m.list([priority, specifier, name]);
    m.solutions(pattern, &solutions)
}
