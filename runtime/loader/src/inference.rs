//! The effects of goals, inferred through the clauses that they reach.
//!
//! They are the union of the effects of the built-ins reached. A variable goal is unknown, unless it is an argument
//! of its clause: then the predicate is noted to *use* that argument, and each caller's is looked at in turn, until no
//! predicate is found to use another. ferrolog's own libraries declare all the arguments that they call.

use ferrolog_engine::database::{Definition, FileId, MetaArgument, ModuleId, Place, PredicateId};
use ferrolog_engine::effects::{Effects, Operand};
use ferrolog_engine::form::{Control, translate_body};
use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::{Functor, Heap, Term, names};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Loader;
use crate::declarations::{builtin_of, conjuncts, declared_items, goals_of};
use crate::expand::meta_arguments;
use crate::guessing::LaterLoad;
use crate::modules::library_name;
use crate::ownership::decides_loading;
use crate::rehearsal::Directive;

/// A goal that has an effect.
#[derive(Clone, Copy, Debug)]
pub struct Cause {
    /// The clause or directive of the program's own in which it stands, or which leads to it through a library.
    pub place: Option<Place>,
    /// The predicate that it calls.
    pub goal: Functor,
}

/// A goal that looks at a file, or changes one.
#[derive(Clone, Debug)]
pub struct FileUse {
    /// The file's name, if it is written out.
    pub name: Option<String>,
    /// Whether the goal changes the file.
    pub changes: bool,
}

/// A goal in a rule of the program's own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Call {
    /// The file that the rule belongs to.
    pub(crate) owner: Option<FileId>,
    pub(crate) cause: Cause,
    /// What it calls, unless nothing defines that.
    pub(crate) callee: Option<PredicateId>,
}

/// What is done with a term.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Usage {
    Goal(MetaArgument),
    Operand(Operand),
}

/// A term, what is done with it, and in which module.
type Use = (Term, Usage, ModuleId);

const GOAL: Usage = Usage::Goal(MetaArgument::Closure(0));

/// What is known of a predicate that has been reached.
#[derive(Default)]
struct Reached {
    /// The positions of the arguments that it uses, how, and in which module.
    uses: Vec<(usize, Usage, ModuleId)>,
    callers: FxHashSet<PredicateId>,
    /// The goal of the program's own by which it was first reached.
    cause: Option<Cause>,
}

/// The clause whose goals are being looked at.
#[derive(Default)]
struct CallSite {
    predicate: Option<PredicateId>,
    arguments: Vec<Term>,
    place: Option<Place>,
    owner: Option<FileId>,
    /// In a library, the goal of the program's own that led here.
    led_by: Option<Cause>,
    is_library: bool,
}

impl CallSite {
    fn cause(&self, goal: Functor) -> Cause {
        self.led_by.unwrap_or(Cause { place: self.place, goal })
    }
}

/// The effects of some goals, and what else has been found on the way.
#[derive(Default)]
pub struct Inference {
    /// The effects.
    pub effects: Effects,
    /// The predicates that the goals assert or retract clauses of.
    pub updated: FxHashSet<Functor>,
    /// Those among them that are given rules.
    pub given_rules: FxHashSet<Functor>,
    /// The predicates that they abolish or declare dynamic by name, and where.
    pub redeclared: FxHashMap<Functor, Cause>,
    /// The source files that they load by name.
    pub loaded: Vec<String>,
    /// The goals of the program's own that load files which are no libraries.
    pub(crate) later_loads: Vec<LaterLoad>,
    /// The calls of predicates that nothing defines.
    pub undefined: Vec<Cause>,
    /// The names in those calls, each with the module in which it was looked up.
    pub(crate) unresolved: Vec<(ModuleId, Functor)>,
    /// The libraries that the goals of the program's own files load.
    pub(crate) libraries: Vec<String>,
    /// Whether a goal is called in a module that is not known, and so has been looked for in all.
    pub has_unknown_module: bool,
    /// Whether they may ask about a predicate or a file that they do not name.
    pub asks_about_any: bool,
    /// The built-ins that they reach, by their signatures.
    pub builtins: FxHashSet<&'static str>,
    /// The signatures of the built-ins that are named but not called: in declarations, or as the subject of a question.
    pub named: FxHashSet<&'static str>,
    /// What is done with files.
    pub files: Vec<FileUse>,
    /// The goals of the rules that have been reached, if they are asked for.
    pub(crate) calls: Option<Vec<Call>>,
    causes: Vec<(Effects, Cause)>,
    reached: FxHashMap<PredicateId, Reached>,
    waiting: Vec<PredicateId>,
}

