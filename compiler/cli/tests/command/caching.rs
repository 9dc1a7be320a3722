//! The cache. Each test has one of its own, and a toolchain of shell scripts where a real one would take minutes.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::time::{Duration, SystemTime};

use crate::{Ended, Project};

/// Reports the release in the file `release`, and makes a script that prints `native`.
const RUSTC: &str = r#"#!/bin/sh
here=$(dirname "$0")
[ "$1" = -vV ] && exec printf 'host: any\nrelease: %s\n' "$(cat "$here/release")"
echo rustc >> "$here/log"
[ -e "$here/broken" ] && echo 'no linker' >&2 && exit 1
printf '#!/bin/sh\necho native\nexit\n' > "$3" && chmod +x "$3"
"#;

/// Lists some packages, or makes an empty library. If the file `interrupt` exists, it kills the ferrolog that started it
/// instead of making that.
const CARGO: &str = r#"#!/bin/sh
here=$(dirname "$0")
[ "$1" = tree ] && exec printf 'ferrolog-loader v0.1.0 (/a b)\nmemchr v2.0.0\nmemchr v2.0.0 (*)\n'
[ "$1" = build ] || exit 0
[ -e "$here/interrupt" ] && exec kill -9 $PPID
echo cargo >> "$here/log"
echo "$@" > "$here/arguments"
env | grep '^CARGO_' > "$here/settings"
: > "$here/libferrolog_runtime.rlib"
echo "{\"reason\": \"compiler-artifact\", \"filenames\": [\"$here/libferrolog_runtime.rlib\"]}"
"#;

fn project() -> Project {
    let project = Project::of(&[("a.pl", ":- include(b).\nmain.\n"), ("b.pl", "p(1).\n"), ("release", "1.999.0")]);
    // Another process writes the scripts, as a file that this one held open could leak into another test's child and
    // then be too busy to run.
    for (name, text) in [("rustc", RUSTC), ("cargo", CARGO)] {
        let write = r#"printf %s "$1" > "$0" && chmod +x "$0""#;
        assert!(Command::new("sh").args(["-c", write]).arg(project.path(name)).arg(text).status().unwrap().success());
    }
    project
}

fn command(project: &Project, arguments: &[&str]) -> Command {
    let mut command = project.command(arguments);
    command
        .envs([("XDG_CACHE_HOME", ""), ("RUSTC", "rustc"), ("CARGO", "cargo")].map(|(it, to)| (it, project.path(to))));
    command
}

/// The tools that a successful command runs.
fn tools(project: &Project, arguments: &[&str]) -> String {
    project.write("log", "");
    let ended = Ended::of(&mut command(project, arguments));
    let complaints = ended.stderr.lines().filter(|line| !line.starts_with("note: built in: ")).count();
    assert_eq!((ended.status, complaints), (Some(0), 0), "{}", ended.stderr);
    project.read("log").replace('\n', " ")
}

#[test]
fn the_runtime_is_compiled_once_for_each_toolchain() {
    let project = project();
    let build = || tools(&project, &["build", "a.pl"]);
    assert_eq!([build(), build()], ["cargo rustc ", ""]);
    assert_eq!(tools(&project, &["build", "b.pl", "-g", "p(_)"]), "rustc ");
    project.write("release", "1.1000.0");
    assert_eq!([build(), build()], ["cargo rustc ", ""]);
    project.write("release", "1.70.0");
    assert!(Ended::of(&mut command(&project, &["build", "a.pl"])).stderr.contains("note: Rust 1.70.0 is too old"));
}

#[test]
fn the_whole_runtime_waits_for_a_program_that_needs_it() {
    let project = project();
    let build = |text| {
        project.write("a.pl", text);
        (tools(&project, &["build", "a.pl"]), project.read("arguments").contains("ferrolog-runtime-core"))
    };
    assert_eq!(build("main."), ("cargo rustc ".to_owned(), true));
    let libraries = "rustc ".repeat(ferrolog_libraries::INTERFACE.libraries.len());
    assert_eq!(build("main :- read(Goal), Goal."), (format!("cargo {libraries}rustc "), false));
    assert_eq!(build("main :- read(Goal), Goal, nl.").0, "rustc ");
    assert_eq!(build("main :- nl.").0, "rustc ");
}

