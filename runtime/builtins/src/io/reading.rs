//! Reading terms, from streams and from text.

use ferrolog_engine::database::ModuleId;
use ferrolog_engine::effects::{Effects, Operand};
use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::stream::{Content, Direction, Position, StreamId, Streams, stream_for, stream_term, with_input};
use ferrolog_io::write::WriteOptions;
use ferrolog_io::{convert_characters, converts_characters};
use ferrolog_loader::{Loader, parse_quotations, quotation_terms, syntax_of, with_operators_for};
use ferrolog_reader::{Parsed, Quoted, Syntax, SyntaxError, read_clause, working_bytes};
use ferrolog_term::{Fallible, Solved, Stop, Term, names};

use super::properties::position_term;
use super::writing::Request;
use super::{optional_stream, positions};
use crate::options::{BACK_QUOTED, QUOTED, settings};
use ferrolog_term::Heap;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("read(?)", read).does(Effects::READS),
    Builtin::det("read(+,?)", read).does(Effects::READS),
    Builtin::semidet("read_term(?,+)", read_term).does(Effects::READS),
    Builtin::semidet("read_term(+,?,+)", read_term).does(Effects::READS),
    Builtin::semidet("read_term_from_atom(+,?,+)", |m, arguments| {
        with_operators_for(m, arguments[2], |m| parse(m, arguments[0], arguments[1], arguments[2]))
    })
    .does(Effects::READS_STATE),
    Builtin::det("atom_to_term(+,?,?)", atom_to_term).does(Effects::READS_STATE),
    Builtin::det("term_to_atom(?,-)", |m, arguments| convert(m, arguments, |m, atom| m.atom(atom)))
        .does(Effects::READS_STATE),
    Builtin::det("term_string(?,-)", |m, arguments| convert(m, arguments, |m, text| m.string(text)))
        .does(Effects::READS_STATE),
    Builtin::semidet("term_string(?,-,+)", |m, arguments| {
        with_operators_for(m, arguments[2], |m| convert(m, arguments, |m, text| m.string(text)))
    })
    .does(Effects::READS_STATE)
    .depends_on(&[(2, Operand::WriteOptions)]),
];

/// What a syntax error leads to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OnError {
    Raise,
    /// A message, and failure.
    Fail,
    /// Failure alone.
    Quiet,
    /// A message, and the next term.
    Skip,
}

/// What an option asks to know about the term.
#[derive(Clone, Copy)]
enum Detail {
    Variables,
    VariableNames,
    Singletons,
    TermPosition,
    SubtermPositions,
    Comments,
    /// They are then left for the caller to parse.
    QuasiQuotations,
}

/// What the option list of `read_term/2` asks for.
struct ReadOptions {
    syntax: Syntax,
    /// Where the parsers of quasi quotations are looked up, if not in the module being loaded.
    module: Option<ModuleId>,
    on_error: OnError,
    /// Whether `@(Skeleton, Substitutions)` is a cyclic term.
    cycles: bool,
    /// Whether a compound named by a dot is named like a list cell instead.
    dotlists: bool,
    /// Whether singleton variables get a warning.
    warns: bool,
    details: Vec<(Detail, Term)>,
}

impl ReadOptions {
    fn new(m: &mut Machine, list: Term) -> Fallible<ReadOptions> {
        const ON_ERROR: &[(&str, OnError)] =
            &[("error", OnError::Raise), ("fail", OnError::Fail), ("quiet", OnError::Quiet), ("dec10", OnError::Skip)];
        let settings = settings(m, list, "read_option")?;
        let module = settings.iter().find(|setting| &*setting.name == "module").map(|it| it.module(m)).transpose()?;
        let mut options = ReadOptions {
            syntax: module.map_or(m.syntax, |module| syntax_of(m, module)),
            module,
            on_error: OnError::Raise,
            cycles: false,
            dotlists: false,
            warns: false,
            details: Vec::new(),
        };
        for setting in settings {
            let mut want = |detail| options.details.push((detail, setting.value));
            match &*setting.name {
                "variables" => want(Detail::Variables),
                "variable_names" => want(Detail::VariableNames),
                "singletons" if setting.is(m, "warning") => options.warns = true,
                "singletons" => want(Detail::Singletons),
                "term_position" => want(Detail::TermPosition),
                "subterm_positions" => want(Detail::SubtermPositions),
                "comments" => want(Detail::Comments),
                "quasi_quotations" => want(Detail::QuasiQuotations),
                "syntax_errors" => options.on_error = setting.choice(m, ON_ERROR)?,
                "double_quotes" => options.syntax.double_quotes = setting.choice(m, QUOTED)?,
                "back_quotes" => options.syntax.back_quotes = setting.choice(m, BACK_QUOTED)?,
                "character_escapes" => options.syntax.character_escapes = setting.flag(m)?,
                "backquoted_string" if setting.flag(m)? => options.syntax.back_quotes = Some(Quoted::String),
                "backquoted_string" => options.syntax.back_quotes = Some(Quoted::Codes),
                "var_prefix" => options.syntax.var_prefix = setting.flag(m)?,
                "cycles" => options.cycles = setting.flag(m)?,
                "dotlists" => options.dotlists = setting.flag(m)?,
                "module" => {}
                _ => setting.unknown(m)?,
            }
        }
        Ok(options)
    }

