//! Takes any bytes as a source file, as a term, and as a template for `format/3`. None may panic, and a term that can be
//! read must read back from what is written for it. Nothing from the input is ever called.

#![no_main]

use std::cell::RefCell;
use std::sync::Arc;

use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::reader::{Diagnostic, Operators, Source, Syntax, decode_source, read_clause};
use ferrolog_runtime::{Machine, Options};

const PROPERTIES: &str = r#"
    assertz((holds(Text) :- reads_back(Text), \+ ( values(Values), formats(Text, Values), fail ))),
    assertz((reads_back(Text) :-
        (   catch(term_string(Term, Text), error(_, _), fail)
        ->  forall(( Ignore = false ; Ignore = true ),
                   ( format(string(Written), '~W', [Term, [quoted(true), ignore_ops(Ignore)]]),
                     term_string(Again, Written),
                     Again =@= Term ))
        ;   true
        ))),
    assertz((formats(Text, Values) :- catch(format(string(_), Text, Values), error(_, _), true))),
    assertz(values([3, -12345678901234567890123, 'é b'])),
    assertz(values([-1.5e-7, "text", [104, 105]])),
    assertz(values([- (1) - [_|a], [max_depth(2)], 1.0Inf]))
"#;

fn machine() -> Box<Machine> {
    let mut m = Machine::new(&Options { memory_limit: 1 << 20, ..Options::default() }).unwrap();
    let definitions = m.read_goal(PROPERTIES).unwrap();
    assert!(matches!(m.once(definitions, ModuleId::USER), Ok(true)));
    m
}

fn read_as_source(text: &str, syntax: Syntax) {
    let (source, operators, mut offset) = (Arc::new(Source::new("input", text)), Operators::swi(), 0);
    while let Some(clause) = read_clause(text, &mut offset, &operators, syntax) {
        if let Err(error) = clause {
            assert!(!Diagnostic::syntax(source.clone(), &error).to_string().is_empty());
        }
    }
}

thread_local!(static MACHINE: RefCell<Box<Machine>> = RefCell::new(machine()));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = decode_source(bytes) else { return };
    [Syntax::default(), Syntax::iso()].into_iter().for_each(|syntax| read_as_source(&text, syntax));
    MACHINE.with_borrow_mut(|m| {
        let (checkpoint, string) = (m.checkpoint(), m.string(&text));
        let goal = m.term("holds", &[string]);
        assert!(matches!(m.once(goal, ModuleId::USER), Ok(true)), "{text:?} does not read back");
        m.roll_back(checkpoint);
    });
});
