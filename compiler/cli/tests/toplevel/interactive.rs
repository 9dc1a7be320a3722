//! On a terminal. Each step waits for the output that it expects.

use std::process::Command;

use tempfile::TempDir;

use crate::terminal::{CTRL_C, CTRL_D, Terminal, UP};
use crate::{FERROLOG, folder};

fn repl(folder: &TempDir) -> Terminal {
    let mut terminal = Terminal::start(FERROLOG, &["repl", "program.pl"], folder.path(), &[]);
    terminal.until("?- ");
    terminal
}

/// At each port, checks the line and presses a key. The tracer must echo the name of the command.
#[track_caller]
fn step(terminal: &mut Terminal, ports: &[(&str, &str)]) {
    for (port, command) in ports {
        terminal.expect(&format!("{port} ? ")).press(&command[..1]).expect(&format!("{command}\n"));
    }
}

/// Starts a goal that never ends, and stops it with Ctrl-C.
#[track_caller]
fn interrupt(terminal: &mut Terminal, goal: &str) {
    terminal.enter(&format!("writeln(started), {goal}.")).expect("started\n").press(CTRL_C);
    terminal.until("% Execution aborted\n\n?- ");
}

#[test]
fn answers_come_one_at_a_time_or_all_at_once() {
    let folder = folder();
    let mut t = repl(&folder);
    t.enter("colour(X).")
        .expect("X = red ")
        .press(";")
        .expect(";\nX = green ")
        .press(" ")
        .expect(";\nX = blue.\n\n?- ");
    t.enter("colour(X).").expect("X = red ").press("a").expect(";\nX = green ;\nX = blue.\n\n?- ");
    t.enter("colour(X).").expect("X = red ").press("\r").expect(".\n\n?- ");
    t.enter("colour(X), warm(X).").expect("X = red ").press("z").expect("unknown key (h for help)\nX = red ");
    t.press(";").expect(";\nfalse.\n\n?- ");
    t.enter("numlist(1, 11, L) ; true.").expect("L = [1, 2, 3, 4, 5, 6, 7, 8, 9|...] ").press("w");
    t.expect("write\nL = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11] ").press(CTRL_C).expect(".\n\n?- ");
    assert_eq!(t.press(CTRL_D).status(), Some(0));
}

#[test]
fn a_query_can_be_continued_dropped_completed_and_recalled() {
    let folder = folder();
    let mut t = repl(&folder);
    t.enter("warm(").expect("|    ").enter("X).").expect("X = red.\n\n?- ");
    t.enter("oops(").expect("|    ").press(CTRL_C).until("?- ");
    t.enter("first_c\t(X), sum_l\t([1, 2], Y).").expect("X = green,\nY = 3.\n\n?- ");
    t.enter("[prog\t].").expect("true.\n\n?- ");
    t.enter("sign(-1, S).").expect("S = minus.\n\n?- ");
    assert_eq!(t.enter("halt(4).").status(), Some(4));
    repl(&folder).press(UP).enter(UP).expect("S = minus.\n\n?- ");
}

#[test]
fn ctrl_c_stops_a_query_and_keeps_the_database() {
    let folder = folder();
    let mut t = repl(&folder);
    t.enter("[loops], assertz(kept(1)).").until("true.\n\n?- ");
    for goal in ["l", "repeat, fail", "sleep(1000)", "read(_)", "repeat, catch(l, _, fail)"] {
        interrupt(&mut t, goal);
    }
    std::fs::write(folder.path().join("endless.pl"), ":- writeln(started), l.\nlater.\n").unwrap();
    t.enter("[endless].").expect("started\n").press(CTRL_C).until("% Execution aborted\n\n?- ");
    t.enter("kept(X), \\+ current_predicate(later/0).").expect("X = 1.\n\n?- ");
}

#[test]
fn clauses_come_from_files_and_from_the_keyboard() {
    let folder = folder();
    let (mut t, file) = (repl(&folder), folder.path().join("edited.pl"));
    std::fs::write(&file, "version(1).\nbroken(.\n").unwrap();
    assert!(t.enter("[edited].").until("true.\n\n?- ").contains("edited.pl:2:8"));
    t.enter("version(V).").expect("V = 1.\n\n?- ");
    std::fs::write(&file, "version(2).\n").unwrap();
    t.enter("make, version(V).").expect("V = 2.\n\n?- ");
    t.enter("[user].").expect("|: ").enter("typed(1).").expect("|: ").press(CTRL_D).expect("\ntrue.\n\n?- ");
    t.enter("typed(X), read(Y).").expect("|: ").enter("2.").expect("X = 1,\nY = 2.\n\n?- ");
    t.enter("writeln(key), get_single_char(C).").expect("key\n").press("x").until("C = 120.\n\n?- ");
}

#[test]
fn no_color_turns_colour_off() {
    let folder = folder();
    for (settings, is_coloured) in [(&[][..], true), (&[("NO_COLOR", "1")][..], false)] {
        let mut t = Terminal::start(FERROLOG, &[], folder.path(), settings);
        t.until("?- ");
        t.enter("fail.").expect("false.\n\n?- ").enter("trace, throw(up).").press("l").until("?- ");
        assert_eq!(t.has_written("\x1b[1;"), is_coloured);
    }
}

