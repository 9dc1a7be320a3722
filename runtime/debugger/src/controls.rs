//! The predicates that turn the tracer on and off, and say where it stops.

use ferrolog_engine::database::ModuleId;
use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::messages::{announce, report};
use ferrolog_io::write::quoted;
use ferrolog_loader::{Loader, catalogue, declared_items, library_exports};
use ferrolog_reader::Diagnostic;
use ferrolog_term::{Fallible, Functor, Solved, Stop, Term, names};

use crate::{Port, Ports, SpyPoint, StepMode, Tracer, set_debugging, set_tracing, tracer, untraced};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("trace", |m, _| done(m, |m| set_tracing(m, true))).does(Effects::CHANGES_CODE),
    Builtin::det("notrace", |m, _| done(m, |m| set_tracing(m, false))).does(Effects::CHANGES_CODE),
    Builtin::semidet("notrace(0)", |m, a| untraced(m, |m| m.once(a[0], m.context))).pure(),
    Builtin::semidet("tracing", |m, _| Ok(tracer(m).step_mode != StepMode::Leap)).does(Effects::READS_STATE),
    Builtin::det("debug", |m, _| done(m, |m| set_debugging(m, true))).does(Effects::CHANGES_CODE),
    Builtin::det("nodebug", |m, _| done(m, |m| set_debugging(m, false))).does(Effects::CHANGES_CODE),
    Builtin::det("debugging", |m, _| done(m, describe)).does(Effects::READS_STATE),
    Builtin::det("spy(:)", spy).does(Effects::CHANGES_CODE),
    Builtin::det("nospy(:)", nospy).does(Effects::CHANGES_CODE),
    Builtin::det("nospyall", |m, _| done(m, |m| remove_spy_points(m, |_| true))).does(Effects::CHANGES_CODE),
    Builtin::semidet("leash(+)", |m, a| change_ports(m, a[0], |tracer| &mut tracer.leashed)).does(Effects::STATE),
    Builtin::semidet("visible(+)", |m, a| change_ports(m, a[0], |tracer| &mut tracer.visible)).does(Effects::STATE),
    Builtin::det("abort", |_, _| Err(Stop::Throw(names::ABORTED.into()))).does(Effects::STATE),
];

const PORTS: &[(&str, Ports)] = &[
    ("call", Ports::of(&[Port::Call])),
    ("exit", Ports::of(&[Port::Exit])),
    ("redo", Ports::of(&[Port::Redo])),
    ("fail", Ports::of(&[Port::Fail])),
    ("exception", Ports::of(&[Port::Exception])),
    // SWI-Prolog's optional port, which programs often turn off.
    ("unify", Ports::of(&[])),
];

const GROUPS: &[(&str, Ports)] = &[
    ("all", Ports::ALL),
    ("full", Ports::ALL),
    ("tight", Ports::of(&[Port::Call, Port::Redo, Port::Fail, Port::Exception])),
    ("half", Ports::of(&[Port::Call, Port::Redo])),
    ("loose", Ports::of(&[Port::Call])),
    ("none", Ports::of(&[])),
];

fn done(m: &mut Machine, action: fn(&mut Machine)) -> Solved {
    action(m);
    Ok(true)
}

/// `leash/1` and `visible/1`. `+Ports` adds, `-Ports` removes and `?(Ports)` tests. Without a sign, a port is added
/// and a group replaces the set.
fn change_ports(m: &mut Machine, specs: Term, set: fn(&mut Tracer) -> &mut Ports) -> Solved {
    for (_, spec) in declared_items(m, specs, m.context)? {
        let signed = spec.as_compound().filter(|signed| signed.arity() == 1);
        let word = m.expect_atom(signed.map_or(spec, |signed| signed.arg(0)))?;
        let find =
            |table: &[(&str, Ports)]| table.iter().find(|known| known.0 == m.atoms.name(word)).map(|known| known.1);
        let (port, group) = (find(PORTS), find(GROUPS));
        let Some(Ports(named)) = port.or(group) else { return Err(m.domain_error("port", spec)) };
        let Ports(old) = *set(tracer(m));
        *set(tracer(m)) = Ports(match signed.map(|signed| signed.name()) {
            None if group.is_some() => named,
            None | Some(names::PLUS) => old | named,
            Some(names::MINUS) => old & !named,
            Some(names::QUESTION) if old & named == named => old,
            Some(names::QUESTION) => return Ok(false),
            Some(_) => return Err(m.domain_error("port", spec)),
        });
    }
    Ok(true)
}

/// The spy points that `Name`, `Name/Arity` or a list of those stands for, each with the module that it is named in.
fn spy_points(m: &mut Machine, specs: Term) -> Fallible<Vec<(ModuleId, SpyPoint)>> {
    let items = declared_items(m, specs, m.context)?;
    let point = |(module, spec): (ModuleId, Term)| match spec.as_atom() {
        Some(name) => Ok((module, SpyPoint { name, arity: None })),
        None => m
            .expect_indicator(spec, module)
            .map(|(module, functor)| (module, SpyPoint { name: functor.name(), arity: Some(functor.arity()) })),
    };
    items.into_iter().map(point).collect()
}

fn spelt(m: &Machine, point: SpyPoint) -> String {
    quoted(m, point.name.into()) + &point.arity.map_or_else(String::new, |arity| format!("/{arity}"))
}

fn exists(m: &mut Machine, module: ModuleId, point: SpyPoint) -> Fallible<bool> {
    let database = &m.database;
    if database.predicates().any(|id| point.covers(database.predicate(id).functor) && database.follow(id).is_some()) {
        return Ok(true);
    }
    match point.arity {
        Some(arity) => Ok(m.resolve(module, Functor::new(point.name, arity))?.is_some()),
        None => Ok(catalogue(m).flat_map(library_exports).any(|(name, _)| *name == *m.atoms.name(point.name))),
    }
}

fn spy(m: &mut Machine, arguments: &[Term]) -> Solved {
    for (module, point) in spy_points(m, arguments[0])? {
        // A file may ask for a spy point above the clauses.
        if Loader::of(m).current_file().is_some() || exists(m, module, point)? {
            add_spy_point(m, point);
        } else {
            report(m, &Diagnostic::warning(format!("there is no predicate {} to spy on", spelt(m, point))));
        }
    }
    Ok(true)
}

fn nospy(m: &mut Machine, arguments: &[Term]) -> Solved {
    for (_, named) in spy_points(m, arguments[0])? {
        let agree = |one: Option<usize>| one.zip(named.arity).is_none_or(|(one, other)| one == other);
        remove_spy_points(m, |point| point.name == named.name && agree(point.arity));
    }
    Ok(true)
}

fn describe(m: &mut Machine) {
    announce(m, if m.flags.debug { "% Debug mode is on\n" } else { "% Debug mode is off\n" });
    for point in tracer(m).spy_points.clone() {
        announce(m, &format!("% Spy point on {}\n", spelt(m, point)));
    }
}

pub(crate) fn add_spy_point(m: &mut Machine, point: SpyPoint) {
    if !tracer(m).spy_points.contains(&point) {
        tracer(m).spy_points.push(point);
    }
    announce(m, &format!("% Spy point on {}\n", spelt(m, point)));
    set_debugging(m, true);
}

fn remove_spy_points(m: &mut Machine, doomed: impl Fn(&SpyPoint) -> bool) {
    let removed: Vec<SpyPoint> = tracer(m).spy_points.extract_if(.., |point| doomed(point)).collect();
    for point in removed {
        announce(m, &format!("% Spy point removed from {}\n", spelt(m, point)));
    }
    set_debugging(m, m.flags.debug);
}