#[test]
fn only_changed_or_damaged_parts_are_compiled_again() {
    let project = project();
    let rule = |n| format!("p{n}([X|Xs]) :- ( X = a{n} ; write(X) ), p{}(Xs), p{n}(Xs), nl.\n", n + 1);
    let text: String = (0..100).map(rule).chain(["p100(_).\nmain :- read(X), p0(X).\n".to_owned()]).collect();
    let build = |text: &str, more: &[&str]| {
        project.write("a.pl", text);
        tools(&project, &[&["build", "a.pl"], more].concat()).matches("rustc").count()
    };
    let all = build(&text, &[]);
    assert!(all > 3);
    assert_eq!([build(&format!("\n{text}"), &[]), build(&text.replace("a7 ", "b7 "), &[])], [1, 2]);
    assert_eq!(build(&text, &["--fresh"]), all);
    for shelf in ["parts", "layouts"].map(|shelf| format!("ferrolog/{shelf}")) {
        project.listing(&shelf).iter().for_each(|entry| project.write(&format!("{shelf}/{entry}"), ""));
    }
    assert_eq!(build(&format!("\n\n{text}"), &[]), all);
}

#[test]
fn a_full_shelf_loses_what_was_used_longest_ago() {
    let project = project();
    for (name, hours) in [("older", 3), ("old", 2), ("recent", 1)] {
        let name = format!("ferrolog/parts/{name}");
        project.write(&name, "");
        let entry = std::fs::File::create(project.path(name)).unwrap();
        entry.set_len(400 << 20).unwrap();
        entry.set_modified(SystemTime::now() - Duration::from_secs(hours * 60 * 60)).unwrap();
    }
    tools(&project, &["build", "a.pl"]);
    assert_eq!(project.listing("ferrolog/parts"), ["old", "recent"]);
}

#[test]
fn only_a_changed_program_is_compiled_again() {
    let project = project();
    let run = |more: &[&str]| tools(&project, &[&["run", "--compiled", "a.pl"], more].concat());
    assert_eq!([run(&[]), run(&[]), run(&["--", "argument"])], ["cargo rustc ", "", ""]);
    assert_eq!([run(&["-g", "p(_)"]), run(&["-O", "1"]), run(&["--dialect", "iso"])], ["rustc "; 3]);
    project.write("b.pl", "p(2).\n");
    assert_eq!([run(&[]), run(&[])], ["rustc ", ""]);
}

#[test]
fn an_unchanged_program_is_built_by_copying() {
    let project = project();
    let build = |more: &[&str]| tools(&project, &[&["build", "a.pl"], more].concat());
    assert_eq!([build(&[]), build(&[]), build(&["-o", "other"])], ["cargo rustc ", "", ""]);
    assert_eq!(project.execute("other", &[]), Ended::well("native\n"));
    assert_eq!([build(&["-O", "1"]), build(&["--debug-symbols"]), build(&["--fresh"])], ["rustc "; 3]);
    project.write("b.pl", "p(2).\n");
    assert_eq!([build(&["--fresh"]), build(&[]), build(&[])], ["rustc ", "rustc ", ""]);
}

#[test]
fn a_warning_is_shown_once_whether_or_not_the_program_is_cached() {
    let project = project();
    project.write("b.pl", "p(Once).\n");
    let run = || Ended::of(&mut command(&project, &["run", "--compiled", "a.pl"])).stderr.matches("warning:").count();
    assert_eq!([run(), run()], [1, 1]);
}

#[test]
fn parallel_builds_share_one_runtime() {
    let project = project();
    std::thread::scope(|scope| {
        for _ in 0..6 {
            let run = || Ended::of(&mut command(&project, &["run", "--compiled", "a.pl"]));
            scope.spawn(move || assert_eq!(run(), Ended::well("native\n")));
        }
    });
    assert_eq!(project.read("log").matches("cargo").count(), 1);
    assert_eq!(["runtimes", "programs"].map(|shelf| project.listing(&format!("ferrolog/{shelf}")).len()), [1, 1]);
}