impl Inference {
    /// The effects of one goal.
    pub fn of(m: &mut Machine, goal: Term, module: ModuleId) -> Inference {
        let mut inference = Inference::default();
        inference.add_goal(m, goal, module, None);
        inference
    }

    /// What any calls of some predicates lead to, with the goals of all the rules that they reach.
    pub(crate) fn with_calls(m: &mut Machine, predicates: impl IntoIterator<Item = PredicateId>) -> Inference {
        let mut inference = Inference { calls: Some(Vec::new()), ..Inference::default() };
        for id in predicates {
            let (checkpoint, predicate) = (m.checkpoint(), m.database.predicate(id));
            inference.add_predicate(m, predicate.module, predicate.functor);
            m.roll_back(checkpoint);
        }
        inference
    }

    /// The goals that any calls of some predicates reach in the program's own rules, and that nothing defines or asserts.
    pub fn undefined_calls(m: &mut Machine, predicates: impl IntoIterator<Item = PredicateId>) -> Vec<Cause> {
        let inference = Inference::with_calls(m, predicates);
        let undefined = inference.calls.iter().flatten().filter(|call| call.callee.is_none());
        undefined.map(|call| call.cause).filter(|cause| !inference.may_define(m, cause.goal)).collect()
    }

    /// Whether a predicate that was not found may be there when it is called.
    pub(crate) fn may_define(&self, m: &Machine, goal: Functor) -> bool {
        let is_elsewhere = || m.database.modules().any(|module| m.database.visible(module, goal).is_some());
        self.updated.contains(&goal) || self.has_unknown_module && is_elsewhere()
    }

    /// Adds the effects of a goal that stands at `place`.
    pub fn add_goal(&mut self, m: &mut Machine, goal: Term, module: ModuleId, place: Option<Place>) {
        // Only the predicates that it reaches can be found to use more, so the goal is looked at until none is.
        let uses = |inference: &Inference| inference.reached.values().map(|reached| reached.uses.len()).sum::<usize>();
        let mut before = None;
        while before.replace(uses(self)) != Some(uses(self)) {
            self.visit(m, (goal, GOAL, module), &CallSite { place, ..CallSite::default() });
            while let Some(id) = self.waiting.pop() {
                self.visit_clauses(m, id);
            }
        }
    }

    /// Adds the effects of a directive, leaving out those of its declarations, during which no other goal is running.
    pub fn add_directive(&mut self, m: &mut Machine, directive: &Directive) {
        let whole = m.load(&directive.goal);
        for (module, goal) in conjuncts(m, whole, directive.module) {
            self.named.extend(builtin_of(m, goal, module).map(|builtin| builtin.signature));
        }
        for (module, goal) in goals_of(m, directive) {
            self.add_goal(m, goal, module, Some(directive.place));
        }
    }

    /// Adds the effects of any call of a predicate.
    pub fn add_predicate(&mut self, m: &mut Machine, module: ModuleId, functor: Functor) {
        let goal = m.skeleton(functor);
        let first = m.database.visible(module, functor).and_then(|id| m.database.predicate(id).clauses().next());
        self.add_goal(m, goal, module, first.and_then(|clause| clause.place));
    }

    /// The first goal that was found which has one of `effects`.
    pub fn cause(&self, effects: Effects) -> Option<Cause> {
        self.causes.iter().find(|(own, _)| own.intersects(effects)).map(|&(_, cause)| cause)
    }

    /// Whether the goals reach a predicate.
    pub fn reaches(&self, id: PredicateId) -> bool {
        self.reached.contains_key(&id)
    }