    /// Unifies `target` with what was parsed from `text`, or with `end_of_file`, and gives the details.
    fn deliver(&self, m: &mut Machine, target: Term, text: &str, parsed: Option<&Parsed<'_>>, at: Position) -> Solved {
        let mut quotations = Vec::new();
        let dot = if self.dotlists { names::CONS } else { names::DOT };
        let (mut term, variables) = match parsed {
            Some(parsed) => m.term_and_quotations_of(parsed, dot, &mut quotations)?,
            None => (names::END_OF_FILE.into(), Vec::new()),
        };
        let leaves_quotations = self.details.iter().any(|(detail, _)| matches!(detail, Detail::QuasiQuotations));
        if let Some(parsed) = parsed.filter(|_| !quotations.is_empty() && !leaves_quotations) {
            let bindings = m.bindings_of(parsed, &variables, |_| true);
            parse_quotations(m, &quotations, bindings, self.module.unwrap_or(Loader::of(m).module()))?;
        }
        if self.cycles {
            term = tie_cycles(m, term);
        }
        if let Some(parsed) = parsed.filter(|_| self.warns) {
            warn_of_singletons(m, term, parsed)?;
        }
        for &(detail, wanted) in &self.details {
            m.ensure_room(8 * text.len())?;
            let value = match (detail, parsed) {
                (Detail::Variables, _) => m.list(variables.iter().copied()),
                (Detail::VariableNames, Some(parsed)) => m.bindings_of(parsed, &variables, |_| true),
                (Detail::Singletons, Some(parsed)) => m.bindings_of(parsed, &variables, |occurrences| occurrences == 1),
                (Detail::QuasiQuotations, Some(parsed)) => {
                    let bindings = m.bindings_of(parsed, &variables, |_| true);
                    quotation_terms(m, quotations.clone(), bindings)
                }
                (Detail::VariableNames | Detail::Singletons | Detail::QuasiQuotations, None) => Term::NIL,
                (Detail::Comments, _) => positions::comments(m, text, at, self.syntax),
                (Detail::TermPosition, _) => {
                    position_term(m, at.after(&text[..parsed.map_or(text.len(), |parsed| parsed.span.start)]))
                }
                (Detail::SubtermPositions, Some(parsed)) => {
                    positions::subterm_positions(m, text, parsed, at.chars, self.syntax)
                }
                (Detail::SubtermPositions, None) => {
                    m.structure(names::MINUS, [Term::count(at.after(text).chars as usize); 2])
                }
            };
            if !m.unify(wanted, value) {
                return Ok(false);
            }
        }
        Ok(m.unify(target, term))
    }

    /// Raises or reports a syntax error, as asked.
    fn complain(&self, m: &mut Machine, error: &SyntaxError, context: Term) -> Fallible<()> {
        let kind = m.atom(error.kind.name());
        let formal = m.term("syntax_error", &[kind]);
        let ball = m.structure(names::ERROR, [formal, context]);
        match self.on_error {
            OnError::Raise => return Err(Stop::Throw(ball)),
            OnError::Quiet => {}
            OnError::Fail | OnError::Skip => {
                let goal = m.term("print_message", &[names::ERROR.into(), ball]);
                m.once(goal, ModuleId::SYSTEM)?;
            }
        }
        Ok(())
    }
}

/// Warns of the variables that occur once, unless their names say so, as `_`, `_Name` and `__name` do.
fn warn_of_singletons(m: &mut Machine, term: Term, parsed: &Parsed<'_>) -> Fallible<()> {
    let is_marked = |name: &str| name.strip_prefix('_').is_some_and(|rest| !rest.starts_with(char::is_lowercase));
    let singletons = parsed.variables.iter().filter(|variable| variable.occurrences == 1 && !is_marked(variable.name));
    let names = m.map_list(singletons, Term::NIL, |m, variable| m.atom(variable.name));
    if names != Term::NIL {
        let arguments = [m.atom("warning"), m.term("singletons", &[term, names])];
        let goal = m.term("print_message", &arguments);
        m.once(goal, ModuleId::SYSTEM)?;
    }
    Ok(())
}

/// The skeleton of `@(Skeleton, [Variable = Value, ...])` with the substitutions made. Any other term is itself.
fn tie_cycles(heap: &mut Heap, term: Term) -> Term {
    let Some([skeleton, substitutions]) = heap.atoms.lookup("@").and_then(|at| term.as_struct(at)) else { return term };
    let substitution =
        |item: Term| item.as_struct::<2>(names::EQUALS).filter(|[variable, _]| variable.deref().is_var());
    let pairs: Option<Vec<_>> = substitutions.as_list().and_then(|items| items.map(substitution).collect());
    match pairs {
        Some(pairs) if pairs.iter().all(|&[variable, value]| heap.unify(variable, value)) => skeleton,
        _ => term,
    }
}

