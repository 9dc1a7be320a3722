//! The writer: terms as text.
//!
//! [`layout`] turns a term into tokens, on an explicit stack, and [`tokens`] puts a space between two tokens only
//! where they would otherwise read as one. With `quoted` set, the text reads back as the same term under the same
//! operators and flags. A cyclic term is cut open first ([`cycles`]), and shown as `@(Skeleton, Substitutions)`.

mod cycles;
mod layout;
mod tokens;
mod variables;

use ferrolog_engine::database::ModuleId;
use ferrolog_engine::flags::FloatFormat;
use ferrolog_engine::{Machine, has_hook};
use ferrolog_term::text::Text;
use ferrolog_term::{Fallible, Heap, Term, names};
use rustc_hash::FxHashMap;

use self::layout::{Pause, Writer};
use crate::stream::{StreamId, Streams, capture_output, compose, put_text};

pub use cycles::entries as cycle_entries;
pub use variables::{lettered_variables, occurrences, variable_letters};

/// The priority of a term that stands by itself.
pub const TERM_PRIORITY: u16 = 1200;
/// The priority of an argument or a list element.
pub const ARGUMENT_PRIORITY: u16 = 999;

/// Which subterms a hook may write in the writer's place.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Portray {
    /// None.
    Nothing,
    /// Blobs, such as streams.
    Blobs,
    /// All but variables.
    Everything,
}

/// How a term is written: the options of `write_term/2`.
#[derive(Clone, Debug)]
pub struct WriteOptions {
    /// Quotes atoms and strings where reading needs it.
    pub quoted: bool,
    /// Writes operators in functional notation.
    pub ignore_ops: bool,
    /// Writes lists in functional notation.
    pub no_lists: bool,
    /// The same, with a dot for the name of a cell.
    pub dotlists: bool,
    /// Writes `{a}` rather than `{}(a)` even with `ignore_ops`.
    pub brace_terms: bool,
    /// Writes `'$VAR'(1)` as `B`.
    pub numbervars: bool,
    /// Puts a space after each comma.
    pub spaced: bool,
    /// Which subterms are offered to a hook first. [`term_text`] cannot run one, and ignores this.
    pub portray: Portray,
    /// The hook, if it is not `portray/1`: a closure, and what it is given after the term.
    pub portray_goal: Option<[Term; 2]>,
    /// Quotes atoms with characters beyond Latin-1 too.
    pub quote_non_ascii: bool,
    /// Writes `\u001B` rather than `\x1B\`.
    pub unicode_escapes: bool,
    /// Whether quoted text has escape sequences, unless the flag `character_escapes` says.
    pub character_escapes: Option<bool>,
    /// The quote around a string.
    pub string_quote: char,
    /// How floats are written, unless the flag `float_format` says.
    pub float_format: Option<FloatFormat>,
    /// The highest character that needs no escape sequence. A stream lowers it to what its encoding has.
    pub last_plain: char,
    /// The character that comes before the text, which the first token must not stick to.
    pub after: Option<char>,
    /// Ends the text with an end dot.
    pub fullstop: bool,
    /// Abbreviates what lies deeper, and list elements from there on, as `...`. Zero is no limit.
    pub max_depth: usize,
    /// The highest priority that needs no parentheses.
    pub priority: u16,
    /// Names for dereferenced variables.
    pub variable_names: FxHashMap<Term, String>,
    /// Names to write for these compounds wherever they are inside the term. If there are any, they cut every cycle.
    pub cycle_names: FxHashMap<Term, String>,
}

impl Default for WriteOptions {
    fn default() -> Self {
        WriteOptions {
            quoted: false,
            ignore_ops: false,
            no_lists: false,
            dotlists: false,
            brace_terms: false,
            numbervars: false,
            spaced: false,
            portray: Portray::Nothing,
            portray_goal: None,
            quote_non_ascii: false,
            unicode_escapes: false,
            character_escapes: None,
            string_quote: '"',
            float_format: None,
            last_plain: char::MAX,
            after: None,
            fullstop: false,
            max_depth: 0,
            priority: TERM_PRIORITY,
            variable_names: FxHashMap::default(),
            cycle_names: FxHashMap::default(),
        }
    }
}

impl WriteOptions {
    /// As `write/1`.
    pub fn write() -> Self {
        WriteOptions { numbervars: true, ..Self::default() }
    }

    /// As `writeq/1`.
    pub fn writeq() -> Self {
        WriteOptions { quoted: true, ..Self::write() }
    }

    /// As `print/1` under the first value of the `print_write_options` flag.
    pub fn print() -> Self {
        WriteOptions { portray: Portray::Everything, unicode_escapes: true, ..Self::writeq() }
    }