    fn note(&mut self, effects: Effects, goal: Functor, site: &CallSite) {
        if !self.effects.contains(effects) {
            self.causes.push((effects, site.cause(goal)));
            self.effects |= effects;
        }
    }

    fn visit_clauses(&mut self, m: &mut Machine, id: PredicateId) {
        let rules: Vec<_> = m.database.predicate(id).clauses().filter(|clause| clause.is_rule()).cloned().collect();
        for rule in rules {
            let is_library = rule.provided;
            let [head, body] = rule.load(m);
            let led_by = self.reached[&id].cause.filter(|_| is_library);
            // A rule that a declaration has generated belongs with its predicate.
            let predicate = m.database.predicate(id);
            let owner = rule.owner.or(predicate.maker.filter(|_| !predicate.dynamic));
            let arguments = head.arguments().collect();
            let site = CallSite { predicate: Some(id), arguments, place: rule.place, owner, led_by, is_library };
            self.visit(m, (body, GOAL, rule.module), &site);
        }
    }

    fn visit(&mut self, m: &mut Machine, first: Use, site: &CallSite) {
        let call = Functor::new(names::CALL, 1);
        if !m.fits_as_tree(first.0) {
            return self.note(Effects::UNKNOWN, call, site);
        }
        let mut waiting = vec![(first, call)];
        while let Some(((term, usage, module), user)) = waiting.pop() {
            let (module, term) = m.strip_module(term, module);
            let mut parts = Vec::new();
            if !term.is_var() && matches!(usage, Usage::Operand(operand) if operand.is_subject()) {
                self.visit_subject(m, term, module);
            }
            match usage {
                _ if term.is_var() => self.visit_variable((term, usage, module), user, site),
                Usage::Goal(usage) => self.visit_goal(m, (term, usage, module), site, &mut parts),
                Usage::Operand(operand @ (Operand::Added | Operand::Erased)) => {
                    self.visit_update(m, (term, operand, module), user, site, &mut parts)
                }
                Usage::Operand(Operand::Redeclared) => {
                    let items = declared_items(m, term, module).unwrap_or_default().into_iter();
                    let functors = items.filter_map(|(home, item)| Some(m.expect_indicator(item, home).ok()?.1));
                    self.redeclared.extend(functors.map(|functor| (functor, site.cause(user))));
                }
                Usage::Operand(operand) => self.note(operand.effects(m, term), user, site),
            }
            let user = term.functor().filter(|&functor| Control::named(functor).is_none()).unwrap_or(user);
            waiting.extend(parts.into_iter().rev().map(|part| (part, user)));
        }
    }

    fn visit_variable(&mut self, (variable, usage, module): Use, user: Functor, site: &CallSite) {
        let position = site.arguments.iter().position(|&argument| argument == variable);
        match (site.predicate.zip(position), usage) {
            // What a library calls has been looked at where the library was given it.
            (_, Usage::Goal(_)) if site.is_library => {}
            (Some((id, position)), _) => {
                let reached = self.reached.entry(id).or_default();
                if !reached.uses.contains(&(position, usage, module)) {
                    reached.uses.push((position, usage, module));
                    self.waiting.extend(&reached.callers);
                }
            }
            (None, Usage::Goal(_)) => self.note(Effects::UNKNOWN, user, site),
            (None, Usage::Operand(operand)) => {
                self.asks_about_any |= operand.is_subject();
                self.note(operand.at_worst(), user, site);
            }
        }
    }

    /// Looks up the predicate of a clause or a head that a built-in is given, as that will.
    fn visit_subject(&mut self, m: &mut Machine, clause: Term, module: ModuleId) {
        let rule = clause.as_struct(names::NECK).or_else(|| clause.as_struct(names::SINGLE_SIDED));
        let (module, head) = m.strip_module(rule.map_or(clause, |[head, _]| head), module);
        let Some(functor) = head.functor().filter(|&functor| Control::named(functor).is_none()) else {
            self.asks_about_any = true;
            return;
        };
        let meaning = m.resolve(module, functor).ok().flatten().map(|id| m.database.predicate(id).definition);
        if let Some(Definition::Builtin(builtin)) = meaning {
            self.named.insert(builtin.signature);
        }
    }

