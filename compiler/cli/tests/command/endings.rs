//! How a process ends, and what it leaves: its status, its output and its temporary files.

use std::io::{BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::{Ended, Project};

const PROGRAM: &str = "
    main :- current_prolog_flag(argv, [Text]), term_to_atom(Goal, Text), Goal.
    busy :- repeat, fail.
    % Leaves text in buffers and a temporary file. It makes a file when it has: a message would empty a buffer.
    prepare :-
        open(log, write, Log), writeln(Log, kept),
        set_prolog_flag(tmp_dir, temporary), tmp_file_stream(text, _, Stream), close(Stream),
        writeln(line), open(ready, write, Ready), close(Ready).
    hoard(N) :- assertz(kept(N)), M is N + 1, hoard(M).
";

/// Checks the program interpreted and compiled. `start` makes the command that runs a goal.
fn in_each_way(check: impl Fn(&Project, &dyn Fn(&str) -> Command)) {
    let project = Project::of(&[("endings.pl", PROGRAM)]);
    std::fs::create_dir(project.path("temporary")).unwrap();
    assert_eq!(project.ferrolog(&["build", "endings.pl"]), Ended::well(""));
    check(&project, &|goal| project.command(&["run", "endings.pl", "--", goal]));
    check(&project, &|goal| {
        let mut command = Command::new(project.path("endings"));
        command.current_dir(project.path(".")).arg(goal);
        command
    });
}

/// `command` as a shell runs it with these redirections.
fn redirected(command: &Command, redirections: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!(r#""$0" "$@" {redirections}"#)]).arg(command.get_program()).args(command.get_args());
    shell.current_dir(command.get_current_dir().unwrap());
    shell
}

#[test]
fn a_signal_loses_no_output_and_leaves_no_temporary_file() {
    in_each_way(|project, start| {
        for (signal, goal) in [(2, "busy"), (15, "sleep(100)"), (1, "get_char(_)")] {
            let mut command = start(&format!("prepare, {goal}"));
            let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
            let _input = child.stdin.take();
            while std::fs::remove_file(project.path("ready")).is_err() {
                assert_eq!(child.try_wait().unwrap(), None);
                std::thread::sleep(Duration::from_millis(5));
            }
            assert_eq!(project.listing("temporary").len(), 1);
            let kill = format!("kill -{signal} {}", child.id());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
            let output = child.wait_with_output().unwrap();
            assert_eq!(output.status.signal(), Some(signal));
            assert_eq!((project.read("log").as_str(), project.listing("temporary").len()), ("kept\n", 0));
            assert_eq!(output.stdout, b"line\n");
        }
    });
}

#[test]
fn temporary_files_go_however_the_program_ends() {
    in_each_way(|project, start| {
        for (goal, status) in [("true", 0), ("fail", 1), ("halt(7)", 7), ("throw(out)", 2)] {
            assert_eq!(Ended::of(&mut start(&format!("prepare, {goal}"))).status, Some(status));
            assert_eq!(project.listing("temporary"), [""; 0]);
        }
    });
}

#[test]
fn output_that_cannot_be_written_is_an_error() {
    in_each_way(|_, start| {
        let ended = Ended::of(&mut redirected(&start("writeln(lost)"), ">&-"));
        assert!(ended.status != Some(0) && ended.stderr.contains("Bad file descriptor"), "{ended:?}");
        assert_eq!(Ended::of(&mut redirected(&start("true"), ">&-")), Ended::well(""));
        if cfg!(target_os = "linux") {
            let ended = Ended::of(&mut start("open('/dev/full', write, S), write(S, a), sleep(0.01), close(S)"));
            assert!(ended.status == Some(2) && ended.stderr.contains("No space left"), "{ended:?}");
        }
    });
}

#[test]
fn an_argument_that_is_not_text_is_refused() {
    in_each_way(|_, start| {
        let ended = Ended::of(start("true").arg(std::ffi::OsStr::from_bytes(b"caf\xe9")));
        assert_eq!(ended.stderr, "error: the argument \"caf\\xE9\" is not UTF-8\n");
        assert_eq!(ended.status, Some(1));
    });
}

#[test]
fn endless_clauses_are_an_error_that_keeps_the_output() {
    in_each_way(|_, start| {
        let ended = Ended::of(start("writeln(before), hoard(0)").env("FERROLOG_MEMORY_LIMIT", "4m"));
        assert_eq!((ended.status, ended.stdout.as_str()), (Some(2), "before\n"));
        assert!(ended.stderr.contains("the limit is 16 MB; see the flag program_space_limit"), "{ended:?}");
    });
}

#[test]
fn a_locked_file_is_neither_opened_nor_emptied() {
    in_each_way(|project, start| {
        let holder = "open(data, write, S, [lock(write)]), writeln(S, whole), flush_output(S), writeln(user_error, held), \
                      get_char(_)";
        let mut holder = start(holder).stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(holder.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        let ended = Ended::of(&mut start("open(data, write, _, [lock(write), wait(false)])"));
        assert!(ended.stderr.contains("cannot lock"), "{ended:?}");
        let ended = Ended::of(&mut start("call_with_time_limit(0.1, open(data, write, _, [lock(write)]))"));
        assert!(ended.stderr.contains("time limit exceeded"), "{ended:?}");
        assert_eq!(project.read("data"), "whole\n");
        assert!(holder.wait().unwrap().success());
    });
}

#[test]
fn the_flags_on_error_and_on_warning_decide_the_status() {
    in_each_way(|project, start| {
        project.write("bad.pl", "a(.\n");
        for (goal, status, stdout) in [
            ("consult(bad)", 0, "after\nhook\n"),
            ("set_prolog_flag(on_error, status), consult(bad)", 1, "after\nhook\n"),
            ("set_prolog_flag(on_error, halt), consult(bad)", 1, "hook\n"),
            ("set_prolog_flag(on_warning, halt), print_message(warning, format(a, []))", 1, "hook\n"),
        ] {
            let ended = Ended::of(&mut start(&format!("at_halt(writeln(hook)), {goal}, writeln(after)")));
            assert_eq!((ended.status, ended.stdout.as_str()), (Some(status), stdout), "{goal}");
        }
    });
}

#[test]
fn nothing_runs_after_a_directive_has_halted_on_an_error() {
    let text =
        ":- set_prolog_flag(on_error, halt).\n:- writeln(before).\n:- atom_length(_, _).\nmain :- writeln(after).\n";
    let project = Project::of(&[("a.pl", text)]);
    for arguments in [&["run", "a.pl"][..], &["run", "--compiled", "a.pl"]] {
        let ended = project.ferrolog(arguments);
        assert_eq!((ended.status, ended.stdout.as_str()), (Some(1), "before\n"));
    }
}
