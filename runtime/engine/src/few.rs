//! Loops over a few terms, such as the arguments of a call.

/// Calls `visit` with each number below `count`, in a loop that the optimiser leaves as it is. Unrolling it, or calling
/// `memmove` instead, would cost several times as much as the two or three turns that it usually makes.
#[inline(always)]
pub(crate) fn for_few(count: usize, mut visit: impl FnMut(usize)) {
    for index in 0..count {
        visit(index);
        std::hint::black_box(());
    }
}
