//! The UTF-8 form of one character, for `library(utf8)`.

use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::text::{code, code_of};
use ferrolog_term::{Solved, Term};
use smallvec::SmallVec;

pub(crate) const BUILTINS: &[Builtin] =
    &[Builtin::semidet("$utf8_encode(+,-)", encode).pure(), Builtin::semidet("$utf8_decode(+,-)", decode).pure()];

/// `'$utf8_encode'(+Code, -Bytes)` fails for an integer that is not the code of a character.
fn encode(m: &mut Machine, arguments: &[Term]) -> Solved {
    m.expect_integer(arguments[0])?;
    let Some(character) = code_of(arguments[0]) else { return Ok(false) };
    let bytes = m.list(character.encode_utf8(&mut [0; 4]).bytes().map(|byte| Term::int(byte.into())));
    Ok(m.unify(arguments[1], bytes))
}

/// `'$utf8_decode'(+Bytes, -Result)` gives the code of the character that the bytes spell, or `incomplete` if they are
/// only the start of one. It fails if they are neither.
fn decode(m: &mut Machine, arguments: &[Term]) -> Solved {
    let mut bytes = SmallVec::<[u8; 4]>::new();
    for item in m.expect_list(arguments[0])? {
        let Ok(byte) = u8::try_from(m.expect_integer(item)?) else { return Ok(false) };
        bytes.push(byte);
    }
    let result = match str::from_utf8(&bytes).map(str::parse) {
        Ok(Ok(character)) => code(character),
        Err(error) if error.valid_up_to() == 0 && error.error_len().is_none() => m.atom("incomplete"),
        _ => return Ok(false),
    };
    Ok(m.unify(arguments[1], result))
}
