//! What the language itself costs, and its limits. The reference is generated from these rows,
//! and from the cost beside each standard function in `library`.

/// Declares constants, and a table of their values and descriptions.
macro_rules! figures {
    ($table:ident: $type:ty { $(#[doc = $doc:literal] $name:ident = $value:expr;)* }) => {
        $(#[doc = $doc] pub const $name: $type = $value;)*
        pub(super) const $table: &[($type, &str)] = &[$(($name, $doc)),*];
    };
}

figures!(COSTS: u64 {
    /// Arithmetic, a comparison, a branch, a turn of a loop, or reading or setting one value.
    STEP = 1;
    /// Joining two strings.
    JOIN = 2;
    /// Calling a function or a closure.
    CALL = 2;
    /// Extra for a call that must be searched for: by type, by a curried pointer, or on a shared value.
    DISPATCH = 8;
    /// Extra for making an array, a map, a range or a closure, or for copying or growing one.
    MAKE = 3;
    /// Extra for a computed key, a negative index, a missing field, or an operator on other types.
    LOOK_UP = 2;
    /// Extra for each step of a write that adds or computes a key, copies, or changes a string.
    CHANGE = 5;
    /// Extra for writing a value other than a string as text.
    FORMAT = 4;
    /// Extra for `**`.
    POWER = 30;
    /// Throwing an exception.
    THROW = 80;
    /// Starting a handler.
    HANDLER = 20;
    /// Collecting garbage, besides copying what is still in use.
    COLLECT = 40;
});

figures!(RATES: u64 {
    /// Values copied, moved or filled in.
    VALUES = 2;
    /// Bytes of a string copied or compared.
    BYTES = 32;
    /// Bytes of a string searched, counted or converted.
    LETTERS = 1;
});

figures!(LIMITS: u32 {
    /// Bytes of source, with all imports.
    SOURCE = 256 << 10;
    /// Files in a program.
    FILES = 64;
    /// Levels of nesting in the source, as Rhai's parser counts them.
    NESTING = 160;
    /// Different names in a file.
    NAMES = 2048;
    /// Functions and closures in a file.
    FUNCTIONS = 1024;
    /// Variables in scope at once.
    VARIABLES = 512;
    /// Arguments of a call.
    ARGUMENTS = 64;
    /// Operations in a compiled program.
    OPERATIONS = 1 << 18;
    /// Calls in progress.
    CALLS = 1000;
    /// Levels of arrays and maps in a value that is compared, printed or sent.
    DEPTH = 64;
    /// The most memory that a host may allow a program, in bytes.
    MEMORY = 512 << 20;
});
