//! Large, rarely changed state that snapshots share.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::cell::Cell;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

thread_local! {
    /// Serde gives a value no way to ask who is serialising it, so the checksum says so here.
    static DIGESTING: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` with every [`Shared`] serialising as its digest.
pub(super) fn as_digests<R>(work: impl FnOnce() -> R) -> R {
    let before = DIGESTING.replace(true);
    let result = work();
    DIGESTING.set(before);
    result
}

/// A value that is cloned by reference, copied on write, and hashed once for each content.
#[derive(Debug, Default)]
pub struct Shared<T>(Arc<Content<T>>);

#[derive(Clone, Debug, Default)]
struct Content<T> {
    value: T,
    digest: OnceLock<u64>,
}

impl<T> Shared<T> {
    /// Starts sharing a value.
    pub fn new(value: T) -> Self {
        Self(Arc::new(Content { value, digest: OnceLock::new() }))
    }

    /// Whether two handles hold the very same copy: a quick way to learn that nothing changed.
    pub fn same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The value for changing, copied first if a snapshot holds it too.
    pub fn edit(&mut self) -> &mut T
    where
        T: Clone,
    {
        let content = Arc::make_mut(&mut self.0);
        content.digest.take();
        &mut content.value
    }

    /// The checksum of the content, which makes it a sound key for a cache.
    pub fn digest(&self) -> u64
    where
        T: Serialize,
    {
        *self.0.digest.get_or_init(|| super::checksum(&self.0.value))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;
    #[inline]
    fn deref(&self) -> &T {
        &self.0.value
    }
}

impl<T: Serialize> Serialize for Shared<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if DIGESTING.get() {
            serializer.serialize_u64(self.digest())
        } else {
            self.0.value.serialize(serializer)
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Shared<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codec::{checksum, decode, encode};

    #[test]
    fn an_edit_changes_the_checksum_and_spares_the_snapshot() {
        let mut live = Shared::new(vec![1, 2, 3]);
        let (snapshot, before) = (live.clone(), checksum(&live));
        live.edit().push(4);
        assert_ne!(checksum(&live), before);
        assert_eq!((snapshot.len(), checksum(&snapshot)), (3, before));
        live.edit().pop();
        assert_eq!(checksum(&live), before);
    }

    #[test]
    fn the_wire_carries_the_content_and_not_the_digest() {
        let sent = Shared::new(vec![Shared::new(5u8)]);
        let got: Shared<Vec<Shared<u8>>> = decode(&encode(&sent)).unwrap();
        assert_eq!((*got[0], checksum(&got)), (5, checksum(&sent)));
    }
}
