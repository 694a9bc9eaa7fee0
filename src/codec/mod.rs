//! State as bytes and checksums, and people's files as text. Knows nothing of the game.
//!
//! This is the only module that names bincode, which is for the wire between identical builds.

pub mod home;
mod shared;
pub mod text;

pub use shared::Shared;

use bincode::config;
use serde::{Serialize, de::DeserializeOwned};

/// The most memory that decoding one message may claim, in bytes.
pub const DECODE_LIMIT: usize = 256 << 20;

/// Bytes that are not what they should be.
#[derive(Debug, thiserror::Error)]
#[error("damaged data: {0}")]
pub struct Damaged(pub String);

/// The wire form of a value.
pub fn encode<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, config::standard()).expect("state is plain data")
}

/// Reads what [`encode`] wrote, from bytes that nobody vouches for.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Damaged> {
    let config = config::standard().with_limit::<DECODE_LIMIT>();
    match bincode::serde::decode_from_slice(bytes, config) {
        Ok((value, used)) if used == bytes.len() => Ok(value),
        Ok(_) => Err(Damaged("bytes are left over".into())),
        Err(error) => Err(Damaged(error.to_string())),
    }
}

/// A hash of everything that serde sees of a value. [`Shared`] parts are hashed only once.
pub fn checksum<T: Serialize + ?Sized>(value: &T) -> u64 {
    let config = config::standard().with_fixed_int_encoding();
    let bytes = shared::as_digests(|| bincode::serde::encode_to_vec(value, config));
    xxhash_rust::xxh3::xxh3_64(&bytes.expect("state is plain data"))
}
