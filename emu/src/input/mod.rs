//! What a player can touch: two controller ports and the keyboard.
//!
//! An [`Input`] is parsed from the name that scenarios use. [`Ports`] holds the state of the
//! controllers; keys travel through [`Cias`](crate::cia::Cias).
//!
//! ```
//! use hunker_emu::input::{Input, Ports};
//!
//! let mut ports = Ports::default();
//! ports.set("right".parse::<Input>()?, true);
//! assert_eq!(ports.joydat(1), 0x0003);
//! # Ok::<(), hunker_emu::input::UnknownInput>(())
//! ```

mod keys;
mod ports;

use std::fmt;
use std::str::FromStr;

pub use keys::Key;
pub use ports::Ports;

/// A switch on a joystick or mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Switch {
    /// The stick pushed forward.
    Up,
    /// The stick pulled back.
    Down,
    /// The stick to the left.
    Left,
    /// The stick to the right.
    Right,
    /// Fire, or the left mouse button.
    Fire,
    /// The second fire button, or the right mouse button.
    Fire2,
    /// The third fire button, or the middle mouse button.
    Fire3,
}

/// Something that can be held and released.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// A switch in port 1, where the mouse is.
    Port1(Switch),
    /// A switch in port 2, where the joystick is.
    Port2(Switch),
    /// A key.
    Key(Key),
}

/// A name that is not among [`Input::names`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no input named `{0}`")]
pub struct UnknownInput(pub String);

const SWITCHES: [(&str, Switch); 7] = [
    ("up", Switch::Up),
    ("down", Switch::Down),
    ("left", Switch::Left),
    ("right", Switch::Right),
    ("fire", Switch::Fire),
    ("fire2", Switch::Fire2),
    ("fire3", Switch::Fire3),
];

const MOUSE_BUTTONS: [(&str, Switch); 3] =
    [("lmb", Switch::Fire), ("rmb", Switch::Fire2), ("mmb", Switch::Fire3)];

impl Input {
    /// Every name that parses.
    pub fn names() -> impl Iterator<Item = String> {
        Self::table().map(|(prefix, name, _)| format!("{prefix}{name}"))
    }

    /// Prefix, name and meaning. An input's first name is the one that it prints as.
    fn table() -> impl Iterator<Item = (&'static str, &'static str, Self)> {
        let group = |prefix, switches: &'static [(&str, Switch)], port: fn(Switch) -> Self| {
            switches.iter().map(move |&(name, switch)| (prefix, name, port(switch)))
        };
        group("", &SWITCHES, Self::Port2)
            .chain(group("", &MOUSE_BUTTONS, Self::Port1))
            .chain(group("port1.", &SWITCHES, Self::Port1))
            .chain(group("port2.", &SWITCHES, Self::Port2))
            .chain(Key::table().map(|(name, key)| ("key.", name, Self::Key(key))))
    }
}

impl FromStr for Input {
    type Err = UnknownInput;

    fn from_str(text: &str) -> Result<Self, UnknownInput> {
        let lower = text.to_ascii_lowercase();
        let row = Self::table().find(|(prefix, name, _)| lower.strip_prefix(prefix) == Some(name));
        row.map(|(.., input)| input).ok_or_else(|| UnknownInput(text.to_owned()))
    }
}

impl fmt::Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (prefix, name, _) = Self::table().find(|(.., input)| input == self).ok_or(fmt::Error)?;
        write!(formatter, "{prefix}{name}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_input_prints_as_a_name_that_means_it() {
        for name in Input::names() {
            let input: Input = name.to_uppercase().parse().unwrap();
            assert_eq!(input.to_string().parse(), Ok(input), "{name}");
        }
    }

    #[test]
    fn keys_have_their_raw_codes() {
        let codes = [("1", 0x01), ("r", 0x13), ("m", 0x37), ("esc", 0x45), ("left", 0x4f), ("f10", 0x59)];
        for (name, code) in codes.into_iter().chain([("ctrl", 0x63), ("alt", 0x64), ("ramiga", 0x67)]) {
            assert!(
                matches!(format!("key.{name}").parse(), Ok(Input::Key(key)) if key.code() == code),
                "{name}"
            );
        }
    }
}
