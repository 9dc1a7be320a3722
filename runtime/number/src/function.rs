//! Declares a family of evaluable functions, so that each function and its names are listed once.

/// Defines an enum from lines of the form `Variant = "name" | "alias",`, with its table of names.
macro_rules! functions {
    (
        $(#[$family_doc:meta])*
        $family:ident { $($(#[$doc:meta])* $variant:ident = $name:literal $(| $alias:literal)*,)* }
    ) => {
        $(#[$family_doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $family {
            $(#[doc = concat!("`", $name, "`.")] $(#[$doc])* $variant,)*
        }

        impl $family {
            /// Every function under each of its names.
            pub const ALL: &[(&'static str, Self)] = &[$(($name, Self::$variant), $(($alias, Self::$variant),)*)*];

            /// The function's usual name in Prolog.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

pub(crate) use functions;
