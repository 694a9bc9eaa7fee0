//! Declaring a host's system calls and handlers as tables.

use super::Handler;

/// Declares an enum for each section of a table of system calls, and `Call`, which has them all.
macro_rules! calls {
    ($($section:ident $title:literal {
        $($variant:ident = $name:ident($($parameter:ident),*) $cost:literal $doc:literal;)*
    })*) => {
        $(
            #[derive(Clone, Copy, PartialEq, Eq)]
            #[allow(clippy::enum_variant_names, reason = "they are named for their calls")]
            pub enum $section { $($variant),* }
        )*

        /// A row of the table.
        #[derive(Clone, Copy)]
        pub enum Call { $($section($section)),* }

        pub const ALL: &[Call] = &[$($(Call::$section($section::$variant),)*)*];

        const CALLS: &[$crate::script::SystemCall] = &[$($($crate::script::SystemCall {
            name: stringify!($name),
            parameters: &[$(stringify!($parameter)),*],
            cost: $cost,
            doc: $doc,
        },)*)*];

        /// Each section's title, and how many rows it has.
        const SECTIONS: &[(&str, usize)] = &[$(($title, [$($cost),*].len())),*];
    };
}

pub(crate) use calls;

/// A row of a table of handlers.
pub const fn handler(
    name: &'static str,
    parameters: &'static [&'static str],
    doc: &'static str,
) -> Handler {
    Handler { name, parameters, doc }
}
