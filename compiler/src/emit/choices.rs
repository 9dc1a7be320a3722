//! The code for a choice.
//!
//! One that pushes no choice point is a row of labelled blocks, each left by `break` if its guard fails, with a `match`
//! around those that a switch tells apart. Any other is *split*: each alternative is a function, so that backtracking
//! can enter it.

use std::cell::RefCell;
use std::rc::Rc;

use ferrolog_runtime::form::Var;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use rustc_hash::FxHashMap;

use super::function::Emitter;
use super::path::{ChoiceLevel, Commitment, Exit, Path};
use super::placeholders::BACKTRACK;
use super::switch::MAX_TESTED;
use crate::ir::{Access, Choice, Goal, Key, Switch};

/// The functions of a choice that pushes choice points.
pub(super) struct SplitChoice<'a> {
    /// The path at the start of each, with the choice not yet begun.
    start: Path<'a>,
    level: ChoiceLevel<'a>,
    /// The variables that each takes, and their identifiers followed by the slots.
    vars: Vec<Var>,
    parameters: Vec<Ident>,
    functions: RefCell<FxHashMap<(EntryPoint, bool), Ident>>,
}

/// A way into the later alternatives.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum EntryPoint {
    Try(usize),
    /// The first from this one on that the switch allows.
    Select(usize),
}

/// The alternatives from `start` that have keys, up to the first that has none, grouped by key.
fn keyed_run(choice: &Choice, start: usize) -> (Vec<(Key, Vec<usize>)>, usize) {
    let (mut groups, mut end) = (Vec::<(Key, Vec<usize>)>::new(), start);
    while let Some(key) = choice.alternatives.get(end).and_then(|alternative| alternative.key) {
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, members)) => members.push(end),
            None => groups.push((key, vec![end])),
        }
        end += 1;
    }
    (groups, end)
}

fn entry_at(choice: &Choice, index: usize) -> EntryPoint {
    if choice.alternatives[index].key.is_some() { EntryPoint::Select(index) } else { EntryPoint::Try(index) }
}

