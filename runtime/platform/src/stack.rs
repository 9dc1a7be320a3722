//! The Rust stack of the running thread: where its top is, and how much of it is left.

/// The bytes of stack assumed to be free below the first caller, where the system does not report the stack's bounds.
const ASSUMED: usize = 192 << 10;

/// The bytes between the caller's frame and the end of its thread's stack.
pub fn stack_room() -> usize {
    thread_local! {
        static END: usize = stack_end().unwrap_or_else(|| stack_pointer().saturating_sub(ASSUMED));
    }
    // A coroutine runs on a stack that lies elsewhere, of which nothing is known.
    stack_pointer().checked_sub(END.with(|end| *end)).unwrap_or(usize::MAX)
}

#[cfg(target_os = "linux")]
fn stack_end() -> Option<usize> {
    let (mut attributes, mut end, mut size) = (std::mem::MaybeUninit::uninit(), std::ptr::null_mut(), 0);
    // SAFETY: the attributes are read and destroyed only after they have been filled in.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) != 0 {
            return None;
        }
        let status = libc::pthread_attr_getstack(attributes.as_ptr(), &mut end, &mut size);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
        (status == 0).then_some(end as usize)
    }
}

#[cfg(not(target_os = "linux"))]
fn stack_end() -> Option<usize> {
    None
}

/// Roughly the top of the Rust stack, which grows downwards.
#[inline(always)]
pub fn stack_pointer() -> usize {
    let pointer: usize;
    // Taking the address of a local would do, but stops the optimiser from turning calls into jumps.
    #[cfg(target_arch = "x86_64")]
    // SAFETY: reads a register.
    unsafe {
        std::arch::asm!("mov {}, rsp", out(reg) pointer, options(nomem, nostack, preserves_flags, pure));
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: reads a register.
    unsafe {
        std::arch::asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags, pure));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    {
        let local = 0_u8;
        pointer = &raw const local as usize;
    }
    pointer
}
