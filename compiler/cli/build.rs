//! Embeds the runtime's crates, so that ferrolog can build executables wherever it is installed.
//!
//! Each crate gets a manifest of its own that inherits nothing from the workspace and asks for nothing that only
//! tests need. The result is the table that `src/sources.rs` includes.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use toml::{Table, Value};

const RUNTIME: &str = "ferrolog-runtime";
/// The folders of a crate that its library is made of.
const FOLDERS: &[&str] = &["src", "library"];

/// The text of each file, by its path among the embedded sources.
type Files = BTreeMap<String, String>;

fn own_folder() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR").expect("Cargo sets CARGO_MANIFEST_DIR").into()
}

fn read(path: &Path) -> String {
    println!("cargo::rerun-if-changed={}", path.display());
    std::fs::read_to_string(path).unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()))
}

fn manifest(folder: &Path) -> Table {
    read(&folder.join("Cargo.toml")).parse().expect("Cargo has read this manifest")
}

/// The nearest folder from `folder` up whose manifest has a `[workspace]`, and that table.
fn workspace(folder: &Path) -> (&Path, Value) {
    let mut packages = folder.ancestors().filter(|folder| folder.join("Cargo.toml").exists());
    packages.find_map(|folder| Some((folder, manifest(folder).remove("workspace")?))).expect("there is a workspace")
}

/// The entry `key` of a manifest's `section`, with what it inherits from the workspace written out.
fn inherited(folder: &Path, section: &str, key: &str, value: &Value) -> Value {
    let Some(own) = value.as_table().filter(|own| own.contains_key("workspace")) else { return value.clone() };
    let mut full = match workspace(folder).1[section][key].clone() {
        Value::Table(shared) => shared,
        shared if section == "package" => return shared,
        version => Table::from_iter([("version".to_owned(), version)]),
    };
    for (key, value) in own.clone().into_iter().filter(|(key, _)| key != "workspace") {
        match (full.get_mut(&key), value) {
            (Some(Value::Array(features)), Value::Array(more)) => features.extend(more),
            (_, value) => _ = full.insert(key, value),
        }
    }
    full.into()
}

/// The folder of one of ferrolog's crates: in the checkout, or else wherever Cargo has unpacked it.
fn folder_of(name: &str) -> PathBuf {
    let own = own_folder();
    if manifest(&own)["dependencies"][RUNTIME].get("workspace").is_some() {
        let (root, workspace) = workspace(&own);
        return root.join(workspace["dependencies"][name]["path"].as_str().expect("a path is a string"));
    }
    let folders = std::env::var_os("DEP_FERROLOG_RUNTIME_FOLDERS").expect("the runtime's build script has run");
    let found =
        std::env::split_paths(&folders).find(|folder| manifest(folder)["package"]["name"].as_str() == Some(name));
    found.unwrap_or_else(|| panic!("the build script of {name} does not say where its sources are"))
}

fn add_folder(files: &mut Files, folder: &Path, name: &str) {
    let Ok(entries) = std::fs::read_dir(folder) else { return };
    println!("cargo::rerun-if-changed={}", folder.display());
    for entry in entries.flatten() {
        let (path, name) = (entry.path(), format!("{name}/{}", entry.file_name().display()));
        if path.is_dir() {
            add_folder(files, &path, &name);
        } else if path.extension().is_some_and(|extension| extension == "rs" || extension == "pl") {
            files.insert(name, read(&path));
        }
    }
}

/// The `dependencies` of a manifest or of one of its targets. Those that are ferrolog's are added to `files`.
fn dependencies(files: &mut Files, folder: &Path, table: &Table) -> Table {
    let mut all = Table::new();
    for (key, value) in table.get("dependencies").and_then(Value::as_table).into_iter().flatten() {
        let mut dependency = inherited(folder, "dependencies", key, value);
        if let Some(own) = dependency.as_table_mut().filter(|_| key.starts_with("ferrolog-")) {
            own.insert("path".to_owned(), format!("../{key}").into());
            add_crate(files, key);
        }
        all.insert(key.clone(), dependency);
    }
    Table::from_iter([("dependencies".to_owned(), all.into())])
}

/// Adds one of ferrolog's crates and those of them that it depends on, unless that has been done.
fn add_crate(files: &mut Files, name: &str) {
    if files.contains_key(&format!("{name}/Cargo.toml")) {
        return;
    }
    let folder = folder_of(name);
    let mut original = manifest(&folder);
    let mut made = dependencies(files, &folder, &original);
    let kept = ["name", "version", "edition", "rust-version", "license"];
    let package = kept.map(|key| (key.to_owned(), inherited(&folder, "package", key, &original["package"][key])));
    made.insert("package".to_owned(), Table::from_iter(package).into());
    made.extend(original.remove_entry("features"));
    if let Some(Value::Table(mut targets)) = original.remove("target") {
        for target in targets.iter_mut().filter_map(|(_, target)| target.as_table_mut()) {
            *target = dependencies(files, &folder, target);
        }
        made.insert("target".to_owned(), targets.into());
    }
    files.insert(format!("{name}/Cargo.toml"), made.to_string());
    FOLDERS.iter().for_each(|part| add_folder(files, &folder.join(part), &format!("{name}/{part}")));
}

/// The manifest of a second package for the sources of the runtime's own crate, which has none of its features on.
fn core_manifest(files: &Files) -> String {
    let mut manifest: Table = files[&format!("{RUNTIME}/Cargo.toml")].parse().expect("it was written from a table");
    manifest["package"]["name"] = format!("{RUNTIME}-core").into();
    manifest["features"]["default"] = Value::Array(Vec::new());
    let library = [("name", RUNTIME.replace('-', "_")), ("path", format!("../{RUNTIME}/src/lib.rs"))];
    manifest.insert("lib".to_owned(), BTreeMap::from(library).into());
    manifest.to_string()
}

fn main() {
    let mut files = Files::new();
    add_crate(&mut files, RUNTIME);
    let own = own_folder();
    let mut locks = own.ancestors().map(|folder| folder.join("Cargo.lock"));
    files.extend(locks.find(|lock| lock.exists()).map(|lock| ("Cargo.lock".to_owned(), read(&lock))));

    let mut hasher = DefaultHasher::new();
    files.hash(&mut hasher);
    let (hash, core) = (hasher.finish(), core_manifest(&files));
    let table = format!("Sources {{ hash: {hash}, core: {core:?}, files: &{:?} }}", Vec::from_iter(files));
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    std::fs::write(out.join("sources.rs"), table).expect("OUT_DIR can be written");
}
