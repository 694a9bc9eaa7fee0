//! Redlamp: a real-time strategy game on a deterministic, fixed-point simulation.
//!
//! Modules are listed from the bottom up, and each imports only from those before it.
//! docs/architecture.md gives each one's job and the invariants they keep.

#[deny(clippy::disallowed_types, clippy::float_arithmetic)]
pub mod math;

pub mod codec;

#[deny(clippy::disallowed_types, clippy::float_arithmetic)]
pub mod rules;

#[deny(clippy::disallowed_types, clippy::float_arithmetic)]
pub mod map;

#[deny(clippy::disallowed_types, clippy::float_arithmetic)]
pub mod path;

#[deny(clippy::disallowed_types, clippy::float_arithmetic)]
pub mod script;

#[deny(clippy::disallowed_types, clippy::float_arithmetic)]
pub mod sim;

#[deny(clippy::disallowed_types, clippy::float_arithmetic)]
pub mod ai;

#[deny(clippy::disallowed_types, clippy::float_arithmetic)]
pub mod setup;

pub mod driver;

pub mod netplay;

#[cfg(feature = "window")]
pub mod client;

pub mod cli;
