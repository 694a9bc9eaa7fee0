//! Soldiers' poses. Each SVG file is a puppet whose named parts a style sheet moves.

use super::Picture;
use crate::rules::Role;
use std::f32::consts::TAU;
use std::sync::LazyLock;

/// Every role, in the order of its number.
pub(super) const ROLES: [Role; 8] = {
    use Role::*;
    [Sword, Spear, Shield, Berserker, Archer, Cavalry, Ram, Catapult]
};

/// The name of a role's files.
pub(super) fn role_name(role: Role) -> &'static str {
    ["sword", "spear", "shield", "berserker", "archer", "cavalry", "ram", "catapult"][role as usize]
}

const STEPS: u8 = 8;
/// How far through its stroke a weapon is in each frame: drawn back below 0, and home at 1.
const STROKE: [f32; 6] = [-0.5, -1.0, -0.2, 1.0, 0.8, 0.35];
/// The same for a shot, which is loosed between the last two frames.
const DRAW: [f32; 4] = [-0.3, -0.7, -1.0, 1.0];

/// One frame of a soldier's sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pose {
    /// At rest.
    Stand,
    /// A frame of a stride.
    Walk(u8),
    /// A frame of a blow.
    Swing(u8),
    /// A frame of a shot.
    Shoot(u8),
    /// Behind its guard.
    Block,
    /// On the ground.
    Fallen,
}

impl Pose {
    /// Frames in a sheet.
    pub(super) const COUNT: usize = 3 + STEPS as usize + STROKE.len() + DRAW.len();

    /// Walking, after so many strides.
    pub fn walk(strides: f32) -> Self {
        Self::Walk(((strides * f32::from(STEPS)) as u32 % u32::from(STEPS)) as u8)
    }

    /// Striking, from 0 to 1. The blow lands at a half.
    pub fn swing(progress: f32) -> Self {
        Self::Swing(((progress * STROKE.len() as f32) as u8).min(STROKE.len() as u8 - 1))
    }

    /// Shooting, from 0 to 1. The missile leaves at three quarters.
    pub fn shoot(progress: f32) -> Self {
        Self::Shoot(((progress * DRAW.len() as f32) as u8).min(DRAW.len() as u8 - 1))
    }

    /// Every pose, in order of frame.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        [Self::Stand, Self::Block, Self::Fallen]
            .into_iter()
            .chain((0..STEPS).map(Self::Walk))
            .chain((0..STROKE.len() as u8).map(Self::Swing))
            .chain((0..DRAW.len() as u8).map(Self::Shoot))
    }

    /// Its place in a sheet.
    pub(super) fn frame(self) -> usize {
        usize::from(match self {
            Self::Stand => 0,
            Self::Block => 1,
            Self::Fallen => 2,
            Self::Walk(n) => 3 + n,
            Self::Swing(n) => 3 + STEPS + n,
            Self::Shoot(n) => 3 + STEPS + STROKE.len() as u8 + n,
        })
    }

    /// The style sheet that puts a role's puppet in this pose.
    pub(super) fn style(self, role: Role) -> String {
        // How far forward each part moves, in centimetres, and how far it turns, in degrees.
        let (mut stride, mut body, mut weapon, mut shield) =
            (0.0, (0.0, 0.0), (0.0, 0.0), (0.0, 0.0));
        match self {
            Self::Stand => {}
            Self::Fallen => return "#standing{display:none} #fallen{display:inline}".into(),
            Self::Walk(n) => {
                let sway = (f32::from(n) / f32::from(STEPS) * TAU).sin();
                let roll = if role.is_engine() || role == Role::Cavalry { 1.5 } else { 7.0 };
                stride = sway * 26.0;
                (body, weapon, shield) = ((0.0, sway * roll), (sway * 5.0, 0.0), (0.0, sway * 4.0));
            }
            Self::Block => (body, weapon, shield) = ((-7.0, 4.0), (-12.0, -6.0), (4.0, 24.0)),
            Self::Swing(n) => {
                let stroke = STROKE[usize::from(n)];
                let thrusts = role.is_engine() || matches!(role, Role::Spear | Role::Cavalry);
                if thrusts {
                    (body, weapon) = ((stroke * 5.0, 0.0), (stroke * 28.0, 0.0));
                } else {
                    let slash = 15.0 - stroke * 55.0;
                    (stride, body) = (stroke * 14.0, (stroke * 6.0, stroke * -16.0));
                    (weapon, shield) = ((stroke * 9.0, slash), (0.0, stroke * -12.0));
                }
            }
            Self::Shoot(n) => {
                let draw = DRAW[usize::from(n)];
                if role == Role::Catapult {
                    // From above, the arm shortens as it rises, and comes down on the far side.
                    let length = if draw > 0.0 { -0.6 } else { 0.85 - draw * 0.2 };
                    return format!("#weapon{{transform:scale({length},1)}}");
                }
                (body, weapon, shield) = ((0.0, 22.0), (draw.min(0.0) * 20.0, 0.0), (14.0, 0.0));
            }
        }
        let parts = [
            ("left-foot", (stride, 0.0)),
            ("right-foot", (-stride, 0.0)),
            ("body", body),
            ("weapon", weapon),
            ("shield", shield),
        ];
        let rule = |(part, (ahead, turn)): (&str, (f32, f32))| {
            format!("#{part}{{transform:translate({ahead},0) rotate({turn})}}")
        };
        parts.map(rule).concat()
    }
}

/// The measures of a role's pictures.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    /// Whose pictures.
    pub role: Role,
    /// The side of each, in metres.
    pub metres: f32,
}

impl Figure {
    /// The measures for a role.
    pub fn of(role: Role) -> Self {
        static METRES: LazyLock<[f32; ROLES.len()]> =
            LazyLock::new(|| ROLES.map(|role| Picture::soldier(role, Pose::Stand).metres()));
        Self { role, metres: METRES[role as usize] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn poses_fill_a_sheet_in_order_and_no_progress_runs_off_it() {
        assert!(Pose::all().map(Pose::frame).eq(0..Pose::COUNT));
        for progress in [-1.0, 0.0, 0.999, 1.0, 1e9] {
            for pose in [Pose::walk(progress), Pose::swing(progress), Pose::shoot(progress)] {
                assert!(Pose::all().any(|known| known == pose), "{pose:?}");
            }
        }
    }
}
