//! Numbers such as `1.5e-3`, which Rhai's lexer reads only when it is built with floats.
//!
//! Whatever looks like one is disguised as a plain number of the same length, and given its real
//! value as its token goes by. One that never goes by was in a string or a comment.

use crate::script::Num;
use rhai::{Position, Token};
use std::collections::BTreeMap;
use std::ops::Range;

/// The most bytes of a number that are looked at. Its disguise must be a number that Rhai can hold.
const LONGEST: usize = 28;

#[derive(Default)]
pub struct Exponents {
    /// The bytes and the value of each, by line and position.
    candidates: BTreeMap<(usize, usize), (Range<usize>, Option<Num>)>,
    seen: Vec<(usize, usize)>,
}

/// The length of the number with an exponent that a text starts with.
fn length(text: &str) -> Option<usize> {
    let (mantissa, rest) =
        text.split_at(text.find(|it: char| !matches!(it, '0'..='9' | '_' | '.'))?);
    let exponent = rest.strip_prefix(['e', 'E'])?;
    let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    let after = digits.trim_start_matches(|it: char| it.is_ascii_digit());
    let sound =
        after.len() < digits.len() && mantissa.matches('.').count() < 2 && !mantissa.ends_with('.');
    sound.then_some(text.len() - after.len())
}

impl Exponents {
    pub fn find(text: &str) -> Self {
        let (mut found, mut start) = (Self::default(), 0);
        for (line, text) in (1..).zip(text.split_inclusive('\n')) {
            let (mut before, mut taken) = (' ', 0);
            for (position, (at, letter)) in (1..).zip(text.char_indices()) {
                if letter.is_ascii_digit()
                    && !(before.is_alphanumeric() || before == '_' || at < taken)
                    && let Some(len) = length(&text[at..text.floor_char_boundary(at + LONGEST)])
                {
                    let value = Num::parse(&text[at..at + len].replace('_', ""));
                    found
                        .candidates
                        .insert((line, position), (start + at..start + at + len, value));
                    taken = at + len;
                }
                before = letter;
            }
            start += text.len();
        }
        found
    }

    pub fn disguise(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (bytes, _) in self.candidates.values() {
            text.replace_range(
                bytes.clone(),
                &text[bytes.clone()].replace(['e', 'E', '+', '-'], "0"),
            );
        }
        text
    }

    /// A token with its real value. None if that is too large.
    pub fn reveal(&mut self, token: Token, at: Position) -> Option<Token> {
        if self.candidates.is_empty()
            || !matches!(token, Token::IntegerConstant(_) | Token::DecimalConstant(_))
        {
            return Some(token);
        }
        let negative = token.to_string().starts_with('-');
        let place = (at.line().unwrap_or(0), at.position().unwrap_or(0) + usize::from(negative));
        let Some(&(_, value)) = self.candidates.get(&place) else { return Some(token) };
        self.seen.push(place);
        let plain = Num(if negative { -value?.0 } else { value?.0 }).to_string();
        Some(Token::DecimalConstant(Box::new((plain.parse().ok()?, plain.into()))))
    }

    /// Those that went by, unless that was all of them.
    pub fn narrowed(mut self) -> Option<Self> {
        let candidates =
            self.seen.iter().filter_map(|place| self.candidates.remove_entry(place)).collect();
        (!self.candidates.is_empty()).then(|| Self { candidates, seen: Vec::new() })
    }
}
