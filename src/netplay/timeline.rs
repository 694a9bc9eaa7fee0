//! The states of an epoch from the last confirmed frame to the latest guess, kept outside GGRS.

use super::epoch::Charter;
use super::herald::Herald;
use super::state::State;
use super::stream::Slice;
use crate::sim::Event;
use ggrs::{Frame, GgrsRequest};
use std::collections::VecDeque;
use std::rc::Rc;

/// The types that GGRS works with. It holds no states: it says when to go back, and we do.
pub struct Rollback;

impl ggrs::Config for Rollback {
    type Input = Slice;
    type InputPredictor = ggrs::PredictDefault;
    type State = ();
    type Address = usize;
}

/// One state for each frame that may yet be played again, and the confirmed one before them.
pub struct Timeline {
    states: VecDeque<Rc<State>>,
    /// What led to each state but the first.
    events: VecDeque<Vec<Event>>,
    /// How many of the epoch's frames led to the first state.
    confirmed: Frame,
    /// The state before the latest, for drawing the motion between them.
    previous: Rc<State>,
}

impl Timeline {
    pub fn new(start: State) -> Self {
        let start = Rc::new(start);
        Self {
            states: [Rc::clone(&start)].into(),
            events: VecDeque::new(),
            confirmed: 0,
            previous: start,
        }
    }

    /// The latest state that no input can change.
    pub fn confirmed(&self) -> &State {
        &self.states[0]
    }

    /// How many frames of the epoch are confirmed.
    pub fn confirmed_frames(&self) -> Frame {
        self.confirmed
    }

    pub fn latest(&self) -> &State {
        &self.states[self.states.len() - 1]
    }

    /// The two states to draw between. A victory is not shown until it is confirmed.
    pub fn shown(&self) -> (&State, &State) {
        match self.states.iter().rfind(|state| state.world.outcome().is_none()) {
            Some(state) if self.latest().world.outcome().is_some() => (state, state),
            _ => (&self.previous, self.latest()),
        }
    }

    /// Does as GGRS asks, and says whether that took a rollback.
    pub fn obey(
        &mut self,
        requests: Vec<GgrsRequest<Rollback>>,
        charter: &Charter,
        herald: &mut Herald,
    ) -> bool {
        let mut rolled_back = false;
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => cell.save(frame, None, None),
                GgrsRequest::LoadGameState { frame, .. } => {
                    self.states.truncate((frame - self.confirmed + 1) as usize);
                    self.events.truncate(self.states.len() - 1);
                    herald.rewind(self.latest().frames);
                    rolled_back = true;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    self.previous = Rc::clone(&self.states[self.states.len() - 1]);
                    let mut state = State::clone(&self.previous);
                    let events = state.advance(charter, inputs.into_iter().map(|input| input.0));
                    herald.hear(state.frames, events.clone());
                    self.events.push_back(events);
                    self.states.push_back(Rc::new(state));
                }
            }
        }
        rolled_back
    }

    /// Confirms the next frame, if it has been played and is no later than `last`. Gives its events.
    pub fn confirm(&mut self, last: Frame) -> Option<Vec<Event>> {
        let events = self.events.pop_front_if(|_| self.confirmed <= last)?;
        self.states.pop_front();
        self.confirmed += 1;
        Some(events)
    }
}
