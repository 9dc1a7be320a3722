//! Short texts, a word at a time. For these a call of `memcpy` or a loop over bytes costs more than the work itself.

/// The first eight bytes, padded with zeros. The first is the least significant.
#[inline(always)]
pub(crate) fn first_word(bytes: &[u8]) -> u64 {
    if let Some(&word) = bytes.first_chunk() {
        u64::from_le_bytes(word)
    } else if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u64::from(u32::from_le_bytes(first)) | u64::from(u32::from_le_bytes(last)) << (8 * (bytes.len() - 4))
    } else if let Some(last) = bytes.len().checked_sub(1) {
        let byte = |index: usize| u64::from(bytes[index]) << (8 * index);
        byte(0) | byte(last / 2) | byte(last)
    } else {
        0
    }
}

/// The same with the first byte the most significant. Texts whose prefixes differ are in the same order as those.
#[inline(always)]
pub(crate) fn prefix(text: &str) -> u64 {
    first_word(text.as_bytes()).swap_bytes()
}

/// Adds `piece` to `text`.
#[inline(always)]
pub fn append(text: &mut String, piece: &str) {
    if piece.len() > size_of::<u64>() || text.capacity() - text.len() < size_of::<u64>() {
        return text.push_str(piece);
    }
    // SAFETY: there is room for a word, and the text gains only the bytes of the piece.
    unsafe {
        let bytes = text.as_mut_vec();
        bytes.as_mut_ptr().add(bytes.len()).cast::<u64>().write_unaligned(first_word(piece.as_bytes()).to_le());
        bytes.set_len(bytes.len() + piece.len());
    }
}

/// Whether each byte of a word is ASCII.
#[inline(always)]
pub(crate) fn is_ascii_word(word: u64) -> bool {
    word & 0x8080_8080_8080_8080 == 0
}

#[cfg(test)]
mod tests {
    use super::first_word;

    #[test]
    fn first_word_has_the_bytes_of_a_text_of_any_length() {
        let text = *b"abcdefghi";
        for length in 0..=text.len() {
            let mut padded = [0; 9];
            padded[..length].copy_from_slice(&text[..length]);
            assert_eq!(first_word(&text[..length]).to_le_bytes(), padded[..8]);
        }
    }
}
