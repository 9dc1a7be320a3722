//! What is known of how each file came to be loaded, for `source_file_property/2`.

use ferrolog_engine::database::{FileId, ModuleId, Place};

use crate::{Loader, SourceFile};

/// The loads of one file.
#[derive(Clone, Default)]
pub struct History {
    /// How often it has been loaded.
    pub loads: u64,
    /// When it had last been written, as it was read from disk, in seconds since 1970.
    pub modified: f64,
    /// The line of its `module/2` directive.
    pub module_line: u32,
    /// Each module that has asked for it, and the directive by which that last did.
    pub contexts: Vec<(ModuleId, Option<Place>)>,
    /// The files that its last load has included, and their directives.
    pub inclusions: Vec<(FileId, Place)>,
}

impl SourceFile {
    /// The module that its clauses have gone to.
    pub fn home(&self) -> Option<ModuleId> {
        self.module.or(self.loaded_into.map(|(module, _)| module))
    }
}

impl Loader {
    /// Notes that a module is asking for a file.
    pub(crate) fn note_context(&mut self, file: FileId, module: ModuleId) {
        let context = (module, self.place());
        if !self.file(file).history.contexts.contains(&context) {
            let contexts = &mut self.file_mut(file).history.contexts;
            contexts.retain(|&(other, _)| other != module);
            contexts.push(context);
        }
    }

    /// Whether a file is being loaded, and has been before.
    pub fn is_being_reloaded(&self, file: FileId) -> bool {
        self.loads.iter().any(|load| load.file == file && load.positions.is_some())
    }
}
