//! Control beyond the standard's: continuations, cuts to a choice point, checks of determinism, engines, transactions
//! and context modules.
//!
//! A continuation, an engine or a reference to a choice point stays in a variable that no other goal uses.

use super::terms::{Kind, Scope};
use super::{Generator, Signature, apply};
use crate::features::{Control, one_of};
use crate::text::optional_goal;

impl Scope {
    /// A goal of one of the file's kinds of control, around goals that are `depth` deep.
    pub fn extended_control(&mut self, depth: u32, callees: &[Signature]) -> String {
        match one_of(&mut self.rng, self.features.control) {
            Control::Continuations => self.reset(depth, callees),
            Control::CutTo => self.cut_to(depth, callees),
            Control::Determinism => format!("$(( {} ))", self.checked(callees)),
            Control::Engines => self.engine(depth, callees),
            Control::Transactions => self.transaction(depth, callees),
            Control::Contexts => self.in_context(depth, callees),
        }
    }

    /// Goals that are likely to call a predicate, or to have several solutions.
    fn work(&mut self, depth: u32, callees: &[Signature]) -> String {
        match self.rng.u32(..4) {
            0 | 1 if !callees.is_empty() => optional_goal(&self.call(callees)),
            0..3 => optional_goal(&self.generator()),
            _ => self.conjunction(2, depth, callees),
        }
    }

    pub fn shift(&mut self) -> String {
        format!("{}({})", self.pick(&["shift", "shift", "shift", "shift_for_copy"]), self.term())
    }

    /// Goals with a shift among them, and something left for the continuation to do.
    fn shifting(&mut self, depth: u32, callees: &[Signature]) -> String {
        let (before, shift) = (self.work(depth, callees), optional_goal(&self.shift()));
        let after = self.goal(0, callees);
        match self.rng.u32(..8) {
            0 => format!("{before}, {shift}, !, {after}"),
            1 => format!("( {before}, {shift} -> {after} ; write(else) )"),
            2 => format!("catch(( {before}, {shift}, {after}, throw(ball(a)) ), ball(_), write(caught))"),
            3 => format!("{shift}, {before}, {after}"),
            4 => format!("{before}, {after}"),
            _ => format!("{before}, {shift}, {after}"),
        }
    }

    /// `reset/3`, and a handler that calls the continuation up to twice. A continuation is a goal that is not known, so
    /// a file that has none of those only drops it.
    fn reset(&mut self, depth: u32, callees: &[Signature]) -> String {
        let (goals, rest) = (self.shifting(depth, callees), self.private());
        let ball = if self.chance(80) { self.fresh(Kind::Term) } else { self.pattern(Kind::Term) };
        let resume = if self.chance(50) { format!("call({rest})") } else { format!("reset({rest}, _, _)") };
        let handler = match self.rng.u32(..6) {
            _ if !self.features.has_unknown_goals() => format!("say({ball})"),
            0 => format!("say({ball})"),
            1 => format!("{resume}, write(again), {resume}"),
            2 => format!("( {resume} ; write(again), {resume} )"),
            3 => format!("{}, {resume}", self.goal(0, &[])),
            _ => resume,
        };
        format!("reset(( {goals} ), {ball}, {rest}), ( {rest} == 0 -> write(done) ; {} )", optional_goal(&handler))
    }

    /// A cut to a choice point that is sure to be there still, since `call/1` keeps other cuts from it.
    fn cut_to(&mut self, depth: u32, callees: &[Signature]) -> String {
        let (choice, goals, test) = (self.private(), self.work(depth, callees), optional_goal(&self.any_test()));
        let cut = format!("prolog_cut_to({choice})");
        let rest = match self.rng.u32(..6) {
            0 => format!("call(( {goals} )), ( {test} -> {cut} ; a = a )"),
            1 => format!("( call(( {goals} )), {cut}, {test} ; write(other) )"),
            2 => format!("( call(( {goals} )), {cut}, {test} -> write(then) ; write(else) )"),
            3 => format!("catch(( call(( {goals} )), {cut}, {test} ), error(_, _), write(error))"),
            _ => format!("call(( {goals} )), {cut}"),
        };
        format!("prolog_current_choice({choice}), {rest}")
    }

    /// Goals that leave either no choice point or one that has a solution, so that each tier must judge them alike.
    fn checked(&mut self, callees: &[Signature]) -> String {
        let goals = self.work(0, callees);
        self.pick(&["once(( # ))", "( # ), !", "ignore(( # ))", "( once(( # )) ; write(other) )"]).replace('#', &goals)
    }