    fn visit_goal(
        &mut self,
        m: &mut Machine,
        (goal, usage, module): (Term, MetaArgument, ModuleId),
        site: &CallSite,
        parts: &mut Vec<Use>,
    ) {
        if let Some((Control::Qualified, [_, inner])) = Control::of(goal) {
            // The module is not known, so it may be any that has such a predicate.
            self.has_unknown_module = true;
            let homes = m.database.modules().filter(|&home| !m.database.module(home).is_library);
            return parts.extend(homes.map(|home| (inner, Usage::Goal(usage), home)));
        }
        let extra = match usage {
            MetaArgument::Closure(extra) => usize::from(extra),
            MetaArgument::Existential => {
                let inner = goal.as_struct(names::CARET).map(|[_, inner]| (inner, Usage::Goal(usage), module));
                return parts.push(inner.unwrap_or((goal, GOAL, module)));
            }
            MetaArgument::Grammar => {
                let (before, after) = (m.new_var(), m.new_var());
                return parts.extend(translate_body(m, goal, before, after).map(|body| (body, GOAL, module)));
            }
            MetaArgument::Plain | MetaArgument::Qualified => return,
        };
        let Some(own) = goal.functor().filter(|own| own.arity() + extra <= Functor::MAX_ARITY) else { return };
        let functor = Functor::new(own.name(), own.arity() + extra);
        let arguments: Vec<Term> = goal.arguments().chain((0..extra).map(|_| m.new_var())).collect();
        let callee = m.resolve(module, functor).ok().flatten();
        if let Some(calls) = self.calls.as_mut().filter(|_| site.predicate.is_some() && !site.is_library) {
            calls.push(Call { owner: site.owner, cause: site.cause(functor), callee });
        }
        let Some(id) = callee else {
            self.unresolved.push((module, functor));
            self.undefined.push(Cause { place: site.place, goal: functor });
            return self.note(Effects::READS_CLAUSES, functor, site);
        };
        let predicate = m.database.predicate(id);
        let usages = meta_arguments(m, id);
        if let Definition::Builtin(builtin) = predicate.definition {
            self.visit_builtin(m, builtin, functor, &arguments, site);
            let operands = builtin.operands.iter();
            parts.extend(operands.map(|&(at, operand)| (arguments[at], Usage::Operand(operand), module)));
        } else {
            if predicate.dynamic {
                self.note(Effects::READS_CLAUSES, functor, site);
            }
            if predicate.runs_in_callers_context() {
                // What its meta-calls reach depends on who calls it.
                self.has_unknown_module = true;
                self.note(Effects::UNKNOWN, functor, site);
            }
            let is_declared = |at: usize| usages.get(at).is_some_and(|&usage| usage != MetaArgument::Plain);
            let uses = self.reach(id, functor, site).uses.iter();
            parts.extend(
                uses.map(|&(at, usage, own)| (arguments[at], usage, if is_declared(at) { module } else { own })),
            );
            if !predicate.provided {
                return;
            }
            if let Some(body) = lambda_body(m, functor, &arguments) {
                return parts.push((body.0, Usage::Goal(body.1), module));
            }
            if usages.contains(&MetaArgument::Qualified) {
                self.note(Effects::UNKNOWN, functor, site);
            }
        }
        let goals = arguments.into_iter().zip(usages);
        let goals = goals.filter(|(_, usage)| !matches!(usage, MetaArgument::Plain | MetaArgument::Qualified));
        parts.extend(goals.map(|(goal, usage)| (goal, Usage::Goal(usage), module)));
    }

    fn reach(&mut self, id: PredicateId, goal: Functor, site: &CallSite) -> &Reached {
        let reached = self.reached.entry(id).or_insert_with(|| {
            self.waiting.push(id);
            Reached { cause: Some(site.cause(goal)), ..Reached::default() }
        });
        reached.callers.extend(site.predicate);
        reached
    }

