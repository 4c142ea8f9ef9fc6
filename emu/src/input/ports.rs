//! The two controller ports.
//!
//! Each has two 8-bit quadrature counters for a mouse. Their two low bits are the direction pins
//! themselves, which is how a joystick is read.

use super::{Input, Switch};

/// The controllers. Methods number the ports 0 and 1, as the registers do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ports([Port; 2]);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Port {
    x: u8,
    y: u8,
    /// One bit for each [`Switch`].
    closed: u8,
}

/// The counter bits that follow the pins.
const PHASE: u8 = 0b11;

impl Ports {
    /// Holds or releases a switch. Keys are not the ports' business, and are ignored.
    pub fn set(&mut self, input: Input, held: bool) {
        match input {
            Input::Port1(switch) => self.0[0].set(switch, held),
            Input::Port2(switch) => self.0[1].set(switch, held),
            Input::Key(_) => {}
        }
    }

    /// Moves the mouse in port 1 right and down. The counters wrap, so a program that reads them
    /// once a frame follows at most 127 counts a frame.
    pub fn move_mouse(&mut self, right: i32, down: i32) {
        let [mouse, _] = &mut self.0;
        mouse.x = mouse.x.wrapping_add(right as u8);
        mouse.y = mouse.y.wrapping_add(down as u8);
    }

    /// JOY0DAT or JOY1DAT.
    pub fn joydat(&self, port: usize) -> u16 {
        let port = &self.0[port & 1];
        u16::from_be_bytes([port.y, port.x])
    }

    /// A write to JOYTEST, which sets the upper six bits of all four counters.
    pub fn joytest(&mut self, value: u16) {
        let [y, x] = value.to_be_bytes();
        for port in &mut self.0 {
            port.x = x & !PHASE | port.x & PHASE;
            port.y = y & !PHASE | port.y & PHASE;
        }
    }

    pub(crate) fn is_held(&self, port: usize, switch: Switch) -> bool {
        self.0[port & 1].is_held(switch)
    }
}

impl Port {
    fn is_held(&self, switch: Switch) -> bool {
        self.closed >> switch as u8 & 1 != 0
    }

    fn set(&mut self, switch: Switch, held: bool) {
        self.closed = self.closed & !(1 << switch as u8) | u8::from(held) << switch as u8;
        match switch {
            Switch::Up | Switch::Left => self.y = self.y & !PHASE | self.phase(Switch::Left, Switch::Up),
            Switch::Down | Switch::Right => {
                self.x = self.x & !PHASE | self.phase(Switch::Right, Switch::Down)
            }
            Switch::Fire | Switch::Fire2 | Switch::Fire3 => {}
        }
    }

    fn phase(&self, sideways: Switch, lengthways: Switch) -> u8 {
        let (sideways, lengthways) = (self.is_held(sideways), self.is_held(lengthways));
        u8::from(sideways) << 1 | u8::from(sideways != lengthways)
    }
}
