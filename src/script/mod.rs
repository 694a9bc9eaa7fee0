//! The robot language: Rhai's parser, our compiler, and a metered machine that can stop after any
//! operation. Knows nothing of the game. docs/language.md describes it for players.
//!
//! # Embedding
//!
//! - An [`Interface`] is the tables of [`SystemCall`]s and [`Handler`]s for one kind of program.
//!   [`reference`] turns them into documentation.
//! - A [`Program`] is compiled once and shared. It serialises as its [`Source`].
//! - A [`Machine`] is one running copy: plain data, which does not hold its program. Keep each
//!   program once, and hand it to the machine's methods. [`Machine::validate`] checks a machine
//!   that came from a peer; after that it cannot panic or hang.
//! - [`Machine::run`] spends a budget, calling a [`Host`] for system calls, events and printing.
//!   Then [`Machine::status`] says whether it wants more (the red lamp), is blocked, has ended or
//!   has crashed. A machine that is not [`Status::Ready`] need not be touched, or copied, until the
//!   host resumes it or has an event for it.
//!
//! A program runs its top-level statements and then `main()`, if it has one. In `main` and in
//! handlers `this` is the lasting memory, a map to begin with. Handlers run one at a time on top of
//! `main`, even after it has ended, and may block too. The first can start once the top-level
//! statements have ended or blocked, and `main` has had a turn.
//!
//! An exception that leaves a handler is thrown in `main`. If `main` is in a `catch` block with no
//! `try` around it, a value that the handler threw is dropped: `main` is dealing with the last one.
//!
//! ```
//! use redlamp::script::*;
//!
//! struct Robot { hits: Vec<i64> }
//!
//! impl Interface for Robot {
//!     const CALLS: &'static [SystemCall] = &[
//!         SystemCall { name: "position", parameters: &[], cost: 2, doc: "Where it stands." },
//!         SystemCall { name: "wait", parameters: &["ticks"], cost: 1, doc: "Does nothing." },
//!     ];
//!     const HANDLERS: &'static [Handler] =
//!         &[Handler { name: "on_hit", parameters: &["damage"], doc: "It was hit." }];
//! }
//!
//! impl Host for Robot {
//!     fn call(&mut self, call: usize, given: &[Value], values: &mut Values) -> Result<Reply, Exception> {
//!         match Self::CALLS[call].name {
//!             "position" => Ok(values.map(&[("x", 3.into()), ("y", 4.into())])?.into()),
//!             _ => Ok(Reply::Block(given[0].int()?.max(1) as u64)),
//!         }
//!     }
//!
//!     fn event(&mut self, _: &mut Values) -> Result<Option<Event>, Exception> {
//!         Ok(self.hits.pop().map(|damage| Event::new(0, &[damage.into()])))
//!     }
//! }
//!
//! let text = "fn main() { this.x = position().x; wait(5); } fn on_hit(damage) { this.x -= damage; }";
//! let program = Program::<Robot>::compile("guard", text, |_| Err("no imports".into())).unwrap();
//! let mut machine = Machine::new(&program, 256 << 10);
//! machine.run(&program, &mut Robot { hits: vec![1] }, 10_000);
//! assert_eq!(machine.status(), Status::Blocked(Task::Main, 5));
//!
//! machine.resume(&program, Task::Main, Ok(Plain::Unit));
//! machine.run(&program, &mut Robot { hits: vec![] }, 10_000);
//! assert_eq!(machine.status(), Status::Ended);
//! assert_eq!(machine.memory(&program), Plain::map([("x", 2.into())]));
//! ```

mod access;
mod code;
mod compile;
pub mod cost;
mod error;
mod host;
mod library;
mod machine;
pub mod measures;
mod memory;
mod number;
mod operators;
mod plain;
mod program;
pub mod reference;
mod table;
mod value;

pub use code::Code;
pub use error::{Error, Exception};
pub use host::{Event, Handler, Host, Interface, Reply, SystemCall, Values};
pub use machine::{Machine, Status, Task};
pub use number::Num;
pub use plain::Plain;
pub use program::{Program, Source};
pub(crate) use table::{calls, handler};
pub use value::Value;
