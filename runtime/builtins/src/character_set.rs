//! The characters of a text as a set, for separators and padding.

/// A set of characters. One that is all ASCII searches a text by its bytes.
pub(crate) struct CharacterSet {
    /// Whether each byte is a character of the set.
    bytes: [bool; 256],
    /// The characters beyond ASCII, in order.
    others: Vec<char>,
}

impl CharacterSet {
    #[inline(always)]
    pub(crate) fn of(text: &str) -> CharacterSet {
        let mut set = CharacterSet { bytes: [false; 256], others: Vec::new() };
        for character in text.chars() {
            if character.is_ascii() {
                set.bytes[character as usize] = true;
            } else {
                set.others.push(character);
            }
        }
        set.others.sort_unstable();
        set
    }

    #[inline(always)]
    pub(crate) fn contains(&self, character: char) -> bool {
        if character.is_ascii() {
            self.bytes[character as usize]
        } else {
            self.others.binary_search(&character).is_ok()
        }
    }

    /// The offset of the first character of `text` that is in the set.
    #[inline(always)]
    pub(crate) fn find(&self, text: &str) -> Option<usize> {
        match self.others.is_empty() {
            true => text.bytes().position(|byte| self.bytes[usize::from(byte)]),
            false => text.find(|character| self.contains(character)),
        }
    }

    #[inline(always)]
    pub(crate) fn trim_start<'a>(&self, text: &'a str) -> &'a str {
        match self.others.is_empty() {
            true => &text[text.bytes().take_while(|&byte| self.bytes[usize::from(byte)]).count()..],
            false => text.trim_start_matches(|character| self.contains(character)),
        }
    }

    #[inline(always)]
    pub(crate) fn trim_end<'a>(&self, text: &'a str) -> &'a str {
        match self.others.is_empty() {
            true => &text[..text.bytes().rposition(|byte| !self.bytes[usize::from(byte)]).map_or(0, |last| last + 1)],
            false => text.trim_end_matches(|character| self.contains(character)),
        }
    }
}