#[test]
fn an_interrupted_or_failed_build_leaves_no_trace() {
    let project = project();
    project.write("a", "old");
    for (fault, status) in [("interrupt", None), ("broken", Some(1))] {
        project.write(fault, "");
        assert_eq!(Ended::of(&mut command(&project, &["build", "a.pl"])).status, status);
        assert_eq!(project.read("a"), "old");
        std::fs::remove_file(project.path(fault)).unwrap();
    }
    assert_eq!(tools(&project, &["build", "a.pl"]), "rustc ");
    assert_eq!(project.execute("a", &[]), Ended::well("native\n"));
}

#[test]
fn what_is_unused_for_a_month_is_removed() {
    let project = project();
    let run = |goal| tools(&project, &["run", "--compiled", "a.pl", "-g", goal]);
    assert_eq!([run("used"), run("unused")], ["cargo rustc ", "rustc "]);
    for name in project.listing("ferrolog/programs") {
        let program = std::fs::File::open(project.path("ferrolog/programs").join(name)).unwrap();
        program.set_modified(SystemTime::now() - Duration::from_secs(31 * 24 * 60 * 60)).unwrap();
    }
    assert_eq!([run("used"), run("new"), run("used"), run("unused")], ["", "rustc ", "", "rustc "]);
}

#[test]
fn the_cache_is_shown_and_cleared() {
    let project = project();
    let counts = || {
        let shown = Ended::of(&mut command(&project, &["cache"])).stdout;
        assert_eq!(shown.lines().next(), project.path("ferrolog").to_str());
        shown.lines().skip(1).filter_map(|line| line.split_whitespace().nth(1)).collect::<String>()
    };
    let (clear, run) = (["cache", "clear"], ["run", "--compiled", "a.pl"]);
    assert_eq!([tools(&project, &clear), counts()], ["", "00000"]);
    assert_eq!([tools(&project, &run), counts()], ["cargo rustc ", "11011"]);
    assert_eq!([tools(&project, &clear), counts(), tools(&project, &run)], ["", "00000", "cargo rustc "]);
}

#[test]
fn a_damaged_program_is_built_again() {
    let project = project();
    let run = || tools(&project, &["run", "--compiled", "a.pl"]);
    assert_eq!([run(), run()], ["cargo rustc ", ""]);
    for damage in ["", "#!/bin/sh\nexit 0\n"] {
        let entry = project.listing("ferrolog/programs").remove(0);
        std::fs::write(project.path("ferrolog/programs").join(entry), damage).unwrap();
        assert_eq!([run(), run()], ["rustc ", ""]);
    }
}

#[test]
fn each_build_has_its_own_umask() {
    let project = project();
    for (umask, mode) in [("077", 0o700), ("022", 0o755)] {
        let build = command(&project, &["build", "a.pl"]);
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!(r#"umask {umask}; "$0" "$@""#)]).arg(build.get_program()).args(build.get_args());
        shell.current_dir(project.path(".")).envs(build.get_envs().map(|(name, value)| (name, value.unwrap())));
        assert_eq!(Ended::of(&mut shell).status, Some(0));
        assert_eq!(project.path("a").metadata().unwrap().permissions().mode() & 0o777, mode);
    }
}

#[test]
fn no_profile_of_the_users_changes_the_runtime() {
    let project = project();
    let profile = [("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"), ("CARGO_PROFILE_RELEASE_LTO", "fat")];
    assert_eq!(Ended::of(command(&project, &["build", "a.pl"]).envs(profile)).status, Some(0));
    let settings = project.read("settings");
    // Cargo gives rustc these flags after those of any profile.
    assert!(settings.contains("-Ccodegen-units=1\x1f") && settings.contains("-Cdebug-assertions=no"), "{settings}");
    assert!(settings.contains("LTO=off") && !settings.contains("OPT_LEVEL"), "{settings}");
    // A level for one package outranks all others, and the command line outranks every file.
    let arguments = project.read("arguments");
    let levels: Vec<_> = arguments.split(" --").filter_map(|it| it.strip_prefix("config=profile.release.")).collect();
    assert_eq!(levels, ["package.ferrolog-loader.opt-level = 's'", "package.memchr.opt-level = 3"]);
}
