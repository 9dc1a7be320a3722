//! What `build` makes.

use std::process::Command;

use crate::{Ended, Project};

const ECHO: &str = ":- use_module(library(mine)).\nmain :- current_prolog_flag(argv, Words), echo(Words).\n";
const MINE: &str = ":- module(mine, [echo/1]).\necho(Words) :- writeq(Words), nl, length(Words, N), halt(N).\n";

#[test]
fn an_executable_stands_alone_at_every_level() {
    for level in ["0", "1", "2"] {
        let project = Project::of(&[("src/echo.pl", ECHO), ("src/my lib/mine.pl", MINE)]);
        let built = project.ferrolog(&["build", "src/echo.pl", "-O", level, "-p", "library=src/my lib"]);
        assert_eq!(
            built,
            Ended { stderr: "note: built in: src/echo.pl, src/my lib/mine.pl\n".to_owned(), ..Ended::well("") }
        );
        assert_eq!(project.listing("."), ["echo", "src"]);
        std::fs::remove_dir_all(project.path("src")).unwrap();
        let expected = Ended { status: Some(3), ..Ended::well("[build,'--help','é b']\n") };
        assert_eq!(project.execute("echo", &["build", "--help", "é b"]), expected);
    }
}

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
#[test]
fn hello_world_is_small() {
    let project = Project::of(&[("hello.pl", ":- initialization(main, main).\nmain :- writeln(hello).\n")]);
    project.ferrolog(&["build", "hello.pl"]);
    assert_eq!(project.execute("hello", &[]), Ended::well("hello\n"));
    let size = std::fs::metadata(project.path("hello")).unwrap().len();
    assert!(size <= 4_000_000, "hello world takes {size} bytes");
}

/// Has parts that call each other's blocks and kernels, and that fall back on the interpreter.
fn chain() -> String {
    let step = |n: usize| {
        let next = n + 1;
        format!(
            "p{n}(N, [a{n}|Xs]) :- sum{n}(N, S), S > 0, p{next}(N, Xs).\np{n}(_, [b{n}]).\n\
             sum{n}(0, 1) :- !.\nsum{n}(N, S) :- M is N - 1, sum{n}(M, T), sum{next}(0, U), S is T + U.\n"
        )
    };
    let main = "main :- forall(p0(2, Xs), (print(Xs), nl)), catch(p0(a, _), error(E, _), print(E)).\n";
    (0..16).map(step).collect::<String>() + "p16(_, []).\nsum16(N, N).\n" + main
}

#[test]
fn a_program_that_is_built_after_each_edit_is_the_one_that_is_interpreted() {
    let (project, mut text) = (Project::of(&[]), chain());
    let edits = [
        ("", ""),
        ("p3(_, [b3]).", "p3(N, [Name]) :- extra(N, Name).\nextra(N, Name) :- atom_concat(c, N, Name)."),
        ("p3(N, [Name]) :- extra(N, Name).", "p3(_, [d3, e3])."),
        ("S > 0, p12(N, Xs)", "Xs = [S]"),
    ];
    for (old, new) in edits {
        text = text.replace(old, new);
        project.write("a.pl", &text);
        let expected = project.ferrolog(&["run", "a.pl"]);
        assert!(expected.stdout.ends_with("type_error(evaluable,a/0)"), "{expected:?}");
        assert_eq!(project.ferrolog(&["run", "--compiled", "a.pl"]), expected);
    }
}

#[test]
fn the_goal_and_the_dialect_are_built_in() {
    let project = Project::of(&[("a.pl", "main :- write(no).\ntext(\"a\").\n")]);
    for level in ["0", "2"] {
        let goal = "text(X), write(X), fail";
        project.ferrolog(&["build", "a.pl", "-O", level, "--dialect", "iso", "-g", goal, "-o", "out"]);
        let ran = project.execute("out", &[]);
        assert_eq!((ran.status, ran.stdout.as_str()), (Some(1), "[97]"));
    }
}

