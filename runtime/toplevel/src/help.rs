//! `help/1` and `apropos/1`. They show what the runtime holds anyway: the rows of the built-ins, and the comments in the
//! text of the libraries.

use std::collections::BTreeSet;

use ferrolog_engine::builtin::Solutions;
use ferrolog_engine::package::Library;
use ferrolog_engine::{Builtin, Machine, absent};
use ferrolog_io::stream::{Streams, put_text};
use ferrolog_loader::{catalogue, library_exports};
use ferrolog_term::{Fallible, Solved, Term, names};

const OVERVIEW: &str = "\
help(Name), help(Name/Arity)  describes a built-in or a library's predicate
help(library(Name))           describes a library
apropos(Word)                 lists the predicates that have the word in their name or description
list_undefined                lists the calls of predicates that nothing defines
$Var                          is the value that Var had in an earlier answer
[file], make, listing(Name)   load a file, reload what has changed, show clauses
trace, halt                   start the tracer, leave

An argument is + bound, - an output, ? either, @ left as it is, : read in the caller's module,
or a digit for a goal that is called with so many more arguments.
";

/// What is known of one predicate.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Topic {
    name: Box<str>,
    arity: usize,
    /// Where it comes from.
    origin: String,
    /// Its head with modes, in one or more forms.
    heads: Vec<String>,
    /// The lines of its description.
    lines: Vec<&'static str>,
}

impl Topic {
    fn of_builtin(builtin: &Builtin) -> Topic {
        let solutions = match builtin.solutions {
            Solutions::None => "Does not return.",
            Solutions::One => "Succeeds once, if its + arguments are bound and its outputs are not.",
            Solutions::AtMostOne => "Succeeds at most once, if its + arguments are bound.",
            Solutions::Many => "May succeed more than once.",
        };
        let (name, modes) = builtin.signature.split_at(builtin.name().len());
        let heads = vec![name.to_owned() + &modes.replace(',', ", ")];
        Topic { name: name.into(), arity: builtin.arity(), origin: "built in".into(), heads, lines: vec![solutions] }
    }

    fn of_export(library: &Library, (name, arity): (Box<str>, usize)) -> Topic {
        let origin = match library.name {
            own if own.starts_with("system/") => "built in".into(),
            own if library.autoload => format!("library({own})"),
            own => format!("library({own}), needs use_module/1"),
        };
        let (heads, lines) = comment_on(library.text, &name, arity).unwrap_or_default();
        Topic { name, arity, origin, heads, lines }
    }

    fn description(&self) -> String {
        let heads = self.heads.iter().map(|head| format!("  {head}\n"));
        let lines = self.lines.iter().map(|line| format!("    {line}\n"));
        format!("{}/{}  [{}]\n{}", self.name, self.arity, self.origin, heads.chain(lines).collect::<String>())
    }
}

/// The name and the arity in the head of a comment, such as `digits(-Codes)//` or `?X in +Domain`.
fn indicator_in(head: &str) -> (&str, usize) {
    let extra = if head.ends_with("//") { 2 } else { 0 };
    let head = head.trim_end_matches("//");
    match (head.split_once('('), head.split(' ').collect::<Vec<_>>().as_slice()) {
        (Some((name, arguments)), _) if !name.contains(' ') => (name, arguments.split(',').count() + extra),
        (_, [_, operator, _, ..]) => (operator, 2),
        (_, [operator, _]) => (operator, 1),
        _ => (head, extra),
    }
}

/// The heads and the lines of the `%!` comment on a predicate. One comment may serve for several arities.
fn comment_on(text: &'static str, name: &str, arity: usize) -> Option<(Vec<String>, Vec<&'static str>)> {
    let comments = text.split("\n\n").filter(|paragraph| paragraph.starts_with("%!") || paragraph.contains("\n%!"));
    let distance = |comment: &str| {
        let heads = comment.lines().filter_map(|line| line.strip_prefix("%!")).map(|head| indicator_in(head.trim()));
        heads.filter(|&(own, _)| own == name).map(|(_, own)| own.abs_diff(arity)).min()
    };
    let (_, comment) = comments.filter_map(|comment| Some((distance(comment)?, comment))).min_by_key(|&(it, _)| it)?;
    let lines = comment.lines().skip_while(|line| !line.starts_with("%!")).map_while(|line| line.strip_prefix('%'));
    let (heads, lines): (Vec<_>, Vec<_>) = lines.partition(|line| line.starts_with('!'));
    Some((heads.iter().map(|head| head[1..].trim().to_owned()).collect(), lines.into_iter().map(str::trim).collect()))
}

