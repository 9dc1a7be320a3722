//! The built-in predicates of the solver. Those whose names start with `$fd_` serve the libraries.

use ferrolog_engine::arithmetic::Comparison;
use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_solver::Kind;
use ferrolog_term::{Solved, Term, names};

use crate::expression::compare;
use crate::{formula, labeling, post, post_as, reflection, unified};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::semidet("#=(?,?)", |m, a| compare(m, Comparison::Equal, a[0], a[1])).does(Effects::SUSPENDS),
    Builtin::semidet("#\\=(?,?)", |m, a| compare(m, Comparison::Unequal, a[0], a[1])).does(Effects::SUSPENDS),
    Builtin::semidet("#<(?,?)", |m, a| compare(m, Comparison::Less, a[0], a[1])).does(Effects::SUSPENDS),
    Builtin::semidet("#>(?,?)", |m, a| compare(m, Comparison::Greater, a[0], a[1])).does(Effects::SUSPENDS),
    Builtin::semidet("#=<(?,?)", |m, a| compare(m, Comparison::AtMost, a[0], a[1])).does(Effects::SUSPENDS),
    Builtin::semidet("#>=(?,?)", |m, a| compare(m, Comparison::AtLeast, a[0], a[1])).does(Effects::SUSPENDS),
    Builtin::semidet("#=#(?,?)", |m, a| compare(m, Comparison::Equal, a[0], a[1])).does(Effects::SUSPENDS),
    Builtin::semidet("#\\=#(?,?)", |m, a| compare(m, Comparison::Unequal, a[0], a[1])).does(Effects::SUSPENDS),
    Builtin::semidet("#<#(?,?)", |m, a| compare(m, Comparison::Less, a[0], a[1])).does(Effects::SUSPENDS),
    Builtin::semidet("#>#(?,?)", |m, a| compare(m, Comparison::Greater, a[0], a[1])).does(Effects::SUSPENDS),
    Builtin::semidet("#=<#(?,?)", |m, a| compare(m, Comparison::AtMost, a[0], a[1])).does(Effects::SUSPENDS),
    Builtin::semidet("#>=#(?,?)", |m, a| compare(m, Comparison::AtLeast, a[0], a[1])).does(Effects::SUSPENDS),
    Builtin::semidet("#\\(?)", |m, a| formula::connective(m, names::FD_NOT, a)).does(Effects::SUSPENDS),
    Builtin::semidet("#\\(?,?)", |m, a| formula::connective(m, names::FD_NOT, a)).does(Effects::SUSPENDS),
    Builtin::semidet("#/\\(?,?)", |m, a| formula::connective(m, names::FD_AND, a)).does(Effects::SUSPENDS),
    Builtin::semidet("#\\/(?,?)", |m, a| formula::connective(m, names::FD_OR, a)).does(Effects::SUSPENDS),
    Builtin::semidet("#==>(?,?)", |m, a| formula::connective(m, names::FD_IMPLIES, a)).does(Effects::SUSPENDS),
    Builtin::semidet("#<==(?,?)", |m, a| formula::connective(m, names::FD_IMPLIED, a)).does(Effects::SUSPENDS),
    Builtin::semidet("#<==>(?,?)", |m, a| formula::connective(m, names::FD_EQUIVALENT, a)).does(Effects::SUSPENDS),
    Builtin::semidet("#<=>(?,?)", |m, a| formula::connective(m, names::FD_EQUIVALENT, a)).does(Effects::SUSPENDS),
    Builtin::semidet("##(?,?)", |m, a| formula::connective(m, names::FD_NOT, a)).does(Effects::SUSPENDS),
    Builtin::semidet("#\\<=>(?,?)", |m, a| formula::connective(m, names::FD_NOT, a)).does(Effects::SUSPENDS),
    Builtin::semidet("#\\/\\(?,?)", |m, a| formula::connective(m, names::GNU_NAND, a)).does(Effects::SUSPENDS),
    Builtin::semidet("#\\\\/(?,?)", |m, a| formula::connective(m, names::GNU_NOR, a)).does(Effects::SUSPENDS),
    Builtin::semidet("#\\==>(?,?)", |m, a| formula::connective(m, names::GNU_NOT_IMPLIES, a)).does(Effects::SUSPENDS),
    Builtin::semidet("fd_domain(?,+,+)", |m, a| post(m, |s| s.post_interval(a[0], a[1], a[2]))).does(Effects::SUSPENDS),
    Builtin::semidet("fd_domain(?,+)", |m, a| post(m, |s| s.post_values(a[0], a[1]))).does(Effects::SUSPENDS),
    Builtin::semidet("fd_all_different(+)", |m, a| post(m, |s| s.post_on_list(Kind::AllDifferent, a[0])))
        .does(Effects::SUSPENDS),
    Builtin::semidet("fd_element(?,+,?)", |m, a| post(m, |s| s.post_element_of_integers(a[0], a[1], a[2])))
        .does(Effects::SUSPENDS),
    Builtin::semidet("fd_element_var(?,+,?)", |m, a| post(m, |s| s.post_element(a[0], a[1], a[2])))
        .does(Effects::SUSPENDS),
    Builtin::semidet("fd_exactly(?,+,+)", |m, a| post(m, |s| s.post_exactly(a[0], a[1], a[2]))).does(Effects::SUSPENDS),
    Builtin::semidet("fd_atmost(+,+,+)", |m, a| post(m, |s| s.post_at_most(a[0], a[1], a[2]))).does(Effects::SUSPENDS),
    Builtin::semidet("fd_atleast(+,+,+)", |m, a| post(m, |s| s.post_at_least(a[0], a[1], a[2])))
        .does(Effects::SUSPENDS),
    Builtin::semidet("fd_cardinality(+,?)", |m, a| post(m, |s| s.post_cardinality(a[0], a[1]))).does(Effects::SUSPENDS),
    Builtin::semidet("fd_at_least_one(+)", |m, a| post(m, |s| s.post_one(a[0], Comparison::AtLeast)))
        .does(Effects::SUSPENDS),
    Builtin::semidet("fd_at_most_one(+)", |m, a| post(m, |s| s.post_one(a[0], Comparison::AtMost)))
        .does(Effects::SUSPENDS),
    Builtin::semidet("fd_only_one(+)", |m, a| post(m, |s| s.post_one(a[0], Comparison::Equal))).does(Effects::SUSPENDS),
    Builtin::control("fd_labeling(?)", labeling::leftmost).does(Effects::SUSPENDS),
    Builtin::control("fd_labelingff(?)", labeling::first_fail).does(Effects::SUSPENDS),
    Builtin::semidet("fd_var(@)", |_, a| Ok(a[0].attribute(names::FD).is_some())).pure(),
    Builtin::det("fd_vector_max(-)", reflection::vector_max).does(Effects::READS_STATE),
    Builtin::det("fd_set_vector_max(+)", reflection::set_vector_max).does(Effects::STATE),
    Builtin::semidet("$fd_in(?,+)", |m, a| post_as(m, "in", 2, |s| s.post_membership(a[0], a[1])))
        .does(Effects::SUSPENDS),
    Builtin::semidet("$fd_ins(+,+)", |m, a| post_as(m, "ins", 2, |s| s.post_domain(a[0], a[1])))
        .does(Effects::SUSPENDS),
    Builtin::semidet("$fd_different(+)", |m, a| post_on_list(m, "all_different", Kind::AllDifferent, a[0]))
        .does(Effects::SUSPENDS),
    Builtin::semidet("$fd_distinct(+)", |m, a| post_on_list(m, "all_distinct", Kind::AllDistinct, a[0]))
        .does(Effects::SUSPENDS),
    Builtin::semidet("$fd_circuit(+)", |m, a| post_on_list(m, "circuit", Kind::Circuit, a[0])).does(Effects::SUSPENDS),
    Builtin::semidet("$fd_element(?,+,?)", |m, a| post_as(m, "element", 3, |s| s.post_element(a[0], a[1], a[2])))
        .does(Effects::SUSPENDS),
    Builtin::semidet("$fd_tuples_in(+,+)", |m, a| post_as(m, "tuples_in", 2, |s| s.post_tuples(a[0], a[1])))
        .does(Effects::SUSPENDS),
    Builtin::semidet("$fd_cumulative(+,+)", |m, a| post_as(m, "cumulative", 2, |s| s.post_cumulative(a[0], a[1])))
        .does(Effects::SUSPENDS),
    Builtin::control("$fd_label(+,+,+,+,+)", labeling::with_options).does(Effects::SUSPENDS),
    Builtin::det("$fd_finite(+)", |m, a| post_as(m, "labeling", 2, |s| s.expect_finite(a[0]))).pure(),
    Builtin::det("$fd_bounds(@,-,-)", reflection::bounds).pure(),
    Builtin::det("$fd_size(@,-)", reflection::size).pure(),
    Builtin::det("$fd_degree(@,-)", reflection::degree).pure(),
    Builtin::det("$fd_dom(@,-)", reflection::domain).pure(),
    Builtin::det("$fd_normal_domain(+,-)", reflection::normal_domain).pure(),
    Builtin::det("$fd_goals(@,?,?)", reflection::goals).pure(),
    Builtin::semidet("$fd_unified(+,?)", |m, a| unified(m, a[0], a[1])).does(Effects::SUSPENDS),
];

fn post_on_list(m: &mut Machine, name: &str, kind: Kind, list: Term) -> Solved {
    post_as(m, name, 1, |cx| cx.post_on_list(kind, list))
}
