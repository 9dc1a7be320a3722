//! Access rules over Rust structs: as a function, and in an engine that is granted exceptions while it runs.

use ferrolog::{Engine, FromTerm, ToTerm};

#[derive(ToTerm)]
enum Role {
    Admin,
    Member { team: &'static str },
}

#[derive(ToTerm)]
struct User {
    name: &'static str,
    role: Role,
}

#[derive(ToTerm)]
struct Document {
    title: &'static str,
    owner: &'static str,
    team: &'static str,
}

#[derive(ToTerm, FromTerm, PartialEq, Debug)]
enum Action {
    Read,
    Write,
    Delete,
}

#[derive(ToTerm)]
struct Grant(&'static str, Action, &'static str);

ferrolog::prolog! {
    static RULES;

    :- pred may(User::in, Action::out, Document::in) is nondet as actions.
    may(user(_, admin), Action, _) :- member(Action, [read, write, delete]).
    may(user(Name, _), write, document(_, Name, _)).
    may(user(_, member(Team)), read, document(_, _, Team)).
    may(user(Name, _), Action, document(Title, _, _)) :- grant(Name, Action, Title).

    :- pred allowed(User::in, Action::in, Document::in) is semidet.
    allowed(User, Action, Document) :- once(may(User, Action, Document)).

    :- dynamic grant/3.
}

fn main() -> Result<(), ferrolog::Error> {
    let plan = Document { title: "plan", owner: "ann", team: "design" };
    let ann = User { name: "ann", role: Role::Member { team: "design" } };
    let bob = User { name: "bob", role: Role::Member { team: "sales" } };
    let root = User { name: "root", role: Role::Admin };
    for user in [&ann, &bob, &root] {
        println!("{} may {:?}", user.name, actions(user, &plan).collect::<Result<Vec<_>, _>>()?);
    }
    assert!(allowed(&ann, &Action::Write, &plan)? && !allowed(&bob, &Action::Read, &plan)?);

    let mut engine = Engine::builder().program(RULES).build()?;
    engine.assert(Grant("bob", Action::Read, "plan"))?;
    let query = engine.query("may(User, Action, Document)").bind("User", &bob).bind("Document", &plan);
    assert_eq!(query.values("Action").collect::<Result<Vec<Action>, _>>()?, [Action::Read]);
    Ok(())
}
