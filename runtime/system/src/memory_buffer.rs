//! The bytes of memory files, which count as program space, and the writer that a stream changes them through.

use std::io;
use std::io::{Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ferrolog_engine::Machine;
use ferrolog_engine::machine::{Extension, Footprint};
use ferrolog_io::stream::Storage;
use ferrolog_term::{AtomMarks, Fallible};

/// The bytes that a machine's buffers hold. A buffer takes its own off when the last savepoint or stream lets it go.
#[derive(Default)]
struct Usage {
    total: Arc<AtomicUsize>,
    /// The total when the collector was last told of it.
    noted: usize,
}

impl Extension for Usage {
    fn keep_atoms(&self, _: &mut AtomMarks) {}

    fn save(&self) -> Option<Box<dyn Extension>> {
        None
    }

    fn footprint(&self) -> Footprint {
        let total = self.total.load(Relaxed);
        Footprint { program_space: total, blob_space: total, ..Footprint::default() }
    }
}

pub(crate) struct Buffer {
    bytes: Mutex<Vec<u8>>,
    total: Arc<AtomicUsize>,
}

impl Buffer {
    pub(crate) fn new(m: &mut Machine, bytes: Vec<u8>) -> Fallible<Arc<Buffer>> {
        m.ensure_program_space(bytes.len())?;
        let usage = m.extension::<Usage>();
        let now = usage.total.fetch_add(bytes.len(), Relaxed) + bytes.len();
        let (total, growth) = (usage.total.clone(), now.saturating_sub(std::mem::replace(&mut usage.noted, now)));
        m.note_blob_growth(growth);
        Ok(Arc::new(Buffer { bytes: Mutex::new(bytes), total }))
    }

    /// The bytes, whose number only [`Buffer::splice`] may change.
    pub(crate) fn bytes(&self) -> MutexGuard<'_, Vec<u8>> {
        self.bytes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Puts `new` in place of a range, as far as the buffer has that range.
    pub(crate) fn splice(&self, range: Range<usize>, new: &[u8]) {
        let mut bytes = self.bytes();
        let range = range.start.min(bytes.len())..range.end.min(bytes.len());
        self.total.fetch_add(new.len(), Relaxed);
        self.total.fetch_sub(range.len(), Relaxed);
        bytes.splice(range, new.iter().copied());
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.total.fetch_sub(self.bytes().len(), Relaxed);
    }
}

/// Writes to a buffer.
pub(crate) struct Writer {
    pub(crate) buffer: Arc<Buffer>,
    pub(crate) position: usize,
    /// Whether the bytes after the position are moved, and not overwritten.
    pub(crate) inserts: bool,
    /// The most that all buffers together may hold.
    pub(crate) limit: usize,
}

impl Storage for Writer {}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.buffer.total.load(Relaxed) + bytes.len() > self.limit {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        let replaced = if self.inserts { 0 } else { bytes.len() };
        self.buffer.splice(self.position..self.position + replaced, bytes);
        self.position += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Writer {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let bytes = self.buffer.bytes();
        let mut cursor = io::Cursor::new(&*bytes);
        cursor.set_position(self.position as u64);
        let offset = cursor.seek(to)?;
        if offset > bytes.len() as u64 {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        self.position = offset as usize;
        Ok(offset)
    }
}
