//! The description of a built-in predicate, shared by the interpreter and the compiler.

use ferrolog_term::{Atom, Functor, Solved, Term, names};

use crate::Machine;
use crate::database::{Definition, ModuleId};
use crate::effects::{Effects, Operand};
use crate::machine::Block;
use crate::package::Package;

/// A built-in that returns. It is given its arguments dereferenced.
pub type Simple = fn(&mut Machine, &[Term]) -> Solved;

/// How a built-in runs.
#[derive(Clone, Copy)]
pub enum Implementation {
    /// It returns to its caller, so compiled code can call it from anywhere.
    Simple(Simple),
    /// It is a block: it takes its arguments from the argument registers, and may push frames and choice points.
    Control(Block),
}

/// How many solutions a built-in has when its `+` arguments are bound.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Solutions {
    /// None: it raises an exception or halts.
    None,
    /// One, if its other arguments are unbound.
    One,
    /// One or none.
    AtMostOne,
    /// Any number.
    Many,
}

/// What a built-in does with its goal arguments.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Goals {
    /// It may look at them, or keep them for later.
    Inspected,
    /// It only runs them, so no program can tell a goal from the call of a predicate that has it as its body.
    Run {
        /// The number of leading arguments whose bindings it keeps.
        kept: usize,
    },
    /// It only runs them, as `catch/3` does.
    Caught,
}

/// One built-in predicate.
#[derive(Clone, Copy)]
pub struct Builtin {
    /// Name and modes, such as `atom_length(+,-)`, with nothing quoted and no spaces.
    ///
    /// | Mode | The argument is |
    /// | --- | --- |
    /// | `+` | bound when called; if not, the built-in raises an error or may have several solutions |
    /// | `-` | ground after success |
    /// | `?` | anything, and may be bound by the call |
    /// | `@` | anything, and is not bound by the call |
    /// | `0` to `9` | a closure that is called with so many more arguments |
    /// | `^` | a goal that is called once its `Variables^` prefixes are taken off |
    /// | `:` | anything, understood in the caller's module |
    ///
    /// The modes and `solutions` guide the compiler, which checks rather than trusts them.
    pub signature: &'static str,
    /// Where the name ends in the signature. Finding that for every row would slow each start.
    name_length: usize,
    /// Whether any of its arguments is a goal or a closure.
    pub takes_goals: bool,
    /// How many solutions it has.
    pub solutions: Solutions,
    /// What it does beside binding its arguments and calling its goals. A row that does not say has every effect.
    pub effects: Effects,
    /// The positions of the arguments that can give it further effects, and what they are to it.
    pub operands: &'static [(usize, Operand)],
    /// What it does with its goals.
    pub goals: Goals,
    /// The code.
    pub implementation: Implementation,
}

const fn name_length(signature: &[u8]) -> usize {
    let mut length = signature.len();
    if signature[length - 1] == b')' {
        while signature[length - 1] != b'(' {
            length -= 1;
        }
        length -= 1;
    }
    length
}

const fn has_goal_mode(signature: &[u8]) -> bool {
    let mut position = name_length(signature);
    while position < signature.len() && !matches!(signature[position], b'0'..=b'9' | b'^') {
        position += 1;
    }
    position < signature.len()
}

impl Builtin {
    const fn new(signature: &'static str, solutions: Solutions, implementation: Implementation) -> Builtin {
        Builtin {
            signature,
            name_length: name_length(signature.as_bytes()),
            takes_goals: has_goal_mode(signature.as_bytes()),
            solutions,
            effects: Effects::all(),
            operands: &[],
            goals: Goals::Inspected,
            implementation,
        }
    }

    /// A built-in that neither succeeds nor fails.
    pub const fn stop(signature: &'static str, run: Simple) -> Builtin {
        Builtin::new(signature, Solutions::None, Implementation::Simple(run))
    }

    /// A built-in that succeeds once, unless an output is bound to something else.
    pub const fn det(signature: &'static str, run: Simple) -> Builtin {
        Builtin::new(signature, Solutions::One, Implementation::Simple(run))
    }

