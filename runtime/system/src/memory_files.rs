//! Memory files. A buffer that a savepoint shares is copied before it is changed, so going back restores it.

use std::sync::Arc;

use ferrolog_builtins::{Handled, Handles};
use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::stream::{Encoding, Input, Mode, Output, Sink, StreamId, Streams, stream_term};
use ferrolog_term::text::Form;
use ferrolog_term::{BlobKind, Fallible, Solved, Stop, Term};

use crate::memory_buffer::{Buffer, Writer};
use crate::{expect_encoded, expect_encoding};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("$new_memory_file(+,+,+,-)", new).does(Effects::STATE),
    Builtin::det("$free_memory_file(+)", free).does(Effects::STATE),
    Builtin::det("$memory_file_property(+,-,-)", property).does(Effects::READS_STATE),
    Builtin::semidet("$memory_file_stream(+,-)", stream).does(Effects::READS_STATE),
    Builtin::det("$open_memory_file(+,+,+,+,-)", open).does(Effects::STATE),
    Builtin::det("$memory_file_text(+,+,+,-)", text).does(Effects::READS_STATE),
    Builtin::det("$splice_memory_file(+,+,+,+)", splice).does(Effects::STATE),
];

#[derive(Clone)]
struct MemoryFile {
    buffer: Arc<Buffer>,
    encoding: Encoding,
    is_read_only: bool,
    /// The stream that was last opened on it.
    stream: Option<StreamId>,
    /// Whether it goes when that stream is closed.
    ends_with_stream: bool,
}

impl Handled for MemoryFile {
    const KIND: BlobKind = BlobKind::MemoryFile;
}

/// The file that `handle` must name.
fn file(m: &mut Machine, handle: Term) -> Fallible<&mut MemoryFile> {
    if handle.blob_number(BlobKind::MemoryFile).is_none() {
        return Err(m.type_error("memory_file", handle));
    }
    if Handles::<MemoryFile>::find(m, handle)?.is_none() {
        return Err(m.permission_error("access", "freed_memory_file", handle));
    }
    Handles::expect(m, handle)
}

fn open_stream(m: &mut Machine, handle: Term) -> Fallible<Option<StreamId>> {
    Ok(file(m, handle)?.stream.filter(|&id| Streams::of_mut(m).state(id).is_some()))
}

fn refusal(m: &mut Machine, action: &str, handle: Term, reason: &str) -> Stop {
    let error = m.permission_error(action, "memory_file", handle);
    m.with_reason(error, reason)
}

/// Like [`file`], for one that must not be open.
fn closed_file<'m>(m: &'m mut Machine, handle: Term, action: &str) -> Fallible<&'m mut MemoryFile> {
    if open_stream(m, handle)?.is_some() {
        return Err(refusal(m, action, handle, "already open"));
    }
    if file(m, handle)?.ends_with_stream {
        Handles::<MemoryFile>::destroy(m, handle)?;
    }
    file(m, handle)
}

/// The buffer of a closed file, which nothing else shares.
fn own_buffer(m: &mut Machine, handle: Term) -> Fallible<Arc<Buffer>> {
    if closed_file(m, handle, "modify")?.is_read_only {
        return Err(refusal(m, "modify", handle, "read only"));
    }
    let buffer = &file(m, handle)?.buffer;
    if Arc::strong_count(buffer) > 1 {
        let bytes = buffer.bytes().clone();
        file(m, handle)?.buffer = Buffer::new(m, bytes)?;
    }
    Ok(file(m, handle)?.buffer.clone())
}

/// `'$new_memory_file'(+Text, +Encoding, +IsReadOnly, -File)`.
fn new(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (encoding, is_read_only) = (expect_encoding(m, arguments[1])?, m.expect_switch(arguments[2])?);
    let bytes = expect_encoded(m, arguments[0], encoding)?;
    let buffer = Buffer::new(m, bytes)?;
    let file = MemoryFile { buffer, encoding, is_read_only, stream: None, ends_with_stream: false };
    Handles::create_anonymous(m, arguments[3], file)
}

fn free(m: &mut Machine, arguments: &[Term]) -> Solved {
    if let Some(id) = open_stream(m, arguments[0])? {
        if m.serves_requests() && Streams::of(m).predates_savepoints(id) {
            return Err(refusal(m, "free", arguments[0], "its stream is the host's"));
        }
        // What could not be written is discarded with the rest.
        let _ = Streams::of_mut(m).close(id);
    }
    Handles::<MemoryFile>::destroy(m, arguments[0])
}

