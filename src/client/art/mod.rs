//! The game's pictures and colours. Knows nothing of the graphics card or of a match.

mod atlas;
mod palette;
mod poses;

pub use atlas::{ATLAS_SIDE, Picture, atlas, window_icon};
pub use palette::{Foliage, ground_tones, seat_colour, seat_name};
pub use poses::{Figure, Pose};