fn branch(condition: &TokenStream, then: &TokenStream, otherwise: &TokenStream) -> TokenStream {
    let otherwise = (!otherwise.is_empty()).then(|| quote!(else { #otherwise }));
    quote!(if #condition { #then } #otherwise)
}

/// The path at the start of alternative `index`, before any checkpoint is taken.
fn begin<'a>(level: &ChoiceLevel<'a>, index: usize, path: &Path<'a>) -> Path<'a> {
    let mut path = path.clone();
    let commitment = Commitment::Guarding { checkpoint: None, fail: path.fail.clone() };
    path.levels.push(ChoiceLevel { index, commitment, ..level.clone() });
    path
}

impl<'a> Emitter<'_, 'a> {
    /// The code for a choice, which never runs off its end. `after` are the goals that follow it.
    pub(super) fn choice(&mut self, choice: &'a Choice, after: &'a [Goal], exit: Exit, path: Path<'a>) -> TokenStream {
        let before = Rc::new(path.locals.keys().copied().collect());
        let level =
            ChoiceLevel { choice, index: 0, commitment: Commitment::Committed, before, after, exit, split: None };
        let is_large = path.levels.is_empty() && self.predicate.is_large();
        if choice.pushes() || is_large { self.split(level, path) } else { self.in_line(&level, path) }
    }

    fn in_line(&mut self, level: &ChoiceLevel<'a>, mut path: Path<'a>) -> TokenStream {
        let (choice, mut code, mut index) = (level.choice, TokenStream::new(), 0);
        let mut is_matched = false;
        while index < choice.alternatives.len() {
            let (groups, end) = keyed_run(choice, index);
            is_matched = end - index > MAX_TESTED;
            let Some(switch) = choice.switch.filter(|_| end > index) else {
                code.extend(self.alternative(level, index, &path));
                index += 1;
                continue;
            };
            let start = begin(level, index, &path);
            let value = self.bound(switch.var, |emitter| emitter.restart(0, &start), &mut path, &mut code);
            if !is_matched {
                code.extend((index..end).map(|index| self.alternative(level, index, &path)));
            } else {
                let arm = |(key, members): (Key, Vec<usize>)| {
                    (key, members.into_iter().map(|index| self.alternative(level, index, &path)).collect())
                };
                let arms = groups.into_iter().map(arm).collect();
                code.extend(self.unit.switch(&value, arms, &TokenStream::new()));
            }
            index = end;
        }
        if choice.alternatives.last().is_none_or(|last| last.guard > 0 || is_matched) {
            let fail = &path.fail;
            code.extend(quote!(#fail;));
        }
        code
    }

    /// The code for one alternative, which runs off its end if the guard fails.
    fn alternative(&mut self, level: &ChoiceLevel<'a>, index: usize, path: &Path<'a>) -> TokenStream {
        let probe = if path.levels.is_empty() { self.probe_clause(index) } else { None };
        let code = self.guarded(level, index, path);
        quote!(#probe #code)
    }

    fn guarded(&mut self, level: &ChoiceLevel<'a>, index: usize, path: &Path<'a>) -> TokenStream {
        let (alternative, mut path) = (&level.choice.alternatives[index], begin(level, index, path));
        if alternative.guard == 0 {
            let goals = self.goals_from(0, path);
            return if index + 1 == level.choice.alternatives.len() || level.split.is_some() {
                goals
            } else {
                quote!({ #goals })
            };
        }
        let label = if path.levels.len() == 1 { Emitter::clause_label(index) } else { self.label("branch") };
        let checkpoint = alternative.guard_binds().then(|| self.temporary("checkpoint"));
        let fail = std::mem::replace(&mut path.fail, quote!(break #label));
        path.level_mut().commitment = Commitment::Guarding { checkpoint: checkpoint.clone(), fail };
        let goals = self.goals_from(0, path);
        match checkpoint {
            Some(checkpoint) => {
                let end = if alternative.guard_fails_cleanly() { quote!(commit) } else { quote!(roll_back) };
                quote!(let #checkpoint = m.checkpoint(); #label: { #goals } m.#end(#checkpoint);)
            }
            None => quote!(#label: { #goals }),
        }
    }

    fn split(&mut self, level: ChoiceLevel<'a>, mut path: Path<'a>) -> TokenStream {
        let (choice, mut code) = (level.choice, TokenStream::new());
        if let Some(switch) = choice.switch {
            self.dereferenced(switch.var, false, &mut path, &mut code);
        }
        let vars = match path.levels.is_empty() {
            true => self.inputs.clone(),
            false => {
                let mut inside = path.mentioned(level.after);
                choice.goals().for_each(|goal| goal.for_each_var(&mut |var| _ = inside.insert(var)));
                path.locals.keys().copied().filter(|var| inside.contains(var) || self.outputs.contains(var)).collect()
            }
        };
        let (start, parameters) = self.carry(&vars, &path);
        let arguments = [path.current(&vars), self.slot_idents()].concat();
        let split = Rc::new(SplitChoice { start, level, vars, parameters, functions: RefCell::default() });
        let first = self.function_for(&split, entry_at(choice, 0), false);
        // An alternative's code names later ones, whose own code is made here so that this need not recurse.
        for index in 0..choice.alternatives.len() {
            for entry in [EntryPoint::Select(index), EntryPoint::Try(index)] {
                self.define_entry(&split, entry);
            }
        }
        if path.levels.is_empty() && self.unit.program.effects.sees_choices() {
            let functions = split.functions.borrow();
            let retries = (0..choice.alternatives.len()).flat_map(|index| {
                let blocks =
                    [EntryPoint::Select(index), EntryPoint::Try(index)].map(|entry| functions.get(&(entry, true)));
                blocks.into_iter().flatten().map(move |block| (index, block.clone()))
            });
            self.unit.describe_retries(choice, &split.vars, retries.collect());
        }
        quote!(#code return #first(m, #(#arguments),*);)
    }

    /// The function for an entry, or if `is_retry`, the block that backtracking enters it by.
    fn function_for(&mut self, split: &SplitChoice<'a>, entry: EntryPoint, is_retry: bool) -> Ident {
        if let Some(name) = split.functions.borrow().get(&(entry, is_retry)) {
            return name.clone();
        }
        let name = self.helper_name(&match (entry, is_retry) {
            (EntryPoint::Try(index) | EntryPoint::Select(index), true) => format!("retry{}", index + 1),
            (EntryPoint::Try(index), false) => format!("try{}", index + 1),
            (EntryPoint::Select(index), false) => format!("select{}", index + 1),
        });
        split.functions.borrow_mut().insert((entry, is_retry), name.clone());
        if is_retry {
            let (function, parameters) = (self.function_for(split, entry, false), &split.parameters);
            let (EntryPoint::Try(index) | EntryPoint::Select(index)) = entry;
            let check = self.check_attached("resume_choice", 0, &begin(&split.level, index, &split.start), &split.vars);
            let probe = self.probe_block(&name, &split.start);
            // Restoring is most of such a block.
            let restore = if self.unit.program.is_compact(self.predicate) {
                quote!(restore_out_of_line)
            } else {
                quote!(restore)
            };
            self.helpers.push(quote! {
                pub fn #name(m: &mut Native) -> Next { #probe #check let [#(#parameters),*] = m.#restore(); #function(m, #(#parameters),*) }
            });
        }
        name
    }

    /// An expression that goes on at an entry, or fails if there is none.
    fn enter(&mut self, split: &SplitChoice<'a>, entry: Option<EntryPoint>) -> TokenStream {
        let Some(entry) = entry else { return quote!(#BACKTRACK) };
        let (function, parameters) = (self.function_for(split, entry, false), &split.parameters);
        quote!(return #function(m, #(#parameters),*))
    }

    /// Makes the function for an entry, if any code has named it.
    fn define_entry(&mut self, split: &Rc<SplitChoice<'a>>, entry: EntryPoint) {
        let Some(name) = split.functions.borrow().get(&(entry, false)).cloned() else { return };
        let level = ChoiceLevel { split: Some(split.clone()), ..split.level.clone() };
        let (choice, mut path) = (level.choice, split.start.clone());
        let body = match entry {
            EntryPoint::Select(index) => self.select(split, index),
            EntryPoint::Try(index) => {
                // Only a switch that has found the variable bound leads here.
                if let (Some(Switch { var, access: Access::Read }), Some(_)) =
                    (choice.switch, choice.alternatives[index].key)
                {
                    path.locals.entry(var).and_modify(|local| local.is_bound = true);
                }
                let code = self.alternative(&level, index, &path);
                let later: Vec<usize> = (index + 1..choice.alternatives.len()).collect();
                let next = (choice.alternatives[index].guard > 0)
                    .then(|| self.by_successor(split, index, &later, |emitter, entry| emitter.enter(split, entry)));
                quote!(#code #next)
            }
        };
        let (parameters, body) = (&split.parameters, self.block_body(body));
        // Each function has few callers, so rustc would put a long row of them together again.
        let is_apart = self.predicate.is_large()
            && matches!(entry, EntryPoint::Try(index) if choice.alternatives[index].key.is_some() || index % 8 == 0);
        let attribute = is_apart.then(|| quote!(#[inline(never)]));
        self.helpers.push(quote!(#attribute fn #name(m: &mut Native, #(#parameters: Term),*) -> Next { #body }));
    }

    fn select(&mut self, split: &SplitChoice<'a>, index: usize) -> TokenStream {
        let (choice, start) = (split.level.choice, &split.start);
        let Switch { var, access } = choice.switch.expect("keys come from a switch");
        let ((groups, end), value) = (keyed_run(choice, index), &start.locals[&var].current);
        let unbound = match access {
            Access::Read => self.restart(0, &begin(&split.level, index, start)),
            Access::Write => self.enter(split, Some(EntryPoint::Try(index))),
        };
        let arm = |(key, members): (Key, Vec<usize>)| (key, self.enter(split, Some(EntryPoint::Try(members[0]))));
        let arms = groups.into_iter().map(arm).collect();
        let other = self.enter(split, (end < choice.alternatives.len()).then_some(EntryPoint::Try(end)));
        self.unit.switch(value, arms, &branch(&quote!(#value.is_var()), &unbound, &other))
    }

    /// An expression that does `action` for the first of `candidates` that can follow alternative `index`.
    fn by_successor(
        &mut self,
        split: &SplitChoice<'a>,
        index: usize,
        candidates: &[usize],
        mut action: impl FnMut(&mut Self, Option<EntryPoint>) -> TokenStream,
    ) -> TokenStream {
        let choice = split.level.choice;
        let key_of = |index: usize| choice.alternatives[index].key;
        let (Some(switch), Some(&first)) = (choice.switch, candidates.first()) else {
            return action(self, candidates.first().copied().map(EntryPoint::Try));
        };
        let value = &split.start.locals[&switch.var].current;
        let Some(key) = key_of(index) else {
            let Some(keys) = candidates.iter().map(|&index| key_of(index)).collect::<Option<Vec<Key>>>() else {
                return action(self, Some(entry_at(choice, first)));
            };
            let mut seen = rustc_hash::FxHashSet::default();
            let keys: Vec<Key> = keys.into_iter().filter(|&key| seen.insert(key)).collect();
            let test = self.unit.may_have_key(value, &keys);
            let (some, none) = (action(self, Some(EntryPoint::Select(first))), action(self, None));
            return branch(&quote!(#test || #value.is_var()), &some, &none);
        };
        let next = candidates.iter().copied().find(|&index| key_of(index).is_none_or(|other| other == key));
        let if_bound = action(self, next.map(EntryPoint::Try));
        if switch.access == Access::Read || next == Some(first) {
            return if_bound;
        }
        let if_unbound = action(self, Some(EntryPoint::Try(first)));
        branch(&quote!(#value.is_var()), &if_unbound, &if_bound)
    }

    /// Commits to the innermost alternative, or pushes a choice point for the later ones that overlap it.
    pub(super) fn pass_guard(&mut self, path: &mut Path<'a>) -> TokenStream {
        let (level, alternative) = (path.level().clone(), path.level().alternative());
        let Commitment::Guarding { checkpoint, fail } = level.commitment else { return TokenStream::new() };
        let commit = checkpoint.as_ref().map(|checkpoint| quote!(m.commit(#checkpoint);)).unwrap_or_default();
        path.fail = fail;
        let Some(split) = level.split.filter(|_| !alternative.overlaps.is_empty()) else {
            path.level_mut().commitment = Commitment::Committed;
            return commit;
        };
        path.level_mut().commitment = Commitment::Pushed;
        let barriers = self.take_barriers(&alternative.goals[alternative.guard..], path);
        let saved = [path.originals(&split.vars), self.slot_idents()].concat();
        let push = self.by_successor(&split, level.index, &alternative.overlaps, |emitter, entry| {
            match (entry.map(|entry| emitter.function_for(&split, entry, true)), &checkpoint) {
                (Some(retry), Some(checkpoint)) => quote!(m.push_choice_at(#checkpoint, #retry, [#(#saved),*]);),
                (Some(retry), None) => quote!(m.push_choice(#retry, [#(#saved),*]);),
                (None, _) => commit.clone(),
            }
        });
        let is_futile = match alternative.overlaps[..] {
            [only] => self.is_bound_to_fail(level.choice.alternatives[only].goals.first(), &split.vars, path),
            _ => None,
        };
        let push = is_futile.map_or_else(|| push.clone(), |is_futile| branch(&quote!(!(#is_futile)), &push, &commit));
        quote!(#barriers #push)
    }
}
