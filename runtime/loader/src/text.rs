//! The text of a source file: fetching it from disk, in the encoding that it is said to have.

use std::sync::Arc;

use ferrolog_engine::Machine;
use ferrolog_engine::database::FileId;
use ferrolog_io::stream::{Encoding, Streams, system_message};
use ferrolog_reader::{Source, decode_source};
use ferrolog_term::Fallible;
use xxhash_rust::xxh3::xxh3_64;

use crate::Loader;
use crate::files::SourceFile;
use crate::keeping::Keeping;
use crate::sandbox::refusal;

impl SourceFile {
    /// Whether the disk holds another text than the one that was read.
    fn differs_from_disk(&self) -> bool {
        let differs = |bytes: Vec<u8>| Some(xxh3_64(&bytes)) != self.digest;
        self.keeping != Keeping::BuiltIn && self.source.is_some() && std::fs::read(&self.path).is_ok_and(differs)
    }

    fn set_text(&mut self, text: String) {
        self.source = Some(Arc::new(Source::new(self.name.clone(), text)));
    }
}

impl Loader {
    /// Whether the disk holds another text for a file, or for one that it includes, than the one that was read.
    pub(crate) fn has_changed(&self, id: FileId) -> bool {
        let included = self.file(id).history.inclusions.iter().map(|&(part, _)| part);
        included.chain([id]).any(|part| self.file(part).differs_from_disk())
    }

    /// The text that a file was loaded from. An executable that carries only its terms looks where the build found it,
    /// and takes what is there if that has not changed.
    pub(crate) fn text_at_hand(&self, id: FileId) -> Option<Arc<Source>> {
        let file = self.file(id);
        let recover = || {
            let digest = file.digest.filter(|_| self.may_read(&file.path) && file.path.is_file())?;
            let bytes = std::fs::read(&file.path).ok().filter(|bytes| xxh3_64(bytes) == digest)?;
            Some(Arc::new(Source::new(file.name.clone(), decode_source(&bytes).ok()?)))
        };
        file.source.clone().or_else(|| file.recovered.get_or_init(recover).clone())
    }

    /// `encoding/1`: decodes anew what is left of the file being read. One that an executable carries was decoded by
    /// its build.
    pub fn change_encoding(&mut self, encoding: Encoding) {
        let Some(place) = self.place() else { return };
        let file = self.file_mut(place.file);
        let (Some(source), Some(bytes)) = (&file.source, &file.bytes) else { return };
        // What has been read ends in a dot, and each of its ASCII characters is one byte in any of these encodings.
        let read = &source.text[..file.read_to];
        let mut ascii = bytes.iter().enumerate().filter(|(_, byte)| byte.is_ascii());
        let last = read.bytes().filter(u8::is_ascii).count().checked_sub(1).and_then(|last| ascii.nth(last));
        let rest = &bytes[last.map_or(0, |(position, _)| position + 1)..];
        let rest = encoding.decode_all(rest);
        file.set_text(read.to_owned() + &if bytes.contains(&b'\n') { rest } else { rest.replace('\r', "\n") });
    }
}

/// Reads a file's text from disk, unless the executable carries it. A byte order mark outranks `encoding`, and that
/// the flag.
pub(crate) fn fetch(m: &mut Machine, id: FileId, encoding: Option<Encoding>) -> Fallible<()> {
    let named = encoding.or(Some(Streams::of(m).encoding).filter(|&flag| flag != Encoding::Utf8));
    let file = Loader::of(m).file(id);
    let has_copy = matches!(file.keeping, Keeping::Copy | Keeping::DataWithCopy);
    if file.keeping == Keeping::BuiltIn || has_copy && !file.path.exists() {
        return Ok(());
    }
    if !file.is_trusted && !Loader::of(m).may_read(&file.path) {
        let name = m.heap.atom(&file.name.clone());
        return Err(refusal(m, "read", "source_sink", name));
    }
    let file = Loader::of_mut(m).file_mut(id);
    let bytes = std::fs::read(&file.path).map_err(|error| (error.kind(), system_message(&error)));
    let fetched = bytes.and_then(|bytes| {
        let is_marked = Encoding::announced(&bytes).is_some();
        file.set_text(match named.filter(|_| !is_marked) {
            Some(encoding) => encoding.decode_all(&bytes),
            None => decode_source(&bytes).map_err(|error| (std::io::ErrorKind::InvalidData, error.to_string()))?,
        });
        (file.digest, file.encoding) = (Some(xxh3_64(&bytes)), encoding);
        let modified = file.path.metadata().and_then(|found| found.modified()).ok();
        let age = modified.and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        file.history.modified = age.unwrap_or_default().as_secs_f64();
        file.bytes = Some(bytes).filter(|bytes| !is_marked && !bytes.is_ascii() && !bytes.contains(&0));
        Ok(())
    });
    let name = file.name.clone();
    fetched.map_err(|(kind, reason)| {
        let name = m.atom(&name);
        let error = match kind {
            std::io::ErrorKind::NotFound => m.existence_error("source_sink", name),
            _ => m.permission_error("open", "source_sink", name),
        };
        m.with_reason(error, &reason)
    })
}
