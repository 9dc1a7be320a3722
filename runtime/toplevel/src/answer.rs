//! The text of one answer.
//!
//! ```text
//! X = Y, Y = f(_A, _),        variables with the same value make a chain; `_A` is shared and `_` is not
//! Z = g(_S1), % where         a cycle is cut, and named by a variable of the query if one is there
//!     _S1 = h(_S1),
//! dif(_A, a)                  what attributed variables stand for
//! ```

use ferrolog_engine::Machine;
use ferrolog_engine::database::{MetaArgument, ModuleId};
use ferrolog_engine::machine::delays;
use ferrolog_io::write::{ARGUMENT_PRIORITY, WriteOptions, append_term, cycle_entries, variable_letters};
use ferrolog_loader::meta_arguments;
use ferrolog_term::{Fallible, Functor, Heap, Term, names};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Binding;

/// The priority of an operand of `=`.
const VALUE_PRIORITY: u16 = 699;

/// The variables of the query that have one value.
struct Group<'q> {
    names: Vec<&'q str>,
    value: Term,
    /// The subterms at which cycles are cut, that are met here first and are not the value itself.
    cuts: Vec<Term>,
}

/// The bindings and the residual goals, without a final dot. Empty if there are none.
pub(crate) fn text(m: &mut Machine, bindings: &[Binding], mut options: WriteOptions) -> Fallible<String> {
    let (mut values, collected) = (bindings.iter().map(|(_, value)| value.deref()).collect::<Vec<_>>(), collected(m)?);
    values.extend(collected);
    values.extend(undefined_literals(m)?);
    let (mut values, of_attributes) = without_attributes(m, values)?;
    let mut goals = Vec::new();
    for goal in values.split_off(bindings.len()) {
        goals.push(as_typed(m, goal)?);
    }
    goals.extend(of_attributes);
    let mut groups: Vec<Group<'_>> = Vec::new();
    for ((name, _), value) in bindings.iter().zip(values) {
        match groups.iter_mut().find(|group| m.identical(group.value, value)) {
            Some(group) => group.names.push(name),
            None => groups.push(Group { names: vec![name], value, cuts: Vec::new() }),
        }
    }
    let taken: FxHashSet<&str> = bindings.iter().map(|(name, _)| name.as_str()).collect();
    options.cycle_names = name_cycles(m, &mut groups, &taken);
    options.variable_names = name_variables(m, &groups, &goals, &options.cycle_names, &taken);

    let mut lines = Vec::new();
    options.priority = VALUE_PRIORITY;
    for Group { names, value, cuts } in &groups {
        let mut equations: Vec<String> = names.windows(2).map(|pair| pair.join(" = ")).collect();
        if let Some(last) = names.last().filter(|_| !value.is_var()) {
            equations.push(format!("{last} = {}", spelt(m, *value, &options)?));
        }
        for (index, cut) in cuts.iter().enumerate() {
            let lead = if index == 0 { "% where\n" } else { "\n" };
            equations.push(format!("{lead}    {} = {}", options.cycle_names[cut], spelt(m, *cut, &options)?));
        }
        lines.extend(equations.into_iter().reduce(|line, equation| {
            let gap = if equation.starts_with('\n') { "" } else { " " };
            format!("{line},{gap}{equation}")
        }));
    }
    options.priority = ARGUMENT_PRIORITY;
    options.cycle_names.retain(|_, _| options.max_depth > 0);
    for goal in goals {
        lines.push(spelt(m, goal, &options)?);
    }
    Ok(lines.join(",\n"))
}

fn spelt(m: &mut Machine, term: Term, options: &WriteOptions) -> Fallible<String> {
    let mut text = String::new();
    append_term(m, &mut text, term, options).map(|()| text)
}

/// The goals that the nonterminals of `residual_goals/1` add.
fn collected(m: &mut Machine) -> Fallible<Vec<Term>> {
    let Some(module) = m.atoms.lookup("$answers").and_then(|name| m.database.find_module(name)) else {
        return Ok(Vec::new());
    };
    let goals = m.new_var();
    let collecting = m.term("collected", &[goals]);
    m.once(collecting, module)?;
    Ok(goals.list_prefix().0.collect())
}

