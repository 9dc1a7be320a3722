//! Predicates in modules of their own files, and the ways in which later files reach them.

use super::{Generator, Signature};
use crate::text::{SUFFIX, further_file};

/// A module that has been made.
struct Module {
    name: String,
    /// The name of each predicate in its own file, and whether it is exported.
    predicates: Vec<(String, bool)>,
    /// The name of its meta-predicate, which is exported.
    meta_predicate: Option<String>,
}

fn indicator(name: &str, signature: &Signature) -> String {
    format!("{name}/{}", signature.arity())
}

impl Generator {
    /// Makes `count` predicates in one or two modules, and gives their files. The main file is begun with its imports.
    pub fn modules(&mut self, count: usize) -> String {
        let first = if count > 1 { self.rng.usize(1..=count) } else { count };
        let (mut modules, mut files) = (Vec::new(), String::new());
        for size in [first, count - first].into_iter().filter(|&size| size > 0) {
            let module = self.module(size, &modules);
            files += &further_file(&format!("{}.pl", module.name), &std::mem::take(&mut self.text));
            modules.push(module);
        }
        self.import(&modules);
        files
    }

    /// Makes the text of a module that uses the `earlier` ones.
    fn module(&mut self, size: usize, earlier: &[Module]) -> Module {
        self.import(earlier);
        let mut module = Module { name: self.helper("module"), predicates: Vec::new(), meta_predicate: None };
        let mut exports = Vec::new();
        if self.features.meta_predicates && earlier.is_empty() {
            let name = format!("through{SUFFIX}");
            exports.push(format!("{name}/2"));
            self.meta_predicate(name.clone());
            module.meta_predicate = Some(name);
        }
        for position in 0..size {
            // A private predicate has a name that other files use too. Once abolished, it would stand for that of
            // `user`, which may call it, so a program that changes its code has no such names.
            let is_exported = self.rng.u32(..3) > 0;
            let is_unique = is_exported || self.features.changes_code();
            let name = if is_unique { self.helper("item") } else { self.name(position) };
            self.predicate(name.clone());
            if is_exported {
                exports.push(indicator(&name, &self.predicates[self.predicates.len() - 1]));
            }
            module.predicates.push((name, is_exported));
        }
        let header = format!(":- module({}, [{}]).\n:- style_check(-singleton).\n", module.name, exports.join(", "));
        self.text.insert_str(0, &header);
        module
    }

    /// Begins a file by loading the modules, and gives each of their predicates the name that it has in that file.
    fn import(&mut self, modules: &[Module]) {
        let mut position = 0;
        for module in modules {
            let mut imports: Vec<String> = module.meta_predicate.iter().map(|name| format!("{name}/2")).collect();
            let is_listed = self.rng.bool();
            for (name, is_exported) in &module.predicates {
                let own = indicator(name, &self.predicates[position]);
                self.predicates[position].name = if !is_exported || self.rng.u32(..5) == 0 {
                    format!("{}:{name}", module.name)
                } else if is_listed && self.rng.u32(..3) == 0 {
                    let alias = self.helper("alias");
                    imports.push(format!("{own} as {alias}"));
                    alias
                } else {
                    imports.push(own);
                    name.clone()
                };
                position += 1;
            }
            let list = if is_listed { format!(", [{}]", imports.join(", ")) } else { String::new() };
            self.text += &format!(":- use_module({}{list}).\n", module.name);
        }
    }
}
