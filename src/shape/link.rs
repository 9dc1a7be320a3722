//! A reference that rustc does not follow when it validates a constant, so that the shape of a type can contain itself.
#![allow(unsafe_code)]

use super::Shape;

/// A `&'static Shape`.
pub struct Link(*const Shape);

// SAFETY: it stands for a shared reference to a shape, which never changes.
unsafe impl Sync for Link {}

impl Link {
    /// A link to a shape.
    pub const fn to(shape: &'static Shape) -> Link {
        Link(shape)
    }

    pub(super) const fn follow(&self) -> &'static Shape {
        // SAFETY: the pointer was made of a `&'static Shape`.
        unsafe { &*self.0 }
    }
}
