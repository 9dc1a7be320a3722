//! Finding the calls in a clause that mean no predicate: in its body, and in the goals that it hands to others.
//!
//! A library is read only if it may be handed a goal, so that checking adds little to the start of a run.

use ferrolog_runtime::database::{Definition, MetaArgument, ModuleId};
use ferrolog_runtime::load::folders::is_in_folder_index;
use ferrolog_runtime::load::{is_autoloaded, meta_arguments};
use ferrolog_runtime::{Functor, Machine};

use super::Item;
use crate::written::{CONS, NIL, Neck, Piece};

const GOAL: MetaArgument = MetaArgument::Closure(0);

/// A call of a predicate that is not defined.
pub(super) struct UndefinedCall<'a> {
    pub(super) module: ModuleId,
    pub(super) functor: Functor,
    pub(super) piece: Piece<'a>,
    /// How many arguments it has beyond those that are written.
    pub(super) extra: usize,
    pub(super) is_nonterminal: bool,
}

/// What a search of some clauses has found.
#[derive(Default)]
pub(super) struct Calls<'a> {
    pub(super) undefined: Vec<UndefinedCall<'a>>,
    /// Whether a rule loads files with the goal `[File]`.
    pub(super) consults_list: bool,
    waiting: Vec<(Piece<'a>, ModuleId, MetaArgument)>,
}

/// The predicate that a goal calls when it is given `extra` more arguments.
pub(super) fn functor_of(m: &mut Machine, goal: Piece<'_>, extra: usize) -> Option<Functor> {
    let (_, arity) = goal.functor().filter(|&(_, arity)| arity + extra <= Functor::MAX_ARITY)?;
    Some(Functor::new(goal.name_in(&mut m.atoms)?, arity + extra))
}

/// Whether a name means something, or will once a library is read.
fn is_defined(m: &mut Machine, module: ModuleId, functor: Functor) -> bool {
    let database = &m.database;
    if database.visible(module, functor).is_some() {
        return true;
    }
    let imported = |id| match database.predicate(id).definition {
        Definition::Imported(origin) => Some(origin),
        _ => None,
    };
    let origin =
        |module| std::iter::successors(database.find(module, functor).and_then(imported), |&id| imported(id)).last();
    let is_library = |id| database.module(database.predicate(id).module).is_library;
    database.lineage(module).filter_map(origin).any(is_library)
        || is_autoloaded(m, &m.atoms.shared_name(functor.name()), functor.arity())
        || is_in_folder_index(m, functor)
        || m.database.module(module).is_library && !matches!(m.resolve(module, functor), Ok(None))
}

/// Whether `catch/3` is there to find out if its goal exists.
fn is_probe(goal: Piece<'_>, catcher: Piece<'_>, recovery: Piece<'_>) -> bool {
    let is_silent = matches!(recovery.functor(), Some(("true" | "fail", 0))) && goal.functor() != Some((",", 2));
    is_silent || catcher.subterms().any(|piece| matches!(piece.functor(), Some(("existence_error", _))))
}

impl<'a> Calls<'a> {
    pub(super) fn search(&mut self, m: &mut Machine, item: &'a Item) {
        let (rule, directive) = (item.written.rule(), item.written.directive());
        if let Some([_, exports]) = directive.and_then(|goal| goal.parts("module")) {
            return self.exports(m, item, exports);
        }
        // A module in front of a whole clause is the module of its body.
        let (module, _) = strip_module(m, item.written.root(), item.module);
        let usage = if rule.neck == Neck::Grammar { MetaArgument::Grammar } else { GOAL };
        let goals = [rule.body, rule.guard, directive.filter(|goal| goal.functor() != Some(("include", 1)))];
        self.waiting.extend(goals.into_iter().flatten().map(|goal| (goal, module, usage)));
        while let Some((goal, module, usage)) = self.waiting.pop() {
            let (module, goal) = strip_module(m, goal, module);
            self.consults_list |= directive.is_none() && usage == GOAL && goal.functor() == Some((CONS, 2));
            self.goal(m, goal, module, usage);
        }
    }