#[test]
fn the_tracer_creeps_skips_retries_fails_and_aborts() {
    let folder = folder();
    let mut t = repl(&folder);
    t.enter("trace.").expect("true.\n\n[trace] ?- ").enter("cool(blue).");
    step(
        &mut t,
        &[
            ("   Call: (1) cool(blue)", "creep"),
            ("   Call: (2) colour(blue)", "creep"),
            ("   Exit: (2) colour(blue)", "retry"),
            ("   Call: (2) colour(blue)", "fail"),
            ("   Fail: (2) colour(blue)", "creep"),
            ("   Fail: (1) cool(blue)", "retry"),
            ("   Call: (1) cool(blue)", "skip"),
            ("   Exit: (1) cool(blue)", "creep"),
        ],
    );
    t.expect("true.\n\n[trace] ?- ").enter("cool(blue).");
    step(&mut t, &[("   Call: (1) cool(blue)", "creep"), ("   Call: (2) colour(blue)", "goals")]);
    t.expect("         (2) colour(blue)\n         (1) cool(blue)\n");
    step(&mut t, &[("   Call: (2) colour(blue)", "up"), ("   Exit: (1) cool(blue)", "abort")]);
    t.expect("% Execution aborted\n\n[trace] ?- ").enter("measure(f(x), 1).");
    step(&mut t, &[("   Call: (1) measure(f(x), 1)", "skip")]);
    t.expect("   % type error").until("\n");
    step(&mut t, &[("   Exception: (1) measure(f(x), 1)", "fail"), ("   Fail: (1) measure(f(x), 1)", "no debug")]);
    t.expect("false.\n\n?- ");
}

#[test]
fn retry_runs_cleanup_handlers_and_empties_unfinished_bags() {
    let folder = folder();
    let mut t = repl(&folder);
    let guarded = "assertz((guarded :- setup_call_cleanup(true, colour(_), writeln(cleaned))))";
    let spoilt = "assertz((spoilt :- findall(X, (colour(X) ; throw(up)), _)))";
    t.enter(&format!("{guarded}, {spoilt}, spy([guarded, spoilt]).")).until("?- ");
    t.enter("guarded.");
    step(&mut t, &[(" * Call: (1) guarded", "leap"), (" * Exit: (1) guarded", "retry")]);
    step(&mut t, &[("   Call: (1) writeln(cleaned)", "leap")]);
    t.expect("cleaned\n");
    step(&mut t, &[(" * Call: (1) guarded", "abort")]);
    t.until("?- ");
    t.enter("findall(Y, (Y = 1 ; spoilt ; Y = 2), L).");
    step(&mut t, &[(" * Call: (2) spoilt", "leap")]);
    t.until("\n");
    step(&mut t, &[(" * Exception: (2) spoilt", "fail"), (" * Fail: (2) spoilt", "leap")]);
    t.expect("L = [1, 2].\n");
}

#[test]
fn a_leap_stops_at_spy_points_and_a_skip_needs_no_memory() {
    let folder = folder();
    let mut t = Terminal::start(FERROLOG, &["repl", "program.pl"], folder.path(), &[("FERROLOG_MEMORY_LIMIT", "16M")]);
    t.until("?- ");
    t.enter("spy(warm/1), leash(-exit).").expect("% Spy point on warm/1\ntrue.\n\n[debug] ?- ").enter("first_cool(X).");
    step(&mut t, &[(" * Call: (3) warm(red)", "leap")]);
    t.expect(" * Exit: (3) warm(red)\n");
    step(&mut t, &[("   Redo: (3) colour(red)", "leap"), (" * Call: (3) warm(green)", "leap")]);
    step(&mut t, &[(" * Fail: (3) warm(green)", "leap")]);
    t.expect("X = green.\n\n[debug] ?- ").enter("trace, count(0, 300000).");
    step(&mut t, &[("   Call: (1) count(0, 300000)", "skip")]);
    t.expect("   Exit: (1) count(0, 300000)\ntrue.\n\n[trace] ?- ");
}

#[test]
fn a_program_can_handle_ctrl_c_itself() {
    let folder = folder();
    let goal = "assertz((leave(S) :- writeln(S), halt(5))), on_signal(int, default, leave), writeln(started), l";
    let mut t = Terminal::start(FERROLOG, &["run", "loops.pl", "-g", goal], folder.path(), &[]);
    t.until("started\n");
    t.press(CTRL_C).until("int\n");
    assert_eq!(t.status(), Some(5));
}

#[test]
fn an_executable_has_the_toplevel_and_the_tracer() {
    let folder = folder();
    let mut build = Command::new(FERROLOG);
    build.args(["build", "program.pl", "loops.pl", "-o", "program"]).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    let built = build.current_dir(&folder).output().unwrap();
    let said = String::from_utf8_lossy(&built.stderr);
    assert!(built.status.success() && !said.contains("interpreter"), "{said}");
    let mut t = Terminal::start(folder.path().join("program"), &[], folder.path(), &[]);
    t.until("?- ");
    interrupt(&mut t, "spin(0)");
    interrupt(&mut t, "l");
    t.enter("cool(X).").expect("X = green ").press("t").expect(";\n");
    // The choice point is compiled code's, which finds that it has been detached.
    step(&mut t, &[("   Call: (1) warm(blue)", "leap")]);
    t.until("X = blue.\n\n[trace] ?- ");
    t.enter("count(1, 2).");
    step(&mut t, &[("   Call: (1) count(1, 2)", "creep")]);
    t.until(" is 1+1 ? ");
    t.press("s").expect("skip\n");
    step(&mut t, &[("   Exit: (2) 2 is 1+1", "creep"), ("   Call: (2) count(2, 2)", "leap")]);
    t.expect("true.\n\n[trace] ?- ");
}
