//! The window: screens, the battlefield and its controls. It reads a match only through a
//! [`View`](crate::sim::View), and changes one only by sending orders.

mod app;
mod art;
mod battle;
mod camera;
mod chart;
mod designer;
#[cfg(test)]
mod desk;
mod gfx;
mod input;
mod keys;
mod library;
mod rig;
mod screens;
mod settings;
mod stage;
mod theme;
mod tour;
mod widgets;
mod window;

pub use window::{WindowError, run};

use crate::netplay::{Invite, Lobby};
use crate::setup::{Plan, Scenario};
use std::path::PathBuf;

/// What the window opens on.
pub enum Start {
    /// The menu.
    Menu,
    /// A battle on this machine.
    Battle(Box<Plan>),
    /// A scenario, to be watched.
    Scenario(Box<Scenario>),
    /// The wait for a battle between peers, with the invite if this is its host.
    Lobby(Box<Lobby>, Option<Invite>),
    /// Each screen in turn, saving a picture of it in this folder.
    Screenshots(PathBuf),
}