/// The undefined literals on which the answer depends, if there are any. Their residual program is shown first.
fn undefined_literals(m: &mut Machine) -> Fallible<Vec<Term>> {
    if delays(m) == Term::NIL {
        return Ok(Vec::new());
    }
    let entry = Functor::new(m.atoms.intern("call_delays"), 2);
    let module = (m.hooks.autoload)(m, entry)?.unwrap_or(ModuleId::SYSTEM);
    let goals = m.new_var();
    let explaining = m.term("explained", &[goals]);
    m.once(explaining, module)?;
    Ok(goals.list_prefix().0.collect())
}

/// Copies of the values, and the goals that would give the copies their attributes.
fn without_attributes(m: &mut Machine, values: Vec<Term>) -> Fallible<(Vec<Term>, Vec<Term>)> {
    let all = m.list(values.iter().copied());
    if !m.variables(all).into_iter().any(Term::is_attributed) {
        return Ok((values, Vec::new()));
    }
    let (copies, goals) = (m.new_var(), m.new_var());
    let copying = m.term("copy_term", &[all, copies, goals]);
    if !m.once(copying, ModuleId::SYSTEM)? {
        return Ok((values, Vec::new()));
    }
    let goals = goals.list_prefix().0.map(|goal| as_typed(m, goal)).collect::<Fallible<_>>()?;
    Ok((copies.list_prefix().0.collect(), goals))
}

/// A goal without the module prefixes that the user would not have to type.
fn as_typed(m: &mut Machine, qualified: Term) -> Fallible<Term> {
    let (module, goal) = m.strip_module(qualified, ModuleId::USER);
    let Some(functor) = goal.functor() else { return Ok(qualified) };
    let meant = m.resolve(module, functor)?;
    if meant != m.resolve(ModuleId::USER, functor)? {
        return Ok(qualified);
    }
    let mut arguments: Vec<Term> = goal.arguments().collect();
    for (argument, usage) in arguments.iter_mut().zip(meant.map(|id| meta_arguments(m, id)).unwrap_or_default()) {
        match argument.as_struct(names::COLON) {
            Some([owner, plain]) if usage != MetaArgument::Plain && owner.deref() == names::USER.into() => {
                *argument = plain.deref()
            }
            _ => {}
        }
    }
    Ok(m.compound(functor.name(), &arguments))
}

/// Names the subterms at which cycles are cut, and notes in each group those that it has to spell out.
fn name_cycles(m: &Machine, groups: &mut [Group<'_>], taken: &FxHashSet<&str>) -> FxHashMap<Term, String> {
    let mut fresh = (1..).map(|number| format!("_S{number}")).filter(|name| !taken.contains(name.as_str()));
    let mut named = FxHashMap::default();
    for group in groups {
        for entry in cycle_entries(m, group.value) {
            named.entry(entry).or_insert_with(|| match group.names.last() {
                Some(&own) if entry == group.value => own.to_owned(),
                _ => {
                    group.cuts.push(entry);
                    fresh.next().unwrap_or_default()
                }
            });
        }
    }
    named
}

/// Names each variable: by the last of its names in the query, else `_` if it is written once, else `_A` and so on.
fn name_variables(
    heap: &Heap,
    groups: &[Group<'_>],
    goals: &[Term],
    cycles: &FxHashMap<Term, String>,
    taken: &FxHashSet<&str>,
) -> FxHashMap<Term, String> {
    let written = groups.iter().flat_map(|group| std::iter::once(&group.value).chain(&group.cuts)).chain(goals);
    let parts = written.flat_map(|root| root.arguments()).collect();
    let occurrences = ferrolog_io::write::occurrences(heap, parts, |part| cycles.contains_key(&part));
    let own = groups.iter().filter(|group| group.value.is_var());
    let mut names: FxHashMap<Term, String> =
        own.filter_map(|group| Some((group.value, (*group.names.last()?).to_owned()))).collect();
    let mut fresh =
        (0..).map(|number| format!("_{}", variable_letters(number))).filter(|name| !taken.contains(&**name));
    for (variable, is_shared) in occurrences {
        names.entry(variable).or_insert_with(|| is_shared.then(|| fresh.next()).flatten().unwrap_or("_".to_owned()));
    }
    names
}
