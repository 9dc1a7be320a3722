//! Which tabled calls are evaluated bottom-up, and that their answers are those of SLG resolution.

use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::load::{Loader, consult_text, read_goal};
use ferrolog_runtime::write::quoted;
use ferrolog_runtime::{INTERPRETER, Machine, Options, Stop, datalog, new_machine};

const GRAPH: &str = "
    :- dynamic edge/2.
    edge(a, b). edge(b, c). edge(c, a). edge(c, d). edge(e, e).
    cost(1, 2). cost(2, 5). cost(5, 3).
";
const LEFT: &str = ":- table p/2. p(X, Y) :- edge(X, Y). p(X, Z) :- p(X, Y), edge(Y, Z).";
const RIGHT: &str = ":- table p/2. p(X, Y) :- edge(X, Y). p(X, Z) :- edge(X, Y), p(Y, Z).";
const DOUBLE: &str = ":- table p/2. p(X, Y) :- edge(X, Y). p(X, Z) :- p(X, Y), p(Y, Z).";

struct Session(Box<Machine>);

impl Session {
    fn new(text: &str, threshold: Option<usize>) -> Session {
        let mut m = new_machine(&Options::default(), &INTERPRETER).unwrap();
        threshold.into_iter().for_each(|threshold| datalog::set_threshold(&mut m, threshold));
        consult_text(&mut m, "test.pl", format!("{text}\n"), ModuleId::USER).unwrap();
        assert_eq!((Loader::of(&m).syntax_errors, Loader::of(&m).errors), (0, 0), "{text}");
        Session(m)
    }

    /// The solutions of a goal, sorted with any duplicates, or its error.
    fn answers(&mut self, goal: &str) -> String {
        let m = &mut *self.0;
        let query =
            read_goal(m, &format!("Goal = ({goal}), findall(Goal, Goal, Found), msort(Found, Sorted)")).unwrap();
        let sorted = *m.variables(query).last().unwrap();
        match m.once(query, ModuleId::USER) {
            Ok(_) => {
                let variables = m.variables(sorted);
                let anonymous = m.atom("_");
                variables.into_iter().for_each(|variable| _ = m.unify(variable, anonymous));
                quoted(m, sorted)
            }
            Err(Stop::Throw(ball)) => quoted(m, ball.deref().arguments().next().unwrap_or(ball)),
            Err(_) => panic!("{goal} has halted"),
        }
    }

    /// How many calls a goal has evaluated bottom-up, and its answers.
    fn run(&mut self, goal: &str) -> (u64, String) {
        let before = datalog::evaluations(&self.0);
        let answers = self.answers(goal);
        (datalog::evaluations(&self.0) - before, answers)
    }

    fn explain(&mut self, goal: &str) -> String {
        let functor = read_goal(&mut self.0, goal).unwrap().functor().unwrap();
        let predicate = self.0.database.find(ModuleId::USER, functor).unwrap();
        datalog::explain(&mut self.0, predicate)
    }
}

/// Runs the goals in turn both ways, and returns how many calls each has evaluated bottom-up.
#[track_caller]
fn evaluations<const N: usize>(rules: &str, goals: [&str; N]) -> [u64; N] {
    let text = format!("{GRAPH} {rules}");
    let (mut bottom_up, mut resolution) = (Session::new(&text, Some(0)), Session::new(&text, Some(usize::MAX)));
    goals.map(|goal| {
        let (count, answers) = bottom_up.run(goal);
        assert_eq!(answers, resolution.answers(goal), "{goal} of {rules}");
        count
    })
}

/// How many calls are evaluated bottom-up for `p(_, _)`, where `p/2` is tabled.
#[track_caller]
fn open(rules: &str) -> u64 {
    evaluations(&format!(":- table p/2. {rules}"), ["p(_, _)"])[0]
}

#[test]
fn a_closure_is_one_evaluation_however_it_is_written_and_called() {
    for rules in [LEFT, RIGHT, DOUBLE] {
        assert_eq!(evaluations(rules, ["p(a, _)", "p(_, d)", "p(z, _)", "p(_, _)", "p(_, _)"]), [1, 1, 1, 1, 0]);
    }
}

#[test]
fn calls_that_are_ground_or_partly_bound_are_resolved() {
    assert_eq!(evaluations(RIGHT, ["p(a, d)", "p(X, X)", "p(a, f(_))"]), [0, 0, 0]);
}

