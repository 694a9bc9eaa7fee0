//! Where each soldier of a squad should stand.
//!
//! A squad's front leaves a trail of crumbs, one a rank apart, and each rank stands on the trail.
//! So ranks follow the front round a corner rather than swing through the wall. Each crumb knows
//! the room on either side of it: a rank slides sideways to fit, and the squad keeps no more
//! files than its tightest crumb has room for. The weak point is a hairpin bend, on whose inside
//! ranks overlap for a moment.

use super::Squad;
use super::soldiers::{Slot, Soldiers};
use crate::map::{Ground, Map};
use crate::math::{Angle, Fx, Vec2, ratio, scale};
use crate::rules::Rulebook;
use crate::sim::{Formation, World};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::sync::Arc;

/// The share of their usual spacing to which files close up before the squad drops one.
const SQUEEZE: Fx = ratio(4, 5);

/// Where and how a squad is to stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Post {
    /// The middle of its front rank.
    pub at: Vec2,
    /// The way it faces.
    pub facing: Angle,
    /// Soldiers abreast; 0 for the usual front of its formation.
    pub files: u16,
}

/// A place that the middle of the front rank has been.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Crumb {
    pub at: Vec2,
    pub heading: Angle,
    /// Slots may lie from `low` to `high` metres to the right.
    pub low: Fx,
    pub high: Fx,
    /// The most files that fit, here and a little way on.
    pub files: u16,
}

/// A squad's present shape.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ranks {
    pub head: Crumb,
    /// The newest first. Snapshots share it until the squad moves on.
    pub trail: Arc<VecDeque<Crumb>>,
    /// Metres between neighbours, sideways and from rank to rank.
    pub pitch: Fx,
    pub files: u16,
    /// How many ranks there are.
    pub depth: u16,
    /// How many soldiers were alive when slots were given out.
    pub manned: u16,
}

/// One rank, ready to turn slots into places.
#[derive(Clone, Copy)]
pub struct RankLine {
    pub middle: Vec2,
    /// The offset of half a file to the right.
    across: Vec2,
    pub heading: Angle,
}

/// Where a slot is, and its rank's heading.
#[inline]
pub fn locate(lines: &[RankLine], slot: Slot) -> (Vec2, Angle) {
    let line = lines[usize::from(slot.rank).min(lines.len() - 1)];
    let (side, across) = (i32::from(slot.side), line.across);
    (line.middle + Vec2::new(across.x * side, across.y * side), line.heading)
}

impl Ranks {
    /// The front as it is now.
    pub fn post(&self) -> Post {
        Post { at: self.head.at, facing: self.head.heading, files: self.files }
    }

    /// Metres from the middle of a full rank to its end.
    pub fn half_width(&self) -> Fx {
        self.pitch * (i32::from(self.files) - 1) / 2
    }

    /// Replaces `lines` with one for each rank that the trail is long enough for.
    pub fn lines(&self, lines: &mut Vec<RankLine>) {
        let half = self.half_width();
        let line = |crumb: &Crumb| {
            let fitted = half.min((crumb.high - crumb.low) / 2);
            let shift = Fx::ZERO.max(crumb.low + fitted).min(crumb.high - fitted);
            let right = crumb.heading.unit().right();
            let across = right
                * if fitted == half { self.pitch / 2 } else { scale(self.pitch / 2, fitted, half) };
            RankLine { middle: crumb.at + right * shift, across, heading: crumb.heading }
        };
        lines.clear();
        lines.push(line(&self.head));
        let mut crumbs = self.trail.iter().take(self.depth.into());
        let Some(newest) = crumbs.next() else { return };
        let past = scale(Fx::ONE, newest.at.distance(self.head.at), self.pitch).min(Fx::ONE);
        let mut ahead = line(newest);
        for behind in crumbs.map(line) {
            let middle = behind.middle + (ahead.middle - behind.middle) * past;
            let across = behind.across + (ahead.across - behind.across) * past;
            lines.push(RankLine { middle, across, heading: ahead.heading });
            ahead = behind;
        }
    }
}

impl Squad {
    /// Metres between neighbours.
    pub fn pitch(&self, rules: &Rulebook) -> Fx {
        let loose = self.formation == Formation::Loose;
        let gap = match self.model {
            Some(_) => rules.march.hull_gap * (1 + i32::from(loose)),
            None if loose => rules.march.loose_gap,
            None => rules.march.gap,
        };
        self.build.radius * 2 + gap
    }

    /// How many stand abreast on open ground when given a front of `files`.
    pub fn front(&self, files: u16) -> u16 {
        let alive = self.alive.max(1);
        let usual = match self.formation {
            // The last full row of a triangle.
            Formation::Wedge => ((8 * alive + 1).isqrt() - 1) / 2,
            Formation::Column => (alive.isqrt() * 2 / 3).max(2),
            Formation::Square => (alive - 1).isqrt() + 1,
            Formation::Line | Formation::Loose => {
                let depth = (alive * 2 / 5).isqrt().max(1);
                alive.div_ceil(if self.build.rides { depth.min(2) } else { depth })
            }
        };
        let free = matches!(self.formation, Formation::Line | Formation::Loose);
        (if free && files > 0 { files } else { usual }).min(alive)
    }

