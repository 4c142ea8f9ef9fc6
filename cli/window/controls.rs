//! What the host's keys and buttons mean. Keys go by their place on the keyboard, not by their legend.

use hunker_emu::input::{Input, Switch};
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    Pause,
    Step,
    Rewind,
    FastForward,
    SwitchCursorKeys,
    Screenshot,
}

/// All on keys that the Amiga does not have.
const COMMANDS: [(KeyCode, Command, &str); 6] = [
    (KeyCode::Home, Command::Pause, "pause"),
    (KeyCode::End, Command::Step, "step a frame"),
    (KeyCode::PageUp, Command::Rewind, "rewind"),
    (KeyCode::PageDown, Command::FastForward, "fast forward"),
    (KeyCode::F11, Command::SwitchCursorKeys, "joystick or keyboard"),
    (KeyCode::F12, Command::Screenshot, "screenshot"),
];

const JOYSTICK: [(KeyCode, Switch); 5] = [
    (KeyCode::ArrowUp, Switch::Up),
    (KeyCode::ArrowDown, Switch::Down),
    (KeyCode::ArrowLeft, Switch::Left),
    (KeyCode::ArrowRight, Switch::Right),
    (KeyCode::Space, Switch::Fire),
];

/// Rewrites of winit's names for keys into those of scenarios, in order. Most names need none.
const KEY_NAMES: [(&str, &str); 20] = [
    ("Key", ""),
    ("Digit", ""),
    ("Arrow", ""),
    ("Numpad", "kp"),
    ("Add", "plus"),
    ("Subtract", "minus"),
    ("Decimal", "period"),
    ("Equal", "equals"),
    ("BracketLeft", "lbracket"),
    ("BracketRight", "rbracket"),
    ("IntlBackslash", "less"),
    ("ShiftLeft", "lshift"),
    ("ShiftRight", "rshift"),
    ("ControlLeft", "ctrl"),
    ("ControlRight", "ramiga"),
    ("AltLeft", "lalt"),
    ("AltRight", "ralt"),
    ("SuperLeft", "lamiga"),
    ("SuperRight", "ramiga"),
    ("Insert", "help"),
];

pub fn summary() -> String {
    let commands: Vec<_> = COMMANDS.iter().map(|(key, _, meaning)| format!("{key:?}: {meaning}")).collect();
    format!("{}\n", commands.join(" | "))
}

pub fn command(key: KeyCode) -> Option<Command> {
    let key = if key == KeyCode::Pause { KeyCode::Home } else { key };
    COMMANDS.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
}

pub fn joystick(key: KeyCode) -> Option<Input> {
    JOYSTICK.iter().find(|entry| entry.0 == key).map(|entry| Input::Port2(entry.1))
}

pub fn amiga_key(key: KeyCode) -> Option<Input> {
    let name = KEY_NAMES.iter().fold(format!("{key:?}"), |name, (from, to)| name.replace(from, to));
    format!("key.{name}").parse().ok()
}

pub fn mouse(button: MouseButton) -> Option<Input> {
    match button {
        MouseButton::Left => Some(Input::Port1(Switch::Fire)),
        MouseButton::Right => Some(Input::Port1(Switch::Fire2)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn host_keys_reach_the_amiga_keys_in_their_place() {
        use KeyCode::*;
        let keys =
            [KeyR, Digit1, ArrowUp, NumpadAdd, NumpadEnter, Enter, Escape, Equal, BracketLeft, AltLeft, F10];
        let names = keys.map(|key| amiga_key(key).unwrap().to_string().replace("key.", ""));
        assert_eq!(names.join(" "), "r 1 up kpplus kpenter return esc equals lbracket lalt f10");
    }

    #[test]
    fn commands_take_no_key_from_the_amiga_and_are_all_in_the_manual() {
        for (key, ..) in COMMANDS {
            assert_eq!(amiga_key(key), None);
            assert!(include_str!("../../docs/playing.md").contains(&format!("| {key:?}")), "{key:?}");
        }
    }
}
