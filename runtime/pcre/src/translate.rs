//! PCRE's syntax to that of `fancy-regex`.
//!
//! The two look alike and differ in many details: `$`, `\w`, `\h`, `\<`, `[a&&b]`, `a{,2}`. So nothing is passed on unread.
//! Each construct is parsed here and written in a form that has one meaning, with characters as numbers, classes spelt
//! out, groups unnamed and the flags applied. What has no such form is refused.
//!
//! `(?i)(?<n>a\d)$` becomes `([\x{41}\x{61}][0-9])(?=\n?\z)`.

use crate::classes::{bracketed, posix, property, range, shorthand};

bitflags::bitflags! {
    /// The options of a pattern and of a match.
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    pub(crate) struct Flags: u32 {
        const CASELESS = 1;
        const MULTILINE = 1 << 1;
        const DOTALL = 1 << 2;
        const EXTENDED = 1 << 3;
        const UNGREEDY = 1 << 4;
        const NO_AUTO_CAPTURE = 1 << 5;
        const DOLLAR_ENDONLY = 1 << 6;
        const UCP = 1 << 7;
        const BSR_ANYCRLF = 1 << 8;
        const LITERAL = 1 << 9;
        const ANCHORED = 1 << 10;
        const ENDANCHORED = 1 << 11;
        const NOT_BOL = 1 << 12;
        const NOT_EOL = 1 << 13;
        const NOT_EMPTY = 1 << 14;
        const NOT_EMPTY_AT_START = 1 << 15;
        /// Not an option: it holds inside a lookahead or a lookbehind.
        const LOOKING_AROUND = 1 << 16;
    }
}

/// Why a pattern has no translation.
pub(crate) enum Fault {
    /// PCRE would refuse it too.
    Syntax(&'static str),
    /// It is beyond this matcher.
    Unsupported(String),
}

type Parsed<T> = Result<T, Fault>;
/// The name of each group that has one, starting with the whole match.
type Names = Vec<Option<String>>;

const NEVER: &str = r"[^\x00-\x{10FFFF}]";
const UNCLOSED_CLASS: Fault = Fault::Syntax("missing terminating ] for character class");
const UNCLOSED_GROUP: Fault = Fault::Syntax("missing closing parenthesis");
const NO_SUCH_GROUP: Fault = Fault::Syntax("reference to non-existent subpattern");

fn unsupported<T>(what: &str) -> Parsed<T> {
    Err(Fault::Unsupported(format!("ferrolog does not support {what}")))
}

/// The translation of a pattern, and its groups.
pub(crate) fn translate(pattern: &str, flags: Flags) -> Parsed<(String, Names)> {
    // A reference may come before its group, so the first pass only finds the groups.
    let (_, names) = Translator::new(pattern, flags, None).run()?;
    let (text, names) = Translator::new(pattern, flags, Some(names)).run()?;
    let end = if flags.contains(Flags::ENDANCHORED) { r"\z" } else { "" };
    let progress = if flags.contains(Flags::NOT_EMPTY_AT_START) { r"(?!\G)" } else { "" };
    Ok((format!("(?:{text}){end}{progress}"), names))
}

/// What an escape or a member of a class stands for.
enum Item {
    Character(char),
    Set(String),
}

struct Translator<'p> {
    rest: &'p str,
    flags: Flags,
    output: String,
    /// The flags outside each group that is open.
    open: Vec<Flags>,
    /// The groups so far.
    names: Names,
    /// All the groups, in the second pass.
    all_names: Option<Names>,
    /// Whether a quantifier may come next.
    is_repeatable: bool,
    /// Whether this is between `\Q` and `\E`.
    is_quoted: bool,
}

impl<'p> Translator<'p> {
    fn new(rest: &'p str, flags: Flags, all_names: Option<Names>) -> Translator<'p> {
        let (output, open, names) = (String::new(), Vec::new(), vec![None]);
        Translator { rest, flags, output, open, names, all_names, is_repeatable: false, is_quoted: false }
    }

    fn has(&self, flags: Flags) -> bool {
        self.flags.contains(flags)
    }

    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Takes the text before `end`, and passes that.
    fn until(&mut self, end: char) -> Parsed<&'p str> {
        let (text, rest) = self.rest.split_once(end).ok_or(Fault::Syntax("missing terminator"))?;
        self.rest = rest;
        Ok(text)
    }