    fn exports(&mut self, m: &mut Machine, item: &'a Item, exports: Piece<'a>) {
        let Some([name, _]) = item.written.directive().and_then(|goal| goal.parts("module")) else { return };
        let Some(module) = module_named(m, name) else { return };
        let declared = m.database.module(module).exports.clone();
        let indicators =
            exports.operands(&[CONS]).into_iter().filter(|it| matches!(it.functor(), Some(("/" | "//", 2))));
        for (piece, functor) in indicators.zip(declared) {
            let is_same = piece.arguments()[0].functor() == Some((m.atoms.name(functor.name()), 0));
            if is_same && !is_defined(m, module, functor) {
                let is_nonterminal = piece.functor() == Some(("//", 2));
                self.undefined.push(UndefinedCall { module, functor, piece, extra: 0, is_nonterminal });
            }
        }
    }

    fn goal(&mut self, m: &mut Machine, goal: Piece<'a>, module: ModuleId, usage: MetaArgument) {
        let Some((name, _)) = goal.functor().filter(|_| !goal.is_function()) else { return };
        let (arguments, is_nonterminal) = (goal.arguments(), usage == MetaArgument::Grammar);
        let extra = match usage {
            MetaArgument::Closure(extra) => usize::from(extra),
            MetaArgument::Grammar => 2,
            MetaArgument::Existential => 0,
            MetaArgument::Plain | MetaArgument::Qualified => return,
        };
        let mut visit = |piece: Piece<'a>, usage| self.waiting.push((piece, module, usage));
        match (name, &arguments[..]) {
            ("," | ";" | "|" | "->" | "*->", [_, _]) | ("\\+", [_]) if extra == 0 || is_nonterminal => {
                return arguments.iter().rev().for_each(|&part| visit(part, usage));
            }
            (":", [_, _]) => return,
            ("=" | "is" | "<" | ">" | "=<" | ">=", [_, _]) | ("!", []) if extra == 0 => return,
            ("^", &[_, inner]) if usage == MetaArgument::Existential => return visit(inner, usage),
            ("{}", &[inner]) if is_nonterminal => return visit(inner, GOAL),
            ("!" | NIL | "{}", []) | (CONS, [_, _]) if is_nonterminal => return,
            ("catch", &[inner, catcher, recovery]) if extra == 0 && is_probe(inner, catcher, recovery) => {
                return visit(recovery, GOAL);
            }
            (">>", &[parameters, body]) => {
                let parameters = parameters.parts("/").map_or(parameters, |[_, list]| list).operands(&[CONS]);
                if parameters.last().and_then(|end| end.functor()) == Some((NIL, 0)) {
                    visit(body, MetaArgument::Closure(extra.saturating_sub(parameters.len() - 1) as u8));
                }
                return;
            }
            _ => {}
        }
        let Some(functor) = functor_of(m, goal, extra) else { return };
        if !is_defined(m, module, functor) {
            return self.undefined.push(UndefinedCall { module, functor, piece: goal, extra, is_nonterminal });
        }
        if arguments.iter().any(|argument| !matches!(argument.functor(), None | Some((NIL, 0) | (CONS, 2))))
            && let Ok(Some(id)) = m.resolve(module, functor)
        {
            let handed = arguments.into_iter().zip(meta_arguments(m, id)).rev();
            self.waiting.extend(handed.map(|(argument, usage)| (argument, module, usage)));
        }
    }
}

fn module_named(m: &Machine, name: Piece<'_>) -> Option<ModuleId> {
    m.database.find_module(m.atoms.lookup(name.functor()?.0)?)
}

/// Takes off the `Module:` prefixes that name a module. One that does not exist yet would inherit from `user`.
fn strip_module<'a>(m: &Machine, mut term: Piece<'a>, mut module: ModuleId) -> (ModuleId, Piece<'a>) {
    while let Some([name, inner]) = term.parts(":").filter(|[name, _]| matches!(name.functor(), Some((_, 0)))) {
        (module, term) = (module_named(m, name).unwrap_or(ModuleId::USER), inner);
    }
    (module, term)
}
