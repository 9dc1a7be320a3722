//! Walking a call of a built-in: which run in line, which return, and what their success shows.

use ferrolog_runtime::arithmetic::Comparison;
use ferrolog_runtime::builtin::{Builtin, Goals, Implementation, Solutions};
use ferrolog_runtime::database::{MetaArgument, ModuleId};
use ferrolog_runtime::form::Expr;
use ferrolog_runtime::term::{character_set, names};
use ferrolog_runtime::{Functor, Term};

use super::calls::CallPosition;
use super::state::State;
use super::walk::Walker;
use crate::ir::{Call, Callee, Effects, Goal, Inst, Intrinsic};
use crate::program::Name;
use crate::program::terms::callable;

const fn intrinsic(predicate: &'static str, outputs: &'static [bool], method: &'static str) -> Intrinsic {
    Intrinsic { predicate, outputs, method, can_fail: false, is_stable: true, shows: Inst::Bound }
}

const fn character_test(predicate: &'static str) -> Intrinsic {
    Intrinsic { can_fail: true, shows: Inst::Ground, ..intrinsic(predicate, &[false; 2], "is_of_type") }
}

static NAME_AND_ARITY: Intrinsic = intrinsic("functor", &[false, true, true], "name_and_arity");
static HAS_FUNCTOR: Intrinsic = Intrinsic { can_fail: true, ..intrinsic("functor", &[false; 3], "has_functor") };
static NEW_TERM: Intrinsic = intrinsic("functor", &[true, false, false], "new_term");
static LIST_OF_TERM: Intrinsic = intrinsic("=..", &[false, true], "list_of_term");
static TERM_OF_LIST: Intrinsic = intrinsic("=..", &[true, false], "term_of_list");
static IS_CHAR_OF_TYPE: Intrinsic = character_test("char_type");
static IS_CODE_OF_TYPE: Intrinsic = character_test("code_type");
static ARGUMENT: Intrinsic = Intrinsic { can_fail: true, ..intrinsic("arg", &[false, false, true], "argument") };
static VALUE_IF_ANY: Intrinsic =
    Intrinsic { can_fail: true, ..intrinsic("get_dict", &[false, false, true], "value_if_any") };
static VALUE_OF_KEY: Intrinsic = intrinsic(".", &[false, false, true], "value_of_key");
static ORDER: Intrinsic =
    Intrinsic { is_stable: false, shows: Inst::Any, ..intrinsic("compare", &[true, false, false], "order_of") };
static COUNT: Intrinsic = Intrinsic { is_stable: false, ..intrinsic("$$count", &[], "count_inference") };
static SUCCESSOR: Intrinsic = intrinsic("succ", &[false, true], "successor");
static PREDECESSOR: Intrinsic = Intrinsic { can_fail: true, ..intrinsic("succ", &[true, false], "predecessor") };

/// Whether `Term =.. list` can only take `Term` apart: `list` could be a list, but no term could be made from it.
fn is_open_list(list: &Expr, state: &State) -> bool {
    let (mut rest, mut name) = (list, None);
    while let Expr::Compound(Functor::CONS, cell) = rest {
        (rest, name) = (&cell[1], name.or(Some(&cell[0])));
    }
    state.fresh(rest).is_some() || *rest == Expr::Atomic(Term::NIL) && name.is_some_and(|it| state.fresh(it).is_some())
}

/// The intrinsic that suits a call, and the instantiations of its outputs.
fn choose_intrinsic(name: &str, arguments: &[Expr], state: &State) -> Option<(&'static Intrinsic, &'static [Inst])> {
    let is_fresh = |expr: &Expr| state.fresh(expr).is_some();
    let is_order = |expr: &Expr| matches!(callable(expr), Some((names::LESS | names::EQUALS | names::GREATER, [])));
    let is_set = |expr: &Expr| matches!(expr, Expr::Atomic(name) if character_set(*name).is_some());
    let part_of = |whole: &Expr| if state.inst(whole).is_ground() { &[Inst::Ground] } else { &[Inst::Any] };
    Some(match (name, arguments) {
        ("functor", [term, name, arity]) => match (is_fresh(term), is_fresh(name) || is_fresh(arity)) {
            (true, false) => (&NEW_TERM, &[Inst::Bound]),
            (false, true) => (&NAME_AND_ARITY, &[Inst::Ground, Inst::Int]),
            // If the term is unbound after all, the interpreter must be given the name and arity to make it from.
            (false, false) if arguments.iter().all(|argument| state.inst(argument) != Inst::Any) => (&HAS_FUNCTOR, &[]),
            _ => return None,
        },
        ("=..", [term, list]) => match (is_fresh(term), is_open_list(list, state)) {
            (false, true) if state.inst(term).is_ground() => (&LIST_OF_TERM, &[Inst::Ground]),
            (false, true) => (&LIST_OF_TERM, &[Inst::Spine]),
            (true, false) if state.inst(list).is_ground() => (&TERM_OF_LIST, &[Inst::Ground]),
            (true, false) => (&TERM_OF_LIST, &[Inst::Bound]),
            _ => return None,
        },
        ("char_type", [character, kind]) if !is_fresh(character) && is_set(kind) => (&IS_CHAR_OF_TYPE, &[]),
        ("code_type", [character, kind]) if !is_fresh(character) && is_set(kind) => (&IS_CODE_OF_TYPE, &[]),
        ("arg", [position, term, _]) if !is_fresh(position) => (&ARGUMENT, part_of(term)),
        ("get_dict", [key, dict, _]) if !is_fresh(key) && !is_fresh(dict) => (&VALUE_IF_ANY, part_of(dict)),
        (".", [dict, Expr::Atomic(key), _]) if key.is_dict_key() && !is_fresh(dict) => (&VALUE_OF_KEY, part_of(dict)),
        ("compare", [order, _, _]) if is_fresh(order) || is_order(order) => (&ORDER, &[Inst::Ground]),
        ("$$count", []) => (&COUNT, &[]),
        ("succ", [before, after]) if is_fresh(after) && !is_fresh(before) => (&SUCCESSOR, &[Inst::Int]),
        ("succ", [before, after]) if is_fresh(before) && !is_fresh(after) => (&PREDECESSOR, &[Inst::Int]),
        _ => return None,
    })
}

