//! How work, prices and times are put to the player. Seconds are real ones at normal speed, as on
//! the match's clock.

use crate::client::art::{Picture, seat_colour};
use crate::client::battle::hud::clock;
use crate::client::rig::Premises;
use crate::client::theme::{ALARM, FAINT, GOLD, TEXT};
use crate::client::widgets::{paint, paint_robot, paint_sprites};
use crate::math::Fine;
use crate::rules::{NORMAL_SPEED, Purpose, TICKS_PER_SECOND};
use crate::sim::{BuildingView, Quote, Seat, View, Work};
use egui::{Color32, Painter, Rect, Ui};

/// Game seconds in a real one.
pub const HASTE: f32 = NORMAL_SPEED as f32 / TICKS_PER_SECOND as f32;

/// So much a game second, as so much a real one.
pub fn rate(each_second: Fine) -> f32 {
    each_second.to_num::<f32>() * HASTE
}

/// How long so many game seconds of work take at a pace.
pub fn duration(seconds: Fine, pace: Fine) -> String {
    match (seconds.to_num::<f32>() / rate(pace)).ceil() as u32 {
        seconds @ ..60 => format!("{seconds} s"),
        seconds => clock(seconds.saturating_mul(NORMAL_SPEED)),
    }
}

/// A price, rounded up so that it is never understated.
pub fn tonnes(price: Fine) -> String {
    format!("{} t", (price.to_num::<f32>() - 0.01).ceil().abs())
}

/// The colour of a price, which says whether it can be paid now.
pub fn price_ink(price: Fine, view: View) -> Color32 {
    if view.economy().is_some_and(|economy| economy.resource < price) { ALARM } else { GOLD }
}

/// What some work is called.
pub fn title(work: &Work, view: View) -> String {
    match work {
        Work::Embryo { kind, .. } => view.rules().buildings[*kind].title.clone(),
        Work::Robot(design) => design.name.clone(),
        Work::Worm => "Repair worm".into(),
        Work::Recruit(companies) => {
            companies.first().map_or("", |front| &view.rules().soldiers[front.kind].title).into()
        }
        Work::Refill(id) => {
            format!("Refill {}", view.squad(*id).map_or("", |squad| squad.title()).to_lowercase())
        }
        Work::Research(technology) => technology.title().into(),
        Work::Repair => "Repair".into(),
        Work::Upgrade => "Upgrade".into(),
    }
}

/// Paints a building as large as fits.
pub fn paint_building(painter: &Painter, purpose: Purpose, rect: Rect, seat: Seat) {
    let square = Rect::from_center_size(rect.center(), egui::Vec2::splat(rect.size().min_elem()));
    paint_sprites(painter, Premises::new(purpose, square, seat_colour(seat)).portrait());
}

/// Paints what some work of a seat's makes.
pub fn paint_work(painter: &Painter, work: &Work, rect: Rect, seat: Seat, view: View) {
    let picture = match work {
        Work::Embryo { kind, .. } => {
            return paint_building(painter, view.rules().buildings[*kind].purpose, rect, seat);
        }
        Work::Robot(design) => return paint_robot(painter, design, rect, seat_colour(seat)),
        Work::Recruit(companies) if let Some(front) = companies.first() => {
            Picture::emblem(view.rules().soldiers[front.kind].role)
        }
        Work::Recruit(_) | Work::Refill(_) => Picture::named("refill"),
        Work::Worm => Picture::named("make-worm"),
        Work::Research(_) => Picture::named("technology"),
        Work::Repair => Picture::named("repair"),
        Work::Upgrade => Picture::named("upgrade"),
    };
    paint(painter, picture, rect.center(), rect.size().min_elem(), TEXT);
}

/// A tooltip's line on what some work would take a building, or why it would be refused.
pub fn terms(ui: &mut Ui, building: BuildingView, work: &Work, view: View) {
    match view.quote(building.id(), work) {
        Ok(Quote { price, seconds }) => {
            let time = duration(seconds, building.pace(work));
            ui.colored_label(price_ink(price, view), format!("{}, {time}", tonnes(price)))
        }
        Err(why) => ui.colored_label(ALARM, why.to_string()),
    };
}

/// A building's name, with the number of its upgrades.
pub fn name(building: BuildingView) -> String {
    match building.level() {
        0 => building.kind().title.clone(),
        level => format!("{} +{level}", building.kind().title),
    }
}

/// What a building is about or what holds it up, and the colour for that.
pub fn status(building: BuildingView) -> (String, Color32) {
    use crate::sim::Condition::*;
    let always_on = matches!(building.kind().purpose, Purpose::Power | Purpose::Tower);
    match (building.stall(), building.condition()) {
        (Some(stall), _) => (stall.to_string(), ALARM),
        (_, ShutDown) => ("Shut down: it needs repair".into(), ALARM),
        (_, Working) if building.job().is_none() && !building.is_busy() && !always_on => {
            match (building.jobs().next(), building.kind().purpose) {
                (Some(_), _) => ("Paused".into(), GOLD),
                (None, Purpose::Refinery) => ("Waiting for ore".into(), FAINT),
                (None, _) => ("Idle".into(), FAINT),
            }
        }
        (_, BeingBuilt) => (format!("Being built, {:.0}%", building.unfolded() * 100), GOLD),
        (_, condition) => (condition.to_string(), TEXT),
    }
}
