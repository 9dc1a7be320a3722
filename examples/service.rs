//! An authorisation service. Its policy is compiled, each tenant supplies rules as text, and eight threads serve requests
//! while those rules are replaced.
//!
//! `cargo run --release --example service -- 1000000 10000` serves so many requests, with so many reloads, and shows the
//! memory that the process has after each tenth.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use ferrolog::{Atom, Engine, Error, FromTerm, Pool, Term, ToTerm};

const THREADS: usize = 8;
const TENANTS: usize = 4;

#[derive(ToTerm)]
struct User {
    name: String,
    role: Role,
    banned: bool,
}

#[derive(ToTerm, Clone, Copy, PartialEq)]
enum Role {
    Guest,
    Member,
    Admin,
}

#[derive(ToTerm)]
enum Action {
    Read(String),
    Write(String),
}

#[derive(FromTerm, PartialEq, Debug)]
enum Decision {
    Allow,
    Deny(Atom),
}

ferrolog::prolog! {
    static POLICY;

    // A tenant's rules add to these.
    :- multifile allow/2, deny/3.
    // The service supplies these for each request.
    :- dynamic owner/2, hour/1.

    :- pred decide(User::in, Action::in, Decision::out) is det.
    decide(User, Action, Decision) :-
        (   User = user(_, _, true) -> Decision = deny(banned)
        ;   deny(User, Action, Reason) -> Decision = deny(Reason)
        ;   ( User = user(_, admin, _) ; allow(User, Action) ) -> Decision = allow
        ;   Decision = deny(no_rule)
        ).
}

/// The rules of a tenant, whose office closes at some hour. Each version has names of its own.
fn rules(version: usize, closing: usize) -> String {
    format!(
        "allow(user(_, member, _), read(_)).
         allow(user(Name, _, _), write(Page)) :- owner(Page, Name).
         deny(_, write(_), closed) :- is_late_{version}.
         is_late_{version} :- hour(Hour), Hour >= {closing}."
    )
}

fn closing(tenant: usize) -> usize {
    16 + tenant
}

/// Makes up a request, and checks its decision against the same policy in Rust.
fn serve(pools: &[Pool], owners: &HashMap<String, String>, number: usize) -> Result<(), Error> {
    let (tenant, hour, page) = (number % TENANTS, number % 23, format!("page {}", number % 5));
    let role = [Role::Guest, Role::Member, Role::Admin][number % 3];
    let user = User { name: format!("user {}", number % 7), role, banned: number.is_multiple_of(31) };
    let writes = number % 11 < 5;
    let expected = match writes {
        _ if user.banned => Decision::Deny("banned".into()),
        true if hour >= closing(tenant) => Decision::Deny("closed".into()),
        true if role == Role::Admin || owners[&page] == user.name => Decision::Allow,
        false if role != Role::Guest => Decision::Allow,
        _ => Decision::Deny("no_rule".into()),
    };

    let mut request = pools[tenant].request()?;
    request.assert(Term::compound("hour", [hour.to_term()]))?;
    request.define_each("owner", |page: String| Ok(owners.get(&page)))?;
    let action = if writes { Action::Write(page) } else { Action::Read(page) };
    assert_eq!(request.decide(&user, &action)?, expected);
    Ok(())
}

/// The resident memory of this process, where the system tells it.
fn memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or("unknown").trim().to_owned()
}

fn main() -> Result<(), Error> {
    let mut counts = std::env::args().skip(1).filter_map(|argument| argument.parse().ok());
    let (requests, reloads): (usize, usize) = (counts.next().unwrap_or(2000), counts.next().unwrap_or(20));
    let owners: HashMap<String, String> = (0..5).map(|n| (format!("page {n}"), format!("user {n}"))).collect();

    let make = || Engine::builder().program(POLICY).memory_limit(2 << 20).time_limit(Duration::from_secs(10)).build();
    let pools = (0..TENANTS).map(|_| Pool::new(make)).collect::<Result<Vec<_>, _>>()?;
    for (tenant, pool) in pools.iter().enumerate() {
        pool.load_rules("tenant", &rules(0, closing(tenant)))?;
    }
    for refused in ["decide(_, _, allow).", ":- shell(true).", "allow(_, _). deny(_, _, typo) :- is_lte."] {
        assert!(pools[0].load_rules("tenant", refused).is_err());
    }

    let next = AtomicUsize::new(1);
    let work = || {
        for number in std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&number| number <= requests) {
            serve(&pools, &owners, number)?;
            let version = number * reloads / requests;
            if version != (number - 1) * reloads / requests {
                pools[version % TENANTS].load_rules("tenant", &rules(version, closing(version % TENANTS)))?;
            }
            if number.is_multiple_of(requests.div_ceil(10)) {
                println!("{number} requests, {version} reloads: {}", memory());
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..THREADS).map(|_| scope.spawn(work)).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("no thread panics"))
    })
}
