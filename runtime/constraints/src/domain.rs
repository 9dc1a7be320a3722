//! Domains as terms, such as `inf..0\/2\/5..9`, and giving variables domains.

use ferrolog_solver::{INFINITY, Set};
use ferrolog_term::{Heap, Term, names};

use crate::{Posted, SolverContext, Steps};

/// A bound as a term. An infinity on its own side is `inf` or `sup`.
pub(crate) fn bound_term(heap: &mut Heap, bound: i64, infinity: i64) -> Term {
    match bound {
        _ if bound != infinity => heap.integer(bound),
        INFINITY => names::SUP.into(),
        _ => names::INF.into(),
    }
}

/// The term for some ascending ranges. Within a union, a range of one value is written as that value.
pub(crate) fn domain_term(heap: &mut Heap, ranges: &[(i64, i64)]) -> Term {
    let mut union = None;
    for &(low, high) in if ranges.is_empty() { &[(1, 0)] } else { ranges } {
        let ends = [bound_term(heap, low, -INFINITY), bound_term(heap, high, INFINITY)];
        let range = if ends[0] == ends[1] && ranges.len() > 1 { ends[0] } else { heap.structure(names::RANGE, ends) };
        union = Some(union.map_or(range, |earlier| heap.structure(names::UNION, [earlier, range])));
    }
    union.expect("there is a range")
}

impl SolverContext<'_> {
    /// The set that a domain stands for.
    pub(crate) fn parse_domain(&mut self, domain: Term) -> Posted<Set> {
        enum Piece {
            Read(Term),
            /// Replaces the ranges from this position on by their complement.
            Complement(usize),
        }
        let (mut waiting, mut ranges, mut steps) = (vec![Piece::Read(domain)], Vec::new(), Steps::default());
        while let Some(step) = waiting.pop() {
            let part = match step {
                Piece::Read(_) if steps.find_cycle(self.m, &[domain]) => Term::NIL,
                Piece::Read(part) => part.deref(),
                Piece::Complement(start) => {
                    let set: Set = ranges.drain(start..).collect();
                    ranges.extend(set.complement().ranges());
                    continue;
                }
            };
            if let Some([a, b]) = part.as_struct(names::UNION) {
                waiting.extend([Piece::Read(b), Piece::Read(a)]);
            } else if let Some([inner]) = part.as_struct(names::BACKSLASH) {
                waiting.extend([Piece::Complement(ranges.len()), Piece::Read(inner)]);
            } else if let Some([low, high]) = part.as_struct(names::RANGE) {
                ranges.push((self.parse_bound(low, -INFINITY, domain)?, self.parse_bound(high, INFINITY, domain)?));
            } else {
                let value = self.parse_value(part, domain)?;
                ranges.push((value, value));
            }
        }
        Ok(ranges.into_iter().collect())
    }

    /// The inverse of [`bound_term`].
    fn parse_bound(&mut self, bound: Term, infinity: i64, domain: Term) -> Posted<i64> {
        match bound.deref() {
            bound if bound == bound_term(self.m, infinity, infinity) => Ok(infinity),
            bound if bound.as_i64() == Some(-infinity) => Ok(-infinity),
            bound => self.parse_value(bound, domain),
        }
    }

    fn parse_value(&mut self, value: Term, domain: Term) -> Posted<i64> {
        if value.is_integer() || value.is_var() {
            self.small_integer(value)
        } else {
            Err(self.m.domain_error("clpfd_domain", domain).into())
        }
    }

    /// Confines each of a list of variables and integers to a set.
    fn restrict_all(&mut self, list: Term, set: &Set) -> Posted {
        for item in self.m.expect_list(list)? {
            let var = self.var(item)?;
            self.store.solver.domains.restrict(var, set)?;
        }
        Ok(())
    }

    /// GNU Prolog takes one variable or integer in place of a list.
    pub(crate) fn as_list(&mut self, items: Term) -> Term {
        if items.is_var() || items.is_integer() { self.m.cons(items, Term::NIL) } else { items }
    }

    /// `in/2`.
    pub(crate) fn post_membership(&mut self, item: Term, domain: Term) -> Posted {
        let (set, var) = (self.parse_domain(domain)?, self.var(item)?);
        Ok(self.store.solver.domains.restrict(var, &set)?)
    }

    /// `ins/2`.
    pub(crate) fn post_domain(&mut self, list: Term, domain: Term) -> Posted {
        let set = self.parse_domain(domain)?;
        self.restrict_all(list, &set)
    }

    /// `fd_domain/3`.
    pub(crate) fn post_interval(&mut self, items: Term, low: Term, high: Term) -> Posted {
        let range = (self.small_integer(low)?, self.small_integer(high)?);
        let list = self.as_list(items);
        self.restrict_all(list, &Set::from_iter([range]))
    }

    /// `fd_domain/2`.
    pub(crate) fn post_values(&mut self, items: Term, values: Term) -> Posted {
        let values = self.m.expect_list(values)?;
        let set = values.map(|value| self.small_integer(value).map(|value| (value, value))).collect::<Posted<Set>>()?;
        let list = self.as_list(items);
        self.restrict_all(list, &set)
    }
}