    /// The text of a dereferenced atom or string, if these options write it as it is.
    #[inline]
    fn plain_text(&self, heap: &Heap, term: Term) -> Option<Text> {
        let stands_alone = self.priority == TERM_PRIORITY && self.after.is_none() && !self.fullstop;
        let is_plain = stands_alone && !self.quoted && self.portray == Portray::Nothing && !term.is_number();
        if is_plain { heap.atomic_text(term) } else { None }
    }

    /// Whether `ignore_ops` applies to lists too, as the standard has it.
    pub fn ignores_lists(heap: &Heap) -> bool {
        heap.syntax.iso && heap.atoms.lists() == ferrolog_term::Lists::Traditional
    }

    /// As `write_canonical/1` writes `term`. Outside ISO mode, variables are lettered and lists keep their brackets.
    pub fn canonical(heap: &Heap, term: Term) -> Self {
        let iso = heap.syntax.iso;
        let variable_names = if iso { FxHashMap::default() } else { lettered_variables(heap, term) };
        WriteOptions {
            quoted: true,
            quote_non_ascii: true,
            ignore_ops: true,
            no_lists: Self::ignores_lists(heap),
            variable_names,
            ..Self::default()
        }
    }
}

/// What writing one piece of a long term costs of a budget of steps.
const STEPS_PER_PIECE: u64 = 1000;

/// The text of a term.
pub fn term_text(m: &Machine, term: Term, options: &WriteOptions) -> String {
    let (mut writer, mut text) = (Writer::new(m, term, options, false), String::new());
    while writer.resume(m, &mut text) != Pause::Done {}
    text
}

/// The text of a term, cut off with `...` after `length` characters.
pub fn excerpt(m: &Machine, term: Term, options: &WriteOptions, length: usize) -> String {
    let (mut writer, mut text) = (Writer::new(m, term, options, false), String::new());
    while writer.resume(m, &mut text) != Pause::Done && text.len() / 4 <= length {}
    if let Some((end, _)) = text.char_indices().nth(length) {
        text.replace_range(end.., "...");
    }
    text
}

/// The text that `writeq/1` gives.
pub fn quoted(m: &Machine, term: Term) -> String {
    term_text(m, term, &WriteOptions::writeq())
}

/// Adds the text of a term to `text`.
pub fn append_term(m: &mut Machine, text: &mut String, term: Term, options: &WriteOptions) -> Fallible<()> {
    write_in_pieces(m, text, term, options, |m, text| m.ensure_room(text.len() / 8))
}

/// Writes a term to a stream.
pub fn write_term(m: &mut Machine, stream: StreamId, term: Term, options: &WriteOptions) -> Fallible<()> {
    if let Some(text) = options.plain_text(m, term.deref()) {
        return put_text(m, stream, &text);
    }
    let last_plain = Streams::of_mut(m).state(stream).map_or(char::MAX, |state| state.encoding.last_character());
    if last_plain < options.last_plain {
        return write_term(m, stream, term, &WriteOptions { last_plain, ..options.clone() });
    }
    compose(m, stream, |m, text| {
        write_in_pieces(m, text, term, options, |m, text| put_text(m, stream, &std::mem::take(text)))
    })
}

/// Adds to `text`, and hands it to `drain` whenever it has grown by much.
fn write_in_pieces(
    m: &mut Machine,
    text: &mut String,
    term: Term,
    options: &WriteOptions,
    drain: impl Fn(&mut Machine, &mut String) -> Fallible<()>,
) -> Fallible<()> {
    let portrays = options.portray != Portray::Nothing && (options.portray_goal.is_some() || has_hook(m, "portray", 1));
    let mut writer = Writer::new(m, term, options, portrays);
    loop {
        match writer.resume(m, text) {
            Pause::Done => return Ok(()),
            Pause::Full => {
                drain(m, text)?;
                m.signals.spend_steps(STEPS_PER_PIECE);
                m.poll()?;
            }
            Pause::Portray(part) if options.portray == Portray::Blobs && part.as_blob().is_none() => {}
            Pause::Portray(part) => {
                let goal = match options.portray_goal {
                    Some([closure, last]) => m.structure(names::CALL, [closure, part, last]),
                    None => m.term("portray", &[part]),
                };
                let goal = m.term("\\+", &[goal]);
                let (declined, portrayal) = capture_output(m, 0, |m| m.once(goal, ModuleId::USER))?;
                if !declined {
                    writer.replace_next(&portrayal, text);
                }
            }
        }
    }
}
