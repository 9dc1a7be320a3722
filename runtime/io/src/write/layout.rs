//! Lays a term out as tokens, deciding on notation and parentheses.
//!
//! What remains to be written is a stack of [`Task`]s. So the depth of a term costs no Rust stack, and the writer can
//! pause to have its text drained or to let `portray/1` run.

use std::fmt::Write;

use ferrolog_engine::{Dialect, Machine};
use ferrolog_number::Number;
use ferrolog_reader::chars::{atom_needs_quotes, is_atom_start, is_symbol, is_variable_name};
use ferrolog_reader::{Fixity, Operator, Specifier, Syntax};
use ferrolog_term::text::{append, append_integer};
use ferrolog_term::{Atom, Compound, Dict, Heap, Term, View, names};
use rustc_hash::FxHashMap;

use super::tokens::{Edge, push_quoted};
use super::{ARGUMENT_PRIORITY, TERM_PRIORITY, WriteOptions, cycles, variable_letters};

/// The bytes after which the writer pauses.
const PIECE: usize = 64 << 10;

/// Why the writer has stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pause {
    Done,
    /// It has written a piece.
    Full,
    /// It is about to write this term, unless [`Writer::replace_next`] is called.
    Portray(Term),
}

/// What a term's surroundings allow it to be.
#[derive(Clone, Copy)]
struct Context {
    priority: u16,
    /// The depth of the term, counting from 1.
    depth: usize,
    /// Whether it is next to an operator, so that an atom that is one needs parentheses.
    is_operand: bool,
}

impl Context {
    fn inside(self, priority: u16) -> Context {
        Context { priority, depth: self.depth + 1, is_operand: false }
    }

    fn operand(self, priority: u16) -> Context {
        Context { is_operand: true, ..self.inside(priority) }
    }
}

#[derive(Clone, Copy)]
enum Task {
    /// A term, which may yet be abbreviated, named or portrayed.
    Term(Term, Context),
    /// A term that is written as it is.
    Spell(Term, Context),
    /// The arguments of a compound from this one on, and the closing parenthesis.
    Arguments(Term, usize, Context),
    /// The entries of a dict from this one on, and the closing brace.
    Entries(Dict, usize, Context),
    /// What follows an element of a list, and the closing bracket.
    Tail(Term, Context),
    Infix(Atom),
    Postfix(Atom),
    Punctuation(&'static str),
    Comma,
    /// The colon after a key.
    Colon,
    EndDot,
}

pub(super) struct Writer<'o> {
    options: &'o WriteOptions,
    syntax: Syntax,
    portrays: bool,
    /// The name of each compound at which a cycle is cut.
    cuts: FxHashMap<Term, String>,
    /// The task to do before those on the stack, which spares atomic terms an allocation.
    first: Option<Task>,
    tasks: Vec<Task>,
    edge: Edge,
    /// The length of the text at which it pauses next.
    full: usize,
}

impl<'o> Writer<'o> {
    pub(super) fn new(m: &Machine, term: Term, options: &'o WriteOptions, portrays: bool) -> Self {
        let (term, mut syntax) = (term.deref(), m.syntax);
        syntax.character_escapes = options.character_escapes.unwrap_or(syntax.character_escapes);
        let context =
            Context { priority: options.priority, depth: 1, is_operand: options.priority < ARGUMENT_PRIORITY };
        let first = Some(Task::Term(term, context));
        let tasks = if options.fullstop { vec![Task::EndDot] } else { Vec::new() };
        let edge = options.after.map_or(Edge::Free, Edge::Token);
        let mut writer = Writer { options, syntax, portrays, cuts: FxHashMap::default(), first, tasks, edge, full: 0 };
        if !options.cycle_names.is_empty() {
            (writer.cuts, writer.first) = (options.cycle_names.clone(), Some(Task::Spell(term, context)));
        } else if options.max_depth == 0 {
            writer.cut_open(term, &cycles::entries(m, term), context);
        }
        writer
    }

    /// Plans `@(Skeleton, [S_1 = Value, ...])` in place of a term that has cycles.
    fn cut_open(&mut self, term: Term, entries: &[Term], context: Context) {
        if entries.is_empty() {
            return;
        }
        self.cuts = entries.iter().copied().zip((1..).map(|number| format!("S_{number}"))).collect();
        self.tasks.push(Task::Punctuation("])"));
        for (index, &entry) in entries.iter().enumerate().rev() {
            let (value, before) = (context.operand(699), if index == 0 { Task::Punctuation("[") } else { Task::Comma });
            self.tasks.extend([
                Task::Spell(entry, value),
                Task::Infix(names::EQUALS),
                Task::Term(entry, value),
                before,
            ]);
        }
        self.tasks.extend([Task::Comma, Task::Term(term, context.inside(ARGUMENT_PRIORITY))]);
        self.first = Some(Task::Punctuation("@("));
    }

