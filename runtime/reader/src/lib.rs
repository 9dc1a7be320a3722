//! The Prolog reader of ferrolog: text in, flat terms out.
//!
//! A clause is read in two steps. The lexer runs up to the end dot and only classifies: a token is a kind and a span,
//! and a mistake is a token too, so the next clause is always found. The parser then applies the operator table and
//! writes the term as [`Node`]s in postfix order. Neither step recurses, so a term may be nested to any depth.
//!
//! ```
//! use ferrolog_reader::{Node, Operators, Syntax, read_term};
//!
//! let term = read_term("X is -1", &Operators::swi(), Syntax::default())?;
//! assert_eq!(term.nodes, [Node::Var(0), Node::Int(-1), Node::Compound { name: "is".into(), arity: 2 }]);
//! # Ok::<(), ferrolog_reader::SyntaxError>(())
//! ```

pub mod chars;
mod clause_end;
mod diagnostic;
mod encoding;
mod error;
mod lexer;
mod number;
mod operators;
mod parser;
mod quoted;
mod read;
mod render;
mod source;
mod syntax;
mod term;

pub use clause_end::ClauseEnd;
pub use diagnostic::{Diagnostic, Label, Severity};
pub use encoding::{DecodeError, decode_source};
pub use error::{SyntaxError, SyntaxErrorKind};
pub use number::BigLiteral;
pub use operators::{Fixity, Operator, Operators, Specifier};
pub use read::{Outline, outline, read_clause, read_number, read_term, working_bytes};
pub use render::allows_colour;
pub use source::{Source, Span};
pub use syntax::{Quoted, Syntax};
pub use term::{Node, Parsed, Variable};
