//! What is fixed when an engine is made.

use ferrolog_platform::process::available_memory;

use crate::Dialect;

/// The settings of a new machine.
#[derive(Clone, Debug)]
pub struct Options {
    /// The dialect.
    pub dialect: Dialect,
    /// The bytes that heap, trail and choice points may take together.
    pub memory_limit: usize,
    /// The bytes of Rust stack that compiled code may use before it moves its work to the heap.
    pub stack_budget: usize,
    /// Forces a deoptimisation and a collection at every opportunity, to test both.
    pub stress: bool,
}

impl Default for Options {
    fn default() -> Options {
        // The stacks, the tables and the program space may each take this much.
        let memory_limit = (available_memory() / 4).min(2 << 30);
        Options { dialect: Dialect::default(), memory_limit, stack_budget: 64 << 10, stress: false }
    }
}

impl Options {
    /// Applies `FERROLOG_MEMORY_LIMIT` and `FERROLOG_STRESS`.
    pub fn with_environment(mut self) -> Result<Options, String> {
        if let Some(limit) = std::env::var_os("FERROLOG_MEMORY_LIMIT") {
            let text = limit.to_string_lossy();
            self.memory_limit = parse_size(&text)
                .ok_or_else(|| format!("FERROLOG_MEMORY_LIMIT is `{text}`, which is not a size such as 512m or 4g"))?;
        }
        self.stress |= std::env::var_os("FERROLOG_STRESS").is_some_and(|value| !value.is_empty() && value != "0");
        Ok(self)
    }
}

/// A number of bytes, optionally followed by `k`, `m` or `g`.
fn parse_size(text: &str) -> Option<usize> {
    let text = text.to_ascii_lowercase();
    let units = [("k", 10), ("m", 20), ("g", 30), ("", 0)];
    let (digits, shift) = units.into_iter().find_map(|(unit, shift)| Some((text.strip_suffix(unit)?, shift)))?;
    digits.parse::<usize>().ok()?.checked_mul(1 << shift)
}

#[cfg(test)]
mod tests {
    use super::parse_size;

    #[test]
    fn sizes() {
        let parsed = ["4096", "2k", "512M", "4g", "", "g", "-1", "1.5g", "99999999999999g"].map(parse_size);
        assert_eq!(parsed, [Some(4096), Some(2048), Some(512 << 20), Some(4 << 30), None, None, None, None, None]);
    }
}