    /// Adds to `out` until there is a reason to stop.
    pub(super) fn resume(&mut self, m: &Machine, out: &mut String) -> Pause {
        self.full = out.len() + PIECE;
        while out.len() < self.full {
            let Some(task) = self.first.take().or_else(|| self.tasks.pop()) else { return Pause::Done };
            match task {
                Task::Term(_, context) if self.is_too_deep(context.depth) => self.token("...", out),
                Task::Term(term, _) if self.is_cut(term) => self.token(&self.cuts[&term].clone(), out),
                Task::Term(term, context) if self.portrays && !term.is_var() => {
                    self.first = Some(Task::Spell(term, context));
                    return Pause::Portray(term);
                }
                Task::Term(term, context) | Task::Spell(term, context) => self.spell(m, term, context, out),
                Task::Arguments(term, index, context) => self.arguments(m, term, index, context, out),
                Task::Entries(dict, entry, context) => self.entries(dict, entry, context, out),
                Task::Tail(tail, context) => self.tail(m, tail, context, out),
                Task::Infix(name) => self.infix(m, name, out),
                Task::Postfix(name) => self.atom(m.atoms.name(name), out),
                Task::Punctuation(text) => self.punctuation(text, out),
                Task::Comma => self.comma(out),
                Task::Colon => {
                    self.token(":", out);
                    self.edge = Edge::Key;
                }
                Task::EndDot => self.token(".", out),
            }
        }
        Pause::Full
    }

    /// Writes `text` in place of the term of [`Pause::Portray`].
    pub(super) fn replace_next(&mut self, text: &str, out: &mut String) {
        (self.first, self.edge) = (None, Edge::Free);
        self.token(text, out);
    }

    fn is_too_deep(&self, depth: usize) -> bool {
        self.options.max_depth != 0 && depth > self.options.max_depth
    }

    fn is_cut(&self, term: Term) -> bool {
        !self.cuts.is_empty() && self.cuts.contains_key(&term)
    }

    fn spell(&mut self, m: &Machine, term: Term, context: Context, out: &mut String) {
        match term.view() {
            View::Var(variable) => match self.options.variable_names.get(&variable) {
                Some(name) => self.token(name, out),
                None => {
                    let age = (m.heap_top() as usize - variable.cell() as usize) / size_of::<Term>();
                    self.numeric('_', format_args!("_{}", m.heap_cells() - age), out);
                }
            },
            View::Atom(atom) => {
                if context.is_operand && !m.atoms.is_reserved(atom) && m.operators.is_operator(m.atoms.name(atom)) {
                    self.open_parenthesis(out);
                }
                self.name(m, atom, out);
            }
            View::Blob(blob) => self.token(&blob.to_string(), out),
            View::Number(Number::Rational(value)) if self.syntax.natural_rationals && !self.options.ignore_ops => {
                self.token(&format!("{}/{}", value.numerator(), value.denominator()), out);
            }
            View::Number(Number::Int(value)) => self.integer(value, out),
            View::Number(number) => {
                let usual = m.flags.float_format.filter(|_| !self.options.ignore_ops);
                let style = self.options.float_format.or(usual).filter(|_| term.is_float());
                match style.and_then(|style| (style.spell)(&number, style.digits).ok()) {
                    Some(text) => self.token(&text, out),
                    None => self.numeric(if is_negative(term) { '-' } else { '0' }, format_args!("{number}"), out),
                }
            }
            View::String(text) if self.options.quoted => self.quoted(&text, self.options.string_quote, out),
            View::String(text) => self.token(&text, out),
            View::Compound(compound) => self.compound(m, term, compound, context, out),
        }
    }