    /// How many stand in each rank, from the front, with at most `files` abreast.
    pub fn rank_sizes(&self, files: u16) -> impl Iterator<Item = u16> + use<> {
        let (mut left, wedge) = (self.alive, self.formation == Formation::Wedge);
        (1..).map_while(move |rank: u16| {
            let size = left.min(if wedge { rank.min(files) } else { files }.max(1));
            left -= size;
            (size > 0).then_some(size)
        })
    }

    /// Its width and depth on open ground with a front of `files`, from slot to slot.
    pub fn size(&self, files: u16, rules: &Rulebook) -> (Fx, Fx) {
        let (files, pitch) = (self.front(files), self.pitch(rules));
        (pitch * (i32::from(files) - 1), pitch * (self.rank_sizes(files).count() as i32 - 1))
    }

    /// Measures the room on either side of a place, as far as a front of `files` could use.
    pub fn probe(
        &self,
        ground: &mut Ground,
        at: Vec2,
        heading: Angle,
        files: u16,
        pitch: Fx,
    ) -> Crumb {
        let reach = pitch * i32::from(files);
        let mut room =
            |way: Vec2| match ground.first(at, at + way * reach, |g, cell| !g.is_open(cell)) {
                Some(wall) => ((wall.centre() - at).along(way) - ratio(1, 2) - self.build.radius)
                    .max(Fx::ZERO),
                None => reach,
            };
        let right = heading.unit().right();
        let (mut low, high) = (-room(-right), room(right));
        if self.way.keep_right && high.max(-low) < reach {
            low = ((low + high) / 2 + self.build.radius).min(high);
        }
        let fit = 1 + scale(Fx::ONE, high - low, pitch * SQUEEZE).to_num::<u32>();
        Crumb { at, heading, low, high, files: fit.min(u16::MAX.into()) as u16 }
    }

    /// The shape that it would take on a straight trail behind a post.
    fn ranks_at(&self, post: Post, ground: &mut Ground, rules: &Rulebook) -> Ranks {
        let (wanted, pitch) = (self.front(post.files), self.pitch(rules));
        let head = self.probe(ground, post.at, post.facing, wanted, pitch);
        let (mut trail, mut files) = (VecDeque::from([head]), wanted.min(head.files));
        let (back, mut last) = (-post.facing.unit() * pitch, post.at);
        while self.rank_sizes(files).nth(trail.len()).is_some()
            && ground.is_clear(last, last + back)
        {
            last += back;
            let crumb = self.probe(ground, last, post.facing, wanted, pitch);
            // Something behind it only squeezes that rank, or each step back would find more.
            files = files.min(crumb.files.max(head.files.min(wanted) / 2));
            trail.push_back(crumb);
        }
        let depth = self.rank_sizes(files).count() as u16;
        Ranks { head, trail: trail.into(), pitch, files, depth, manned: self.alive }
    }

    /// The same, but stepping back out of a corner, and forward if the rear would be in a wall.
    fn standing_ranks(&self, post: Post, ground: &mut Ground, rules: &Rulebook) -> Ranks {
        let (mut ranks, wanted) = (self.ranks_at(post, ground, rules), self.front(post.files));
        let (back, mut at) = (-post.facing.unit() * ranks.pitch, post.at);
        let (mut fitted, mut roomiest) = (ranks.head.files, post.at);
        for _ in 0..wanted {
            if 3 * fitted.min(wanted) >= 2 * wanted || !ground.is_clear(at, at + back) {
                break;
            }
            at += back;
            let files = self.probe(ground, at, post.facing, wanted, ranks.pitch).files;
            if files > fitted {
                (fitted, roomiest) = (files, at);
            }
        }
        // In a lane that stays narrow it stands where it was sent.
        let post =
            if fitted / 2 >= ranks.head.files { Post { at: roomiest, ..post } } else { post };
        if post.at != ranks.head.at {
            ranks = self.ranks_at(post, ground, rules);
        }
        let missing = i32::from(ranks.depth) - ranks.trail.len() as i32;
        let at = post.at + post.facing.unit() * (ranks.pitch * missing);
        if missing > 0 && ground.is_clear(post.at, at) {
            return self.ranks_at(Post { at, ..post }, ground, rules);
        }
        ranks
    }

    /// Takes a new shape at a post, giving each soldier a slot near where it is.
    pub fn form(
        &mut self,
        post: Post,
        soldiers: &mut Soldiers,
        ground: &mut Ground,
        rules: &Rulebook,
    ) {
        self.ranks = if self.is_marching() {
            self.ranks_at(post, ground, rules)
        } else {
            self.standing_ranks(post, ground, rules)
        };
        let (forward, origin) = (post.facing.unit(), post.at);
        self.give_slots(soldiers, |soldiers, i| {
            let offset = soldiers.at[i] - origin;
            (-offset.along(forward).to_bits(), offset.along(forward.right()).to_bits())
        });
    }

