//! JSON. Each built-in takes a *style*, `term` or `dict`, which gives the defaults, and the user's list of options.

mod layout;
mod options;
mod read;
mod scalar;
mod write;

use ferrolog_engine::Builtin;
use ferrolog_engine::effects::Effects;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("$json_read(+,-,+,+)", read::read).does(Effects::READS),
    Builtin::det("$json_write(+,?,+,+)", write::write).does(Effects::WRITES),
    Builtin::det("$json_pieces(?,-,+,+)", write::pieces).does(Effects::READS_STATE),
];