#[test]
fn rules_may_test_negate_and_compute() {
    assert_eq!(open("p(X, Y) :- edge(X, Z), edge(W, Y), Z = W, X \\== Y, X \\= b, X @< Y."), 1);
    assert_eq!(open("p(X, Y) :- edge(X, Y), \\+ edge(Y, _) ; cost(X, Z), Z > X, Y is Z * 1000000000000."), 1);
    assert_eq!(open("p(X, Y) :- near(X, Y), \\+ near(Y, X). near(X, Y) :- edge(X, Z), edge(Z, Y)."), 1);
    assert_eq!(open(":- table q/1. p(X, Y) :- edge(X, Y), tnot(q(Y)). q(d). q(X) :- edge(X, Y), q(Y)."), 1);
    assert_eq!(open("p(a, 0). p(Y, N) :- p(X, M), M < 7, edge(X, Y), N is M + 1."), 1);
    assert_eq!(open("p(X, Y) :- w(X, Y), Y < 1.5. w(a, 0.5). w(b, 2). w(c, 1)."), 1);
    assert_eq!(evaluations(":- table p/2. p(X, X). p(X, Z) :- edge(X, Y), p(Y, Z).", ["p(a, _)"]), [1]);
}

#[test]
fn facts_may_hold_any_ground_term() {
    let facts = r#"
        :- forall(member(X-Y, [d-f([1, "s"]), f([1, "s"])-1.0e300, 1.0e300-1, 1-1.0, 1.0-"s", "s"-(-1073741825),
                               (-1073741825)-123456789012345678901234567890, (-0.0)-0.0, 0.0-(-1073741824)]),
                  assertz(edge(X, Y))).
    "#;
    assert_eq!(evaluations(&format!("{RIGHT} {facts}"), ["p(_, _)", "p(f([1, \"s\"]), _)", "p(_, \"s\")"]), [1, 1, 1]);
}

#[test]
fn rules_that_are_not_datalog_are_resolved() {
    for rules in [
        "p(X, Y) :- edge(X, Y), !.",
        "p(X, Y) :- edge(X, Y), flag(n, N, N + 1).",
        "p(X, Y) :- ( edge(X, Y) -> true ; cost(X, Y) ).",
        "p(X, f(Y)) :- edge(X, Y).",
        "p(X, _) :- edge(X, _).",
        "p(X, Y) :- X \\== Y, edge(X, Y).",
        "p(X, Y) :- \\+ edge(X, X), edge(X, Y).",
        "p(X, Y) :- cost(X, Z), Y is random(1) + Z.",
        "p(X, Y) :- edge(X, Y), missing(Y).",
        "p(X, Y) :- any(X, Y). any(a, _).",
        "p(X, Y) :- up(X, Y). up(X, Y) :- cost(X, Y). up(X, Z) :- cost(X, Y), up(Y, Z).",
        "p(X, Y) :- edge(X, Y), \\+ p(Y, X).",
        ":- det(one/2). p(X, Y) :- one(X, Y). one(a, b). one(a, c).",
    ] {
        assert_eq!(open(rules), 0, "{rules}");
    }
    assert_eq!(evaluations(":- table p(_, min). p(X, Y) :- edge(X, Y).", ["p(_, _)", "p(c, _)"]), [0, 0]);
}

#[test]
fn arithmetic_that_may_raise_or_never_end_is_left_to_resolution() {
    assert_eq!(open("p(X, Y) :- edge(X, Y), Y > 1."), 0);
    assert_eq!(open("p(X, Y) :- cost(X, Z), Y is 1 // (Z - 5)."), 0);
    assert_eq!(open("p(X, Y) :- cost(X, Z), Y is Z << 70."), 0);
    assert_eq!(open(":- table up/1. p(X, Y) :- cost(X, Y), up(Y). up(9). up(N) :- M is N + 1, up(M)."), 0);
}

#[test]
fn changes_to_facts_and_rules_are_noticed() {
    let fresh = |change| format!("{change}, abolish_all_tables, p(_, _)");
    let changes = [
        "true",
        "assertz(edge(d, e))",
        "retract(edge(a, b))",
        "assertz((edge(X, Y) :- cost(X, Y)))",
        "assertz((edge(x, y) :- flag(n, N, N)))",
        "retract((edge(x, y) :- _))",
        "snapshot((retract(edge(b, c)), abolish_all_tables, \\+ p(b, _)))",
    ];
    let goals = changes.map(fresh);
    assert_eq!(evaluations(LEFT, goals.each_ref().map(String::as_str)), [1, 1, 1, 1, 0, 1, 2]);
}