/// `'$memory_file_property'(+File, -Encoding, -Bytes)`.
fn property(m: &mut Machine, arguments: &[Term]) -> Solved {
    let file = file(m, arguments[0])?;
    let (encoding, size) = (file.encoding, file.buffer.bytes().len());
    let name = m.atom(encoding.name());
    Ok(m.unify(arguments[1], name) && m.unify(arguments[2], Term::count(size)))
}

fn stream(m: &mut Machine, arguments: &[Term]) -> Solved {
    Ok(open_stream(m, arguments[0])?.is_some_and(|id| m.unify(arguments[1], stream_term(id))))
}

/// `'$open_memory_file'(+File, +Mode, +Encoding, +FreeOnClose, -Stream)`.
fn open(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (handle, name) = (arguments[0], m.expect_atom(arguments[1])?);
    let (encoding, ends_with_stream) = (expect_encoding(m, arguments[2])?, m.expect_switch(arguments[3])?);
    let (mode, inserts) = match m.atoms.name(name) {
        "read" => (Mode::Read, false),
        "write" => (Mode::Write, false),
        "append" => (Mode::Append, false),
        "update" => (Mode::Update, false),
        "insert" => (Mode::Update, true),
        _ => return Err(m.domain_error("io_mode", arguments[1])),
    };
    if !arguments[4].is_var() {
        return Err(m.uninstantiation_error(arguments[4]));
    }
    let size = closed_file(m, handle, "open")?.buffer.bytes().len();
    m.ensure_program_space(if mode == Mode::Read { size } else { 0 })?;
    let id = if mode == Mode::Read {
        let input = Input::of_bytes(file(m, handle)?.buffer.bytes().clone());
        Streams::of_mut(m).add_input(input)
    } else {
        let buffer = own_buffer(m, handle)?;
        if mode == Mode::Write {
            buffer.splice(0..size, &[]);
        }
        let position = if mode == Mode::Append { size } else { 0 };
        let writer = Writer { buffer, position, inserts, limit: m.program_space.limit };
        let mut output = Output::new(Sink::Storage(Box::new(writer)), mode);
        output.state.position.bytes = position as u64;
        Streams::of_mut(m).add_output(output)
    };
    if let Some(state) = Streams::of_mut(m).state(id) {
        (state.encoding, state.binary, state.reposition) = (encoding, encoding == Encoding::Octet, true);
    }
    let file = file(m, handle)?;
    (file.stream, file.encoding, file.ends_with_stream) = (Some(id), encoding, ends_with_stream);
    Ok(m.unify(arguments[4], stream_term(id)))
}

/// `'$memory_file_text'(+File, +Action, +Encoding, -String)`. The action is for errors.
fn text(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (action, encoding) = (m.expect_text(arguments[1])?, expect_encoding(m, arguments[2])?);
    let text = encoding.decode_all(&closed_file(m, arguments[0], &action)?.buffer.bytes());
    m.unify_text(arguments[3], &text, Form::String)
}

/// The bytes that the first `count` characters take, if there are so many.
fn byte_offset(bytes: &[u8], encoding: Encoding, count: usize) -> Option<usize> {
    (0..count).try_fold(0, |offset, _| {
        (offset < bytes.len()).then(|| offset + encoding.decode(&bytes[offset..]).map_or(1, |(_, length)| length))
    })
}

/// `'$splice_memory_file'(+File, +Offset, +Length, +Text)`: puts the text in place of at most so many characters.
fn splice(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (offset, length) = (m.expect_count(arguments[1])?, m.expect_count(arguments[2])?);
    let (buffer, encoding) = (own_buffer(m, arguments[0])?, file(m, arguments[0])?.encoding);
    let new = expect_encoded(m, arguments[3], encoding)?;
    m.ensure_program_space(new.len())?;
    let start = byte_offset(&buffer.bytes(), encoding, offset).ok_or_else(|| m.domain_error("offset", arguments[1]))?;
    let end = byte_offset(&buffer.bytes()[start..], encoding, length).map_or(usize::MAX, |length| start + length);
    buffer.splice(start..end, &new);
    Ok(true)
}
