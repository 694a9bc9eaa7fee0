//! The pathfinder, through its public interface and its command.

mod caching;
mod command;
mod field;
mod oracle;
mod routes;