    /// A built-in that succeeds at most once in its usual mode. In others it may return
    /// [`Stop::Call`](ferrolog_term::Stop::Call).
    pub const fn semidet(signature: &'static str, run: Simple) -> Builtin {
        Builtin::new(signature, Solutions::AtMostOne, Implementation::Simple(run))
    }

    /// A built-in that usually returns [`Stop::Call`](ferrolog_term::Stop::Call), as
    /// [`Heap::solutions`](ferrolog_term::Heap::solutions) does.
    pub const fn nondet(signature: &'static str, run: Simple) -> Builtin {
        Builtin::new(signature, Solutions::Many, Implementation::Simple(run))
    }

    /// A built-in that makes frames or choice points itself.
    pub const fn control(signature: &'static str, run: Block) -> Builtin {
        Builtin::new(signature, Solutions::Many, Implementation::Control(run))
    }

    /// Says of a block that it leaves no choice point.
    #[must_use]
    pub const fn at_most_once(self) -> Builtin {
        Builtin { solutions: Solutions::AtMostOne, ..self }
    }

    /// Says that it does nothing but bind its arguments and call its goals, and looks at nothing else.
    #[must_use]
    pub const fn pure(self) -> Builtin {
        self.does(Effects::empty())
    }

    /// Gives its effects.
    #[must_use]
    pub const fn does(self, effects: Effects) -> Builtin {
        Builtin { effects, ..self }
    }

    /// Gives the arguments on which further effects depend.
    #[must_use]
    pub const fn depends_on(self, operands: &'static [(usize, Operand)]) -> Builtin {
        Builtin { operands, ..self }
    }

    /// Says what it does with its goals.
    #[must_use]
    pub const fn with(self, goals: Goals) -> Builtin {
        Builtin { goals, ..self }
    }

    /// Whether it has no effects of its own.
    pub fn is_pure(&self) -> bool {
        self.effects.is_empty()
    }

    /// The effects of a call with these arguments, apart from those of its goals.
    pub fn effects_of(&self, m: &Machine, arguments: &[Term]) -> Effects {
        let further = self.operands.iter().map(|&(position, operand)| operand.effects(m, arguments[position].deref()));
        further.fold(self.effects, Effects::union)
    }

    /// The effects that some call of it has, apart from those of its goals.
    pub fn effects_at_worst(&self) -> Effects {
        self.operands.iter().map(|(_, operand)| operand.at_worst()).fold(self.effects, Effects::union)
    }

    /// The name.
    pub fn name(&self) -> &'static str {
        &self.signature[..self.name_length]
    }

    /// The mode of each argument.
    pub fn modes(&self) -> impl Iterator<Item = char> + use<> {
        self.signature[self.name_length..].chars().skip(1).step_by(2)
    }

    /// The number of arguments.
    pub fn arity(&self) -> usize {
        (self.signature.len() - self.name_length) / 2
    }
}

impl Machine {
    /// The atom for the name in a built-in's row.
    pub fn builtin_name(&mut self, name: &str) -> Atom {
        // Text does not spell a hidden atom, and the parts of a list are spelt as the dialect has them.
        let is_unspelt = name.starts_with(names::HIDDEN_PREFIX) || name.starts_with('[');
        let fixed = is_unspelt.then(|| names::FIXED.iter().position(|&fixed| fixed == name));
        fixed.flatten().map_or_else(|| self.atoms.intern(name), |index| Atom::fixed(index as u32))
    }
}

/// Defines every built-in of the machine's packages.
pub(crate) fn install_builtins(m: &mut Machine) {
    for builtin in m.packages().flat_map(Package::builtins) {
        let name = m.builtin_name(builtin.name());
        let id = m.database.entry(ModuleId::SYSTEM, Functor::new(name, builtin.arity()));
        debug_assert!(m.database.follow(id).is_none(), "{} is listed twice", builtin.signature);
        m.database
            .update(id, |predicate| (predicate.definition, predicate.provided) = (Definition::Builtin(builtin), true));
    }
}
