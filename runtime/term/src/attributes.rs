//! The attributes of a variable: a chain `att(Module, Value, More)` that ends in `[]`.

use crate::atom::Atom;
use crate::names;
use crate::term::Term;

/// The modules and values of a chain of attributes.
pub fn attribute_links(mut chain: Term) -> impl Iterator<Item = (Term, Term)> {
    std::iter::from_fn(move || {
        let [module, value, more] = chain.deref().as_struct(names::ATT)?;
        chain = more;
        Some((module.deref(), value))
    })
}

impl Term {
    /// The value of an attribute, if this is a variable that has it.
    #[inline]
    pub fn attribute(self, module: Atom) -> Option<Term> {
        attribute_links(self.attributes()?).find(|&(name, _)| name == module.into()).map(|(_, value)| value.deref())
    }
}
