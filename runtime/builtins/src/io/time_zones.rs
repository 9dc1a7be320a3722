//! The local time zone, for `library(date)`.

use ferrolog_engine::effects::Effects;
use ferrolog_engine::machine::Extension;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::{AtomMarks, Solved, Term, names};
use tz::TimeZone;

use super::environment::variable;

pub(crate) const BUILTINS: &[Builtin] = &[Builtin::det("$local_zone(+,-,-,-)", local_zone).does(Effects::VARIES)];

/// The time zone, with the value of `TZ` that it was found for.
#[derive(Default)]
struct Zone(Option<(Option<String>, TimeZone)>);

impl Extension for Zone {
    fn keep_atoms(&self, _: &mut AtomMarks) {}

    fn save(&self) -> Option<Box<dyn Extension>> {
        None
    }
}

/// The offset, name and daylight saving of the local time at a moment, as a `date/9` term has them.
fn local_zone(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (stamp, setting) = (m.expect_integer(arguments[0])?, variable(m, "TZ")?);
    let known = &mut m.extension::<Zone>().0;
    known.take_if(|(known, _)| *known != setting);
    let (_, zone) = known.get_or_insert_with(|| {
        // As in POSIX, a zone that cannot be found means UTC.
        let zone = TimeZone::from_posix_tz(setting.as_deref().unwrap_or("localtime"));
        (setting, zone.unwrap_or_else(|_| TimeZone::from_posix_tz("UTC0").expect("this is a rule")))
    });
    let time = zone.find_local_time_type(stamp).copied().map_err(|_| m.representation_error("time"))?;
    let summer = if time.is_dst() { names::TRUE } else { names::FALSE };
    let fields = [Term::int((-time.ut_offset()).into()), m.atom(time.time_zone_designation()), summer.into()];
    Ok(arguments[1..].iter().zip(fields).all(|(&argument, field)| m.unify(argument, field)))
}