#[test]
fn without_a_toolchain_the_interpreter_stands_in() {
    let project = Project::of(&[("a.pl", "main :- writeln(hello).\n")]);
    let without = |arguments| Ended::of(project.command(arguments).env_remove("RUSTC").env("PATH", project.path("")));
    let (built, ran) = (without(&["build", "a.pl"]), without(&["run", "--compiled", "a.pl"]));
    assert!(built.stderr.starts_with("note: there is no Rust toolchain, so the program will run in the interpreter"));
    assert_eq!(project.execute("a", &[]), Ended::well("hello\n"));
    assert_eq!(ran, Ended { stderr: built.stderr, ..Ended::well("hello\n") });
    project.write("a.pl", "main :- p(Once).\np(_).\n");
    assert_eq!(without(&["run", "--compiled", "a.pl"]).stderr.matches("warning:").count(), 1);
}

/// A program whose file, predicates, variables, atoms and goal would all end a Rust literal or comment.
fn awkward() -> (Project, &'static str, &'static str, Ended) {
    let file = "a \"b\" *∕ \\ ]\n#[c] \u{202e}.pl";
    let text = "'*/ \"#\\n}'(Self, 'r#\"\\\\\\r\\x202E\\\\0\\', \"*/\\\"\") :- Self = fn.\n\
                crate(Super, É) :- '*/ \"#\\n}'(Super, A, S), atom_length(A, N), É = N-S.\n";
    (
        Project::of(&[(file, text)]),
        file,
        "crate(X, Y), writeq(X/Y), write('\"); //\\n')",
        Ended::well("fn/(7-\"*/\\\"\")\"); //\n"),
    )
}

#[test]
fn no_name_breaks_out_of_generated_rust() {
    let (project, file, goal, expected) = awkward();
    assert_eq!(project.ferrolog(&["build", file, "-g", goal, "-o", "o \"ut=", "--debug-symbols"]), Ended::well(""));
    assert_eq!(project.execute("o \"ut=", &[]), expected);
}

#[test]
fn an_emitted_package_builds_on_its_own() {
    let (project, file, goal, expected) = awkward();
    for _ in 0..2 {
        assert_eq!(project.ferrolog(&["build", file, "-g", goal, "--emit", "cargo", "-o", "crate"]), Ended::well(""));
    }
    // Without optimisation, as the runtime is compiled once more.
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(project.path("crate")).args([
        "run",
        "--quiet",
        "--offline",
        "--config",
        "profile.dev.opt-level=0",
    ]);
    assert_eq!(Ended::of(cargo.env("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/emitted"))), expected);
}

#[test]
fn emitted_rust_is_one_readable_file() {
    let text = "main :- count_down(3).\ncount_down(0) :- !.\ncount_down(N) :- M is N - 1, count_down(M).\n";
    let project = Project::of(&[("a.pl", text)]);
    assert_eq!(project.ferrolog(&["build", "a.pl", "--emit", "rust"]), Ended::well(""));
    let source = project.read("a.rs");
    assert!(source.contains("\npub fn main() ") && source.contains("fn count_down") && !source.contains("include_"));
    assert_eq!(project.ferrolog(&["build", "a.pl", "--emit", "rust", "-o", "-"]), Ended::well(&source));
}

#[test]
fn every_command_has_help_with_examples_and_completions() {
    let project = Project::of(&[]);
    let (help, completions) = (project.ferrolog(&["--help"]).stdout, project.ferrolog(&["completions", "bash"]).stdout);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).filter(|&it| it != "help").collect();
    assert!(commands.contains(&"build"));
    for command in commands {
        assert!(project.ferrolog(&[command, "--help"]).stdout.contains("Examples:\n"), "{command}");
        assert!(completions.contains(command), "{command}");
    }
    assert_eq!(project.ferrolog(&["--version"]), Ended::well(concat!("ferrolog ", env!("CARGO_PKG_VERSION"), "\n")));
}

#[test]
fn timings_name_the_steps_and_the_costly_predicates() {
    let colours: String = (0..40).map(|n| format!("colour({n}, [c{n}|_]) :- nl.\n")).collect();
    let text = format!("{colours}main :- forall(colour(_, _), true).\n");
    let project = Project::of(&[("main.pl", &text)]);
    let Ended { status, stderr, .. } = project.ferrolog(&["build", "main.pl", "--fresh", "--timings"]);
    assert_eq!(status, Some(0), "{stderr}");
    let (steps, predicates) = stderr.split_once("predicate\n").unwrap();
    assert!(steps.contains(" s  translating to Rust\n") && steps.contains("linking\n"), "{stderr}");
    assert!(predicates.contains("  colour/2\n") && predicates.contains("  main/0\n"), "{stderr}");
}
