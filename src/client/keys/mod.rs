//! What keys can do.

mod bindings;

pub use bindings::Bindings;

use crate::rules::Figures;
use crate::sim::{Aggression, Formation};
use egui::Key;

/// An order that waits for a click to say where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// Attack what is clicked, or fight the way there.
    AttackMove,
    /// Go to and fro.
    Patrol,
    /// Stay with a friend.
    Guard,
    /// Fight round a place.
    AttackArea,
    /// Raise ladders against a wall.
    Scale,
    /// Drive into an enemy.
    Ram,
    /// Dig for ore.
    Mine,
    /// Take a wreck into a hold.
    Salvage,
    /// Take robots into a hold.
    Lift,
    /// Stay in touch with friendly robots.
    Dock,
}

/// Something that a key, or its button, does. [`ACTIONS`] describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Aim(Aim),
    Hold,
    Stop,
    Unload,
    Program,
    /// To the computer if true, and else back from it.
    Hand(bool),
    Form(Formation),
    Temper(Aggression),
    /// By columns and rows.
    Pan(i8, i8),
    /// Inwards if positive.
    Zoom(i8),
    Centre,
    Alert,
    SelectAll,
    Group(u8),
    Begin,
    Dismiss,
    Pause,
    /// Faster if positive.
    Speed(i8),
    Menu,
    Zones,
    Overlay,
    Fullscreen,
    Screenshot,
    /// The building at this place in the palette.
    Build(u8),
    Wall,
    Gate,
    Clear,
    Technology,
    Designer,
    Home,
    NextBuilding,
    IdleMiner,
    Refill,
    /// What the selected building makes, by its place in the panel.
    Offer(u8),
    Worm,
    Repair,
    Upgrade,
    Pack,
    Unfold,
    Halt,
    Rally,
    Repeat,
    PauseWork,
    CancelWork,
}

/// When an action's key works. A key may do one thing for squads and another for buildings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    /// Whatever is selected.
    #[default]
    Always,
    /// Unless only buildings are selected.
    Squads,
    /// When only buildings are.
    Buildings,
}

impl Scope {
    /// Whether both can hold at once.
    pub fn meets(self, other: Self) -> bool {
        self == other || self == Self::Always || other == Self::Always
    }
}

/// An action, as players meet it.
pub struct Listing {
    /// Which.
    pub action: Action,
    /// Its usual key.
    pub key: Key,
    /// What it is called. In lower case and with hyphens, this names it in the settings file.
    pub title: &'static str,
    /// What it does, for its button's tooltip.
    pub hint: &'static str,
}

const fn list(action: Action, key: Key, title: &'static str, hint: &'static str) -> Listing {
    Listing { action, key, title, hint }
}

/// Control groups, each with a key.
pub const GROUPS: usize = 10;