    fn compound(&mut self, m: &Machine, term: Term, compound: Compound, context: Context, out: &mut String) {
        let argument = context.inside(ARGUMENT_PRIORITY);
        if term.is_cons() && !self.options.dotlists && !self.options.no_lists {
            self.token("[", out);
            self.elements(m, compound, argument, out);
        } else if let Some(dict) = term.as_dict() {
            self.tasks.extend([Task::Entries(dict, 0, argument), Task::Punctuation("{")]);
            self.first = Some(Task::Term(dict.tag(), Context { depth: context.depth, ..argument }));
        } else if let Some(name) = self.numbered_variable(m, term) {
            self.token(&name, out);
        } else if let Some((operator, operand, block)) = self.block_of(m, compound) {
            if operator.priority > context.priority {
                self.open_parenthesis(out);
            }
            self.tasks.push(Task::Spell(block, argument));
            self.first = Some(Task::Term(operand, context.operand(operator.left_max())));
        } else if let Some([inside]) = term.as_struct(names::CURLY)
            && (self.options.brace_terms || !self.options.ignore_ops)
        {
            self.token("{", out);
            self.tasks.push(Task::Punctuation("}"));
            self.first = Some(Task::Term(inside.deref(), context.inside(TERM_PRIORITY)));
        } else if let Some(operator) = self.operator_of(m, term) {
            if operator.priority > context.priority {
                self.open_parenthesis(out);
            }
            self.operation(m, compound, operator, context, out);
        } else {
            match term.is_cons() && self.options.dotlists {
                true if self.syntax.iso => self.atom(".", out),
                true => self.token(".", out),
                false => self.name(m, compound.name(), out),
            }
            self.punctuation("(", out);
            self.arguments(m, term, 0, argument, out);
        }
    }

    /// The variable name that `term` stands for, if it is `'$VAR'/1`.
    fn numbered_variable(&self, heap: &Heap, term: Term) -> Option<String> {
        let [argument] = term.as_struct(names::NUMBERED_VAR).filter(|_| self.options.numbervars)?;
        let argument = argument.deref();
        match argument.as_i64() {
            Some(number @ 0..) => Some(variable_letters(number.unsigned_abs())),
            _ if self.syntax.iso => None,
            Some(number) => Some(format!("S_{}", number.unsigned_abs())),
            None => {
                let name = heap.atoms.name(argument.as_atom()?);
                is_variable_name(name).then(|| name.to_owned())
            }
        }
    }

    /// The block operator, the operand and the block of a term that is written like `a[1]` or `f(x){y}`.
    fn block_of(&self, m: &Machine, compound: Compound) -> Option<(Operator, Term, Term)> {
        let (operand, block) = match (compound.name(), compound.arity()) {
            (names::NIL, 1) => (compound.arg(0), Term::NIL),
            (names::NIL, 2) if compound.arg(0).is_cons() && !self.options.dotlists && !self.options.no_lists => {
                (compound.arg(1), compound.arg(0))
            }
            (names::CURLY, 2) if compound.arg(0).as_struct::<1>(names::CURLY).is_some() => {
                (compound.arg(1), compound.arg(0))
            }
            _ => return None,
        };
        let operator = m.operators.postfix(m.atoms.name(compound.name()))?;
        (!self.options.ignore_ops && !self.syntax.iso && !self.is_cut(block)).then_some((operator, operand, block))
    }

    /// The operator with which `term` is written, if any.
    fn operator_of(&self, m: &Machine, term: Term) -> Option<Operator> {
        let compound = term.as_compound().filter(|_| !self.options.ignore_ops && !term.is_cons())?;
        let name = m.atoms.name(compound.name());
        match compound.arity() {
            _ if m.atoms.is_reserved(compound.name()) => None,
            1 if self.syntax.iso => m.operators.postfix(name).or_else(|| m.operators.prefix(name)),
            // Outside ISO mode, quotes can keep a name from being read as a prefix operator.
            1 if self.must_quote(name) => m.operators.postfix(name),
            1 => m.operators.prefix(name).or_else(|| m.operators.postfix(name)),
            2 if compound.name() == names::DOT && !fits_around_dot(m, compound.arg(0), compound.arg(1)) => None,
            2 => m.operators.infix(name),
            _ => None,
        }
    }

