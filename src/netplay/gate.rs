//! All that passes between GGRS and the network.
//!
//! GGRS trusts its packets and times its retries by the real clock, so none of its messages
//! travels as it is. Its handshake is answered here, since the epoch is already agreed, and only
//! its inputs cross, to be checked on arrival and wrapped in a message of our making:
//!
//! ```text
//! Inputs:   | first frame | newest frame received | runs ... |
//! a run:    | varint: n << 2 | ones << 1 | 1 |    n bytes, all 0 or all 255
//!       or  | varint: n << 1 | n bytes ...   |
//! unpacked: | length: 2 | slice, XORed with the one before | ... for each unacknowledged frame
//! ```

use super::stream::SLICE;
use crate::codec;
use ggrs::Frame;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::rc::Rc;

/// Frames between giving an order and its taking effect. Each hides 33 ms of ping from rollback.
pub const INPUT_DELAY: Frame = 2;

/// The most frames that are played on guesses, and so the most that one rollback replays.
pub const PREDICTION: Frame = 8;

/// No honest peer's frames and acknowledgements are further apart than this. GGRS's queues
/// overflow at 128.
const REACH: Frame = 3 * (INPUT_DELAY + PREDICTION);

/// The bytes of an empty slice inside GGRS: its length, as a 64-bit number.
const EMPTY: usize = 8;

/// A peer's slices for consecutive frames, as GGRS packs them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Inputs {
    pub first: Frame,
    pub acknowledged: Frame,
    pub runs: Vec<u8>,
}

impl Inputs {
    /// The last frame in the packet, if it is well formed.
    fn last(&self) -> Option<Frame> {
        let unpacked = unpack(&self.runs, 2 * REACH as usize * (2 + EMPTY + SLICE))?;
        let (mut rest, mut next) = (unpacked.as_slice(), self.first);
        while !rest.is_empty() {
            let (length, body) = rest.split_first_chunk()?;
            let length = usize::from(u16::from_le_bytes(*length));
            rest = body.get(length..).filter(|_| (EMPTY..=EMPTY + SLICE).contains(&length))?;
            next = next.checked_add(1)?;
        }
        (next > self.first).then(|| next - 1)
    }
}

/// Undoes GGRS's run-length coding, within a limit. Its own decoder has none, and can panic.
fn unpack(mut runs: &[u8], limit: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    while !runs.is_empty() {
        let digits = runs.split_off(..=runs.iter().take(3).position(|digit| digit & 128 == 0)?)?;
        let head = digits.iter().rfold(0, |head, digit| head << 7 | usize::from(digit & 127));
        match head & 3 {
            1 => bytes.resize(bytes.len() + (head >> 2), 0),
            3 => bytes.resize(bytes.len() + (head >> 2), 255),
            _ => bytes.extend(runs.split_off(..head >> 1)?),
        }
        if bytes.len() > limit {
            return None;
        }
    }
    Some(bytes)
}

/// The shape of [`ggrs::Message`], whose fields are private, as far as the kinds that we use.
#[derive(Serialize, Deserialize)]
struct Mirror {
    magic: u16,
    body: Body,
}

#[derive(Serialize, Deserialize)]
enum Body {
    SyncRequest(u32),
    SyncReply(u32),
    Input { statuses: Vec<(bool, Frame)>, disconnect: bool, inputs: Inputs },
}

/// The socket of one GGRS session, whose addresses are its player handles. Clones share it.
#[derive(Clone)]
pub struct Gate(Rc<RefCell<Trays>>);

struct Trays {
    incoming: Vec<(usize, ggrs::Message)>,
    /// The latest packet for each player, which makes all before it needless.
    outgoing: Vec<Option<Inputs>>,
}

/// How far a peer had got when it sent a packet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standing {
    /// The last frame for which it had given its input.
    pub given: Frame,
    /// The last frame for which it had ours.
    pub received: Frame,
}

impl Standing {
    /// Where everyone stands as an epoch begins: the frames of the delay are known to be empty.
    pub const START: Self = Self { given: INPUT_DELAY - 1, received: INPUT_DELAY - 1 };
}

impl Gate {
    pub fn new(players: usize) -> Self {
        Self(Rc::new(RefCell::new(Trays { incoming: Vec::new(), outgoing: vec![None; players] })))
    }

