//! A Datalog program with negation, and a script of queries and updates for it.

/// The constants, in standard order. A value is a position in this list.
pub const VALUES: [&str; 5] = ["1", "f(a)", "f(b)", "g(a,1)", "g(b,1)"];
/// The variables of a rule or a query.
pub const VARIABLES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Argument {
    Value(usize),
    Variable(usize),
    /// `_`
    Anything,
    /// `f(_)`
    Partial,
}

#[derive(Clone)]
pub struct Atom {
    pub predicate: usize,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// It has only facts, which the script changes.
    Facts,
    /// Its table keeps the least last argument. It calls only facts and itself, and passes that argument on unchanged.
    Min,
    Max,
    Variant,
    Subsumptive,
    /// Any recursion through it also goes through a table.
    Untabled,
}

#[derive(Clone, Copy)]
pub struct Predicate {
    pub kind: Kind,
    pub arity: usize,
    /// If so, it calls only others that are.
    pub is_incremental: bool,
    /// The option `abstract(0)`, for facts.
    pub is_abstract: bool,
}

/// The variables of a negation are bound by the time that it is called.
#[derive(Clone)]
pub enum Literal {
    Call(Atom),
    /// A call that is made again if a [`Mishap`] throws in it.
    Retried(Atom),
    /// The negation that suits the predicate: `\+`, `tnot/1` or `not_exists/1`.
    Not(Atom),
    Undefined,
    /// Is true, and brings the next [`Mishap`] nearer.
    Tick,
}

#[derive(Clone)]
pub struct Rule {
    pub head: Atom,
    pub body: Vec<Literal>,
}

/// Something that happens in the middle of an evaluation, and must not change any answer.
#[derive(Clone)]
pub enum Mishap {
    Throw,
    AbolishAll,
    Abolish(Atom),
}

/// How a transaction ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Commit,
    Failure,
    Snapshot,
}

#[derive(Clone)]
pub enum Step {
    /// Prints the answers of a literal, and runs some steps while it has given only the first.
    Query(Literal, Vec<Step>),
    /// Calls an atom, with a mishap after so many ticks.
    Disturb(Atom, usize, Mishap),
    Assert(Atom),
    /// Retracts one copy of a fact.
    Retract(Atom),
    RetractAll(Atom),
    Abolish(Atom),
    Transaction(Ending, Vec<Step>),
}

/// How the tables that are not incremental are abolished after a change.
#[derive(Clone, Copy)]
pub enum Refresh {
    Together,
    OneByOne,
}

#[derive(Clone)]
pub struct Datalog {
    pub predicates: Vec<Predicate>,
    pub rules: Vec<Rule>,
    pub facts: Vec<Atom>,
    pub script: Vec<Step>,
    pub refresh: Refresh,
}

impl Datalog {
    /// Each program that has one rule, literal, fact or step less, and still has a meaning.
    pub fn smaller(&self) -> Vec<Datalog> {
        let mut rules = without_one(&self.rules);
        for (index, rule) in self.rules.iter().enumerate() {
            // A call may bind a variable that the rest needs.
            let is_spare = |&at: &usize| !matches!(rule.body[at], Literal::Call(_) | Literal::Retried(_));
            for at in (0..rule.body.len()).filter(is_spare) {
                let mut shorter = self.rules.clone();
                shorter[index].body.remove(at);
                rules.push(shorter);
            }
        }
        let scripts = smaller_scripts(&self.script).into_iter().map(|script| Datalog { script, ..self.clone() });
        let rules = rules.into_iter().map(|rules| Datalog { rules, ..self.clone() });
        let facts = without_one(&self.facts).into_iter().map(|facts| Datalog { facts, ..self.clone() });
        scripts.chain(rules).chain(facts).collect()
    }
}

fn without_one<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    (0..items.len()).map(|at| [&items[..at], &items[at + 1..]].concat()).collect()
}

fn smaller_scripts(script: &[Step]) -> Vec<Vec<Step>> {
    let mut scripts = without_one(script);
    for (at, step) in script.iter().enumerate() {
        if let Step::Query(_, inner) | Step::Transaction(_, inner) = step {
            for shorter in smaller_scripts(inner) {
                let mut script = script.to_vec();
                if let Step::Query(_, inner) | Step::Transaction(_, inner) = &mut script[at] {
                    *inner = shorter;
                }
                scripts.push(script);
            }
        }
    }
    scripts
}
