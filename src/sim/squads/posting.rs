//! Turns one goal for several squads into a post for each.

use super::{Post, Squad, open_near};
use crate::map::CellPos;
use crate::math::{Angle, Fx, Vec2, fx, ratio, scale};
use crate::rules::Rulebook;
use crate::sim::{Goal, World};

/// Metres left between squads that stand side by side.
const SPACING: Fx = fx(2);

/// Groups up to this size are gathered if they are scattered; the test for it is quadratic.
const GATHER_LIMIT: usize = 64;

/// A squad as it will be when the order reaches it.
struct Member<'w> {
    squad: &'w Squad,
    centre: Vec2,
    facing: Angle,
    /// Half its diagonal: the room that it needs whichever way it faces.
    radius: Fx,
    files: u16,
}

impl World {
    /// A post for each squad. With `queue`, they set out from the last posts they were given.
    pub(in crate::sim) fn posts(&self, squads: &[u32], goal: Goal, queue: bool) -> Vec<Post> {
        let rules = &*self.rules;
        let member = |&index: &u32| {
            let squad = &self.squads[index as usize];
            let post = squad.last_post(queue);
            let (width, depth) = squad.size(post.files, rules);
            let queued = queue && squad.posts().next().is_some();
            let centre =
                if queued { post.at - post.facing.unit() * (depth / 2) } else { squad.centre };
            let hull = if squad.model.is_some() { squad.pitch(rules) / 2 } else { Fx::ZERO };
            let radius = Vec2::new(width, depth).length() / 2 + hull;
            Member { squad, centre, facing: post.facing, radius, files: post.files }
        };
        let members: Vec<Member> = squads.iter().map(member).collect();
        let Some(from) = Vec2::mean(members.iter().map(|member| member.centre)) else {
            return Vec::new();
        };
        let mut posts = match goal {
            Goal::Point(to) => round_point(&members, from, self.map.clamp(to), rules),
            Goal::Line(a, b) => match (self.map.clamp(a), self.map.clamp(b)) {
                (a, b) if a.within(b, fx(1)) => round_point(&members, from, a, rules),
                (a, b) => along_line(&members, from, a, b, rules),
            },
        };
        let team = members[0].squad.team;
        let (map, plots) = (self.chart(team), self.standing_plots(team));
        for (post, member) in posts.iter_mut().zip(&members) {
            // One whose place is in a building stands beside it.
            let plot = plots.iter().find(|plot| plot.contains(CellPos::of(post.at)));
            let beside =
                plot.map(|plot| plot.outside(member.centre, member.squad.build.radius + Fx::ONE));
            let at = self.map.clamp(beside.unwrap_or(post.at));
            post.at = open_near(&mut member.squad.ground(map), at, 3)
                .filter(|_| member.squad.model.is_none())
                .unwrap_or(at);
        }
        posts
    }

    /// Slows squads that were just sent off together so that they arrive together, which keeps
    /// their arrangement on the way. Nobody waits for engines, and nobody crawls.
    pub(in crate::sim) fn keep_step(&mut self, squads: &[u32]) {
        let time = |squad: &Squad| {
            let post = squad.task.post().filter(|_| !squad.build.role.is_engine())?;
            Some(scale(Fx::ONE, squad.centre.distance(post.at), squad.build.speed))
        };
        let group = || squads.iter().map(|&index| &self.squads[index as usize]);
        let last = group().filter_map(|squad| Some((time(squad)?, squad.build.speed))).max();
        let Some((longest, speed)) = last.filter(|last| last.0 > Fx::ZERO && squads.len() > 1)
        else {
            return;
        };
        for &index in squads {
            let squad = &mut self.squads[index as usize];
            let least = scale(ratio(2, 5), speed.min(squad.build.speed), squad.build.speed);
            squad.haste =
                Some(time(squad).map_or(Fx::ONE, |time| scale(Fx::ONE, time, longest).max(least)));
        }
    }
}

