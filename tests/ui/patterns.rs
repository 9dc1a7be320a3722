#[derive(ferrolog::ToTerm)]
struct User {
    name: String,
    role: Role,
    banned: bool,
}

#[derive(ferrolog::ToTerm, ferrolog::FromTerm)]
enum Role {
    Guest,
    Admin,
    Deputy(Vec<Self>),
}

ferrolog::prolog! {
    :- pred denied(User::in) is nondet.
    denied(user(_, guest)).
    denied(user(_, amdin, _)).
    denied(user(root, _, _)).
    denied(user("root", deputy([admin, guest, gest|_]), true)).
    denied(User) :- User = user(_, _, Banned), Banned == 1.

    :- pred lowest(list(Role)::out) is det.
    lowest([guest, "admin"]).
    unused :- denied(nobody).
}

ferrolog::prolog!(
    ":- pred known(Role::in) is semidet.
    known(visitor)."
);

ferrolog::prolog! {
    :- pred double(int::in, int::out) is semidet.
    double(N, Twice) :- Twice > 0, Twice is 2 * N.
}

fn main() {}
