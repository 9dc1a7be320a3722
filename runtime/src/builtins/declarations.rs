//! Declarations about predicates and modules.

use super::Builtin;
use crate::database::{MetaArgument, ModuleId, Predicate};
use crate::term::{Functor, View, names};
use crate::{Fallible, Machine, Solved, Term};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("dynamic(:)", dynamic),
    Builtin::det("thread_local(:)", dynamic),
    Builtin::det("discontiguous(:)", |m, a| set_property(m, a[0], |predicate| predicate.discontiguous = true)),
    Builtin::det("multifile(:)", |m, a| set_property(m, a[0], |predicate| predicate.multifile = true)),
    Builtin::det("meta_predicate(:)", meta_predicate),
    Builtin::det("export(:)", export),
    Builtin::det("import(:)", import),
    // These describe a program without changing what it does.
    Builtin::det("public(:)", |_, _| Ok(true)),
    Builtin::det("mode(:)", |_, _| Ok(true)),
    Builtin::det("det(:)", |_, _| Ok(true)),
    Builtin::det("volatile(:)", |_, _| Ok(true)),
    Builtin::det("require(:)", |_, _| Ok(true)),
    Builtin::det("style_check(+)", |_, _| Ok(true)),
    Builtin::det("no_style_check(+)", |_, _| Ok(true)),
    Builtin::det("redefine_system_predicate(:)", |_, _| Ok(true)),
    Builtin::det("strip_module(:,-,?)", strip_module).pure(),
    Builtin::det("context_module(-)", |m, a| Ok(m.unify(a[0], m.database.module(m.context).name.into()))),
];

impl Machine {
    /// The items of a declaration, which may be a list or a comma sequence, each with its module.
    pub fn declared_items(&mut self, declaration: Term, module: ModuleId) -> Fallible<Vec<(ModuleId, Term)>> {
        if !self.is_acyclic(declaration) {
            return Err(self.representation_error("acyclic_term"));
        }
        let (mut items, mut waiting) = (Vec::new(), vec![(declaration, module)]);
        while let Some((term, module)) = waiting.pop() {
            let (module, term) = self.strip_module(term, module);
            match term.as_cons().or_else(|| term.as_struct(names::COMMA)) {
                Some([first, rest]) => waiting.extend([(rest, module), (first, module)]),
                None if term == Term::NIL => {}
                None => items.push((module, term)),
            }
        }
        Ok(items)
    }

    fn declared_predicates(&mut self, declaration: Term) -> Fallible<Vec<(ModuleId, Functor)>> {
        let items = self.declared_items(declaration, self.context)?;
        items.into_iter().map(|(module, item)| self.expect_indicator(item, module)).collect()
    }
}

fn dynamic(m: &mut Machine, arguments: &[Term]) -> Solved {
    for (module, functor) in m.declared_predicates(arguments[0])? {
        m.declare_dynamic(module, functor)?;
    }
    Ok(true)
}

fn set_property(m: &mut Machine, declaration: Term, set: fn(&mut Predicate)) -> Solved {
    for (module, functor) in m.declared_predicates(declaration)? {
        let id = m.own_predicate(module, functor)?;
        m.database.update(id, set);
    }
    Ok(true)
}

fn meta_argument(m: &mut Machine, term: Term) -> Fallible<MetaArgument> {
    match (term.view(), term.as_small_int()) {
        (_, Some(extra @ 0..=9)) => Ok(MetaArgument::Closure(extra as u8)),
        (View::Atom(names::CARET), _) => Ok(MetaArgument::Existential),
        (View::Atom(names::DOUBLE_SLASH), _) => Ok(MetaArgument::Grammar),
        (View::Atom(names::COLON), _) => Ok(MetaArgument::Qualified),
        (View::Atom(mode), _) if ["+", "-", "?", "*", "@", "++", "--"].contains(&m.atoms.name(mode)) => {
            Ok(MetaArgument::Plain)
        }
        _ => Err(m.domain_error("meta_argument_specifier", term)),
    }
}

fn meta_predicate(m: &mut Machine, arguments: &[Term]) -> Solved {
    for (module, head) in m.declared_items(arguments[0], m.context)? {
        let functor = m.expect_head(head)?;
        let meta = head.arguments().map(|argument| meta_argument(m, argument)).collect::<Fallible<Box<[_]>>>()?;
        let id = m.database.entry(module, functor);
        m.database.update(id, |predicate| predicate.meta = Some(meta));
    }
    Ok(true)
}

fn export(m: &mut Machine, arguments: &[Term]) -> Solved {
    for (module, functor) in m.declared_predicates(arguments[0])? {
        m.export(module, functor);
    }
    Ok(true)
}

fn import(m: &mut Machine, arguments: &[Term]) -> Solved {
    for (module, functor) in m.declared_predicates(arguments[0])? {
        let target = m.database.entry(module, functor);
        m.database.import(m.context, functor, target);
    }
    Ok(true)
}

fn strip_module(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (module, plain) = m.strip_module(arguments[0], m.context);
    Ok(m.unify(arguments[1], m.database.module(module).name.into()) && m.unify(arguments[2], plain))
}