    fn operation(&mut self, m: &Machine, compound: Compound, operator: Operator, context: Context, out: &mut String) {
        let (name, first, last) = (compound.name(), compound.arg(0), compound.arg(compound.arity() - 1));
        // `fy 1 yf` has two readings when the priorities are equal. The one that the reader does not take is bracketed.
        let has = |operand: Term, specifiers: [Specifier; 2]| {
            self.operator_of(m, operand)
                .is_some_and(|inner| inner.priority == operator.priority && specifiers.contains(&inner.specifier))
        };
        let (mut left, mut right) = (operator.left_max(), operator.right_max());
        if self.syntax.iso && left == operator.priority && has(first, [Specifier::Fy, Specifier::Xfy]) {
            left -= 1;
        }
        if !self.syntax.iso && right == operator.priority && has(last, [Specifier::Yf, Specifier::Yfx]) {
            right -= 1;
        }
        let (left, right) = (Task::Term(first, context.operand(left)), Task::Term(last, context.operand(right)));
        self.first = Some(match operator.specifier.fixity() {
            Fixity::Infix => {
                self.tasks.extend([right, Task::Infix(name)]);
                left
            }
            Fixity::Postfix => {
                self.tasks.push(Task::Postfix(name));
                left
            }
            Fixity::Prefix => {
                self.atom(m.atoms.name(name), out);
                if let Edge::Token(end) = self.edge {
                    self.edge = Edge::Prefix(end);
                }
                if name == names::MINUS && self.syntax.iso && self.may_start_with_digit(m, last) {
                    self.open_parenthesis(out);
                    Task::Term(last, context.inside(TERM_PRIORITY))
                } else {
                    right
                }
            }
        });
    }

    /// In ISO syntax even `- 1` is a number, so such an operand of `-` needs parentheses.
    fn may_start_with_digit(&self, m: &Machine, term: Term) -> bool {
        term.is_number() && !is_negative(term)
            || self.operator_of(m, term).is_some_and(|operator| operator.specifier.fixity() != Fixity::Prefix)
    }

    fn infix(&mut self, m: &Machine, name: Atom, out: &mut String) {
        match name {
            names::COMMA => self.comma(out),
            names::BAR => self.punctuation("|", out),
            names::DOT => self.token(".", out),
            _ => {
                let name = m.atoms.name(name);
                let first = if self.must_quote(name) { Some('\'') } else { name.chars().next() };
                let apart = first.is_some_and(|first| {
                    self.edge.sticks_to(first, self.syntax) || m.flags.dialect == Dialect::Gnu && is_atom_start(first)
                });
                let space = if apart { " " } else { "" };
                self.punctuation(space, out);
                self.atom(name, out);
                if apart {
                    self.punctuation(space, out);
                }
            }
        }
    }

    /// Writes a dereferenced argument or element without a task, if it is an atom or a small integer and nothing may
    /// come between. Says whether it has.
    #[inline(always)]
    fn constant(&mut self, heap: &Heap, term: Term, context: Context, out: &mut String) -> bool {
        if self.portrays || self.is_too_deep(context.depth) || out.len() >= self.full {
            return false;
        } else if let Some(value) = term.as_small_int() {
            self.integer(value, out);
        } else if let Some(atom) = term.as_atom() {
            self.name(heap, atom, out);
        } else {
            return false;
        }
        true
    }

    fn arguments(&mut self, heap: &Heap, term: Term, first: usize, context: Context, out: &mut String) {
        let compound = term.as_compound().expect("only a compound has arguments");
        for index in first..compound.arity() {
            if index > 0 {
                self.comma(out);
            }
            if !self.constant(heap, compound.arg(index), context, out) {
                self.tasks.push(Task::Arguments(term, index + 1, context));
                self.first = Some(Task::Term(compound.arg(index), context));
                return;
            }
        }
        self.punctuation(")", out);
    }

    fn entries(&mut self, dict: Dict, entry: usize, context: Context, out: &mut String) {
        if entry == dict.size() {
            return self.punctuation("}", out);
        } else if entry > 0 {
            self.comma(out);
        }
        self.tasks.extend([
            Task::Entries(dict, entry + 1, context),
            Task::Term(dict.value(entry), context),
            Task::Colon,
        ]);
        self.first = Some(Task::Spell(dict.key(entry), context));
    }

    /// Writes a list from the element of `cell` on.
    fn elements(&mut self, heap: &Heap, mut cell: Compound, mut context: Context, out: &mut String) {
        while self.constant(heap, cell.arg(0), context, out) {
            let Some(next) = self.after_element(cell.arg(1), context, out) else { return };
            (cell, context) = (next, context.inside(ARGUMENT_PRIORITY));
        }
        self.tasks.push(Task::Tail(cell.arg(1), context));
        self.first = Some(Task::Term(cell.arg(0), context));
    }

