//! The screens for playing with a friend: entering an invite, and waiting for the other side.

use super::custom::capitalised;
use super::{Next, Screen};
use crate::client::battle::Battle;
use crate::client::keys::Bindings;
use crate::client::theme::{self, ALARM, FAINT, GOLD};
use crate::client::widgets::{back, button, dialog, forward};
use crate::netplay::{Invite, Lobby};
use egui::{Context, RichText, TextEdit, TextStyle};
use std::error::Error;
use std::time::Duration;

pub(super) use calls::host;

type Attempt = Result<Next, Box<dyn Error>>;

#[cfg(feature = "webrtc")]
mod calls {
    use super::{Attempt, Invite, Next, Screen, Waiting};
    use crate::netplay::{self, Options};

    pub fn host(plan: &crate::setup::Plan, listen: &str) -> Attempt {
        let (lobby, invite) = netplay::host(plan, listen, None, Options::default())?;
        Ok(Next::Screen(Screen::Waiting(Waiting::new(lobby, Some(invite)))))
    }

    pub fn join(invite: &Invite) -> Attempt {
        let mut waiting = Waiting::new(netplay::join(invite, Options::default())?, None);
        waiting.entered = invite.to_string();
        Ok(Next::Screen(Screen::Waiting(waiting)))
    }
}

#[cfg(not(feature = "webrtc"))]
mod calls {
    use super::{Attempt, Invite};

    const OFFLINE: &str = "this build cannot play over a network: it lacks the `webrtc` feature";

    pub fn host(_: &crate::setup::Plan, _: &str) -> Attempt {
        Err(OFFLINE.into())
    }

    pub fn join(_: &Invite) -> Attempt {
        Err(OFFLINE.into())
    }
}

/// An invite as far as it has been entered.
#[derive(Default)]
pub struct Join {
    invite: String,
    /// Why the last try failed.
    fault: String,
    /// Whether the field has been given the keyboard.
    opened: bool,
}

impl Join {
    /// Shows the screen.
    pub fn show(&mut self, ctx: &Context, keys: &Bindings) -> Option<Next> {
        dialog(ctx, "Join a game", 560.0, |ui| {
            ui.colored_label(FAINT, "Paste the host's invite, with Ctrl+V. The same invite lets you back in after a drop.");
            let field = TextEdit::singleline(&mut self.invite)
                .hint_text("192.168.1.20:7460/secret")
                .char_limit(400);
            let field =
                ui.add(field.font(TextStyle::Monospace).margin(10).desired_width(f32::INFINITY));
            if !std::mem::replace(&mut self.opened, true) {
                field.request_focus();
            }
            let entered =
                field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            ui.colored_label(ALARM, capitalised(&self.fault));
            ui.columns_const(|[leave, join]| {
                if forward(join, "Join", keys) || entered {
                    match self
                        .invite
                        .parse()
                        .map_err(Box::from)
                        .and_then(|invite| calls::join(&invite))
                    {
                        Ok(next) => return Some(next),
                        Err(fault) => self.fault = fault.to_string(),
                    }
                }
                back(leave, "Back", keys).then_some(Next::Back)
            })
        })
    }
}

/// A lobby that has not yet become a battle.
pub struct Waiting {
    /// The lobby, or why it closed.
    lobby: Result<Lobby, String>,
    /// What the host has to pass on.
    invite: Option<Invite>,
    /// What a guest entered, to go back to if it fails.
    entered: String,
    copied: bool,
}

impl Waiting {
    /// Waits in a lobby, as its host if there is an invite.
    pub fn new(lobby: Lobby, invite: Option<Invite>) -> Box<Self> {
        Box::new(Self { lobby: Ok(lobby), invite, entered: String::new(), copied: false })
    }

    /// Tends the lobby, and shows the screen.
    pub fn show(&mut self, ctx: &Context, keys: &Bindings) -> Option<Next> {
        match self.lobby.as_mut().map(|lobby| lobby.poll(Duration::from_secs_f64(ctx.time()))) {
            Ok(Ok(Some(peer))) => return Some(Next::Battle(Box::new(Battle::networked(peer)))),
            Ok(Err(fault)) if self.invite.is_none() => {
                let (invite, fault) = (std::mem::take(&mut self.entered), fault.to_string());
                return Some(Next::Screen(Screen::Join(Join { invite, fault, opened: false })));
            }
            Ok(Err(fault)) => self.lobby = Err(fault.to_string()),
            Ok(Ok(None)) | Err(_) => {}
        }
        dialog(ctx, if self.invite.is_some() { "Hosting" } else { "Joining" }, 560.0, |ui| {
            if let Some(invite) = &self.invite {
                ui.colored_label(
                    FAINT,
                    "Send this invite to the other player, who picks Join a game.",
                );
                egui::Frame::new().fill(theme::INK).corner_radius(4).inner_margin(12).show(
                    ui,
                    |ui| {
                        let text =
                            RichText::new(invite.to_string()).monospace().size(19.0).color(GOLD);
                        ui.vertical_centered(|ui| ui.add(egui::Label::new(text).selectable(true)));
                    },
                );
            }
            match &self.lobby {
                Ok(lobby) => {
                    _ = ui.horizontal_wrapped(|ui| {
                        (ui.spinner(), ui.label(capitalised(&lobby.progress().to_string())))
                    })
                }
                Err(fault) => _ = ui.colored_label(ALARM, capitalised(fault)),
            }
            ui.columns_const(|[leave, copy]| {
                if let Some(invite) = &self.invite
                    && button(copy, if self.copied { "Copied" } else { "Copy the invite" })
                {
                    ctx.copy_text(invite.to_string());
                    self.copied = true;
                }
                back(leave, "Cancel", keys).then_some(Next::Back)
            })
        })
    }
}