#[test]
fn a_table_that_is_older_than_its_facts_is_still_used() {
    let rules = format!("{LEFT} :- table q/1. q(Y) :- p(a, Y).");
    assert_eq!(evaluations(&rules, ["p(a, _)", "assertz(edge(d, z)), q(_)", "abolish_all_tables, q(_)"]), [1, 0, 1]);
}

#[test]
fn an_incremental_table_follows_its_facts() {
    let rules = ":- dynamic e/2 as incremental. :- table p/2 as incremental. e(1, 2). p(X, Y) :- e(X, Y).";
    assert_eq!(evaluations(rules, ["p(_, _)", "p(_, _)", "assertz(e(2, 3)), p(_, _)"]), [1, 0, 1]);
}

#[test]
fn calls_that_are_counted_are_resolved() {
    assert_eq!(evaluations(LEFT, ["\\+ \\+ statistics(inferences, _), p(_, _)"]), [0]);
}

/// A session with a chain of so many edges.
fn chain(rules: &str, edges: usize) -> Session {
    Session::new(&format!(":- forall(between(1, {edges}, X), (Y is X + 1, assertz(edge(X, Y)))). {rules}"), None)
}

#[test]
fn few_facts_are_left_to_resolution() {
    let mut session = chain(LEFT, 999);
    assert_eq!(session.run("p(998, _)"), (0, "[p(998,999),p(998,1000)]".into()));
    assert_eq!(session.run("assertz(edge(0, 0)), abolish_all_tables, p(998, _)").0, 1);
}

#[test]
fn calls_that_repeat_each_others_work_go_back_to_shared_tables() {
    let rules = ":- table p/2. p(X, end) :- edge(X, 1001). p(X, Z) :- edge(X, Y), p(Y, Z).";
    let (count, answers) = chain(rules, 1000).run("forall(between(1, 1000, X), (p(X, Y), Y == end))");
    assert!((1..20).contains(&count), "{count}");
    assert_ne!(answers, "[]");
}

#[test]
fn facts_are_not_copied_again_for_each_small_change() {
    let goal = "forall(between(1, 100, X), (assertz(edge(0, X)), abolish_all_tables, p(2000, _)))";
    let (count, _) = chain(LEFT, 2000).run(goal);
    assert!((2..10).contains(&count), "{count}");
}

#[test]
fn a_bound_call_that_would_take_more_work_than_an_open_one_is_answered_from_that() {
    let rules = ":- table p/2. p(X, Y) :- edge(X, Y). p(X, Z) :- edge(Y, W), p(Y, X), p(W, Z), Z < 0.";
    let goal = "set_prolog_flag(table_space, 2000000), p(5, _)";
    assert_eq!(chain(rules, 1000).run(goal), (1, "[(set_prolog_flag(table_space,2000000),p(5,6))]".into()));
}

#[test]
fn limits_end_an_evaluation() {
    let endless = ":- table p/1. p(X) :- edge(X, 2). p(Y) :- p(X), Y is X + 1.";
    let full = chain(endless, 1000).answers("set_prolog_flag(table_space, 100000), p(_)");
    assert_eq!(full, "resource_error(table_space)");
    assert_eq!(chain(endless, 1000).answers("call_with_time_limit(0.05, p(_))"), "time_limit_exceeded");
}

#[test]
fn an_explanation_names_what_is_in_the_way() {
    let explain = |rules: &str| Session::new(&format!("{GRAPH} {rules}"), None).explain("p(_, _)");
    assert_eq!(explain(LEFT), "it is evaluated bottom-up, as Datalog, if its rules read 1000 facts or more");
    assert_eq!(
        explain(":- table p/2. p(X, Y) :- q(X, Y). q(X, Y) :- edge(X, Y), write(X)."),
        "it is not evaluated bottom-up, as q/2 calls write/1"
    );
    assert!(explain(":- table p/2. p(X, X) :- edge(a, b).").ends_with("p/2 leaves a variable of its head unbound"));
}

/// Makes random stratified programs. Predicate `pN` has the arity `ARITIES[N]`, and those of one stratum are a pair.
struct Generator(fastrand::Rng);

const ARITIES: [usize; 6] = [2, 1, 2, 3, 2, 4];
const VARIABLES: [&str; 5] = ["A", "B", "C", "D", "E"];

impl Generator {
    fn constant(&mut self) -> String {
        self.0.u8(0..5).to_string()
    }

    fn pick(&mut self, variables: &[&str]) -> String {
        match self.0.choice(variables).filter(|_| self.0.u8(0..10) > 0) {
            Some(variable) => (*variable).to_owned(),
            None => self.constant(),
        }
    }

