//! The key pair to which a seat belongs, and the proof of holding it.

use crate::codec::text::{self, FileError};
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::path::Path;

/// The key file's first line; its second is the private key in hexadecimal.
const HEADING: &str = "redlamp seat key, version 1";

/// Bytes that nobody can guess.
pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system gives random numbers");
    bytes
}

/// A player's private key.
#[derive(Clone)]
pub struct Key(SigningKey);

/// The public half of a [`Key`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Owner([u8; 32]);

/// What a host asks a guest to sign. It is new each time, so an old answer is worthless.
pub type Challenge = [u8; 16];

/// A signed challenge.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proof {
    owner: Owner,
    signature: Vec<u8>,
}

/// The signed text says what it is for, so that a host cannot get anything else signed.
fn statement(challenge: Challenge) -> Vec<u8> {
    [b"redlamp seat claim ".as_slice(), &challenge].concat()
}

impl Key {
    /// A new key, kept nowhere.
    pub fn random() -> Self {
        Self(SigningKey::from_bytes(&random()))
    }

    /// The key kept in a folder, made there first if there is none.
    pub fn kept_in(folder: &Path) -> Result<Self, FileError> {
        let path = folder.join("seat.key");
        let fault = |cause| FileError::new(path.display(), cause);
        if let Err(error) = Self::random().keep(folder, &path)
            && !path.exists()
        {
            return Err(fault(format!("cannot be written: {error}")));
        }
        let text = text::read(&path, 1)?;
        let mut bytes = [0; 32];
        let digits = text.trim().strip_prefix(HEADING).map(str::trim);
        digits.and_then(|digits| hex::decode_to_slice(digits, &mut bytes).ok()).ok_or_else(
            || fault(format!("is not a \"{HEADING}\"; move it away, and a new key will be made")),
        )?;
        Ok(Self(SigningKey::from_bytes(&bytes)))
    }

    /// Writes a file that only its owner can read, and never over another: two processes may race.
    fn keep(&self, folder: &Path, path: &Path) -> io::Result<()> {
        std::fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        writeln!(draft, "{HEADING}\n{}", hex::encode(self.0.as_bytes()))?;
        draft.as_file().sync_all()?;
        draft.persist_noclobber(path)?;
        Ok(())
    }

    pub(super) fn answer(&self, challenge: Challenge) -> Proof {
        let owner = Owner(self.0.verifying_key().to_bytes());
        Proof { owner, signature: self.0.sign(&statement(challenge)).to_vec() }
    }
}

impl Proof {
    /// Who signed, if it was this challenge that they signed.
    pub fn check(&self, challenge: Challenge) -> Option<Owner> {
        let signature = Signature::from_slice(&self.signature).ok()?;
        let key = VerifyingKey::from_bytes(&self.owner.0).ok()?;
        key.verify_strict(&statement(challenge), &signature).ok().map(|()| self.owner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn owner(key: &Key) -> Owner {
        key.answer([1; 16]).check([1; 16]).unwrap()
    }

    #[test]
    fn a_proof_holds_only_for_its_challenge_and_its_signer() {
        let proof = Key::random().answer([1; 16]);
        assert_eq!(proof.check([2; 16]), None);
        assert_eq!(Proof { owner: owner(&Key::random()), ..proof }.check([1; 16]), None);
    }

    #[test]
    fn a_folder_keeps_its_key_even_through_an_editor() {
        let home = tempfile::tempdir().unwrap();
        let (folder, file) = (home.path().join("new"), home.path().join("new/seat.key"));
        let first = owner(&Key::kept_in(&folder).unwrap());
        let edited = std::fs::read_to_string(&file).unwrap().replace('\n', " \r\n");
        std::fs::write(&file, format!("\u{feff}{edited}")).unwrap();
        assert_eq!(owner(&Key::kept_in(&folder).unwrap()), first);
        assert_ne!(owner(&Key::kept_in(home.path()).unwrap()), first);
    }

    #[test]
    fn a_damaged_key_file_is_named_and_left_alone() {
        let home = tempfile::tempdir().unwrap();
        let file = home.path().join("seat.key");
        std::fs::write(&file, "redlamp seat key, version 2\n00").unwrap();
        let error = Key::kept_in(home.path()).err().unwrap().to_string();
        assert!(error.contains("seat.key") && error.contains("version 1"), "{error}");
        assert!(std::fs::read_to_string(file).unwrap().contains("version 2"));
    }
}
