//! What a siege's player is told of: breaches, and zones that change hands.

use super::{Castle, attacks};
use crate::ai::siege::Appraisal;
use crate::client::theme::{ALARM, GREEN};
use crate::map::ZoneId;
use crate::math::Vec2;
use crate::sim::View;
use egui::Color32;

/// The words, the colour and the place of all that has happened since the attackers' and the
/// defenders' last appraisals.
pub fn since(
    [attack, defence]: &[Appraisal; 2],
    castle: &Castle,
    view: View,
) -> Vec<(String, Color32, Vec2)> {
    let (Some(attacking), zones) = (attacks(view), &castle.zones) else { return Vec::new() };
    let [stormed, held] = if attacking { [GREEN, ALARM] } else { [ALARM, GREEN] };
    let name = |zone: ZoneId| match zones[zone].number {
        0 => "the keep".into(),
        number => format!("zone {number}"),
    };
    let mut news = Vec::new();
    for ((stretch, was), is) in
        zones.stretches().iter().zip(&attack.walls).zip(&castle.attack.walls)
    {
        if is.breached && !was.breached {
            let what = if stretch.gate { "gate" } else { "wall" };
            news.push((
                format!("The {what} of {} is breached", name(stretch.inner)),
                stormed,
                stretch.middle,
            ));
        }
    }
    for (id, zone) in zones.iter().filter(|zone| zone.0 != zones.field()) {
        let (was, is) = (defence[id], castle.defence[id]);
        let (text, colour) = match (id, attacking) {
            (ZoneId::KEEP, _) if was.enemies > 0 || is.enemies == 0 => continue,
            (ZoneId::KEEP, true) => ("Your troops are in the keep".into(), stormed),
            (ZoneId::KEEP, false) => ("The enemy is in the keep".into(), stormed),
            (_, true) if is.lost && !was.lost => {
                (format!("Zone {} is taken", zone.number), stormed)
            }
            (_, false) if is.lost && !was.lost => {
                (format!("Zone {} is lost", zone.number), stormed)
            }
            _ if defence.lost().contains(&id) && !is.lost && is.friends > is.enemies => {
                (format!("Zone {} is retaken", zone.number), held)
            }
            _ => continue,
        };
        news.push((text, colour, zone.middle));
    }
    news
}