/// Every action.
#[rustfmt::skip]
pub static ACTIONS: [Listing; 95] = [
    list(Action::Aim(Aim::AttackMove), Key::A, "Attack move", "Click or drag: go there and fight whoever is met. Click an enemy or a wall to attack it."),
    list(Action::Aim(Aim::AttackArea), Key::R, "Attack area", "Click a place: squads fight round it by their own judgement."),
    list(Action::Aim(Aim::Patrol), Key::T, "Patrol", "Click a place: go to and fro, and fight whoever is met."),
    list(Action::Aim(Aim::Guard), Key::G, "Guard", "Click a friend: stay with it, and fight whoever comes near."),
    list(Action::Hold, Key::H, "Hold", "Stand here, whatever comes."),
    list(Action::Stop, Key::S, "Stop", "Drop every order."),
    list(Action::Aim(Aim::Scale), Key::J, "Raise ladders", "Click a wall with a rampart, or just right-click one: soldiers on foot raise ladders and climb it."),
    list(Action::Aim(Aim::Ram), Key::D, "Ram", "Click an enemy: robots drive into it. Both lose shield, so the larger shield wins."),
    list(Action::Aim(Aim::Mine), Key::M, "Mine", "Click ground with ore: robots with drills dig there."),
    list(Action::Aim(Aim::Salvage), Key::Y, "Salvage", "Click a wreck: robots with holds take it in."),
    list(Action::Aim(Aim::Lift), Key::L, "Lift", "Click robots: robots with holds carry as many as fit."),
    list(Action::Aim(Aim::Dock), Key::K, "Dock", "Click friendly robots or a building: stay in touch, so that batteries charge and cargo passes to the larger hold."),
    list(Action::Unload, Key::U, "Unload", "Set down the robots in the holds."),
    list(Action::Form(Formation::Line), Key::Z, "Line", "Wide, in close order."),
    list(Action::Form(Formation::Wedge), Key::X, "Wedge", "Riders in a wedge go through a squad where a line stalls."),
    list(Action::Form(Formation::Column), Key::C, "Column", "Narrow and deep, for roads and gates."),
    list(Action::Form(Formation::Square), Key::V, "Square", "Faces outwards on every side."),
    list(Action::Form(Formation::Loose), Key::B, "Loose", "Leaves room for arrows to miss in."),
    list(Action::Program, Key::O, "Program", "Give the selected squads a program, and read what it prints."),
    list(Action::Hand(true), Key::I, "Hand over", "The computer leads the selected squads, until you give them an order or take them back."),
    list(Action::Hand(false), Key::Comma, "Take back", "The computer stops leading the selected squads. They finish what they are doing."),
    list(Action::Temper(Aggression::Low), Key::Q, "Low aggression", "Give enemies a wide berth, and keep ranks."),
    list(Action::Temper(Aggression::Normal), Key::W, "Normal aggression", "Meet enemies that come close."),
    list(Action::Temper(Aggression::High), Key::E, "High aggression", "Seek enemies out, and break ranks to get at them."),
    list(Action::Refill, Key::N, "Refill", "Have a muster hall replace the fallen. Squads that are too far from it march there."),
    list(Action::Pan(-1, 0), Key::ArrowLeft, "Pan left", ""),
    list(Action::Pan(1, 0), Key::ArrowRight, "Pan right", ""),
    list(Action::Pan(0, -1), Key::ArrowUp, "Pan up", ""),
    list(Action::Pan(0, 1), Key::ArrowDown, "Pan down", ""),
    list(Action::Zoom(1), Key::PageUp, "Zoom in", ""),
    list(Action::Zoom(-1), Key::PageDown, "Zoom out", ""),
    list(Action::Centre, Key::F, "Find selection", ""),
    list(Action::Alert, Key::Space, "Go to alert", ""),
    list(Action::Pause, Key::P, "Pause", "Orders can still be given."),
    list(Action::Speed(-1), Key::Minus, "Slower", ""),
    list(Action::Speed(1), Key::Equals, "Faster", ""),
    list(Action::Begin, Key::Enter, "Begin", "The battle starts when every player is ready."),
    list(Action::Dismiss, Key::Delete, "Dismiss", "Send the selected squads home, and get their price back."),
    list(Action::Menu, Key::Escape, "Menu", ""),
    list(Action::SelectAll, Key::F2, "Select all", ""),
    list(Action::Group(1), Key::Num1, "Group 1", ""),
    list(Action::Group(2), Key::Num2, "Group 2", ""),
    list(Action::Group(3), Key::Num3, "Group 3", ""),
    list(Action::Group(4), Key::Num4, "Group 4", ""),
    list(Action::Group(5), Key::Num5, "Group 5", ""),
    list(Action::Group(6), Key::Num6, "Group 6", ""),
    list(Action::Group(7), Key::Num7, "Group 7", ""),
    list(Action::Group(8), Key::Num8, "Group 8", ""),
    list(Action::Group(9), Key::Num9, "Group 9", ""),
    list(Action::Group(0), Key::Num0, "Group 0", ""),
    list(Action::Zones, Key::Backtick, "Zones", "Show a castle's zones and what each is worth, the walls that engines want, and what the computer means each squad to do."),
    list(Action::Overlay, Key::F3, "Debug overlay", ""),
    list(Action::Fullscreen, Key::F11, "Full screen", ""),
    list(Action::Screenshot, Key::F12, "Screenshot", ""),
    list(Action::Build(0), Key::F4, "Build 1", ""),
    list(Action::Build(1), Key::F5, "Build 2", ""),
    list(Action::Build(2), Key::F6, "Build 3", ""),
    list(Action::Build(3), Key::F7, "Build 4", ""),
    list(Action::Build(4), Key::F8, "Build 5", ""),
    list(Action::Build(5), Key::F9, "Build 6", ""),
    list(Action::Build(6), Key::F10, "Build 7", ""),
    list(Action::Wall, Key::OpenBracket, "Lay wall", "Drag along the ground."),
    list(Action::Gate, Key::CloseBracket, "Lay gate", "Click your wall, or drag along the ground. Only your team gets through."),
    list(Action::Clear, Key::Backslash, "Clear wall", "Drag along your walls and gates, laid or planned, to take them away."),
    list(Action::Technology, Key::F1, "Technology", "Choose what your research centres improve."),
    list(Action::Designer, Key::Slash, "Design robots", "Open the designer. Your factories offer what you save there."),
    list(Action::Home, Key::Home, "Command centre", ""),
    list(Action::NextBuilding, Key::Tab, "Next building", ""),
    list(Action::IdleMiner, Key::Period, "Idle miner", "Go to the next miner that has nothing to do."),
    list(Action::Repair, Key::M, "Repair", "Restore its mass."),
    list(Action::Upgrade, Key::U, "Upgrade", "Raise its rate and its mass."),
    list(Action::Pack, Key::K, "Pack", "Fold it up to travel. Packed, it does no work."),
    list(Action::Unfold, Key::I, "Unfold", "Click a site: it packs if it stands, travels there and unfolds."),
    list(Action::Halt, Key::Delete, "Halt", "Stop where it is, and give up its site or its target."),
    list(Action::Rally, Key::B, "Rally", "Click a place, or just right-click one: what it makes goes there."),
    list(Action::Repeat, Key::L, "Repeat", "Each job that is finished goes to the back of the queue."),
    list(Action::Worm, Key::N, "Make worm", "A worm repairs the building that it sits on. A robot with a hold carries it to another."),
    list(Action::PauseWork, Key::J, "Pause work", "Pause the first job, or resume it."),
    list(Action::CancelWork, Key::Backspace, "Cancel work", "Drop the last job. What it has not yet spent stays yours."),
    list(Action::Offer(0), Key::Q, "Offer 1", ""),
    list(Action::Offer(1), Key::W, "Offer 2", ""),
    list(Action::Offer(2), Key::E, "Offer 3", ""),
    list(Action::Offer(3), Key::R, "Offer 4", ""),
    list(Action::Offer(4), Key::A, "Offer 5", ""),
    list(Action::Offer(5), Key::S, "Offer 6", ""),
    list(Action::Offer(6), Key::D, "Offer 7", ""),
    list(Action::Offer(7), Key::F, "Offer 8", ""),
    list(Action::Offer(8), Key::Z, "Offer 9", ""),
    list(Action::Offer(9), Key::X, "Offer 10", ""),
    list(Action::Offer(10), Key::C, "Offer 11", ""),
    list(Action::Offer(11), Key::V, "Offer 12", ""),
    list(Action::Offer(12), Key::T, "Offer 13", ""),
    list(Action::Offer(13), Key::Y, "Offer 14", ""),
    list(Action::Offer(14), Key::G, "Offer 15", ""),
    list(Action::Offer(15), Key::H, "Offer 16", ""),
];

