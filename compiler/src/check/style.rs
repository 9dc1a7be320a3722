//! Which warnings the program has switched off. As in SWI-Prolog, a switch lasts to the end of its file.

use ferrolog_runtime::Machine;
use ferrolog_runtime::database::FileId;
use ferrolog_runtime::load::Loader;

use super::Lint;
use crate::written::{CONS, Piece};

/// The names of the warnings that are off, each with its file.
#[derive(Default)]
pub(super) struct Styles(Vec<(Option<FileId>, Box<str>)>);

/// The warning that a goal switches, and whether on. Quintus and GNU Prolog have their own ways to say it.
fn switch(goal: Piece<'_>) -> Vec<(&str, bool)> {
    let arguments = goal.arguments();
    match (goal.functor().map_or("", |(name, _)| name), &arguments[..]) {
        ("style_check", [styles]) => {
            let signed = |style| match (Piece::parts(style, "+"), Piece::parts(style, "-")) {
                (Some([name]), _) => Some((name.atom()?, true)),
                (_, Some([name])) => Some((name.atom()?, false)),
                _ => None,
            };
            styles.operands(&[CONS]).into_iter().filter_map(signed).collect()
        }
        ("no_style_check", &[style]) => match style.atom() {
            Some("single_var") => vec![("singleton", false)],
            Some("all") => vec![("singleton", false), ("discontiguous", false)],
            other => other.map(|name| (name, false)).into_iter().collect(),
        },
        ("set_prolog_flag", &[flag, value]) if flag.atom() == Some("singleton_warning") => {
            vec![("singleton", value.atom() == Some("on"))]
        }
        ("set_prolog_flag", &[flag, value]) if flag.atom() == Some("unknown") => {
            vec![("undefined", value.atom() == Some("error"))]
        }
        _ => Vec::new(),
    }
}

impl Styles {
    /// Takes note of the switches in a directive.
    pub(super) fn obey(&mut self, m: &Machine, directive: Piece<'_>) {
        for (name, is_on) in directive.operands(&[","]).into_iter().flat_map(switch) {
            let style = (Loader::of(m).current_file(), name.into());
            self.0.retain(|other| *other != style);
            if !is_on {
                self.0.push(style);
            }
        }
    }

    pub(super) fn is_on(&self, m: &Machine, lint: Lint) -> bool {
        let is_wanted = match lint {
            Lint::Singleton => m.flags.file.warns_of_singletons && !Loader::of(m).has_hooked_warning(),
            Lint::Discontiguous => m.flags.file.warns_of_discontiguity && !Loader::of(m).has_hooked_warning(),
            Lint::UnboundArithmetic | Lint::UnreachableClause | Lint::Undefined | Lint::LeftRecursion => true,
        };
        is_wanted && !self.0.iter().any(|(file, name)| **name == *lint.code() && *file == Loader::of(m).current_file())
    }
}
