//! `:- pred` declarations: what they say, and whether the program keeps them.
//!
//! ```text
//! :- pred append(list(int)::out, list(int)::out, list(int)::in) is multi as splits, pub.
//! ```
//!
//! A declaration changes nothing about what a program means. It names a mode of a predicate, which the analysis then
//! takes as a root. A promise of at most one solution must be proved by that analysis. A promise not to fail is left
//! to whoever calls the predicate, because no test in Prolog is exhaustive by type.

mod clauses;
mod parse;
mod solutions;

use std::sync::Arc;

use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::load::rehearsal::Rehearsal;
use ferrolog_runtime::reader::{Diagnostic, Source, Span};
use ferrolog_runtime::text::Form;
use ferrolog_runtime::{Functor, Machine};

pub use self::clauses::{Clauses, Pattern, Symbol};
use crate::vocabulary::Determinism;
use crate::{Export, Given, Level, Plan, Roots};

/// The code of each diagnostic about a declaration.
pub const CODE: &str = "declaration";

/// One `:- pred` declaration.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// The module in which the predicate's name is understood.
    pub module: ModuleId,
    /// The predicate's name and arity.
    pub functor: Functor,
    /// Its arguments.
    pub arguments: Vec<Argument>,
    /// How many solutions it promises.
    pub determinism: Determinism,
    /// The name chosen for its Rust function, and where that is written.
    pub function: Option<(String, Span)>,
    /// The visibility of that function.
    pub visibility: Visibility,
    /// The text that it stands in.
    pub source: Arc<Source>,
    /// All of it.
    pub span: Span,
    /// The predicate with its arguments.
    pub head: Span,
}

/// One argument of a declaration.
#[derive(Clone, Debug)]
pub struct Argument {
    /// Its type.
    pub ty: Type,
    /// Whether its mode is `out`.
    pub is_output: bool,
}

/// The type of an argument.
#[derive(Clone, Debug)]
pub enum Type {
    /// An integer of 64 bits.
    Int,
    /// An integer of any size.
    BigInt,
    /// A float.
    Float,
    /// `true` or `false`.
    Bool,
    /// An atom of one character.
    Char,
    /// Text in this form.
    Text(Form),
    /// Any term.
    Term,
    /// A proper list.
    List(Box<Type>),
    /// `Key-Value`.
    Pair(Box<[Type; 2]>),
    /// The Rust type with this spelling, and where it is written.
    Rust(String, Span),
}

/// Who may call the Rust function of a declaration.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Visibility {
    /// `private`: its own module.
    Private,
    /// `pub(super)`.
    Parent,
    /// `pub(crate)`, the default.
    Crate,
    /// `pub`.
    Public,
}

impl Declaration {
    /// The call that it describes.
    pub fn export(&self) -> Export {
        let given = |argument: &Argument| match argument.ty {
            _ if argument.is_output => Given::Output,
            Type::Int | Type::BigInt => Given::Int,
            Type::Float => Given::Float,
            _ => Given::Ground,
        };
        Export { module: self.module, functor: self.functor, arguments: self.arguments.iter().map(given).collect() }
    }

    /// An error that points at the declaration.
    fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { code: Some(CODE), ..Diagnostic::error(message).at(self.source.clone(), self.head) }
    }
}

/// Whether a name is one of the constraint solver's. A macro runs a compiler that is built without them.
pub fn is_in_solver(name: &str) -> bool {
    ["#", "fd_", "$fd_"].iter().any(|prefix| name.starts_with(prefix))
}

/// The declarations of a program, and an error for each that makes no sense.
pub fn read(m: &mut Machine, rehearsal: &Rehearsal) -> (Vec<Declaration>, Vec<Diagnostic>) {
    let (mut declarations, mut errors) = (Vec::new(), Vec::new());
    for &promise in &rehearsal.promises {
        match parse::declaration(m, promise) {
            Ok(declaration) => declarations.push(declaration),
            Err(error) => errors.push(error),
        }
    }
    (declarations, errors)
}

/// All errors in the declarations of a program.
pub fn check(m: &mut Machine, rehearsal: &Rehearsal) -> Vec<Diagnostic> {
    let (declarations, mut errors) = read(m, rehearsal);
    errors.extend(Clauses::read(m, rehearsal, &declarations).unbound_outputs(m));
    errors.extend(broken(m, rehearsal, &declarations));
    errors
}

/// An error for each declaration that the program does not keep. This analyses it afresh, if it has any.
pub fn broken(m: &mut Machine, rehearsal: &Rehearsal, declarations: &[Declaration]) -> Vec<Diagnostic> {
    // Clauses that the build has not seen may define a predicate, or add solutions to it.
    if declarations.is_empty() || rehearsal.gap.is_some() {
        return Vec::new();
    }
    let exports: Vec<Export> = declarations.iter().map(Declaration::export).collect();
    let plan = Plan::new(m, rehearsal, &Roots::Declared(exports.clone()), Level::Direct);
    let procedures = declarations.iter().zip(plan.procedures_of(&exports));
    procedures.filter_map(|(declaration, procedure)| solutions::objection(m, &plan, declaration, procedure)).collect()
}
