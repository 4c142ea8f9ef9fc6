//! A CIA's 24-bit "time of day" counter, which counts frames in CIA-A and lines in CIA-B.
//! Its bytes are numbered from 0, the lowest.

const MASK: u32 = 0xff_ffff;
const LOW: u8 = 0;
const HIGH: u8 = 2;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tod {
    counter: u32,
    alarm: u32,
    /// What reads see, from a read of the high byte until a read of the low one.
    frozen: Option<u32>,
    is_running: bool,
}

impl Tod {
    pub fn peek(&self, byte: u8) -> u8 {
        (self.frozen.unwrap_or(self.counter) >> (8 * byte)) as u8
    }

    pub fn after_read(&mut self, byte: u8) {
        match byte {
            LOW => self.frozen = None,
            HIGH => self.frozen = self.frozen.or(Some(self.counter)),
            _ => {}
        }
    }

    /// Writing the counter's high byte stops it until its low byte is written.
    /// Says whether the write made counter and alarm equal.
    pub fn write(&mut self, byte: u8, value: u8, to_alarm: bool) -> bool {
        let was_equal = self.counter == self.alarm;
        let target = if to_alarm { &mut self.alarm } else { &mut self.counter };
        *target = *target & !(0xff << (8 * byte)) | u32::from(value) << (8 * byte);
        if !to_alarm && matches!(byte, LOW | HIGH) {
            self.is_running = byte == LOW;
        }
        !was_equal && self.counter == self.alarm
    }

    /// Says whether the alarm went off on the way.
    pub fn count(&mut self, pulses: u64) -> bool {
        let Some(to_alarm) = self.pulses_to_alarm() else { return false };
        self.counter = self.counter.wrapping_add(pulses as u32) & MASK;
        pulses >= to_alarm
    }

    /// At least 1, or nothing while the counter is stopped.
    pub fn pulses_to_alarm(&self) -> Option<u64> {
        let to = |value: u32| u64::from(value.wrapping_sub(self.counter + 1) & MASK) + 1;
        // The carry out of the low twelve bits comes late, so for a moment the counter reads $1000
        // too little, and an alarm set to that value goes off.
        let false_alarm = if self.alarm.trailing_zeros() >= 12 { self.alarm + 0x1000 } else { self.alarm };
        self.is_running.then(|| to(self.alarm).min(to(false_alarm)))
    }
}