    fn visit_builtin(
        &mut self,
        m: &mut Machine,
        builtin: &Builtin,
        functor: Functor,
        arguments: &[Term],
        site: &CallSite,
    ) {
        self.note(builtin.effects, functor, site);
        self.builtins.insert(builtin.signature);
        let has_subject = builtin.operands.iter().any(|(_, operand)| operand.is_subject());
        self.asks_about_any |= builtin.effects.contains(Effects::READS_CLAUSES) && !has_subject;
        if builtin.effects.contains(Effects::LOADS) {
            let specs = declared_items(m, arguments[0], ModuleId::USER).unwrap_or_default();
            if site.place.is_some_and(|place| Loader::of(m).folder_kind(place.file).is_none()) {
                self.libraries.extend(specs.iter().filter_map(|&(_, spec)| library_name(m, spec).ok()?));
                let from = site.place.map(|place| place.file);
                let context = site.predicate.map_or(ModuleId::USER, |id| m.database.predicate(id).module);
                for (module, spec) in declared_items(m, arguments[0], context).unwrap_or_default() {
                    if m.is_ground(spec) && matches!(library_name(m, spec), Ok(None)) {
                        self.later_loads.push(LaterLoad { spec: m.store(spec), module, from });
                    }
                }
            }
            self.loaded.extend(specs.into_iter().filter_map(|(_, spec)| m.text_of(spec)));
        }
        let mode = builtin.operands.iter().find(|(_, operand)| *operand == Operand::Mode);
        let effects = mode.map_or(builtin.effects, |&(at, mode)| mode.effects(m, arguments[at]));
        if effects.intersects(Effects::READS_FILES | Effects::CHANGES_FILES) {
            let given = builtin.modes().zip(arguments).filter(|(mode, _)| *mode == '+');
            let names = given.take(mode.map_or(usize::MAX, |&(at, _)| at)).map(|(_, &name)| m.text_of(name));
            // A command may change any file.
            let names = names.map(|name| name.filter(|_| !effects.contains(Effects::RUNS_COMMANDS)));
            self.files.extend(names.map(|name| FileUse { name, changes: effects.contains(Effects::CHANGES_FILES) }));
        }
    }

    fn visit_update(
        &mut self,
        m: &mut Machine,
        (clause, operand, module): (Term, Operand, ModuleId),
        user: Functor,
        site: &CallSite,
        parts: &mut Vec<Use>,
    ) {
        let rule = clause.as_struct(names::NECK).or_else(|| clause.as_struct(names::SINGLE_SIDED));
        let [head, body] = rule.unwrap_or([clause, names::TRUE.into()]);
        let (home, head) = m.strip_module(head, module);
        let Some(functor) = head.functor().filter(|&functor| Control::named(functor).is_none()) else {
            return self.note(operand.at_worst(), user, site);
        };
        self.updated.insert(functor);
        // A built-in yields to a dynamic predicate of its name, so the code that calls it is then out of date.
        let meaning = m.database.visible(home, functor).map(|id| m.database.predicate(id).definition);
        if matches!(meaning, Some(Definition::Builtin(_))) {
            self.note(Effects::CHANGES_CODE, user, site);
        }
        if decides_loading(m, functor) {
            self.note(Effects::CHANGES_SYNTAX, user, site);
        }
        if operand == Operand::Added && body.deref() != names::TRUE.into() {
            self.given_rules.insert(functor);
            parts.push((body, GOAL, module));
        }
    }
}

/// The body of a lambda expression of `library(yall)` that is being called, and what is done with it.
fn lambda_body(heap: &Heap, functor: Functor, arguments: &[Term]) -> Option<(Term, MetaArgument)> {
    let ([head, body], extra) = arguments.split_first_chunk().filter(|_| heap.atoms.name(functor.name()) == ">>")?;
    let parameters = head.as_struct(names::SLASH).map_or(*head, |[_, parameters]| parameters);
    let left = extra.len().saturating_sub(parameters.as_list()?.count());
    Some((*body, MetaArgument::Closure(left as u8)))
}
