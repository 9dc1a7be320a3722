//! Timing one program under several systems.
//!
//! Each system becomes a [`Contestant`]: commands that are ready to run. A [`Race`] runs each once, to warm it up and
//! to see that all print the same, and then takes them in turn, so that a change in the machine's load falls on all
//! alike. The [`Results`] can be shown as a table, as JSON or as a [`Chart`].
//!
//! Everything happens in child processes, even building: a child's peak memory is never reported as less than its
//! parent's, so this process must stay small.

mod chart;
mod contestant;
mod process;
mod race;
mod results;
pub mod text;

pub use chart::{Bar, Chart, Scale};
pub use contestant::{Contestant, Peer};
pub use race::Race;
pub use results::{Measurement, Results};
