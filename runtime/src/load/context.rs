//! The source as a stream, for the hooks and directives that ask where they are in it or read on themselves.

use super::FileId;
use crate::Machine;
use crate::stream::{Input, Position, StreamId};

impl Machine {
    fn source_position(&self, file: FileId, offset: usize) -> Option<Position> {
        let source = self.loader.file(file).source.as_ref()?;
        let ((line, column), before) = (source.line_column(offset), source.text.get(..offset)?);
        let [bytes, chars, line, column] = [offset, before.chars().count(), line, column - 1].map(|it| it as u64);
        Some(Position { bytes, chars, line, column })
    }

    /// Where the term that is being handled starts.
    pub(crate) fn term_position(&self) -> Option<Position> {
        let load = self.loader.loads.last()?;
        self.source_position(load.place.file, load.term_start)
    }

    /// A stream that stands after that term. What is read from it is not loaded.
    pub(crate) fn source_stream(&mut self) -> Option<StreamId> {
        let load = self.loader.loads.last()?;
        if let Some((_, stream, _)) = load.stream {
            return Some(stream);
        }
        let (id, file) = (load.place.file, self.loader.file(load.place.file));
        let mut input = Input::of_text(file.source.as_ref()?.text[file.read_to..].to_owned());
        input.state.position = self.source_position(id, file.read_to)?;
        input.state.file_name = Some(file.path.display().to_string());
        let (start, stream) = (file.read_to, self.streams.add_input(input));
        self.loader.load().stream = Some((id, stream, start));
        Some(stream)
    }

    /// Closes that stream, if there is one for `file`, and returns the bytes that have been read from it.
    pub(super) fn take_back_source_stream(&mut self, file: FileId) -> usize {
        let Some((_, stream, start)) = self.loader.load().stream.take_if(|(of, ..)| *of == file) else { return 0 };
        let end = self.streams.state(stream).map_or(start, |state| state.position.bytes as usize);
        // Closing an input cannot fail.
        let _ = self.streams.close(stream);
        let text = self.loader.file(file).source.as_ref().map_or("", |source| &source.text);
        text.ceil_char_boundary(end).saturating_sub(start)
    }
}
