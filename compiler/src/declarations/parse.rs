//! From the term of a declaration to its meaning.

use ferrolog_runtime::load::Loader;
use ferrolog_runtime::load::promises::{Promise, read_promise};
use ferrolog_runtime::machine::MAX_ARGUMENTS;
use ferrolog_runtime::reader::{Diagnostic, Node, Parsed};
use ferrolog_runtime::text::Form;
use ferrolog_runtime::{Functor, Machine};

use super::{Argument, Declaration, Type, Visibility};
use crate::vocabulary::Determinism;
use crate::written::{Kind, Piece, Written};

const MAX_TYPE_DEPTH: usize = 16;
const TYPES: &str = "the types are int, bigint, float, bool, char, atom, string, codes, chars, term, list(T), \
                     pair(K, V), and Rust's, such as Point or \"geometry::Point\"";

fn error(at: Piece<'_>, message: &str, hint: &str) -> Diagnostic {
    Diagnostic { code: Some(super::CODE), ..Diagnostic::error(message).with_label(at.label("")).with_hint(hint) }
}

fn malformed(at: Piece<'_>) -> Diagnostic {
    error(at, "malformed declaration", "write `:- pred name(int::in, int::out) is det.`")
}

fn determinism(piece: Piece<'_>) -> Result<Determinism, Diagnostic> {
    match piece.atom() {
        Some("det") => Ok(Determinism::Det),
        Some("semidet") => Ok(Determinism::Semidet),
        Some("multi") => Ok(Determinism::Multi),
        Some("nondet") => Ok(Determinism::Nondet),
        _ => Err(error(piece, "unknown determinism", "write `det`, `semidet`, `multi` or `nondet`")),
    }
}

fn argument(piece: Piece<'_>, parsed: &Parsed<'_>) -> Result<Argument, Diagnostic> {
    let untyped = || error(piece, "expected a type and a mode", "write `int::in`, for example");
    let [of, mode] = piece.parts("::").ok_or_else(untyped)?;
    match mode.atom() {
        Some(mode @ ("in" | "out")) => Ok(Argument { ty: ty(of, parsed, 0)?, is_output: mode == "out" }),
        _ => Err(error(mode, "unknown mode", "write `in` or `out`")),
    }
}

fn ty(piece: Piece<'_>, parsed: &Parsed<'_>, depth: usize) -> Result<Type, Diagnostic> {
    let inner = |part| ty(part, parsed, depth + 1);
    let node = parsed.nodes.iter().zip(&parsed.spans).find(|(_, span)| **span == piece.span());
    let name = match (piece.kind(), node) {
        _ if depth > MAX_TYPE_DEPTH => return Err(error(piece, "this type is nested too deeply", "use `term`")),
        (Kind::Var(index), _) => return Ok(Type::Rust(parsed.variables[index].name.to_owned(), piece.span())),
        (_, Some((Node::String(spelling), _))) => return Ok(Type::Rust(spelling.to_string(), piece.span())),
        (Kind::Callable(name, _), _) => name,
        _ => "",
    };
    Ok(match (name, &piece.arguments()[..]) {
        ("int", []) => Type::Int,
        ("bigint" | "integer", []) => Type::BigInt,
        ("float", []) => Type::Float,
        ("bool", []) => Type::Bool,
        ("char", []) => Type::Char,
        ("atom", []) => Type::Text(Form::Atom),
        ("string", []) => Type::Text(Form::String),
        ("codes", []) => Type::Text(Form::Codes),
        ("chars", []) => Type::Text(Form::Chars),
        ("term", []) => Type::Term,
        ("list", &[item]) => Type::List(inner(item)?.into()),
        ("pair", &[key, value]) => Type::Pair([inner(key)?, inner(value)?].into()),
        _ => return Err(error(piece, "unknown type", TYPES)),
    })
}

fn apply_option(option: Piece<'_>, declaration: &mut Declaration) -> Result<(), Diagnostic> {
    declaration.visibility = match (option.atom(), option.parts("pub").and_then(|[scope]| scope.atom())) {
        (Some("private"), _) => Visibility::Private,
        (Some("pub"), _) => Visibility::Public,
        (_, Some("crate")) => Visibility::Crate,
        (_, Some("super")) => Visibility::Parent,
        (Some(name), _) if declaration.function.is_none() => {
            declaration.function = Some((name.to_owned(), option.span()));
            return Ok(());
        }
        _ => {
            let hint = "`as` takes one name for the function, and `pub`, `pub(crate)`, `pub(super)` or `private`";
            return Err(error(option, "unknown option", hint));
        }
    };
    Ok(())
}

pub(super) fn declaration(m: &mut Machine, promise: Promise) -> Result<Declaration, Diagnostic> {
    let source = Loader::of(m).file(promise.file).source.clone().expect("a declaration comes from a text");
    let read = read_promise(&source.text, promise.offset).expect("the loader has found a clause there");
    let parsed = read.map_err(|error| Diagnostic::syntax(source.clone(), &error))?;
    let written = Written::new(source.clone(), &parsed, m.atoms.lists());
    let [body] = written.directive().and_then(|goal| goal.parts("pred")).ok_or_else(|| malformed(written.root()))?;
    let (promised, mut options) = body.parts("as").map_or((body, None), |[promised, list]| (promised, Some(list)));
    let [mut head, solutions] = promised.parts("is").ok_or_else(|| malformed(promised))?;
    let mut module = promise.module;
    if let Some([qualifier, inner]) = head.parts(":") {
        let known = qualifier.atom().and_then(|name| m.database.find_module(m.atoms.lookup(name)?));
        module = known.ok_or_else(|| error(qualifier, "unknown module", "load it with `use_module/1`"))?;
        head = inner;
    }
    let (name, arity) = head.functor().filter(|&(_, arity)| arity < MAX_ARGUMENTS).ok_or_else(|| malformed(head))?;
    let name = m.atoms.intern(name);
    let mut declaration = Declaration {
        module,
        functor: Functor::new(m.atoms.pin(name), arity),
        arguments: head.arguments().into_iter().map(|piece| argument(piece, &parsed)).collect::<Result<_, _>>()?,
        determinism: determinism(solutions)?,
        function: None,
        visibility: Visibility::Crate,
        source: source.clone(),
        span: parsed.span,
        head: head.span(),
    };
    while let Some(list) = options {
        let (option, rest) = list.parts(",").map_or((list, None), |[option, rest]| (option, Some(rest)));
        apply_option(option, &mut declaration)?;
        options = rest;
    }
    Ok(declaration)
}