    fn call(&mut self, name: &str, arity: usize, variables: &[&str]) -> String {
        format!("{name}({})", Vec::from_iter((0..arity).map(|_| self.pick(variables))).join(", "))
    }

    /// A call of facts or of one of the first so many predicates.
    fn literal(&mut self, predicates: usize, variables: &[&str]) -> String {
        match self.0.usize(0..predicates + 3).checked_sub(3) {
            Some(callee) => self.call(&format!("p{callee}"), ARITIES[callee], variables),
            None if self.0.bool() => self.call("e", 2, variables),
            None => self.call("f", 2, variables),
        }
    }

    fn rule(&mut self, predicate: usize) -> String {
        let (mut goals, mut bound) = (Vec::<String>::new(), Vec::new());
        for _ in 0..self.0.usize(1..5) {
            let [left, right] = [(); 2].map(|()| self.pick(&bound));
            goals.push(match self.0.u8(0..12) {
                0 => format!("\\+ {}", self.literal(predicate / 2 * 2, &[&bound[..], &["_"]].concat())),
                1 => format!("{left} {} {right}", self.0.choice(["<", "\\==", "@>=", "=", "=\\="]).unwrap()),
                2 => format!("{} is ({left} + {right}) mod 5", self.pick(&VARIABLES)),
                _ => self.literal(predicate / 2 * 2 + 2, &VARIABLES),
            });
            bound = VARIABLES.into_iter().filter(|&name| goals.iter().any(|goal| goal.contains(name))).collect();
        }
        format!("{} :- {}.\n", self.call(&format!("p{predicate}"), ARITIES[predicate], &bound), goals.join(", "))
    }

    /// A rule of a predicate of two arguments that is linear, or nearly so.
    fn recursion(&mut self, p: usize) -> String {
        let step = self.0.choice(["e", "f", "p0"]).unwrap();
        let test = self.0.choice(["", "", "", ", A \\== C", ", B < 4", ", \\+ f(B, B)"]).unwrap();
        match self.0.u8(0..5) {
            0 => format!("p{p}(A, C) :- p{p}(A, B), {step}(B, C){test}.\n"),
            1 => format!("p{p}(A, C) :- {step}(A, B), p{p}(B, C){test}.\n"),
            2 => format!("p{p}(A, C) :- p{p}(A, B), p{p}(B, C){test}.\n"),
            3 => format!("p{p}(A, C) :- {step}(A, B), p{p}(B, D), e(D, C){test}.\n"),
            _ => format!("p{p}(A, B) :- p{p}(B, A).\n"),
        }
    }

    fn program(&mut self) -> String {
        let mut text = String::new();
        for name in ["e", "f"] {
            (0..7).for_each(|_| text += &format!("{}.\n", self.call(name, 2, &[])));
        }
        for (predicate, arity) in ARITIES.into_iter().enumerate() {
            text += &format!(":- table p{predicate}/{arity}.\n");
            let is_closure = arity == 2 && self.0.bool();
            if is_closure {
                text += &format!("p{predicate}(A, B) :- {}(A, B).\n", self.0.choice(["e", "f"]).unwrap());
            }
            for _ in 0..self.0.usize(1..4) {
                text += &if is_closure { self.recursion(predicate) } else { self.rule(predicate) };
            }
        }
        text
    }

    fn query(&mut self) -> String {
        let predicate = self.0.usize(0..ARITIES.len());
        let arguments =
            (0..ARITIES[predicate]).map(|_| if self.0.u8(0..3) == 0 { self.constant() } else { "_".into() });
        format!("p{predicate}({})", Vec::from_iter(arguments).join(", "))
    }
}

/// `FERROLOG_PROGRAMS` says how many to try.
#[test]
fn random_programs_have_the_answers_that_resolution_gives() {
    let (mut evaluated, programs) = (0, std::env::var("FERROLOG_PROGRAMS").map_or(100, |count| count.parse().unwrap()));
    for seed in 0..programs {
        let mut generator = Generator(fastrand::Rng::with_seed(seed));
        let text = format!(":- style_check(-singleton).\n{}", generator.program());
        let (mut bottom_up, mut resolution) = (Session::new(&text, Some(0)), Session::new(&text, Some(usize::MAX)));
        for goal in [(); 10].map(|()| generator.query()) {
            let (count, answers) = bottom_up.run(&goal);
            assert_eq!(answers, resolution.answers(&goal), "{goal}, with seed {seed}:\n{text}");
            evaluated += u64::from(count > 0);
        }
    }
    assert!(evaluated > 3 * programs, "only {evaluated} queries were evaluated bottom-up");
}