    /// Gives GGRS a player's empty inputs for the frames of the delay. Without them, it could not
    /// read a packet that was sent again from the very first frame.
    pub fn prime(&self, player: usize) {
        let mut empty = [0; 3 + EMPTY];
        empty[..2].copy_from_slice(&[(2 + EMPTY as u8) << 1, EMPTY as u8]);
        let runs = empty.repeat(INPUT_DELAY as usize);
        self.deliver_inputs(player, Inputs { first: 0, acknowledged: ggrs::NULL_FRAME, runs });
    }

    /// Lets a player's packet through to GGRS, unless no honest peer could have sent it.
    /// `given` is the last frame for which we have given our own input.
    pub fn admit(&self, player: usize, inputs: Inputs, given: Frame) -> Option<Standing> {
        let last = inputs.last()?;
        let honest = inputs.first >= INPUT_DELAY
            && inputs.acknowledged <= given
            && inputs.acknowledged >= last - REACH;
        let standing = honest.then_some(Standing { given: last, received: inputs.acknowledged })?;
        self.deliver_inputs(player, inputs);
        Some(standing)
    }

    /// The latest packet that GGRS has made for a player.
    pub fn packet_for(&self, player: usize) -> Option<Inputs> {
        self.0.borrow().outgoing[player].clone()
    }

    fn deliver_inputs(&self, player: usize, inputs: Inputs) {
        let statuses = vec![(false, ggrs::NULL_FRAME); self.0.borrow().outgoing.len()];
        self.deliver(player, Body::Input { statuses, disconnect: false, inputs });
    }

    fn deliver(&self, player: usize, body: Body) {
        let message = codec::decode(&codec::encode(&Mirror { magic: 1, body }));
        self.0.borrow_mut().incoming.push((player, message.expect("the mirror is true")));
    }
}

impl ggrs::NonBlockingSocket<usize> for Gate {
    fn send_to(&mut self, message: &ggrs::Message, &player: &usize) {
        match codec::decode(&codec::encode(message)).map(|mirror: Mirror| mirror.body) {
            Ok(Body::SyncRequest(number)) => self.deliver(player, Body::SyncReply(number)),
            Ok(Body::Input { inputs, .. }) => self.0.borrow_mut().outgoing[player] = Some(inputs),
            // Inputs carry the acknowledgements, and we have our own heartbeat and pacing.
            Ok(Body::SyncReply(_)) | Err(_) => {}
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, ggrs::Message)> {
        std::mem::take(&mut self.0.borrow_mut().incoming)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The runs of one empty slice: its length as a byte of its own, then nine zeros.
    const ONE: [u8; 3] = [1 << 1, 8, 9 << 2 | 1];

    fn admit(first: Frame, acknowledged: Frame, runs: &[u8]) -> Option<Standing> {
        Gate::new(2).admit(1, Inputs { first, acknowledged, runs: runs.to_vec() }, 100)
    }

    #[test]
    fn an_honest_packet_tells_where_its_sender_stands() {
        assert_eq!(admit(98, 95, &ONE.repeat(3)), Some(Standing { given: 100, received: 95 }));
    }

    #[test]
    fn packets_that_would_panic_ggrs_are_kept_out() {
        for (why, first, acknowledged, runs) in [
            ("a run that is cut off", 98, 95, vec![40, 8]),
            ("a number that is cut off", 98, 95, vec![0x80]),
            ("a run of terabytes", 98, 95, vec![0xfd, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f]),
            ("a run past the limit", 98, 95, vec![0xfd, 0xff, 0x7f]),
            ("too long a slice", 98, 95, vec![4, 9, 1, 0xa5, 0x08]),
            ("more frames than its queue holds", 98, 95, ONE.repeat(200)),
            ("frames that overflow", Frame::MAX, 95, ONE.repeat(2)),
            ("frames before the first", Frame::MIN, 95, ONE.to_vec()),
            ("acknowledgements held back", 98, 2, ONE.to_vec()),
            ("acknowledgements of the future", 5000, 5000, ONE.to_vec()),
        ] {
            assert_eq!(admit(first, acknowledged, &runs), None, "{why}");
        }
    }
}