fn read(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (stream, [target]) = optional_stream(arguments);
    read_from(m, stream, target, Term::NIL)
}

fn read_term(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (stream, [target, options]) = optional_stream(arguments);
    with_operators_for(m, options, |m| read_from(m, stream, target, options))
}

fn read_from(m: &mut Machine, stream: Option<Term>, target: Term, options: Term) -> Solved {
    if stream.is_some_and(Term::is_var) {
        return Err(m.instantiation_error());
    }
    let options = ReadOptions::new(m, options)?;
    let stream = stream_for(m, stream, Direction::Input, Content::Text)?;
    loop {
        let (at, likely) = with_input(m, stream, |reading| {
            Ok((reading.input.state.position, reading.likely_clause().map(str::to_owned)))
        })?;
        let mut length = 0;
        if let Some(text) = likely.filter(|text| is_short(m, text) && !converts_characters(m))
            && let Some(Ok(parsed)) = read_clause(&text, &mut length, &m.operators, options.syntax)
        {
            Streams::of_mut(m).input(stream).expect("it has just been read").accept(&text[..length]);
            return options.deliver(m, target, &text[..length], Some(&parsed), at);
        }
        let text = with_input(m, stream, |reading| reading.get_clause(options.syntax))?;
        let text = convert_characters(m, &text);
        ensure_room_to_read(m, &text, options.syntax)?;
        match read_clause(&text, &mut 0, &m.operators, options.syntax).transpose() {
            Ok(parsed) => {
                if parsed.is_none() {
                    with_input(m, stream, |reading| reading.get_char())?;
                }
                return options.deliver(m, target, &text, parsed.as_ref(), at);
            }
            Err(error) => {
                let context = place_in_stream(m, stream, at.after(&text[..error.span.start]));
                options.complain(m, &error, context)?;
                if options.on_error != OnError::Skip {
                    return Ok(false);
                }
            }
        }
    }
}

/// Whether reading a text fits in memory, whatever it holds.
fn is_short(m: &Machine, text: &str) -> bool {
    const MOST_BYTES_PER_CHARACTER: usize = 128;
    text.len() <= m.memory_limit() / MOST_BYTES_PER_CHARACTER
}

/// Raises a resource error if reading the first clause of a text would take more than the memory limit.
fn ensure_room_to_read(m: &mut Machine, text: &str, syntax: Syntax) -> Fallible<()> {
    if is_short(m, text) || working_bytes(text, syntax) <= m.memory_limit() {
        return Ok(());
    }
    Err(m.resource_error("memory"))
}

/// The context of a syntax error.
fn place_in_stream(m: &mut Machine, stream: StreamId, at: Position) -> Term {
    let (kind, source) = match Streams::of_mut(m).state(stream).and_then(|state| state.file_name.clone()) {
        Some(name) => ("file", m.atom(&name)),
        None => ("stream", stream_term(stream)),
    };
    let [line, column, chars] = [at.line, at.column, at.chars].map(|count| Term::count(count as usize));
    m.term(kind, &[source, line, column, chars])
}

/// Reads the first term of a text, whose end dot may be left out.
fn parse(m: &mut Machine, source: Term, target: Term, options: Term) -> Solved {
    let options = ReadOptions::new(m, options)?;
    let text = m.atomic_text(source).map_or_else(|| m.expect_text(source), |text| Ok(text.into()))?;
    let text = convert_characters(m, &text);
    ensure_room_to_read(m, &text, options.syntax)?;
    let parsed = ferrolog_reader::read_term(&text, &m.operators, options.syntax)
        .map(Some)
        .or_else(|error| read_clause(&text, &mut 0, &m.operators, options.syntax).transpose().map_err(|_| error));
    match parsed {
        Ok(parsed) => options.deliver(m, target, &text, parsed.as_ref(), Position::default()),
        Err(error) => {
            let place = [m.string(&text), Term::count(text[..error.span.start].chars().count())];
            let context = m.structure(names::STRING, place);
            options.complain(m, &error, context).map(|()| false)
        }
    }
}

fn atom_to_term(m: &mut Machine, arguments: &[Term]) -> Solved {
    let option = m.term("variable_names", &[arguments[2]]);
    let options = m.list([option]);
    parse(m, arguments[0], arguments[1], options)
}

/// Reads the text if there is one, and else writes the term and has `make` turn that into text.
fn convert(m: &mut Machine, arguments: &[Term], make: fn(&mut Machine, &str) -> Term) -> Solved {
    let (term, text, options) = (arguments[0], arguments[1], arguments.get(2).copied().unwrap_or(Term::NIL));
    if !text.is_var() {
        return parse(m, text, term, options);
    }
    let mut written = String::new();
    let quoted = WriteOptions { quoted: true, ..WriteOptions::default() };
    Request::starting_from(m, options, quoted)?.append(m, &mut written, term)?;
    m.ensure_room(written.len() / 8)?;
    let written = make(m, &written);
    Ok(m.unify(text, written))
}
