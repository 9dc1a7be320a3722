//! The well-founded model of a ground program (Van Gelder, Ross and Schlipf).
//!
//! Two steps alternate. *Propagation* makes an atom true when all the literals of one of its rules are, and false when
//! each of its rules has a false literal. Then the atoms that could only be derived from each other, the greatest
//! *unfounded set*, are made false. Each round decides an atom or is the last, and what is left is undefined.

use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Truth {
    False,
    Undefined,
    True,
}

impl std::ops::Not for Truth {
    type Output = Truth;

    fn not(self) -> Truth {
        match self {
            Truth::False => Truth::True,
            Truth::Undefined => Truth::Undefined,
            Truth::True => Truth::False,
        }
    }
}

pub(crate) struct Rule {
    pub(crate) head: usize,
    pub(crate) positive: SmallVec<[usize; 2]>,
    pub(crate) negative: SmallVec<[usize; 2]>,
    /// Whether it also has a literal that is undefined for good.
    pub(crate) is_doubtful: bool,
}

impl Rule {
    pub(crate) fn fact(head: usize) -> Rule {
        Rule { head, positive: SmallVec::new(), negative: SmallVec::new(), is_doubtful: false }
    }
}

#[derive(Clone, Default)]
struct Atom {
    /// The rules in whose bodies it is, with the truth that each asks of it.
    uses: SmallVec<[(usize, Truth); 2]>,
    /// How many of its rules have no false literal.
    support: usize,
}

pub(crate) struct Program {
    atoms: Vec<Atom>,
    rules: Vec<Rule>,
    /// For each rule, how many of its literals are not yet true. None once one is false.
    missing: Vec<Option<usize>>,
    model: Vec<Truth>,
    /// The atoms that have been decided, and whose uses have not been looked at.
    decided: Vec<usize>,
}

impl Program {
    pub(crate) fn new(count: usize, rules: Vec<Rule>) -> Program {
        let mut atoms = vec![Atom::default(); count];
        for (index, rule) in rules.iter().enumerate() {
            atoms[rule.head].support += 1;
            rule.positive.iter().for_each(|&atom| atoms[atom].uses.push((index, Truth::True)));
            rule.negative.iter().for_each(|&atom| atoms[atom].uses.push((index, Truth::False)));
        }
        let length = |rule: &Rule| Some(rule.positive.len() + rule.negative.len() + usize::from(rule.is_doubtful));
        let missing = rules.iter().map(length).collect();
        Program { atoms, rules, missing, model: vec![Truth::Undefined; count], decided: Vec::new() }
    }

    pub(crate) fn well_founded_model(mut self) -> Vec<Truth> {
        for index in 0..self.rules.len() {
            if self.missing[index] == Some(0) {
                self.decide(self.rules[index].head, Truth::True);
            }
        }
        loop {
            self.propagate();
            let unfounded = self.unfounded();
            if unfounded.is_empty() {
                return self.model;
            }
            unfounded.into_iter().for_each(|atom| self.decide(atom, Truth::False));
        }
    }

    fn decide(&mut self, atom: usize, truth: Truth) {
        if self.model[atom] == Truth::Undefined {
            self.model[atom] = truth;
            self.decided.push(atom);
        }
    }

    fn propagate(&mut self) {
        while let Some(atom) = self.decided.pop() {
            for (rule, wanted) in std::mem::take(&mut self.atoms[atom].uses) {
                let (Some(missing), head) = (self.missing[rule], self.rules[rule].head) else { continue };
                if self.model[atom] == wanted {
                    self.missing[rule] = Some(missing - 1);
                    if missing == 1 {
                        self.decide(head, Truth::True);
                    }
                } else {
                    self.missing[rule] = None;
                    self.atoms[head].support -= 1;
                    if self.atoms[head].support == 0 {
                        self.decide(head, Truth::False);
                    }
                }
            }
        }
    }

    /// The undecided atoms that cannot be derived, even if every undecided negation holds.
    fn unfounded(&self) -> Vec<usize> {
        let is_open = |atom: usize| self.model[atom] == Truth::Undefined;
        let open_literals = |rule: &Rule| rule.positive.iter().filter(|&&atom| is_open(atom)).count();
        let mut waiting: Vec<usize> = self.rules.iter().map(open_literals).collect();
        let mut ready: Vec<usize> = (0..self.rules.len()).filter(|&rule| waiting[rule] == 0).collect();
        let mut is_derivable = vec![false; self.atoms.len()];
        while let Some(rule) = ready.pop() {
            let head = self.rules[rule].head;
            if self.missing[rule].is_none() || !is_open(head) || std::mem::replace(&mut is_derivable[head], true) {
                continue;
            }
            for &(user, _) in self.atoms[head].uses.iter().filter(|(_, wanted)| *wanted == Truth::True) {
                waiting[user] -= 1;
                if waiting[user] == 0 {
                    ready.push(user);
                }
            }
        }
        (0..self.atoms.len()).filter(|&atom| is_open(atom) && !is_derivable[atom]).collect()
    }
}