    /// An engine that is asked for an answer or two. It is then destroyed, since the time of a collection may vary.
    fn engine(&mut self, depth: u32, callees: &[Signature]) -> String {
        let (engine, mut goals) = (self.private(), self.work(depth, callees));
        let mut ask = format!("engine_next({engine}, ");
        match self.rng.u32(..4) {
            0 => goals += &format!(", engine_yield({}), {}", self.term(), self.goal(0, callees)),
            1 => {
                ask = format!("engine_post({engine}, {}, ", self.term());
                goals = format!("engine_fetch({}), {goals}", self.variable());
            }
            _ => {}
        }
        let create = format!("engine_create({}, ( {goals} ), {engine})", self.term());
        ask += &format!("{})", self.result(Kind::Term));
        if self.chance(50) {
            ask += &format!(", {}, engine_next({engine}, {})", self.goal(0, &[]), self.result(Kind::Term));
        }
        format!("setup_call_cleanup({create}, ( {ask} -> write(answer) ; write(none) ), engine_destroy({engine}))")
    }

    fn transaction(&mut self, depth: u32, callees: &[Signature]) -> String {
        let update = self.pick(&["assertz(user:fact(2))", "asserta(user:fact(a))", "retract(user:fact(_))"]);
        let goals = format!("{}, {}", optional_goal(&update), self.work(depth, callees));
        let goal = self.pick(&["transaction(", "snapshot(", "with_mutex(lock, "]) + &format!("( {goals} ))");
        if self.chance(40) { format!("( {goal} -> write(then) ; write(else) )") } else { goal }
    }

    /// Goals under `@/2`. In another module a meta argument might name a later predicate, so there they have none.
    fn in_context(&mut self, depth: u32, callees: &[Signature]) -> String {
        if !self.features.modules && self.chance(50) {
            return format!("@(( {} ), user)", self.conjunction(2, depth, callees));
        }
        let goal = match self.rng.choice(callees) {
            Some(callee) => apply(&callee.name, &self.arguments(callee)),
            None => self.generator(),
        };
        let (cut, module) = (self.pick(&["", "!, "]), self.result(Kind::Term));
        format!("@(( {}, {cut}context_module({module}) ), elsewhere)", optional_goal(&goal))
    }
}

impl Generator {
    /// A predicate that uses one of the file's kinds of control.
    pub fn controlling(&mut self, own: &mut Signature) {
        let mut scope = self.scope();
        let mut head: Vec<String> = own.inputs.iter().map(|&kind| scope.fresh(kind)).collect();
        head.extend(Generator::head_outputs(&mut scope, own));
        let mut body = Vec::from_iter(scope.chance(25).then(|| scope.goal(0, &[])));
        match one_of(&mut self.rng, self.features.control) {
            Control::Determinism => {
                // The check covers the rest of the clause, so no goal may follow to give the outputs their values.
                body.push(format!("$, {}", scope.checked(&self.callees)));
                scope.wanted.clear();
            }
            Control::Contexts => body.push(self.transparent_call(&mut scope)),
            Control::Continuations if scope.chance(40) => body.push(scope.shifting(0, &self.callees)),
            _ => body.push(optional_goal(&scope.extended_control(0, &self.callees))),
        }
        self.clause(scope, &apply(&own.name, &head), body);
        if self.rng.u32(..3) == 0 {
            self.text += &format!("{}.\n", apply(&own.name, &vec!["_".to_owned(); own.arity()]));
        }
    }

    /// Defines a transparent predicate that tells its context, and gives a call of it.
    fn transparent_call(&mut self, caller: &mut Scope) -> String {
        let (name, mut scope) = (self.helper("transparent"), self.scope());
        let (input, module) = (scope.fresh(Kind::Term), scope.private());
        let mut body = vec![format!("context_module({module})")];
        if let Some(callee) = self.rng.choice(&self.callees) {
            body.push(optional_goal(&apply(&callee.name, &scope.arguments(callee))));
        }
        self.text += &format!(":- module_transparent({name}/2).\n");
        self.clause(scope, &format!("{name}({input}, {module})"), body);
        let call = format!("{name}({}, {})", caller.term(), caller.result(Kind::Term));
        optional_goal(&if caller.chance(50) { format!("@({call}, elsewhere)") } else { call })
    }
}
