//! The streams' part in a savepoint.

use std::borrow::Cow;
use std::io;

use ferrolog_engine::machine::{Extension, Footprint, SavepointEvent};
use ferrolog_term::{AtomMarks, Blob, BlobKind};

use super::{Buffering, Encoding, EofAction, Escape, Output, State, StreamId, Streams, stream_term};

/// Which streams there were, and where input and output went.
pub struct Routing {
    next: StreamId,
    encoding: Encoding,
    aliases: Vec<(Cow<'static, str>, StreamId)>,
    current: [StreamId; 2],
    prompt: Cow<'static, str>,
    input: (TextSettings, EofAction),
    outputs: [(TextSettings, Buffering, Escape); 2],
}

/// What `set_stream/2` can change of how a standard stream carries text.
#[derive(Clone, Copy)]
struct TextSettings {
    binary: bool,
    encoding: Encoding,
    crlf: bool,
    terminal: bool,
}

impl TextSettings {
    fn of(&State { binary, encoding, crlf, terminal, .. }: &State) -> TextSettings {
        TextSettings { binary, encoding, crlf, terminal }
    }

    fn apply(self, state: &mut State) {
        TextSettings { binary: state.binary, encoding: state.encoding, crlf: state.crlf, terminal: state.terminal } =
            self;
    }
}

impl Extension for Streams {
    /// A stream is in use while it has an alias or is current, or would be after going back to a savepoint.
    fn keep_atoms(&self, marks: &mut AtomMarks) {
        let saved = self.savepoints.iter().map(|routing| (&routing.aliases, routing.current[0]));
        for (aliases, current) in saved.chain([(&self.aliases, self.current_input)]) {
            aliases.iter().map(|&(_, id)| id).chain([current]).for_each(|id| marks.words(&[stream_term(id)]));
        }
    }

    fn sweep_blobs(&mut self, marks: &AtomMarks) -> usize {
        let is_held = |id: StreamId| marks.holds(Blob { kind: BlobKind::Stream, number: id.0 });
        let unused: Vec<_> = self.inputs.extract_if(.., |(id, input)| input.is_collected && !is_held(*id)).collect();
        unused.iter().for_each(|(_, input)| self.discount(input));
        0
    }

    fn save(&self) -> Option<Box<dyn Extension>> {
        None
    }

    fn on_savepoint(&mut self, event: SavepointEvent) -> io::Result<()> {
        match event {
            SavepointEvent::Set => {
                let routing = self.routing();
                self.savepoints.push(routing);
            }
            SavepointEvent::Restore if self.savepoints.last().is_some_and(|routing| self.has_routing(routing)) => {}
            SavepointEvent::Restore => {
                let routing = self.savepoints.pop().expect("a savepoint is set");
                let closed = self.reroute(&routing);
                self.savepoints.push(routing);
                return closed;
            }
            SavepointEvent::Release => {
                self.savepoints.pop();
                self.note_rerouting();
            }
        }
        Ok(())
    }

    fn footprint(&self) -> Footprint {
        Footprint { program_space: self.bytes(), blob_space: self.collected_bytes, ..Footprint::default() }
    }
}

impl Streams {
    /// The present routing, to go back to.
    pub fn routing(&mut self) -> Routing {
        let output = |(_, output): &(_, Output)| (TextSettings::of(&output.state), output.buffering, output.escape);
        self.is_rerouted = false;
        Routing {
            next: self.next,
            encoding: self.encoding,
            aliases: self.aliases.clone(),
            current: [self.current_input, self.current_output],
            prompt: self.prompt.clone(),
            input: (TextSettings::of(&self.inputs[0].1.state), self.inputs[0].1.eof_action),
            outputs: [&self.outputs[0], &self.outputs[1]].map(output),
        }
    }

    /// Closes the streams that have been opened since, and goes back to the others as far as they are still open.
    #[inline]
    pub fn restore_routing(&mut self, routing: &Routing) -> io::Result<()> {
        if self.has_routing(routing) { Ok(()) } else { self.reroute(routing) }
    }

    #[inline]
    fn has_routing(&self, routing: &Routing) -> bool {
        let newest = self.inputs.last().map(|(id, _)| *id).max(self.outputs.last().map(|(id, _)| *id));
        let is_same = newest < Some(routing.next) && [self.current_input, self.current_output] == routing.current;
        is_same && !self.is_rerouted && self.encoding == routing.encoding
    }

    /// Whether a stream other than the standard ones was opened before the oldest savepoint.
    pub fn predates_savepoints(&self, id: StreamId) -> bool {
        id.standard_number().is_none() && self.savepoints.first().is_some_and(|routing| id < routing.next)
    }

    /// Notes that an alias, the prompt or a setting of a stream may have changed.
    pub fn note_rerouting(&mut self) {
        self.is_rerouted = true;
    }

    #[cold]
    fn reroute(&mut self, routing: &Routing) -> io::Result<()> {
        let (old, new): (Vec<StreamId>, Vec<StreamId>) = self.all().into_iter().partition(|&id| id < routing.next);
        let closed: Vec<io::Result<()>> = new.into_iter().map(|id| self.close(id)).collect();
        self.aliases.truncate(3);
        self.aliases.iter_mut().zip(0..).for_each(|((_, id), standard)| *id = StreamId(standard));
        routing.aliases.iter().filter(|(_, id)| old.contains(id)).for_each(|(name, id)| self.set_alias(name, *id));
        let [input, output] = routing.current.map(|id| Some(id).filter(|id| old.contains(id)));
        self.current_input = input.unwrap_or(self.user(StreamId::INPUT));
        self.current_output = output.unwrap_or(self.user(StreamId::OUTPUT));
        self.prompt.clone_from(&routing.prompt);
        self.encoding = routing.encoding;
        routing.input.0.apply(&mut self.inputs[0].1.state);
        self.inputs[0].1.eof_action = routing.input.1;
        for ((_, output), (settings, buffering, escape)) in self.outputs.iter_mut().zip(routing.outputs) {
            settings.apply(&mut output.state);
            (output.buffering, output.escape) = (buffering, escape);
        }
        self.is_rerouted = false;
        closed.into_iter().collect()
    }
}
