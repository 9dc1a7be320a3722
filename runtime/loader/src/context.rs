//! The source as a stream, for the hooks and directives that ask where they are in it or read on themselves.

use ferrolog_engine::Machine;
use ferrolog_engine::database::FileId;
use ferrolog_io::stream::{Input, Position, StreamId, Streams};

use crate::Loader;

impl Loader {
    fn source_position(&self, file: FileId, offset: usize) -> Option<Position> {
        let source = self.file(file).source.as_ref()?;
        let ((line, column), before) = (source.line_column(offset), source.text.get(..offset)?);
        let [bytes, chars, line, column] = [offset, before.chars().count(), line, column - 1].map(|it| it as u64);
        Some(Position { bytes, chars, line, column })
    }
}

/// Where the term that is being handled starts.
pub fn term_position(m: &Machine) -> Option<Position> {
    let load = Loader::of(m).loads.last()?;
    Loader::of(m).source_position(load.place.file, load.term_start)
}

/// A stream that stands after that term. What is read from it is not loaded.
pub fn source_stream(m: &mut Machine) -> Option<StreamId> {
    let load = Loader::of(m).loads.last()?;
    if let Some((_, stream, _)) = load.stream {
        return Some(stream);
    }
    let (id, file) = (load.place.file, Loader::of(m).file(load.place.file));
    let mut input = Input::of_text(file.source.as_ref()?.text[file.read_to..].to_owned());
    input.state.position = Loader::of(m).source_position(id, file.read_to)?;
    input.state.file_name = Some(file.path.display().to_string());
    let (start, stream) = (file.read_to, Streams::of_mut(m).add_input(input));
    Loader::of_mut(m).load().stream = Some((id, stream, start));
    Some(stream)
}

/// Closes that stream, if there is one for `file`, and returns the bytes that have been read from it.
pub(crate) fn take_back_source_stream(m: &mut Machine, file: FileId) -> usize {
    let Some((_, stream, start)) = Loader::of_mut(m).load().stream.take_if(|(of, ..)| *of == file) else { return 0 };
    let streams = Streams::of_mut(m);
    let end = streams.state(stream).map_or(start, |state| state.position.bytes as usize);
    // Closing an input cannot fail.
    let _ = streams.close(stream);
    let text = Loader::of(m).file(file).source.as_ref().map_or("", |source| &source.text);
    text.ceil_char_boundary(end).saturating_sub(start)
}