/// Keeps the arrangement. It turns to face the way it goes, but never by more than a quarter:
/// a group that is sent back faces about where it stands, so nobody crosses.
fn round_point(members: &[Member], from: Vec2, to: Vec2, rules: &Rulebook) -> Vec<Post> {
    let spread =
        members.iter().map(|member| member.centre.distance(from)).max().unwrap_or_default();
    let faced = Vec2::mean(members.iter().map(|member| member.facing.unit())).unwrap_or_default();
    let (faced, bearing) = (Angle::of(faced), Angle::of(to - from));
    // A shuffle within the group's own ground changes nobody's facing.
    let shuffle = from.within(to, spread.max(fx(1)));
    let about = if faced.within(bearing, Angle::QUARTER) { Angle(0) } else { Angle::HALF };
    let turn = if shuffle { Angle(0) } else { bearing - faced + about };
    let gather = gathering(members);
    let post = |member: &Member| {
        let facing = if shuffle { member.facing } else { bearing };
        let centre = to + (member.centre - from).turned(turn) * gather;
        let depth = member.squad.size(member.files, rules).1;
        Post { at: centre + facing.unit() * (depth / 2), facing, files: member.files }
    };
    members.iter().map(post).collect()
}

/// The factor that shrinks a scattered group until its two closest squads stand comfortably near.
fn gathering(members: &[Member]) -> Fx {
    if members.len() > GATHER_LIMIT {
        return Fx::ONE;
    }
    let pairs =
        members.iter().enumerate().flat_map(|(n, a)| members[..n].iter().map(move |b| (a, b)));
    let factor = |(a, b): (&Member, &Member)| {
        let apart = a.centre.distance(b.centre).max(Fx::ONE);
        scale(Fx::ONE, (a.radius + b.radius + SPACING) * 2, apart)
    };
    pairs.map(factor).max().unwrap_or(Fx::ONE).min(Fx::ONE)
}

/// Shares the line out from left to right, with archers and engines in a second row.
fn along_line(members: &[Member], from: Vec2, a: Vec2, b: Vec2, rules: &Rulebook) -> Vec<Post> {
    let (length, middle) = (a.distance(b), a + (b - a) / 2);
    let mut facing = Angle::of(b - a) - Angle::QUARTER;
    let beyond = (middle - from).along(facing.unit());
    // Where the line is drawn through the squads themselves, they keep the way they faced.
    let turned = !members[0].facing.within(facing, Angle::QUARTER);
    if if beyond.abs() < Fx::ONE { turned } else { beyond < Fx::ZERO } {
        facing = facing + Angle::HALF;
    }
    let (forward, right) = (facing.unit(), facing.unit().right());
    let mut posts = vec![Post::default(); members.len()];
    let mut behind = Fx::ZERO;
    for soft in [false, true] {
        let mut row: Vec<_> = members.iter().enumerate().collect();
        row.retain(|(_, member)| member.squad.stands_behind() == soft);
        row.sort_by_key(|(_, member)| (member.centre - from).along(right));
        let bulk = |squad: &Squad| squad.pitch(rules) * i32::from(squad.alive);
        let total = row.iter().fold(Fx::ZERO, |sum, (_, m)| sum.saturating_add(bulk(m.squad)));
        let free = (length - SPACING * (row.len() as i32 - 1)).max(Fx::ZERO);
        let (mut used, mut deepest) = (Fx::ZERO, Fx::ZERO);
        for &(n, &Member { squad, .. }) in &row {
            let (share, pitch) = (scale(free, bulk(squad), total), squad.pitch(rules));
            let files = (share / pitch).round().saturating_to_num::<u16>().max(2).min(squad.alive);
            // A second row spreads out behind the first, but does not thin itself to match it.
            let files = if behind > Fx::ZERO { files.min(squad.front(0)) } else { files };
            let (width, depth) = squad.size(files, rules);
            let span = share.max(width + pitch) + SPACING;
            let at = right * (used + span / 2).min(fx(100_000)) - forward * behind;
            posts[n] = Post { at, facing, files };
            (used, deepest) =
                ((used + span).min(fx(100_000)), deepest.max(depth + pitch + SPACING));
        }
        for (n, _) in row {
            posts[n].at += middle - right * (used / 2);
        }
        behind += deepest;
    }
    posts
}