impl Action {
    fn place(self) -> Option<usize> {
        ACTIONS.iter().position(|listing| listing.action == self)
    }

    fn listed(self) -> usize {
        self.place().expect("it is listed")
    }

    /// For an order that only robots take, whether a design can carry it out.
    pub fn suits(self) -> Option<fn(&Figures) -> bool> {
        match self {
            Self::Aim(Aim::Ram | Aim::Dock) => Some(|_| true),
            Self::Aim(Aim::Mine) => Some(|figures| figures.drill_rate > 0),
            Self::Aim(Aim::Salvage | Aim::Lift) | Self::Unload => {
                Some(|figures| figures.hold_capacity > 0)
            }
            _ => None,
        }
    }

    /// When its key works.
    pub fn scope(self) -> Scope {
        use Action::*;
        match self {
            Aim(_) | Hold | Stop | Unload | Form(_) | Temper(_) | Refill | Centre | Program
            | Dismiss | Hand(_) => Scope::Squads,
            Offer(_) | Worm | Repair | Upgrade | Pack | Unfold | Halt | Rally | Repeat
            | PauseWork | CancelWork => Scope::Buildings,
            _ => Scope::Always,
        }
    }

    /// How players meet it.
    pub fn listing(self) -> &'static Listing {
        &ACTIONS[self.listed()]
    }
}

impl Listing {
    /// The name of its icon, if it has a button among the commands.
    pub fn icon(&self) -> String {
        match self.action {
            Action::Aim(Aim::Ram) => "ram-robot".into(),
            Action::Halt => "stop".into(),
            _ => self.name().replace("-aggression", ""),
        }
    }

    /// Its name in the settings file.
    pub fn name(&self) -> String {
        self.title.to_lowercase().replace(' ', "-")
    }
}