/// Whether a call is of `arg/3` or `get_dict/3`, and may bind both its position or key and its result. The intrinsic
/// would wake the goals of the first before the result is unified.
fn may_bind_twice(builtin: &Builtin, arguments: &[Expr], state: &State) -> bool {
    let ("arg" | "get_dict", [position, _, result]) = (builtin.name(), arguments) else { return false };
    state.inst(position) != Inst::Int && !matches!(position, Expr::Atomic(_)) && state.fresh(result).is_none()
}

/// Whether a call is of `./3` with a function that the program defines, so that it always goes on to call a goal.
fn calls_function(builtin: &Builtin, arguments: &[Expr]) -> bool {
    let (".", [_, function, _]) = (builtin.name(), arguments) else { return false };
    let is_named = |name| (1..=2).any(|arity| function.key() == Some(Functor::new(name, arity).key()));
    matches!(function, Expr::Compound(..) | Expr::Literal(_)) && !is_named(names::GET) && !is_named(names::PUT)
}

/// Whether a call is of `sub_atom/5` or `sub_string/5`, with two of the three lengths given. Should they be unbound
/// after all, the built-in deoptimises, as any does that has more solutions.
fn names_one_place(builtin: &Builtin, arguments: &[Expr], state: &State) -> bool {
    let ("sub_atom" | "sub_string", [_, before, length, after, part]) = (builtin.name(), arguments) else {
        return false;
    };
    let [before, length, after, part] = [before, length, after, part].map(|it| state.inst(it).is_ground());
    [before, length || part, after].into_iter().filter(|&is_given| is_given).count() >= 2
}

impl Walker<'_, '_> {
    /// Returns none if the call cannot succeed.
    pub(super) fn call_builtin(
        &mut self,
        name: Name,
        (builtin, usages): (&Builtin, &[MetaArgument]),
        arguments: &[Expr],
        site: CallPosition,
        state: &mut State,
        out: &mut Vec<Goal>,
    ) -> Option<()> {
        let comparison = match name.1.name() {
            names::BEFORE => Some(Comparison::Less),
            names::AFTER => Some(Comparison::Greater),
            names::NOT_AFTER => Some(Comparison::AtMost),
            names::NOT_BEFORE => Some(Comparison::AtLeast),
            _ => None,
        };
        if let Some(comparison) = comparison {
            Walker::order(comparison, arguments, state, out);
            return Some(());
        }
        if self.ground_constraint(name, arguments, state, out).is_some() {
            return Some(());
        }
        let intrinsic = choose_intrinsic(builtin.name(), arguments, state);
        let wakes_early = self.solver.program.effects.suspends() && may_bind_twice(builtin, arguments, state);
        if let Some((intrinsic, insts)) = intrinsic.filter(|_| !wakes_early) {
            self.inline((intrinsic, name.0), insts, arguments, state, out);
            return Some(());
        }
        if builtin.goals == Goals::Caught && self.catch_in_line(name, arguments, site, state, out).is_some() {
            return Some(());
        }
        let modes = || builtin.modes().zip(arguments);
        let returns = matches!(builtin.implementation, Implementation::Simple(_))
            && (builtin.solutions != Solutions::Many || names_one_place(builtin, arguments, state))
            && !calls_function(builtin, arguments)
            && !modes().any(|(mode, argument)| mode == '+' && state.fresh(argument).is_some());
        let inputs = if returns {
            let may_differ =
                modes().any(|(mode, argument)| matches!(mode, '-' | '?') && state.fresh(argument).is_none());
            let may_be_cancelled = builtin.name() == "halt" && self.solver.program.effects.cancels_halt();
            let can_fail =
                !matches!(builtin.solutions, Solutions::None | Solutions::One) || may_differ || may_be_cancelled;
            let binds = !(builtin.is_pure() && modes().all(|(mode, _)| mode == '@'));
            let (inputs, effects) = (state.values(arguments, out), Effects { can_fail, binds, ..Effects::default() });
            let call = Call::new(Callee::Builtin(name), inputs.clone(), effects);
            out.push(Goal::Call(Call { pending: self.pending(site, state), ..call }));
            inputs
        } else {
            self.call_named(name, arguments, site, state, out)
        };
        self.learn_from_goals(name, builtin, usages, &inputs, state);
        self.learn_from(builtin, &inputs, state);
        (builtin.solutions != Solutions::None).then_some(())
    }

