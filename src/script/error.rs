//! What can go wrong: a refusal to compile, an exception in flight, and an uncaught one.

use super::Plain;
use super::value::Value;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

pub(super) type Result<T = Value> = std::result::Result<T, Exception>;

/// Why a program was refused, or why it stopped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub struct Error {
    /// The kind, named as Rhai names it, such as `ErrorArithmetic` or `ErrorParsing`.
    pub kind: String,
    /// The cause.
    pub message: String,
    /// The file, as the program or its resolver named it.
    pub file: String,
    /// The line, from 1, or 0 for a fault of the file as a whole.
    pub line: u32,
    /// The position in the line, from 1.
    pub column: u32,
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, column, message, .. } = self;
        match line {
            0 => write!(f, "{file}: {message}"),
            _ => write!(f, "{file}, line {line}, position {column}: {message}"),
        }
    }
}

/// An exception on its way to a `catch`.
#[derive(Clone, Debug)]
pub struct Exception(pub(super) Box<Raised>);

#[derive(Clone, Debug)]
pub(super) enum Raised {
    System { kind: &'static str, message: String },
    Plain(Plain),
    Value(Value),
}

impl Exception {
    /// A system exception. `catch` sees a map of `error` (the kind, such as `ErrorNoRoute`),
    /// `message`, `line` and `position`.
    #[cold]
    pub fn new(kind: &'static str, message: impl Display) -> Self {
        Self(Box::new(Raised::System { kind, message: message.to_string() }))
    }

    /// An exception that `catch` sees as this very value, as if the program had thrown it.
    pub fn thrown(value: Plain) -> Self {
        Self(Box::new(Raised::Plain(value)))
    }

    /// A value of the wrong type, with the name of the right one.
    #[cold]
    pub fn mismatch(wanted: &str, got: Value) -> Self {
        let got = got.type_name();
        Self::new(kind::TYPE, format_args!("Data type incorrect: {got} (expecting {wanted})"))
    }

    #[cold]
    pub(super) fn arithmetic(message: impl Display) -> Self {
        Self::new(kind::ARITHMETIC, message)
    }

    /// No function or operator of this name takes these types.
    #[cold]
    pub(super) fn no_function(name: &str, arguments: &[Value]) -> Self {
        let types: Vec<_> = arguments.iter().map(|value| value.type_name()).collect();
        let name: String = name.chars().take(80).collect();
        Self::new(kind::FUNCTION, format_args!("Function not found: {name} ({})", types.join(", ")))
    }

    #[cold]
    pub(super) fn out_of_memory() -> Self {
        Self::new(kind::TOO_LARGE, "Out of memory")
    }

    #[cold]
    pub(super) fn unbound_this() -> Self {
        Self::new(kind::THIS, "'this' not bound")
    }

    /// The machine holds what no program could have put there, so it came from a bad snapshot.
    #[cold]
    pub(super) fn damaged() -> Self {
        Self::new("ErrorSystem", "The program's state is damaged")
    }
}

/// The kinds of error, under Rhai's names.
pub(super) mod kind {
    pub const ARITHMETIC: &str = "ErrorArithmetic";
    pub const ARRAY_BOUNDS: &str = "ErrorArrayBounds";
    pub const BIT_BOUNDS: &str = "ErrorBitFieldBounds";
    pub const CONSTANT: &str = "ErrorAssignmentToConstant";
    pub const CONSTANT_METHOD: &str = "ErrorNonPureMethodCallOnConstant";
    pub const FOR: &str = "ErrorFor";
    pub const FUNCTION: &str = "ErrorFunctionNotFound";
    pub const INDEXING: &str = "ErrorIndexingType";
    pub const MODULE: &str = "ErrorModuleNotFound";
    pub const PARSING: &str = "ErrorParsing";
    pub const PROPERTY: &str = "ErrorDotExpr";
    pub const RACE: &str = "ErrorDataRace";
    pub const STACK: &str = "ErrorStackOverflow";
    pub const STRING_BOUNDS: &str = "ErrorStringBounds";
    pub const THIS: &str = "ErrorUnboundThis";
    pub const THROWN: &str = "ErrorRuntime";
    pub const TOO_LARGE: &str = "ErrorDataTooLarge";
    pub const TYPE: &str = "ErrorMismatchDataType";
    pub const VARIABLE: &str = "ErrorVariableNotFound";
}
