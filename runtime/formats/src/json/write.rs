//! Writing a value: to a stream, or as pieces between which the library can call `json_write_hook/4`.

use std::iter::repeat_n;

use ferrolog_engine::Machine;
use ferrolog_io::stream::{Content, Direction, Position, StreamId, Streams, column, put_text, stream_for};
use ferrolog_term::text::Form;
use ferrolog_term::{Fallible, Solved, Term};

use super::layout::{Sink, lay_out};
use super::options::Options;
use super::scalar;

/// The bytes that gather before they go to the stream.
const BATCH: usize = 16 << 10;

/// `'$json_write'(+Stream, +Value, +Style, +Options)`. The text before an error is written too.
pub(super) fn write(m: &mut Machine, arguments: &[Term]) -> Solved {
    let options = Options::parse(m, arguments[2], arguments[3])?;
    let stream = stream_for(m, Some(arguments[0]), Direction::Output, Content::Text)?;
    let last = Streams::of_mut(m).state(stream).map_or(char::MAX, |state| state.encoding.last_character());
    let place = Position { column: column(m, stream), ..Position::default() };
    let mut sink = ToStream { options: &options, stream, last, text: m.take_buffer(), place, passed: 0 };
    let laid_out = lay_out(m, &options, arguments[1], &mut sink);
    let written = put_text(m, stream, &sink.text);
    m.return_buffer(sink.text);
    laid_out.and(written).map(|()| true)
}

fn append_line(text: &mut String, tabs: usize, spaces: usize) {
    text.push('\n');
    text.extend(repeat_n('\t', tabs).chain(repeat_n(' ', spaces)));
}

struct ToStream<'o> {
    options: &'o Options,
    stream: StreamId,
    /// The last character that the stream's encoding has.
    last: char,
    text: String,
    /// Has the column after `passed` bytes of the text. No line starts later than that.
    place: Position,
    passed: usize,
}

impl Sink for ToStream<'_> {
    fn punctuation(&mut self, text: &str) {
        self.text.push_str(text);
    }

    fn line(&mut self, tabs: usize, spaces: usize) {
        append_line(&mut self.text, tabs, spaces);
        (self.place.column, self.passed) = ((8 * tabs + spaces) as u64, self.text.len());
    }

    fn bracket(&mut self, _: &mut Machine, bracket: &str, indent: usize) -> Fallible<()> {
        // A column that is past the indentation stays so for the rest of the line.
        if self.place.column <= indent as u64 {
            self.place.pass_text(&self.text[self.passed..]);
            self.passed = self.text.len();
        }
        if ![0, indent as u64].contains(&self.place.column) {
            self.text.push(' ');
        }
        self.text.push_str(bracket);
        Ok(())
    }

    fn key(&mut self, key: &str) {
        scalar::append_string(&mut self.text, key, self.last);
    }

    fn scalar(&mut self, m: &mut Machine, value: Term, _: usize) -> Fallible<()> {
        scalar::append(m, self.options, &mut self.text, value, self.last)
    }

    fn relieve(&mut self, m: &mut Machine) -> Fallible<()> {
        if self.text.len() < BATCH {
            return Ok(());
        }
        let written = put_text(m, self.stream, &self.text);
        self.text.clear();
        (self.place.column, self.passed) = (column(m, self.stream), 0);
        written.and_then(|()| m.deliver_interrupts())
    }
}

/// `'$json_pieces'(+Value, -Pieces, +Style, +Options)` gives a list of `text(String)`, `scalar(Value, Indent)` and
/// `space(Indent)`, which is a space unless the column is 0 or the indentation.
pub(super) fn pieces(m: &mut Machine, arguments: &[Term]) -> Solved {
    let options = Options::parse(m, arguments[2], arguments[3])?;
    let mut sink = ToPieces::default();
    lay_out(m, &options, arguments[0], &mut sink)?;
    sink.end_text(m)?;
    let pieces = m.list(sink.pieces);
    Ok(m.unify(arguments[1], pieces))
}

#[derive(Default)]
struct ToPieces {
    pieces: Vec<Term>,
    text: String,
}

impl ToPieces {
    fn end_text(&mut self, m: &mut Machine) -> Fallible<()> {
        if !self.text.is_empty() {
            let text = m.text_as(&self.text, Form::String)?;
            self.pieces.push(m.term("text", &[text]));
            self.text.clear();
        }
        m.ensure_room(2 * self.pieces.len())
    }
}

impl Sink for ToPieces {
    fn punctuation(&mut self, text: &str) {
        self.text.push_str(text);
    }

    fn line(&mut self, tabs: usize, spaces: usize) {
        append_line(&mut self.text, tabs, spaces);
    }

    fn bracket(&mut self, m: &mut Machine, bracket: &str, indent: usize) -> Fallible<()> {
        self.end_text(m)?;
        self.pieces.push(m.term("space", &[Term::count(indent)]));
        self.text.push_str(bracket);
        Ok(())
    }

    fn key(&mut self, key: &str) {
        scalar::append_string(&mut self.text, key, char::MAX);
    }

    fn scalar(&mut self, m: &mut Machine, value: Term, indent: usize) -> Fallible<()> {
        self.end_text(m)?;
        self.pieces.push(m.term("scalar", &[value, Term::count(indent)]));
        Ok(())
    }

    fn relieve(&mut self, m: &mut Machine) -> Fallible<()> {
        if self.text.len() < BATCH { Ok(()) } else { self.end_text(m) }
    }
}
