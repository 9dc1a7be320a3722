//! The three forms of a program, and how a message points into each.

use std::path::PathBuf;

use ferrolog_runtime::database::FileId;
use ferrolog_runtime::load::Loader;
use ferrolog_runtime::reader::{Diagnostic, Severity, Source};
use ferrolog_runtime::{Machine, reader};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, LitStr, Result, Token, Visibility};

use crate::tokens::{Transcript, transcribe};

/// `static NAME;`.
pub(crate) struct Header {
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) visibility: Visibility,
    pub(crate) name: Ident,
}

enum Form {
    Tokens(Transcript),
    Text(LitStr),
    File(LitStr),
}

/// What a macro is given.
pub(crate) struct Input {
    pub(crate) header: Option<Header>,
    form: Form,
}

fn header(input: ParseStream<'_>) -> Result<Header> {
    let (attributes, visibility) = (input.call(Attribute::parse_outer)?, input.parse()?);
    input.parse::<Token![static]>()?;
    let name = input.parse()?;
    input.parse::<Token![;]>()?;
    Ok(Header { attributes, visibility, name })
}

/// No Prolog text starts as a header does.
fn split(tokens: TokenStream) -> (Option<Header>, TokenStream) {
    let parts = |input: ParseStream<'_>| Ok((Some(header(input)?), input.parse()?));
    parts.parse2(tokens.clone()).unwrap_or((None, tokens))
}

fn manifest_folder() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default()
}

/// What messages call the Rust file that holds an invocation, and its path.
fn rust_file() -> (String, PathBuf) {
    let site = proc_macro::Span::call_site();
    let path = site.local_file().filter(|path| path.extension().is_some());
    (site.file(), path.unwrap_or_else(|| manifest_folder().join("prolog.rs")))
}

impl Input {
    /// The input of `prolog!`.
    pub(crate) fn inline(tokens: TokenStream) -> Result<Input> {
        let (header, rest) = split(tokens);
        let form = syn::parse2(rest.clone()).map(Form::Text).or_else(|_| transcribe(rest).map(Form::Tokens))?;
        Ok(Input { header, form })
    }

    /// The input of `include_prolog!`.
    pub(crate) fn file(tokens: TokenStream) -> Result<Input> {
        let (header, rest) = split(tokens);
        Ok(Input { header, form: Form::File(syn::parse2(rest)?) })
    }

    /// Makes the program known to a machine's loader.
    pub(crate) fn register(&self, m: &mut Machine) -> Result<FileId> {
        let text = match &self.form {
            Form::Tokens(transcript) => transcript.text.clone(),
            // A message then has the line number of the Rust file.
            Form::Text(text) => "\n".repeat(text.span().unwrap().line().saturating_sub(1)) + &text.value(),
            Form::File(name) => {
                let path = manifest_folder().join(name.value());
                let missing = || Error::new(name.span(), format!("`{}` does not exist", path.display()));
                return Loader::of_mut(m).locate_file(&path).ok_or_else(missing);
            }
        };
        let (name, path) = rust_file();
        Ok(Loader::of_mut(m).add_text(name, &path, &text))
    }

    /// The transcript, if `source` is one.
    fn transcript(&self, source: &Source) -> Option<&Transcript> {
        let Form::Tokens(transcript) = &self.form else { return None };
        (source.text == transcript.text).then_some(transcript)
    }

    /// Whether rustc can point at the pieces of `source`.
    pub(crate) fn has_tokens_for(&self, source: &Source) -> bool {
        self.transcript(source).is_some()
    }

    /// The doc comments before a declaration.
    pub(crate) fn docs(&self, source: &Source, declaration: reader::Span) -> Vec<String> {
        self.transcript(source).map(|transcript| transcript.docs(declaration.start)).unwrap_or_default()
    }

    /// The nearest that rustc can point to a piece of the program.
    pub(crate) fn span(&self, source: &Source, piece: reader::Span) -> Span {
        let spans = self.transcript(source).and_then(|transcript| transcript.spans(piece));
        spans.map_or_else(|| self.whole(), |[first, _]| first)
    }

    fn whole(&self) -> Span {
        match &self.form {
            Form::Tokens(_) => Span::call_site(),
            Form::Text(literal) | Form::File(literal) => literal.span(),
        }
    }

    /// The first and last token that a diagnostic is about, and its text. rustc cannot point inside a literal or a
    /// Prolog file, so there the text quotes the line.
    fn wording(&self, diagnostic: &Diagnostic) -> ([Span; 2], String) {
        let main = diagnostic.location.as_ref();
        let Some(spans) = main.and_then(|(source, piece)| self.transcript(source)?.spans(*piece)) else {
            let text = diagnostic.to_string();
            return ([self.whole(); 2], text.split_once(": ").map_or(&*text, |(_severity, rest)| rest).to_owned());
        };
        let remarks =
            diagnostic.labels.iter().filter(|label| !label.text.is_empty()).map(|label| {
                format!("\nnote: `{}`: {}", &label.source.text[label.span.start..label.span.end], label.text)
            });
        let hint = diagnostic.hint.iter().map(|hint| format!("\nhelp: {hint}"));
        (spans, std::iter::once(diagnostic.message.clone()).chain(remarks).chain(hint).collect())
    }

    /// An item that makes rustc report a diagnostic. The only warning that a macro can cause is that of a deprecation.
    pub(crate) fn report(&self, diagnostic: &Diagnostic) -> TokenStream {
        let ([first, last], text) = self.wording(diagnostic);
        if diagnostic.severity == Severity::Error {
            let (first, last) = (quote_spanned!(first=> _), quote_spanned!(last=> _));
            return Error::new_spanned(quote!(#first #last), text).into_compile_error();
        }
        let name = Ident::new("PROLOG", first);
        quote!(const _: () = { #[deprecated = #text] const #name: () = (); #name };)
    }
}
