//! Calling a resumption: the interpreter's side of a deoptimisation, and the built-ins that resume clauses use.

use ferrolog_term::{Solved, Stop, Term, names};

use super::Resumption;
use super::interface::block_of;
use crate::backtrace::{Mark, mark};
use crate::database::{Definition, ModuleId, Origin, PredicateId};
use crate::effects::Effects;
use crate::{Builtin, Machine, Next, interpreter};

/// The block that runs a procedure with the first `count` argument registers, or calls its predicate by name.
pub(super) fn enter_procedure(m: &mut Machine, index: usize, count: usize) -> Next {
    let procedure = m.native.program.procedure(index);
    m.argument_count = count;
    match procedure.fallback.filter(|_| !m.database.attachment.is_attached(procedure.group as usize)) {
        Some(fallback) => enter_resume(m, fallback as usize),
        None => Next(block_of(procedure.run)),
    }
}

pub(super) fn enter_resume(m: &mut Machine, index: usize) -> Next {
    let predicate = resume_predicate(m, index);
    m.enter(predicate, ModuleId::SYSTEM)
}

/// Calls a resumption whose id and values are in the first `count` argument registers.
pub(crate) fn enter_resumption(m: &mut Machine, count: usize) -> Next {
    let resumption = Resumption::of(m.arguments[0].deref());
    m.arguments.copy_within(1..count, 0);
    let first = m.arguments[0].deref();
    m.native.is_unwrapping = matches!(resumption, Resumption::Resume(_))
        && count > 1
        && first.functor().is_some_and(|it| it.name() == names::RESUMPTION);
    match resumption {
        Resumption::Procedure(index) => enter_procedure(m, index as usize, count - 1),
        Resumption::Resume(index) => enter_resume(m, index as usize),
        Resumption::Clauses(index) => {
            m.callee = resume_predicate(m, index as usize);
            m.arguments.copy_within(1..count - 1, 0);
            interpreter::enter_from(m, first.int_value() as usize)
        }
        Resumption::Throw => {
            mark(m, Mark::Link, m.arguments[1].deref());
            m.divert(Stop::Throw(first))
        }
        Resumption::Goal => m.call_later(first, ModuleId::SYSTEM),
        Resumption::Halt => m.divert(Stop::Halt(first.int_value() as i32)),
    }
}

/// The anonymous predicate whose clauses are in the image's list at `index`.
fn resume_predicate(m: &mut Machine, index: usize) -> PredicateId {
    if let Some(id) = m.native.resumes[index] {
        return id;
    }
    let rules = m.heap.load(&m.native.program.term(index)).list_prefix().0;
    let mut rules = rules.filter_map(|rule| rule.as_struct::<2>(names::NECK)).peekable();
    let functor = rules.peek().and_then(|[head, _]| head.functor()).expect("a resume point has a rule");
    let id = m.database.anonymous(ModuleId::SYSTEM, functor);
    m.provide(|m| {
        m.database.update(id, |predicate| predicate.definition = Definition::Clauses);
        rules.for_each(|rule| _ = m.attach_clause(id, rule, ModuleId::SYSTEM, Origin::Generated));
    });
    m.native.resumes[index] = Some(id);
    id
}

/// The built-ins that only the compiler and its tests call.
pub const BUILTINS: &[Builtin] = &[
    Builtin::det("$$undo_since(+)", undo_since).pure(),
    Builtin::semidet("$$attached(+)", |m, a| Ok(m.database.attachment.is_attached(a[0].int_value() as usize)))
        .does(Effects::READS_CLAUSES),
    Builtin::control("$$catch(+,0,?,0)", |m| {
        let [bags, parts @ ..] = m.arguments::<4>();
        m.catch_since(bags.deref(), parts, m.context)
    })
    .pure(),
    Builtin::semidet("$native(:)", is_native).does(Effects::READS_CLAUSES),
    Builtin::det("$$barrier(-)", |m, a| Ok(m.heap.unify(a[0], m.barrier()))).pure(),
    Builtin::det("$$cut(+)", |m, a| {
        m.cut(a[0]);
        Ok(true)
    })
    .pure(),
    Builtin::det("$$soft_cut(+)", |m, a| {
        m.soft_cut(a[0]);
        Ok(true)
    })
    .pure(),
    Builtin::det("$$qualify(:,?)", |m, a| {
        let qualified = m.qualify_argument(m.context, a[0])?;
        Ok(m.unify(a[1], qualified))
    })
    .pure(),
];

/// Makes the newest choice point undo what a condition bound before it deoptimised.
fn undo_since(m: &mut Machine, arguments: &[Term]) -> Solved {
    // SAFETY: only a resume clause can name this built-in, and it passes a mark from a checkpoint that is still open.
    unsafe { m.undo_since(arguments[0].cell().cast()) };
    m.native.unplaced_marks -= 1;
    Ok(true)
}

/// Whether the predicate with this indicator has native code that is attached.
fn is_native(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (module, functor) = m.expect_indicator(arguments[0], m.context)?;
    Ok(m.database.visible(module, functor).is_some_and(|id| !m.database.predicate(id).native.is_empty()))
}
