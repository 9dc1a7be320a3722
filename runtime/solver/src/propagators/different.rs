//! Operands that all differ.
//!
//! [`distinct`] is Régin's filter. Give each variable a value of its own, and draw an edge from `x` to `y` if `x`
//! could take the value of `y`. It can do so in a solution exactly when `y` can move on in turn: along a cycle back to
//! `x`, or along a path to a variable that has an unused value. One more node, which those variables lead to and which
//! leads to all, makes both cases "in the same strongly connected component".

use super::Status;
use super::graph::Graph;
use crate::{Domains, Failure, INFINITY, Operand, Outcome, Var, require};

/// Removes the value of `changed`, or of each known operand, from the others.
#[inline(never)]
pub(super) fn remove_known(d: &mut Domains, operands: &[Operand], changed: Option<Var>) -> Outcome<Status> {
    let Some(known) = changed else {
        for operand in operands {
            if d.is_known(operand.var) {
                remove_known(d, operands, Some(operand.var))?;
            }
        }
        return Ok(Status::Waiting);
    };
    let value = d.min(known);
    if value.abs() == INFINITY {
        let exact = d.number(known);
        require(exact.is_none() || operands.iter().filter(|other| d.number(other.var) == exact).count() == 1)?;
        return Ok(Status::Waiting);
    }
    let mut has_passed = false;
    for other in operands {
        if other.var != known || std::mem::replace(&mut has_passed, true) {
            d.remove(other.var, value)?;
        }
    }
    Ok(Status::Waiting)
}

const FREE: u32 = u32::MAX;

/// A matching of variables to values, both numbered from zero.
#[derive(Default)]
pub(super) struct Matching {
    /// The positions of the operands that take part.
    members: Vec<usize>,
    /// The values of each member, one member after another, and where those of each start.
    choices: Vec<u32>,
    starts: Vec<usize>,
    /// The value that each number stands for.
    values: Vec<i64>,
    owners: Vec<u32>,
    matched: Vec<u32>,
    /// The search for a path: the members reached, and for each member the one that wants its value.
    reached: Vec<u32>,
    wanted_by: Vec<u32>,
}

fn reset(marks: &mut Vec<u32>, length: usize) {
    marks.clear();
    marks.resize(length, FREE);
}

impl Matching {
    fn choices(&self, member: usize) -> &[u32] {
        &self.choices[self.starts[member]..self.starts[member + 1]]
    }

    /// Numbers the values of the members, and matches each with the value it had last time if it still can.
    fn prepare(&mut self, d: &Domains, operands: &[Operand]) {
        let vars = self.members.iter().map(|&position| operands[position].var);
        let (min, max) =
            vars.clone().fold((INFINITY, -INFINITY), |(min, max), var| (d.min(var).min(min), d.max(var).max(max)));
        let is_dense = max - min < 8 * self.members.len() as i64 + 64;
        self.values.clear();
        if is_dense {
            self.values.extend(min..max + 1);
        } else {
            self.values.extend(vars.flat_map(|var| d.values(var)));
            self.values.sort_unstable();
            self.values.dedup();
        }
        let number = |value: i64| match is_dense {
            true => (value - min) as u32,
            false => self.values.partition_point(|&other| other < value) as u32,
        };
        reset(&mut self.owners, self.values.len());
        reset(&mut self.matched, self.members.len());
        self.choices.clear();
        self.starts.clear();
        for (member, &position) in self.members.iter().enumerate() {
            let Operand { coefficient: last, var } = operands[position];
            self.starts.push(self.choices.len());
            self.choices.extend(d.values(var).map(number));
            if d.contains(var, last) && self.owners[number(last) as usize] == FREE {
                (self.owners[number(last) as usize], self.matched[member]) = (member as u32, number(last));
            }
        }
        self.starts.push(self.choices.len());
    }

    /// Finds a value for a member, by moving others along a shortest path to an unused one.
    fn augment(&mut self, start: usize) -> Outcome {
        reset(&mut self.wanted_by, self.members.len());
        self.reached.clear();
        self.reached.push(start as u32);
        let mut searched = 0;
        while let Some(&member) = self.reached.get(searched) {
            searched += 1;
            for choice in self.starts[member as usize]..self.starts[member as usize + 1] {
                let (mut value, mut taker) = (self.choices[choice], member);
                let owner = self.owners[value as usize];
                if owner == FREE {
                    while taker != FREE {
                        self.owners[value as usize] = taker;
                        value = std::mem::replace(&mut self.matched[taker as usize], value);
                        taker = self.wanted_by[taker as usize];
                    }
                    return Ok(());
                } else if self.wanted_by[owner as usize] == FREE {
                    self.wanted_by[owner as usize] = member;
                    self.reached.push(owner);
                }
            }
        }
        Err(Failure::Inconsistent)
    }
}

/// Removes the values that are in no solution, given that [`remove_known`] watches the same operands. The coefficient
/// of each remembers its last match.
#[inline(never)]
pub(super) fn distinct(
    d: &mut Domains,
    operands: &mut [Operand],
    matching: &mut Matching,
    graph: &mut Graph,
) -> Outcome<Status> {
    // A variable with as many values as there are open variables always has one left over, so it constrains no other.
    let open = operands.iter().filter(|operand| !d.is_known(operand.var)).count() as u64;
    matching.members.clear();
    matching
        .members
        .extend((0..operands.len()).filter(|&position| (2..open).contains(&d.size(operands[position].var))));
    let count = matching.members.len();
    if count < 2 {
        return Ok(Status::Waiting);
    }
    matching.prepare(d, operands);
    for member in 0..count {
        if matching.matched[member] == FREE {
            matching.augment(member)?;
        }
    }

    graph.clear();
    for member in 0..count {
        graph.add_node(matching.choices(member).iter().map(|&value| matching.owners[value as usize].min(count as u32)));
    }
    graph.add_node(0..count as u32);
    let components = graph.components();
    let value_of = |member: usize| matching.values[matching.matched[member] as usize];
    for (member, &position) in matching.members.iter().enumerate() {
        operands[position].coefficient = value_of(member);
    }
    if components.iter().all(|&component| component == components[count]) {
        return Ok(Status::Waiting);
    }
    let mut members = matching.members.iter().zip(components).peekable();
    for (position, operand) in operands.iter().enumerate() {
        let own = members.next_if(|&(&member, _)| member == position).map_or(components[count], |(_, &own)| own);
        if !d.is_known(operand.var) {
            for other in (0..count).filter(|&other| components[other] != own && components[other] != components[count])
            {
                d.remove(operand.var, value_of(other))?;
            }
        }
    }
    Ok(Status::Waiting)
}
