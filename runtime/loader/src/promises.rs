//! Reading `:- pred` declarations, which promise the compiler something and do nothing when a program runs.
//!
//! A declaration has operators of its own, whatever the program's are, so `pred` and `::` stay ordinary atoms
//! everywhere else.

use ferrolog_engine::Machine;
use ferrolog_engine::database::{FileId, ModuleId};
use ferrolog_reader::{Node, Operators, Parsed, Specifier, Syntax, SyntaxError, outline, read_clause};

use crate::Loader;

/// Where a build has met a `:- pred` declaration.
#[derive(Clone, Copy, Debug)]
pub struct Promise {
    /// The file.
    pub file: FileId,
    /// The byte from which [`read_promise`] reads it.
    pub offset: usize,
    /// The module in which it stands.
    pub module: ModuleId,
}

/// What reading a clause gives.
type Read<'s> = Result<Parsed<'s>, SyntaxError>;

/// Reads the clause at `offset` with the operators of declarations.
pub fn read_promise(text: &str, mut offset: usize) -> Option<Read<'_>> {
    use Specifier::{Fx, Xfx, Xfy};
    #[rustfmt::skip]
    const OPERATORS: [(u16, Specifier, &str); 7] = [
        (1200, Fx, ":-"), (1150, Fx, "pred"), (1100, Xfx, "as"), (1000, Xfy, ","), (700, Xfx, "is"), (600, Xfy, ":"),
        (200, Xfx, "::"),
    ];
    let mut operators = Operators::empty();
    OPERATORS.into_iter().for_each(|(priority, specifier, name)| operators.set(priority, specifier, name));
    read_clause(text, &mut offset, &operators, Syntax::default())
}

/// Whether a term is `:- pred(... is ...)`, perhaps with options.
fn has_promise_shape(parsed: &Parsed<'_>) -> bool {
    let mut outermost = parsed.nodes.iter().rev().map(|node| match node {
        Node::Compound { name, arity } => (&**name, *arity),
        _ => ("", 0),
    });
    [(":-", 1), ("pred", 1)].into_iter().all(|functor| outermost.next() == Some(functor))
        && matches!(outermost.next(), Some(("is" | "as", 2)))
}

/// Takes the clause that has been `read` from the bytes `range` of `text`. Returns none if it is a declaration,
/// and otherwise what to make of it.
pub(crate) fn unless_promise<'s>(
    m: &mut Machine,
    read: Read<'s>,
    file: FileId,
    text: &'s str,
    range: std::ops::Range<usize>,
) -> Option<Read<'s>> {
    let (offset, clause) = (range.start, &text[range]);
    let is_promise = match &read {
        Ok(parsed) => has_promise_shape(parsed),
        Err(_) => {
            let tokens = outline(clause, m.syntax).tokens;
            tokens.iter().take(2).map(|token| &clause[token.start..token.end]).eq([":-", "pred"])
        }
    };
    if !is_promise || Loader::of_mut(m).load().conditions.is_skipping() {
        return Some(read);
    }
    if let Some(Err(error)) = read_promise(text, offset) {
        return Some(read.map_err(|_| error));
    }
    let loader = Loader::of_mut(m);
    let promise = Promise { file, offset, module: loader.module() };
    if let Some(rehearsal) = &mut loader.rehearsal {
        rehearsal.promises.push(promise);
    }
    None
}
