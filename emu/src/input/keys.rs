//! The keys of the Amiga 500 keyboard, named after the US layout.

/// A key on the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(u8);

/// Runs of keys with consecutive raw codes, then second names for some.
const ROWS: [(u8, &str); 17] = [
    (0x00, "backquote 1 2 3 4 5 6 7 8 9 0 minus equals backslash"),
    (0x0f, "kp0 q w e r t y u i o p lbracket rbracket"),
    (0x1d, "kp1 kp2 kp3 a s d f g h j k l semicolon quote hash"),
    (0x2d, "kp4 kp5 kp6 less z x c v b n m comma period slash"),
    (0x3c, "kpperiod kp7 kp8 kp9 space backspace tab kpenter return esc del"),
    (0x4a, "kpminus"),
    (0x4c, "up down right left f1 f2 f3 f4 f5 f6 f7 f8 f9 f10"),
    (0x5a, "kplparen kprparen kpdivide kpmultiply kpplus help"),
    (0x60, "lshift rshift capslock ctrl lalt ralt lamiga ramiga"),
    (0x44, "enter"),
    (0x45, "escape"),
    (0x46, "delete"),
    (0x60, "shift"),
    (0x63, "control"),
    (0x64, "alt"),
    (0x66, "amiga"),
    (0x00, "tilde"),
];

impl Key {
    pub(crate) const CAPS_LOCK: Self = Self(0x62);

    /// The raw key code, below $80.
    pub fn code(self) -> u8 {
        self.0
    }

    pub(super) fn table() -> impl Iterator<Item = (&'static str, Self)> {
        ROWS.into_iter().flat_map(|(first, names)| names.split(' ').zip((first..).map(Self)))
    }
}
