//! What the programs share with their Prolog versions.

/// The size, which is the program's argument.
pub fn size() -> u32 {
    std::env::args().nth(1).and_then(|size| size.parse().ok()).expect("the argument is a size")
}

/// `draw/4`: pseudo-random numbers below `limit`, a separate stream for each `salt`.
pub fn draw(salt: u64, index: u32, limit: u32) -> u32 {
    let mixed = (u64::from(index) * 48271 + salt * 69621) % 2_147_483_647;
    (mixed * mixed % 2_147_483_647) as u32 % limit
}
