//! Programs at the limits of `docs/limits.md` that only a process can meet: its environment, address space and output.

use std::process::Command;

use crate::{Ended, Project};

const PROGRAM: &str = "
    main :- current_prolog_flag(argv, [Text]), term_to_atom(Goal, Text), Goal.
    down(N, Sum) :- M is N + 1, down(M, Rest), Sum is Rest + M.
    survive :- catch(down(0, _), error(resource_error(What), _), true), write(What).
    survive_often :- forall(between(1, 40, _), catch(down(0, _), error(resource_error(_), _), true)), write(done).
    chatter :- write(line), nl, chatter.
";

/// Runs shell scripts in which `prolog GOAL` is the program, first interpreted and then compiled.
fn in_each_way(check: impl Fn(&dyn Fn(&str) -> Ended)) {
    let project = Project::of(&[("limits.pl", PROGRAM)]);
    assert_eq!(project.ferrolog(&["build", "limits.pl"]), Ended::well(""));
    for way in [r#""$0" run limits.pl --"#, "./limits"] {
        check(&|script| {
            let script = format!("prolog() {{ {way} \"$1\"; }}; {script}");
            let arguments = ["-c", &script, env!("CARGO_BIN_EXE_ferrolog")];
            Ended::of(Command::new("sh").args(arguments).current_dir(project.path(".")))
        });
    }
}

#[track_caller]
fn assert_complains(ended: Ended, status: i32, cause: &str) {
    assert!(ended.status == Some(status) && ended.stderr.contains(cause), "{ended:?}");
}

#[test]
fn the_environment_limits_memory() {
    in_each_way(|shell| {
        let limited =
            |limit: &str, goal: &str| shell(&format!("export FERROLOG_MEMORY_LIMIT={limit}; prolog '{goal}'"));
        assert_eq!(limited("4m", "survive, survive"), Ended::well("memorymemory"));
        assert_eq!(limited("4m", "survive_often"), Ended::well("done"));
        assert_eq!(limited("4m", "current_prolog_flag(stack_limit, L), write(L)"), Ended::well("4194304"));
        assert_complains(limited("4m", "down(0, _)"), 2, "out of memory (the limit is 4 MB");
        assert_complains(limited("lots", "true"), 1, "FERROLOG_MEMORY_LIMIT is `lots`");
    });
}

#[test]
#[cfg(target_os = "linux")]
fn rationed_address_space_lowers_the_limit() {
    in_each_way(|shell| {
        assert_eq!(shell("ulimit -v 2000000; prolog 'write(started)'"), Ended::well("started"));
        assert_eq!(shell("ulimit -v 450000; prolog survive"), Ended::well("memory"));
        assert_complains(shell("ulimit -v 150000; prolog true"), 1, "cannot reserve memory");
    });
}

#[test]
#[cfg(target_os = "linux")]
fn output_is_written_or_its_loss_is_told() {
    in_each_way(|shell| {
        let piped = shell("{ prolog chatter; echo $? >status; } | head -n 1; cat status");
        assert_eq!(piped, Ended::well("line\n141\n"));
        assert_complains(shell("prolog chatter >/dev/full"), 2, "No space left");
        assert_complains(shell("prolog 'write(a)' >/dev/full"), 1, "No space left");
        assert_complains(shell(r#"prolog 'open("/dev/full", write, S), write(S, a)'"#), 1, "No space left");
        for (ending, status) in [("true", 0), ("fail", 1), ("throw(up)", 2), ("halt(5)", 5), ("down(0, _)", 2)] {
            let goal = format!("write(out), open(file, write, S), write(S, kept), {ending}");
            let ended = shell(&format!("export FERROLOG_MEMORY_LIMIT=4m; prolog '{goal}'; echo $?; cat file; rm file"));
            assert_eq!(ended.stdout, format!("out{status}\nkept"), "{ending}");
        }
    });
}
