//! Library folders and packs, and imports of what ferrolog lacks.

use crate::{Ended, Project};

const FOLDER: &[(&str, &str)] = &[
    ("lib/INDEX.pl", "index((shout), 1, shout, shout).\nindex(noisy, 0, noisy, noisy).\nindex(odd, 1, lists, lists)."),
    ("lib/noisy.pl", ":- module(noisy, [noisy/0]).\n:- writeln(loaded).\nnoisy."),
    ("lib/lists.pl", ":- module(lists, [last/2, odd/1]).\nlast(_, wrong).\nodd(1)."),
    ("lib/clp/twice.pl", ":- module(twice, [twice/2]).\n:- initialization(true).\ntwice(X, Y) :- Y is 2 * X, _ = Z."),
    ("lib/text/upper.pl", ":- module(upper, [upper/2]).\nupper(X, Y) :- upcase_atom(X, Y)."),
    ("lib/native.pl", ":- module(native, [fast/0, slow/0]).\n:- use_foreign_library(foreign(it)).\n:- fast.\nslow."),
    (
        "lib/shout.pl",
        ":- module(shout, [shout/1]).
         :- autoload(library(text/upper), [upper/2]).
         :- autoload(library(noisy), [noisy/0]).
         :- autoload(library(nowhere), [nothing/0]).
         :- use_module(library(socket)).
         shout(X) :- upper(X, Y), writeln(Y).",
    ),
];

const PACK: &[(&str, &str)] = &[
    ("data/swi-prolog/pack/hello/pack.pl", "name(hello)."),
    ("data/swi-prolog/pack/hello/prolog/hello.pl", ":- module(hello, [hello/0]).\nhello :- writeln(hello)."),
];

fn project(files: &[(&str, &str)], program: &str) -> Project {
    Project::of(&[files, &[("main.pl", program)]].concat())
}

fn assert_says(ended: &Ended, words: &str) {
    assert!(ended.stderr.contains(words), "{ended:?} lacks {words:?}");
}

#[test]
fn absolute_file_name_finds_the_libraries_that_would_be_loaded() {
    let program = "main :- forall(( member(Name, [text/upper, twice, lists, nowhere]),
                                    absolute_file_name(library(Name), Path, [extensions([pl]), access(read), file_errors(fail)]) ),
                                  ( file_base_name(Path, Base), writeln(Base) )).";
    let ended = project(FOLDER, program).ferrolog(&["run", "main.pl", "--library", "lib"]);
    assert_eq!(ended.stdout, "upper.pl\ntwice.pl\n", "{ended:?}");
}

#[test]
fn an_executable_carries_what_it_imports_and_autoloads() {
    let program = ":- use_module(library(twice)).
                   :- use_module(library(lists)).
                   main :- twice(2, X), last([X], Y), writeln(Y), shout(hey), noisy.
                   noisy.";
    let project = project(FOLDER, program);
    assert_eq!(project.ferrolog(&["run", "main.pl", "--library", "lib"]), Ended::well("4\nHEY\n"));
    for (level, name) in [("-O0", "packed"), ("-O2", "native")] {
        assert_eq!(project.ferrolog(&["build", level, "main.pl", "--library", "lib", "-o", name]).status, Some(0));
    }
    std::fs::remove_dir_all(project.path("lib")).unwrap();
    for name in ["packed", "native"] {
        assert_eq!(project.execute(name, &[]), Ended::well("4\nHEY\n"));
    }
}

#[test]
fn what_an_own_library_lacks_is_named() {
    let project = project(FOLDER, ":- use_module(library(lists), [last/2, odd/1]).\nmain :- odd(_).");
    let unused = project.ferrolog(&["run", "main.pl", "--library", "lib", "-g", "true"]);
    assert_says(&unused, "warning: ferrolog's library(lists) lacks odd/1");
    assert_eq!(unused.status, Some(0));
    let used = project.ferrolog(&["run", "main.pl", "--library", "lib"]);
    assert_says(&used, "odd/1 (ferrolog's library(lists) lacks odd/1)");
    assert_eq!(used.status, Some(2));
}

#[test]
fn an_import_of_an_absent_feature_is_a_warning_until_it_is_called() {
    let program = ":- use_module(library(socket), [gethostname/1]).\n:- use_module(library(native)).\nmain :- slow.";
    let project = project(FOLDER, program);
    let run = |goal| project.ferrolog(&["run", "main.pl", "--library", "lib", "-g", goal]);
    let unused = run("main");
    assert_says(&unused, "warning: library(socket) is not loaded, as ferrolog does not support network libraries");
    assert_says(&unused, "warning: only the Prolog part of library(native) is loaded");
    assert_eq!(unused.status, Some(0));
    assert_says(&run("gethostname(_)"), "gethostname/1 (ferrolog does not support network libraries)");
    assert_says(&run("fast"), "fast/0 (ferrolog does not support foreign libraries)");
}

#[test]
fn an_error_suggests_the_folder_of_an_installed_swi_prolog() {
    let files = [("swi/library/INDEX.pl", "index(far, 0, far, far)."), ("swi/library/far.pl", "far.")];
    let project = project(&files, "");
    for goal in ["use_module(library(far))", "far"] {
        let ended =
            Ended::of(project.command(&["run", "main.pl", "-g", goal]).env("SWI_HOME_DIR", project.path("swi")));
        assert_says(&ended, &format!("add `--library {}`", project.path("swi/library").display()));
    }
    assert_says(&project.ferrolog(&["run", "main.pl", "--library", "none"]), "cannot read the library folder `none`");
}

#[test]
fn installed_packs_are_found_except_in_a_sandbox() {
    let project = project(PACK, ":- use_module(library(hello)).\nmain :- hello.");
    let run = |arguments| Ended::of(project.command(arguments).env("XDG_DATA_HOME", project.path("data")));
    assert_eq!(run(&["run", "main.pl"]), Ended::well("hello\n"));
    assert_says(&run(&["run", "--sandbox", "main.pl"]), "library(hello) does not exist");
}

#[test]
fn an_executable_carries_an_attached_pack() {
    for directive in ["attach_packs('data/swi-prolog/pack')", "pack_attach('data/swi-prolog/pack/hello', [])"] {
        let project = project(PACK, &format!(":- {directive}.\n:- use_module(library(hello)).\nmain :- hello."));
        assert_eq!(project.ferrolog(&["run", "main.pl"]), Ended::well("hello\n"));
        assert_says(&project.ferrolog(&["run", "--sandbox", "main.pl"]), "the sandbox does not grant it");
        assert_eq!(project.ferrolog(&["build", "-O0", "main.pl", "-o", "packed"]).status, Some(0));
        std::fs::remove_dir_all(project.path("data")).unwrap();
        assert_eq!(project.execute("packed", &[]), Ended::well("hello\n"));
    }
}

#[test]
fn a_sandbox_loads_from_a_folder_and_not_from_beside_it() {
    let project = project(&[FOLDER, &[("beside.pl", ":- writeln(beside).")]].concat(), "");
    let run = |goal| project.ferrolog(&["run", "--sandbox", "main.pl", "--library", "lib", "-g", goal]);
    assert_eq!(run("shout(hey)"), Ended::well("HEY\n"));
    assert_says(&run("use_module(library('../beside'))"), "does not exist");
}