    fn digits(&mut self, radix: u32, most: usize) -> &'p str {
        let (digits, rest) = self.rest.split_at(self.rest.chars().take(most).take_while(|c| c.is_digit(radix)).count());
        self.rest = rest;
        digits
    }

    fn write(&mut self, text: &str, is_repeatable: bool) {
        self.output.push_str(text);
        self.is_repeatable = is_repeatable;
    }

    fn write_item(&mut self, item: Item) {
        let text = match item {
            Item::Character(c) if self.has(Flags::CASELESS) => bracketed(&range(c, c, true), false),
            Item::Character(c) => range(c, c, false),
            Item::Set(set) => set,
        };
        self.write(&text, true);
    }

    /// Passes any `\Q` and `\E`.
    fn skip_quotes(&mut self) {
        loop {
            if self.eat(r"\E") {
                self.is_quoted = false;
            } else if !self.is_quoted && self.eat(r"\Q") {
                self.is_quoted = true;
            } else {
                return;
            }
        }
    }

    /// Passes quotation marks, comments and layout.
    fn skip_ignored(&mut self) -> Parsed<()> {
        let is_layout =
            |c| matches!(c, '\t'..='\r' | ' ' | '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}');
        loop {
            self.skip_quotes();
            if self.is_quoted {
                return Ok(());
            } else if self.eat("(?#") {
                self.until(')')?;
            } else if self.has(Flags::EXTENDED) && self.eat("#") {
                self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest);
            } else if self.has(Flags::EXTENDED) && self.rest.starts_with(is_layout) {
                self.next();
            } else {
                return Ok(());
            }
        }
    }

    fn run(mut self) -> Parsed<(String, Names)> {
        if self.has(Flags::LITERAL) {
            std::mem::take(&mut self.rest).chars().for_each(|c| self.write_item(Item::Character(c)));
        }
        while self.rest.starts_with("(*") {
            if self.eat("(*UCP)") {
                self.flags |= Flags::UCP;
            } else if !self.eat("(*UTF)") {
                break;
            }
        }
        self.skip_ignored()?;
        while let Some(c) = self.next() {
            self.construct(c)?;
            self.skip_ignored()?;
        }
        if self.open.is_empty() { Ok((self.output, self.names)) } else { Err(UNCLOSED_GROUP) }
    }

    /// Translates what starts with `c`.
    fn construct(&mut self, c: char) -> Parsed<()> {
        match c {
            _ if self.is_quoted => self.write_item(Item::Character(c)),
            '\\' => self.escape()?,
            '[' => self.class()?,
            '(' => self.group()?,
            ')' => {
                self.flags = self.open.pop().ok_or(Fault::Syntax("unmatched closing parenthesis"))?;
                self.write(")", true);
            }
            '|' => self.write("|", false),
            '.' => self.write(if self.has(Flags::DOTALL) { "(?s:.)" } else { r"[^\n]" }, true),
            '^' => self.write(self.line_start(), false),
            '$' => self.write(self.line_end(), false),
            '*' | '+' | '?' => self.quantifier(&c.to_string())?,
            '{' if let Some(bounds) = self.bounds()? => self.quantifier(&bounds)?,
            _ => self.write_item(Item::Character(c)),
        }
        Ok(())
    }

    /// No line starts after a newline that ends the subject.
    fn line_start(&self) -> &'static str {
        match (self.has(Flags::MULTILINE), self.has(Flags::NOT_BOL)) {
            (true, false) => r"(?:\A|(?m:^)(?!\z))",
            (true, true) => r"(?<=\n)(?!\z)",
            (false, false) => r"\A",
            (false, true) => NEVER,
        }
    }

    fn line_end(&self) -> &'static str {
        match (self.has(Flags::MULTILINE), self.has(Flags::NOT_EOL)) {
            (true, false) => "(?m:$)",
            (true, true) => r"(?=\n)",
            (false, false) if self.has(Flags::DOLLAR_ENDONLY) => r"\z",
            (false, false) => r"(?=\n?\z)",
            (false, true) => NEVER,
        }
    }

    /// Reads the rest of `{n}`, `{n,}` or `{n,m}`. Any other brace stands for itself.
    fn bounds(&mut self) -> Parsed<Option<String>> {
        let start = self.rest;
        let least = self.digits(10, usize::MAX);
        let most = if self.eat(",") { self.digits(10, usize::MAX) } else { least };
        if least.is_empty() || !self.eat("}") {
            self.rest = start;
            return Ok(None);
        }
        let count = |digits: &str| digits.parse::<u16>().map_err(|_| Fault::Syntax("number too big in {} quantifier"));
        if !most.is_empty() && count(most)? < count(least)? {
            return Err(Fault::Syntax("numbers out of order in {} quantifier"));
        }
        Ok(Some(format!("{{{},{most}}}", count(least)?)))
    }

    fn quantifier(&mut self, bounds: &str) -> Parsed<()> {
        if !self.is_repeatable {
            return Err(Fault::Syntax("quantifier does not follow a repeatable item"));
        }
        self.skip_ignored()?;
        let manner = if !self.is_quoted && self.eat("+") {
            "+"
        } else if (!self.is_quoted && self.eat("?")) != self.has(Flags::UNGREEDY) {
            "?"
        } else {
            ""
        };
        self.write(&format!("{bounds}{manner}"), false);
        Ok(())
    }

    fn open_group(&mut self, opening: &str) {
        self.open.push(self.flags);
        self.write(opening, false);
    }

    fn group(&mut self) -> Parsed<()> {
        if let Some(kind) = ["?:", "?=", "?!", "?<=", "?<!", "?>"].into_iter().find(|kind| self.eat(kind)) {
            self.open_group(&format!("({kind}"));
            if kind.ends_with(['=', '!']) {
                self.flags |= Flags::LOOKING_AROUND;
            }
        } else if self.eat("?<") || self.eat("?P<") {
            self.named_group('>')?;
        } else if self.eat("?'") {
            self.named_group('\'')?;
        } else if self.eat("?P=") {
            self.reference(')')?;
        } else if self.eat("?(") {
            self.conditional()?;
        } else if self.eat("?") {
            self.options()?;
        } else if self.eat("*FAIL)") || self.eat("*F)") {
            self.write(NEVER, false);
        } else if self.rest.starts_with('*') {
            return unsupported("verbs in a pattern");
        } else if self.has(Flags::NO_AUTO_CAPTURE) {
            self.open_group("(?:");
        } else {
            self.names.push(None);
            self.open_group("(");
        }
        Ok(())
    }

    fn named_group(&mut self, end: char) -> Parsed<()> {
        let name = self.until(end)?;
        if !name.starts_with(|c: char| !c.is_numeric()) || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
            return Err(Fault::Syntax("subpattern name expected"));
        }
        if self.names.iter().flatten().any(|known| known == name) {
            return unsupported("two groups with one name");
        }
        self.names.push(Some(name.to_owned()));
        self.open_group("(");
        Ok(())
    }

    fn conditional(&mut self) -> Parsed<()> {
        let condition = self.until(')')?;
        if condition.starts_with(['?', '*']) || ["R", "DEFINE"].contains(&condition) {
            return unsupported("conditions other than groups");
        }
        let number = self.group_number(condition.trim_matches(['<', '>', '\'']))?;
        // To fancy-regex, a conditional without branches is a test. `a{0}` is a branch that matches nothing.
        self.open_group(&format!("(?({number})a{{0}}"));
        Ok(())
    }

    /// Reads the rest of `(?i-s)` or `(?i-s:`.
    fn options(&mut self) -> Parsed<()> {
        let (mut flags, mut is_on) = (self.flags, true);
        loop {
            match self.next().ok_or(UNCLOSED_GROUP)? {
                'i' => flags.set(Flags::CASELESS, is_on),
                'm' => flags.set(Flags::MULTILINE, is_on),
                's' => flags.set(Flags::DOTALL, is_on),
                'x' if !self.rest.starts_with('x') => flags.set(Flags::EXTENDED, is_on),
                'n' => flags.set(Flags::NO_AUTO_CAPTURE, is_on),
                'U' => flags.set(Flags::UNGREEDY, is_on),
                '-' if is_on => is_on = false,
                ')' => break self.write("", false),
                ':' => break self.open_group("(?:"),
                'R' | '&' | 'P' | '+' | '0'..='9' => return unsupported("recursion in a pattern"),
                c @ ('|' | 'C' | 'J' | '^' | '*' | 'x') => return unsupported(&format!("this use of (?{c}")),
                _ => return Err(Fault::Syntax("unrecognized character after (? or (?-")),
            }
        }
        self.flags = flags;
        Ok(())
    }

    /// The group with a name, a number, or a number that is relative to here.
    fn group_number(&self, reference: &str) -> Parsed<usize> {
        let Some(all) = &self.all_names else { return Ok(1) };
        let number = match reference.parse::<isize>() {
            Ok(offset @ ..0) => self.names.len().checked_add_signed(offset),
            Ok(offset) if reference.starts_with('+') => (self.names.len() - 1).checked_add_signed(offset),
            Ok(number) => Some(number.unsigned_abs()),
            Err(_) => all.iter().position(|name| name.as_deref() == Some(reference)),
        };
        number.filter(|number| (1..all.len()).contains(number)).ok_or(NO_SUCH_GROUP)
    }

    fn reference(&mut self, end: char) -> Parsed<()> {
        let name = self.until(end)?;
        self.write_reference(name)
    }

    fn write_reference(&mut self, reference: &str) -> Parsed<()> {
        let case = if self.has(Flags::CASELESS) { "i" } else { "" };
        self.write(&format!(r"(?{case}:\k<{}>)", self.group_number(reference)?), true);
        Ok(())
    }

    /// Translates an escape outside a class.
    fn escape(&mut self) -> Parsed<()> {
        let start = self.rest;
        let word = shorthand('w', self.has(Flags::UCP)).unwrap_or_default();
        match self.next() {
            Some('K') if self.has(Flags::LOOKING_AROUND) => {
                return Err(Fault::Syntax(r"\K is not allowed in lookarounds"));
            }
            Some(c @ ('A' | 'z' | 'G' | 'K')) => self.write(&format!(r"\{c}"), false),
            Some('Z') => self.write(r"(?=\n?\z)", false),
            Some('b') => self.write(&format!("(?:(?<={word})(?!{word})|(?<!{word})(?={word}))"), false),
            Some('B') => self.write(&format!("(?:(?<={word})(?={word})|(?<!{word})(?!{word}))"), false),
            Some('N') if !self.rest.starts_with("{U+") => self.write(r"[^\n]", true),
            Some('R') if self.has(Flags::BSR_ANYCRLF) => self.write(r"(?>\r\n|[\r\n])", true),
            Some('R') => self.write(r"(?>\r\n|[\n-\r\x{85}\x{2028}\x{2029}])", true),
            Some('k' | 'g') if self.eat("{") => self.reference('}')?,
            Some('k') if self.eat("<") => self.reference('>')?,
            Some('k') if self.eat("'") => self.reference('\'')?,
            Some('g') if self.rest.starts_with(['<', '\'']) => return unsupported("recursion in a pattern"),
            Some('g') => {
                let _ = self.eat("-") || self.eat("+");
                self.digits(10, usize::MAX);
                self.write_reference(&start[1..start.len() - self.rest.len()])?;
            }
            Some(c @ ('X' | 'C')) => return unsupported(&format!(r"\{c} in a pattern")),
            _ => {
                self.rest = start;
                let digits = self.digits(10, usize::MAX);
                // Other digits are in octal.
                let is_group = digits.parse().is_ok_and(|number: usize| number < self.names.len().max(10));
                if !digits.starts_with('0') && (is_group || digits.starts_with(['8', '9'])) {
                    return self.write_reference(digits);
                }
                self.rest = start;
                let item = self.escaped_item()?;
                self.write_item(item);
            }
        }
        Ok(())
    }

    /// Reads an escape that stands for a character or a set.
    fn escaped_item(&mut self) -> Parsed<Item> {
        let coded = |digits: &str, radix| {
            let c =
                u32::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+')).and_then(char::from_u32);
            c.ok_or(Fault::Syntax("illegal character code"))
        };
        if self.rest.starts_with(|c: char| c.is_digit(8)) {
            return coded(self.digits(8, 3), 8).map(Item::Character);
        }
        Ok(Item::Character(match self.next().ok_or(Fault::Syntax(r"\ at end of pattern"))? {
            'a' => '\x07',
            'b' => '\x08',
            'e' => '\x1b',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'c' => {
                let c = self.next().filter(|c| (' '..='~').contains(c));
                char::from(c.ok_or(Fault::Syntax(r"\c needs a printable character"))?.to_ascii_uppercase() as u8 ^ 0x40)
            }
            'o' if self.eat("{") => coded(self.until('}')?, 8)?,
            'N' if self.eat("{U+") => coded(self.until('}')?, 16)?,
            'x' if self.eat("{") => coded(self.until('}')?, 16)?,
            'x' => coded(self.digits(16, 2), 16).unwrap_or('\0'),
            c @ ('p' | 'P') => return self.property(c == 'P'),
            c if let Some(set) = shorthand(c, self.has(Flags::UCP)) => return Ok(Item::Set(set)),
            c if c.is_ascii_alphabetic() => return Err(Fault::Syntax(r"unrecognized character follows \")),
            c => c,
        }))
    }

    fn property(&mut self, is_negated: bool) -> Parsed<Item> {
        let (is_negated, name) = if self.eat("{") {
            (is_negated != self.eat("^"), self.until('}')?.to_owned())
        } else {
            (is_negated, self.next().into_iter().collect())
        };
        let Some(members) = property(&name) else { return unsupported(&format!("the property {name}")) };
        Ok(Item::Set(bracketed(&members, is_negated)))
    }

    /// Reads the rest of `[:alpha:]`, if that is what a bracket starts.
    fn posix_class(&mut self) -> Parsed<Option<Item>> {
        let inside = self.rest.split_once(']').map_or("", |(inside, _)| inside);
        let enclosed = |mark| inside.strip_prefix(mark)?.strip_suffix(mark);
        if enclosed('.').or(enclosed('=')).is_some() {
            return Err(Fault::Syntax("POSIX collating elements are not supported"));
        }
        let Some(name) = enclosed(':') else { return Ok(None) };
        self.until(']')?;
        let (name, is_negated) = name.strip_prefix('^').map_or((name, false), |name| (name, true));
        let is_folded = self.has(Flags::CASELESS) && !self.has(Flags::UCP) && ["upper", "lower"].contains(&name);
        match posix(if is_folded { "alpha" } else { name }, self.has(Flags::UCP)) {
            Some(members) => Ok(Some(Item::Set(bracketed(members, is_negated)))),
            None => unsupported(&format!("the class [:{name}:]")),
        }
    }

    fn member(&mut self) -> Parsed<Item> {
        let item = match self.next().ok_or(UNCLOSED_CLASS)? {
            '\\' if !self.is_quoted => self.escaped_item()?,
            '[' if !self.is_quoted => self.posix_class()?.unwrap_or(Item::Character('[')),
            c => Item::Character(c),
        };
        self.skip_quotes();
        Ok(item)
    }

    fn class(&mut self) -> Parsed<()> {
        if self.posix_class()?.is_some() {
            return Err(Fault::Syntax("POSIX named classes are supported only within a class"));
        }
        self.skip_quotes();
        let is_negated = !self.is_quoted && self.eat("^");
        self.skip_quotes();
        let (mut members, is_caseless) = (String::new(), self.has(Flags::CASELESS));
        while members.is_empty() || self.is_quoted || !self.eat("]") {
            let first = self.member()?;
            let is_range = !self.is_quoted && !self.rest.starts_with("-]") && self.eat("-");
            self.skip_quotes();
            members += &match (first, is_range.then(|| self.member()).transpose()?) {
                (Item::Set(set), None) => set,
                (Item::Character(c), None) => range(c, c, is_caseless),
                (Item::Character(first), Some(Item::Character(last))) if first <= last => {
                    range(first, last, is_caseless)
                }
                (Item::Character(_), Some(Item::Character(_))) => {
                    return Err(Fault::Syntax("range out of order in character class"));
                }
                _ => return Err(Fault::Syntax("invalid range in character class")),
            };
        }
        self.write(&bracketed(&members, is_negated), true);
        Ok(())
    }
}
