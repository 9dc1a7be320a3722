//! The terms in which SWI-Prolog departs from the standard: `[]` beside `'[]'`, `'[|]'`, `f()` and blobs.

use super::terms::{Kind, Scope};

pub const SYMBOLS: &[&str] = &["[]", "'[]'", "'[]'", "'[|]'", "f()", "f"];

impl Scope {
    /// A goal that binds `variable` to a blob.
    pub fn blob(&mut self, variable: &str) -> String {
        format!("{}({variable})", self.pick(&["current_output", "trie_new"]))
    }

    /// A goal that makes such a term, takes one apart, or puts some in order.
    pub fn symbol_goal(&mut self) -> String {
        let (symbol, other) = (self.pick(SYMBOLS), self.term());
        let term = if self.chance(40) { self.pick(&[&symbol, "[a]"]) } else { self.variable() };
        let (form, result) = (self.rng.u32(..12), self.result(Kind::Term));
        match form {
            0 | 1 => self.blob(&result),
            2 => format!("blob({term}, {result})"),
            3 => format!("functor({result}, {symbol}, {})", self.pick(&["0", "2"])),
            4 => format!("functor({term}, {result}, _)"),
            5 => format!("{result} =.. ['[|]', {other}, {term}]"),
            6 => format!("{term} =.. {result}"),
            7 => format!("compound_name_arguments({result}, {}, [])", self.pick(&["f", "'[|]'", "[]"])),
            8 => format!("compound_name_arity({term}, {result}, _)"),
            9 => format!("ground({term}), compare({result}, {term}, {})", self.datum(Kind::Term, true)),
            _ => {
                let (blob, sort) = (self.private(), self.pick(&["msort", "sort"]));
                let [first, second] = [(); 2].map(|()| self.datum(Kind::Term, true));
                let list = format!("[{first}, {term}, {blob}, {symbol}, {second}]");
                format!("{}, ground({term}), {sort}({list}, {result})", self.blob(&blob))
            }
        }
    }
}
