//! Attaching packs.

use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_loader::folders::{Duplicate, PackOptions, attach_installed_packs, attach_pack, attach_packs};
use ferrolog_term::{Fallible, Term};

use crate::options::settings;

const ATTACHING: Effects = Effects::DECLARING.and(Effects::READS_FILES).and(Effects::READS_ENVIRONMENT);

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("attach_packs", |m, _| attach_installed_packs(m).map(|()| true)).does(ATTACHING),
    Builtin::det("attach_packs(+)", |m, a| attach_packs(m, a[0], PackOptions::default()).map(|()| true))
        .does(ATTACHING),
    Builtin::det("attach_packs(+,+)", |m, a| options(m, a[1]).and_then(|it| attach_packs(m, a[0], it)).map(|()| true))
        .does(ATTACHING),
    Builtin::det("pack_attach(+,+)", |m, a| options(m, a[1]).and_then(|it| attach_pack(m, a[0], it)).map(|()| true))
        .does(ATTACHING),
];

fn options(m: &mut Machine, list: Term) -> Fallible<PackOptions> {
    const DUPLICATES: &[(&str, Duplicate)] =
        &[("warning", Duplicate::Warn), ("keep", Duplicate::Keep), ("replace", Duplicate::Replace)];
    let mut options = PackOptions::default();
    // The first of two settings counts.
    for setting in settings(m, list, "pack_option")?.iter().rev() {
        match &*setting.name {
            "duplicate" => options.duplicate = setting.choice(m, DUPLICATES)?,
            "search" => options.is_first = setting.choice(m, &[("first", true), ("last", false)])?,
            _ => setting.unknown(m)?,
        }
    }
    Ok(options)
}