    fn inline(
        &mut self,
        (intrinsic, module): (&'static Intrinsic, ModuleId),
        insts: &[Inst],
        arguments: &[Expr],
        state: &mut State,
        out: &mut Vec<Goal>,
    ) {
        let of_kind =
            |wanted: bool| arguments.iter().zip(intrinsic.outputs).filter(move |(_, output)| **output == wanted);
        let inputs = state.values(&of_kind(false).map(|(input, _)| input.clone()).collect::<Vec<_>>(), out);
        let results: Vec<_> =
            of_kind(true).zip(insts).map(|((term, _), &inst)| self.result(term, inst, state)).collect();
        if intrinsic.shows != Inst::Any {
            inputs.iter().for_each(|input| state.learn(input, intrinsic.shows));
        }
        out.push(Goal::Inline(intrinsic, inputs, results.iter().map(|&(var, _)| var).collect(), module));
        for (var, term) in results {
            if let Some(term) = term {
                self.unify(&Expr::Var(var), term, state, out);
            }
        }
    }

    /// Asks for procedures for the goals that a built-in calls, and learns from those whose bindings it keeps.
    fn learn_from_goals(
        &mut self,
        name: Name,
        builtin: &Builtin,
        usages: &[MetaArgument],
        inputs: &[Expr],
        state: &mut State,
    ) {
        let kept = match builtin.goals {
            Goals::Inspected => 0,
            Goals::Run { kept } => kept,
            Goals::Caught => 1,
        };
        for (position, (goal, &usage)) in
            inputs.iter().zip(usages).enumerate().filter(|(_, (_, usage))| **usage != MetaArgument::Plain)
        {
            let mut after = state.clone();
            // While the goal is not known to succeed, take it to be ground, as the fixpoint starts from the optimistic
            // end.
            if self.call_by_name(name, goal, usage, &mut after).is_none() {
                after.learn(goal, Inst::Ground);
            }
            if usage == MetaArgument::Existential {
                self.template_inst = after.inst(&inputs[0]);
            }
            if position < kept {
                *state = after;
            }
        }
    }

    fn learn_from(&mut self, builtin: &Builtin, inputs: &[Expr], state: &mut State) {
        let list_of = |element: Inst| if element.is_ground() { Inst::Ground } else { Inst::Spine };
        match (builtin.name(), inputs) {
            ("$$bag_add", [template]) => self.template_inst = state.inst(template),
            ("$claimed_rest", [list, rest]) => state.learn(rest, state.inst(list)),
            ("$$bag_close", [tail, list]) => state.learn(list, list_of(self.template_inst).max(state.inst(tail))),
            ("bagof" | "setof", [_, _, list]) => state.learn(list, list_of(self.template_inst)),
            ("$range", bounds) => bounds.iter().for_each(|bound| state.learn(bound, Inst::Int)),
            ("between", [_, _, value]) => state.learn(value, Inst::Int),
            ("length", [list, length]) => {
                state.learn(list, Inst::Spine);
                state.learn(length, Inst::Int);
            }
            ("sort" | "msort" | "keysort", [.., list, sorted]) => state.learn(sorted, list_of(state.inst(list))),
            ("copy_term" | "copy_term_nat" | "duplicate_term" | "$$qualify", [term, copy]) => {
                state.learn(copy, state.inst(term))
            }
            ("=..", [term, list]) => {
                let inst = state.inst(term).min(state.inst(list));
                state.learn(list, list_of(inst));
                state.learn(term, if inst.is_ground() { Inst::Ground } else { Inst::Bound });
            }
            ("functor", [term, name, arity]) => {
                [(term, Inst::Bound), (name, Inst::Ground), (arity, Inst::Int)]
                    .into_iter()
                    .for_each(|(part, inst)| state.learn(part, inst));
            }
            ("retract" | "ground", [term]) => state.learn(term, Inst::Ground),
            ("is_list", [list]) | ("term_variables", [_, list]) => state.learn(list, Inst::Spine),
            _ => {
                let modes = || builtin.modes().zip(inputs);
                let mut given = modes().filter(|(mode, _)| *mode == '+').peekable();
                let is_ground = builtin.is_pure()
                    && given.peek().is_some()
                    && given.all(|(_, input)| state.inst(input).is_ground());
                for (mode, input) in modes() {
                    match mode {
                        '-' => state.learn(input, Inst::Ground),
                        '?' if is_ground => state.learn(input, Inst::Ground),
                        '+' => state.learn(input, Inst::Bound),
                        _ => {}
                    }
                }
            }
        }
    }
}
