//! The line that a host hands to those who may join.

use super::NetError;
use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;

/// Letters and digits that are not mistaken for each other. 32 of them, so each is five bits.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// Whether a word can stand in a URL as it is.
fn is_plain(word: &str) -> bool {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    !word.is_empty() && word.bytes().all(plain)
}

/// The word that lets a player into a host's room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Secret(String);

impl Secret {
    /// A secret of 60 random bits.
    pub fn random() -> Self {
        let letter = |byte| char::from(ALPHABET[usize::from(byte) % ALPHABET.len()]);
        Self(super::key::random::<12>().into_iter().map(letter).collect())
    }
}

impl FromStr for Secret {
    type Err = NetError;

    fn from_str(text: &str) -> Result<Self, NetError> {
        let fits = is_plain(text) && text.len() <= 64;
        fits.then(|| Self(text.to_owned())).ok_or_else(|| NetError::BadSecret(text.to_owned()))
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Where a host listens and its secret, written `ADDRESS:PORT/SECRET`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invite {
    address: String,
    secret: Secret,
}

impl Invite {
    /// The invite to a host at a numeric address.
    pub fn new(address: SocketAddr, secret: Secret) -> Self {
        Self { address: address.to_string(), secret }
    }

    /// The host's name or number, and its port.
    pub fn address(&self) -> &str {
        &self.address
    }
}

impl FromStr for Invite {
    type Err = NetError;

    fn from_str(text: &str) -> Result<Self, NetError> {
        let text = text.trim();
        let bad = |cause| NetError::BadInvite(text.to_owned(), cause);
        let (address, secret) = text.split_once('/').ok_or(bad("it has no secret"))?;
        let (name, port) = address.rsplit_once(':').ok_or(bad("it has no port"))?;
        if !port.parse::<u16>().is_ok_and(|port| port > 0) {
            return Err(bad("its port is not a number from 1 to 65535"));
        }
        if address.parse::<SocketAddr>().is_err() && !is_plain(name) {
            return Err(bad("its address is not a machine's name or number"));
        }
        let secret = secret.parse().map_err(|_| bad("its secret is missing or mistyped"))?;
        Ok(Self { address: address.to_owned(), secret })
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.address, self.secret)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invite_reads_as_it_was_written_even_when_pasted_with_spaces() {
        for text in ["10.0.0.2:7777/k3", "[::1]:80/A-b_c", "my-pc.lan:65535/x"] {
            assert_eq!(format!(" {text}\r\n").parse::<Invite>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn a_bad_invite_says_which_part_is_wrong() {
        for (text, part) in [
            ("10.0.0.2:7777", "no secret"),
            ("10.0.0.2/k3", "no port"),
            ("10.0.0.2:77777/k3", "port is not"),
            ("10.0.0.2:0/k3", "port is not"),
            (":7777/k3", "address"),
            ("me@pc:7777/k3", "address"),
            ("pc:7777/", "secret is missing"),
            ("pc:7777/a?b", "secret is missing"),
        ] {
            let message = text.parse::<Invite>().unwrap_err().to_string();
            assert!(message.contains(part) && message.contains(text), "{message}");
        }
    }

    #[test]
    fn random_secrets_differ_and_fit_in_an_invite() {
        let secret = Secret::random();
        assert_ne!(secret, Secret::random());
        assert_eq!(secret.to_string().parse::<Secret>().unwrap(), secret);
    }
}
