//! A machine's part in the process: the signals that it receives, and what it does before the process ends.

use std::ffi::c_int;

use ferrolog_engine::Machine;
use ferrolog_engine::machine::Extension;
use ferrolog_io::stream::Streams;
use ferrolog_platform::signal::{Reaction, Subscription, die_of, ends_process};
use ferrolog_term::AtomMarks;

use crate::io::remove_temporary_files;

/// The signals that a machine has asked for.
#[derive(Default)]
struct Subscribed(Subscription);

impl Extension for Subscribed {
    fn keep_atoms(&self, _: &mut AtomMarks) {}

    fn save(&self) -> Option<Box<dyn Extension>> {
        None
    }
}

/// Sets the reaction to a signal, and has signals go to this machine.
pub(crate) fn react_to_signal(m: &mut Machine, signal: c_int, reaction: Reaction) {
    let receiver = m.signals();
    m.extension::<Subscribed>().0.react(&receiver, signal, reaction);
}

/// Makes this machine the only user of the process's standard input and of the signals that end it.
pub fn take_over_process(m: &mut Machine) {
    Streams::of_mut(m).watch_standard_input();
    let receiver = m.signals();
    m.extension::<Subscribed>().0.delay_endings(&receiver);
}

/// Does what must be done however the process ends: writes out the streams, and removes the temporary files.
pub fn wind_up(m: &mut Machine) -> std::io::Result<()> {
    let flushed = Streams::of_mut(m).close_all();
    remove_temporary_files(m);
    let receiver = m.signals();
    m.extension::<Subscribed>().0.allow_endings(&receiver);
    flushed
}

/// Ends the process, if that is the reaction to a signal that has arrived.
pub(crate) fn end_if_asked_by(m: &mut Machine, signal: c_int) {
    if ends_process(signal) {
        // The status will say that the output may be incomplete.
        let _ = wind_up(m);
        die_of(signal);
    }
}