    fn tail(&mut self, heap: &Heap, tail: Term, context: Context, out: &mut String) {
        if let Some(cell) = self.after_element(tail, context, out) {
            self.elements(heap, cell, context.inside(ARGUMENT_PRIORITY), out);
        }
    }

    /// Writes what follows an element, and returns the next cell if the list goes on with its element.
    #[inline(always)]
    fn after_element(&mut self, tail: Term, context: Context, out: &mut String) -> Option<Compound> {
        let next = context.inside(ARGUMENT_PRIORITY);
        if tail == Term::NIL {
            self.punctuation("]", out);
        } else if self.is_too_deep(next.depth) {
            self.punctuation("|...]", out);
        } else if tail.is_cons() && !self.is_cut(tail) {
            self.comma(out);
            return tail.as_compound();
        } else {
            self.punctuation("|", out);
            self.tasks.push(Task::Punctuation("]"));
            self.first = Some(Task::Term(tail, next));
        }
        None
    }

    /// Opens a parenthesis that closes when the tasks pushed from now on are done.
    fn open_parenthesis(&mut self, out: &mut String) {
        self.token("(", out);
        self.tasks.push(Task::Punctuation(")"));
    }

    fn must_quote(&self, name: &str) -> bool {
        let last_bare = self.options.last_plain.min(if self.options.quote_non_ascii { '\u{ff}' } else { char::MAX });
        self.options.quoted && (atom_needs_quotes(name) || !name.is_ascii() && name.contains(|c| c > last_bare))
    }

    /// Writes an atom or a reserved symbol.
    fn name(&mut self, heap: &Heap, name: Atom, out: &mut String) {
        match heap.atoms.name(name) {
            text if name == names::NIL => self.token(text, out),
            _ if name == names::DICT && self.options.quoted => self.token("C'dict'", out),
            text => self.atom(text, out),
        }
    }

    fn atom(&mut self, name: &str, out: &mut String) {
        if self.must_quote(name) { self.quoted(name, '\'', out) } else { self.token(name, out) }
    }

    fn quoted(&mut self, text: &str, quote: char, out: &mut String) {
        self.separate(quote, out);
        push_quoted(out, text, quote, self.syntax, self.options);
        self.edge = Edge::Token(quote);
    }

    fn integer(&mut self, value: i64, out: &mut String) {
        self.separate(if value < 0 { '-' } else { '0' }, out);
        append_integer(out, value);
        self.edge = Edge::Token('0');
    }

    /// Writes a token that starts like `first` and ends like a number.
    fn numeric(&mut self, first: char, text: std::fmt::Arguments<'_>, out: &mut String) {
        self.separate(first, out);
        let _ = out.write_fmt(text);
        self.edge = Edge::Token('0');
    }

    #[inline]
    fn token(&mut self, text: &str, out: &mut String) {
        if let (Some(first), Some(last)) = (text.chars().next(), text.chars().next_back()) {
            self.separate(first, out);
            append(out, text);
            self.edge = Edge::Token(last);
        }
    }

    #[inline]
    fn separate(&self, next: char, out: &mut String) {
        if self.edge != Edge::Free && self.edge.sticks_to(next, self.syntax) {
            out.push(' ');
        }
    }

    fn comma(&mut self, out: &mut String) {
        if self.options.spaced { self.punctuation(", ", out) } else { self.punctuation(",", out) }
    }

    #[inline(always)]
    fn punctuation(&mut self, text: &str, out: &mut String) {
        out.push_str(text);
        self.edge = Edge::Free;
    }
}

/// Whether `left.right` reads back: a symbol would join the dot, and digits on both sides would make a float.
fn fits_around_dot(heap: &Heap, left: Term, right: Term) -> bool {
    if right.is_number() {
        return !is_negative(right) && !left.is_number() && left.as_struct::<2>(names::DOT).is_none();
    }
    let start = right.as_dict().map_or(right, Dict::tag).functor();
    !start.is_some_and(|functor| heap.atoms.name(functor.name()).chars().all(is_symbol))
}

/// Whether the text of a number starts with a minus sign.
fn is_negative(number: Term) -> bool {
    match number.as_number() {
        Some(Number::Int(value)) => value < 0,
        Some(Number::Big(value)) => value.sign() == dashu_int::Sign::Negative,
        Some(number @ Number::Rational(_)) => number.is_negative(),
        Some(Number::Float(value)) => value.is_sign_negative() && !value.is_nan(),
        None => false,
    }
}
