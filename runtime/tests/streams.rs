//! The standard streams, as a host replaces them and as they fail.

use std::io;
use std::io::{ErrorKind, Read, Write};
use std::sync::{Arc, Mutex};

use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::load::{consult_text, parse_goal};
use ferrolog_runtime::messages::describe_exception;
use ferrolog_runtime::stream::Streams;
use ferrolog_runtime::{Machine, Options, Solved, Stop, new_machine};

/// One log for several streams, which shows the order of what passes through them.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<String>>);

impl Log {
    fn text(&self) -> String {
        self.0.lock().unwrap().clone()
    }
}

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        *self.0.lock().unwrap() += &format!("[{}]", String::from_utf8_lossy(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Gives one piece for each read, and logs it.
struct Typist(Log, std::slice::Iter<'static, &'static [u8]>);

impl Read for Typist {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        *self.0.0.lock().unwrap() += "<read>";
        self.1.next().copied().unwrap_or_default().read(buffer)
    }
}

struct Failing(ErrorKind);

impl Write for Failing {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(self.0.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn machine(log: &Log, input: &'static [&'static [u8]]) -> Box<Machine> {
    let mut m =
        new_machine(&Options { memory_limit: 16 << 20, ..Options::default() }, &ferrolog_runtime::INTERPRETER).unwrap();
    Streams::of_mut(&mut m).set_standard_input(Box::new(Typist(log.clone(), input.iter())));
    Streams::of_mut(&mut m).set_standard_output(Box::new(log.clone()));
    Streams::of_mut(&mut m).set_standard_error(Box::new(log.clone()));
    m
}

fn run(m: &mut Machine, text: &str) -> Solved {
    let goal = parse_goal(m, text).unwrap();
    m.once(goal, ModuleId::USER)
}

fn complaint(m: &mut Machine, text: &str) -> String {
    let Err(Stop::Throw(ball)) = run(m, text) else { panic!("{text} raises nothing") };
    describe_exception(m, ball)
}

#[test]
fn output_is_held_until_input_or_an_error_or_the_end() {
    let log = Log::default();
    let mut m = machine(&log, &[b"a. b.\n"]);
    let goal = "write(x), nl, read(A), write(A), read(B), write(B), write(user_error, oops), write(last)";
    std::thread::spawn(move || assert!(run(&mut m, goal).unwrap())).join().unwrap();
    assert_eq!(log.text(), "[x\n]<read>[ab][oops][last]");
}

#[test]
fn input_may_arrive_in_any_pieces() {
    let log = Log::default();
    let mut m = machine(&log, &[b"f('a.", b" \xc3", b"\xa9', 1.", b"5).", b"\n\xff\xe2\x82"]);
    assert!(run(&mut m, r#"read(f('a. é', 1.5)), read_string(user_input, _, "\n\xff\\xe2\\x82\")"#).unwrap());
}

#[test]
fn a_closed_pipe_halts_quietly() {
    let log = Log::default();
    let mut m = machine(&log, &[]);
    Streams::of_mut(&mut m).set_standard_output(Box::new(Failing(ErrorKind::BrokenPipe)));
    assert!(matches!(run(&mut m, "repeat, catch(writeln(y), _, true), fail"), Err(Stop::Halt(141))));
    assert_eq!(log.text(), "");
}

#[test]
fn a_full_disk_is_an_error() {
    let mut m = machine(&Log::default(), &[]);
    Streams::of_mut(&mut m).set_standard_output(Box::new(Failing(ErrorKind::StorageFull)));
    assert_eq!(
        complaint(&mut m, "write(a), flush_output"),
        "I/O error in flush_output/0: cannot write user_output (no storage space)"
    );
    assert!(run(&mut m, "write(a)").unwrap());
    assert_eq!(Streams::of_mut(&mut m).flush_all().unwrap_err().kind(), ErrorKind::StorageFull);
}

#[test]
fn endless_text_meets_the_memory_limit() {
    let mut m = machine(&Log::default(), &[]);
    Streams::of_mut(&mut m).set_standard_input(Box::new(io::repeat(b'a')));
    for goal in
        ["read_line_to_string(user_input, _)", "format(atom(_), '~99999999999999999999c', [0'a])", "tab(1 << 50)"]
    {
        assert!(complaint(&mut m, goal).contains("out of memory"), "{goal}");
    }
}

#[test]
fn a_grammar_reads_more_than_memory_holds() {
    let mut m = machine(&Log::default(), &[]);
    m.set_memory_limit(8 << 20);
    Streams::of_mut(&mut m).set_standard_input(Box::new(io::repeat(b'a').take(1 << 20)));
    consult_text(&mut m, "all", "all --> [_], !, all. all --> [].".to_owned(), ModuleId::USER).unwrap();
    assert!(run(&mut m, "phrase_from_stream(all, user_input)").unwrap());
}