    /// Keeps its trail but changes its front, or closes the gaps that the dead have left.
    pub fn refile(&mut self, files: u16, soldiers: &mut Soldiers) {
        let depth = self.rank_sizes(files).count() as u16;
        (self.ranks.files, self.ranks.depth, self.ranks.manned) = (files, depth, self.alive);
        self.give_slots(soldiers, |soldiers, i| {
            let Slot { rank, side } = soldiers.slot[i];
            (i32::from(rank) << 16 | i32::from(side.unsigned_abs()), side.into())
        });
    }

    /// Fills the ranks kind by kind. `order` says how far back, and how far right, each one is.
    fn give_slots(&self, soldiers: &mut Soldiers, order: impl Fn(&Soldiers, usize) -> (i32, i32)) {
        let mut queue = Vec::with_capacity(self.alive.into());
        let (mut company, mut kind) = (0u8, soldiers.kind[self.first as usize]);
        for i in soldiers.living(self.soldiers()) {
            company += u8::from(std::mem::replace(&mut kind, soldiers.kind[i]) != kind);
            let (back, right) = order(soldiers, i);
            // Packed into one number each, which sorts several times faster than a tuple.
            let number = (i - self.first as usize) as i64;
            let key = |value: i32| i64::from(value) << 8 | number;
            queue.push(((i64::from(company) << 48) + key(back), key(right)));
        }
        queue.sort_unstable_by_key(|entry| entry.0);
        let (mut rest, slots) = (&mut queue[..], &mut soldiers.slot.edit()[self.soldiers()]);
        for (rank, size) in self.rank_sizes(self.ranks.files).enumerate() {
            let Some(row) = rest.split_off_mut(..size.into()) else { break };
            row.sort_unstable_by_key(|entry| entry.1);
            for (file, entry) in (0..).zip(row) {
                let slot = Slot { rank: rank as u8, side: 2 * file + 1 - size as i16 };
                slots[usize::from(entry.0 as u8)] = slot;
            }
        }
    }

    /// Where its living soldiers should be now.
    pub fn slots(&self, soldiers: &Soldiers) -> Vec<Vec2> {
        let mut lines = Vec::new();
        self.ranks.lines(&mut lines);
        soldiers.living(self.soldiers()).map(|i| locate(&lines, soldiers.slot[i]).0).collect()
    }

    /// Where its living soldiers would stand at a post.
    pub fn slots_at(&self, post: Post, map: &Map, rules: &Rulebook) -> Vec<Vec2> {
        let ranks = self.standing_ranks(post, &mut self.ground(map), rules);
        let mut lines = Vec::new();
        ranks.lines(&mut lines);
        let slots = self.rank_sizes(ranks.files).enumerate().flat_map(|(rank, size)| {
            (0..size as i16)
                .map(move |file| Slot { rank: rank as u8, side: 2 * file + 1 - size as i16 })
        });
        slots.map(|slot| locate(&lines, slot).0).collect()
    }
}

impl World {
    /// Puts a squad at a post on open ground, with every soldier in its slot.
    pub(in crate::sim) fn stand(&mut self, index: u32, post: Post) {
        let (squad, soldiers) = (&mut self.squads[index as usize], &mut self.soldiers);
        let mut ground = squad.ground(&self.map);
        squad.files = post.files;
        soldiers.at[squad.soldiers()].fill(post.at);
        squad.form(post, soldiers, &mut ground, &self.rules);
        for (i, slot) in squad.soldiers().zip(squad.slots(soldiers)) {
            let open = ground.is_open(crate::map::CellPos::of(slot));
            (soldiers.at[i], soldiers.facing[i]) = (if open { slot } else { post.at }, post.facing);
        }
        squad.home = Post { files: post.files, ..squad.ranks.post() };
        self.survey(index);
        self.squads[index as usize].drift = Vec2::ZERO;
    }

    /// Changes how a squad stands behind its front.
    pub(in crate::sim) fn set_formation(&mut self, index: u32, formation: Formation) {
        let squad = &mut self.squads[index as usize];
        (squad.formation, squad.files, squad.home.files) = (formation, 0, 0);
        for task in [&mut squad.task].into_iter().chain(&mut squad.queue) {
            task.forget_front();
        }
        let post = Post { files: 0, ..squad.ranks.post() };
        let placing = self.phase == crate::sim::Phase::Placement;
        if squad.model.is_some() {
            squad.take_post(post, &self.rules);
            return self.reform_robots(index, post, placing);
        }
        if placing {
            return self.stand(index, post);
        }
        squad.form(post, &mut self.soldiers, &mut squad.ground(&self.map), &self.rules);
    }
}