/// The predicates whose names are wanted, in alphabetical order.
fn topics(m: &Machine, is_wanted: impl Fn(&str) -> bool) -> BTreeSet<Topic> {
    let is_listed = |name: &str| (name == "$" || !name.starts_with('$')) && is_wanted(name);
    let builtins = m.packages().flat_map(|package| package.builtins()).filter(|builtin| is_listed(builtin.name()));
    let mut topics: BTreeSet<Topic> = builtins.map(Topic::of_builtin).collect();
    for library in catalogue(m) {
        let exports = library_exports(library).into_iter().filter(|(name, _)| is_listed(name));
        topics.extend(exports.map(|export| Topic::of_export(library, export)));
    }
    topics
}

fn say(m: &mut Machine, text: &str) -> Solved {
    put_text(m, Streams::of(m).current_output, text).map(|()| true)
}

fn nothing_on(subject: &str, feature: Option<&str>) -> String {
    match feature {
        Some(feature) => format!("{subject} is absent: ferrolog does not support {feature}.\n"),
        None => format!("Nothing is known of {subject}. Try apropos/1.\n"),
    }
}

fn help_on_predicate(m: &Machine, name: &str, arity: Option<usize>) -> String {
    let found = topics(m, |own| own == name).into_iter().filter(|topic| arity.is_none_or(|arity| arity == topic.arity));
    let descriptions: Vec<String> = found.map(|topic| topic.description()).collect();
    if descriptions.is_empty() {
        let subject = arity.map_or(name.to_owned(), |arity| format!("{name}/{arity}"));
        return nothing_on(&subject, absent::of_predicate(name));
    }
    descriptions.join("\n")
}

fn help_on_library(m: &Machine, name: &str) -> String {
    let Some(library) = catalogue(m).find(|library| library.name == name) else {
        return nothing_on(&format!("library({name})"), absent::of_library(name));
    };
    let comment = library.text.lines().map_while(|line| line.strip_prefix('%')).map(|line| format!("   {line}\n"));
    let exports = library_exports(library).into_iter().map(|(name, arity)| format!("  {name}/{arity}\n"));
    format!("library({name})\n{}", comment.chain(exports).collect::<String>())
}

/// The text of a name such as `lists` or `dcg/basics`.
fn library_name(m: &mut Machine, name: Term) -> Fallible<String> {
    let parts = name.deref().as_struct::<2>(names::SLASH).map_or(vec![name], Vec::from);
    Ok(parts.into_iter().map(|part| m.expect_text(part.deref())).collect::<Fallible<Vec<_>>>()?.join("/"))
}

/// `help/0` and `help/1`.
pub(crate) fn help(m: &mut Machine, arguments: &[Term]) -> Solved {
    let Some(&subject) = arguments.first() else { return say(m, OVERVIEW) };
    let library = m.atoms.lookup("library").and_then(|library| subject.as_struct(library));
    let text = if let Some([name]) = library {
        let name = library_name(m, name)?;
        help_on_library(m, &name)
    } else if subject.is_compound() {
        let (_, functor) = m.expect_indicator(subject, m.context)?;
        help_on_predicate(m, m.atoms.name(functor.name()), Some(functor.arity()))
    } else {
        let name = m.expect_text(subject)?;
        help_on_predicate(m, &name, None)
    };
    say(m, &text)
}

/// `apropos/1`.
pub(crate) fn apropos(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (word, mut text) = (m.expect_text(arguments[0])?.to_lowercase(), String::new());
    for topic in topics(m, |_| true) {
        // All that a built-in's row says is how often it succeeds.
        let is_described = !topic.heads.is_empty() && topic.heads[0].contains(char::is_uppercase);
        let description = if is_described { topic.lines.join(" ") } else { String::new() };
        if topic.name.to_lowercase().contains(&word) || description.to_lowercase().contains(&word) {
            let indicator = format!("{}/{}", topic.name, topic.arity);
            let summary = description.split_inclusive(". ").next().unwrap_or_default();
            text += format!("{indicator:28} [{}] {summary}", topic.origin).trim_end();
            text.push('\n');
        }
    }
    if text.is_empty() {
        text = format!("No predicate has \"{word}\" in its name or description.\n");
    }
    say(m, &text)
}
