//! One 8520: two ports, two timers, a counter of outside pulses and a serial shift register.
//! Time is in ticks of the E clock.

use super::timer::Timer;
use super::tod::Tod;
use crate::NEVER;

const PRA: u8 = 0x0;
const PRB: u8 = 0x1;
const DDRA: u8 = 0x2;
const DDRB: u8 = 0x3;
const TALO: u8 = 0x4;
const TAHI: u8 = 0x5;
const TBLO: u8 = 0x6;
const TBHI: u8 = 0x7;
const TODLO: u8 = 0x8;
const TODHI: u8 = 0xa;
const SDR: u8 = 0xc;
const ICR: u8 = 0xd;
const CRA: u8 = 0xe;
const CRB: u8 = 0xf;

/// Bits of ICR.
const TIMER_A: u8 = 1 << 0;
const TIMER_B: u8 = 1 << 1;
pub const ALARM: u8 = 1 << 2;
const SERIAL: u8 = 1 << 3;
pub const ICR_SOURCES: u8 = 0x1f;
const INTERRUPTING: u8 = 1 << 7;
pub const ICR_SET: u8 = 1 << 7;

/// Bits that CRA and CRB do not share.
const COUNTS_CNT: u8 = 1 << 5;
const CRA_SERIAL_OUT: u8 = 1 << 6;
const CRB_COUNTS_A: u8 = 1 << 6;
const CRB_WRITES_ALARM: u8 = 1 << 7;

/// A bit goes out on every second underflow of timer A.
const UNDERFLOWS_PER_BYTE: u8 = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Port {
    data: u8,
    outputs: u8,
}

impl Port {
    /// Inputs are pulled up.
    fn pins(self) -> u8 {
        self.data | !self.outputs
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Cia {
    /// How far the chip has run.
    tick: u64,
    pub tod: Tod,
    ports: [Port; 2],
    timers: [Timer; 2],
    sdr: u8,
    shifter: u8,
    /// Bits shifted in so far, or underflows left of the byte that is going out.
    shifts: u8,
    /// SDR holds a byte that has yet to go out.
    is_sdr_waiting: bool,
    flags: u8,
    mask: u8,
    interrupting_since: Option<u64>,
}

impl Cia {
    pub fn with_port_a(outputs: u8, data: u8) -> Self {
        Self { ports: [Port { data, outputs }, Port::default()], ..Self::default() }
    }

    pub fn port_a(&self) -> u8 {
        self.ports[0].pins()
    }

    pub fn interrupting_since(&self) -> Option<u64> {
        self.interrupting_since
    }

    /// The flags that would change the interrupt pin.
    pub fn armed(&self) -> u8 {
        if self.interrupting_since.is_some() { 0 } else { self.mask }
    }

    pub fn drives_serial_pin(&self) -> bool {
        self.timers[0].control & CRA_SERIAL_OUT != 0
    }

    /// A register's value, while the pins of port A in `grounded` are pulled low from outside.
    pub fn peek(&self, register: u8, grounded: u8) -> u8 {
        let [a, b] = &self.timers;
        match register {
            PRA => self.port_a() & !grounded,
            PRB => b.drive(a.drive(self.ports[1].pins(), 1 << 6), 1 << 7),
            DDRA | DDRB => self.ports[usize::from(register - DDRA)].outputs,
            TALO | TAHI => a.counter.to_le_bytes()[usize::from(register - TALO)],
            TBLO | TBHI => b.counter.to_le_bytes()[usize::from(register - TBLO)],
            TODLO..=TODHI => self.tod.peek(register - TODLO),
            SDR => self.sdr,
            ICR if self.interrupting_since.is_some() => self.flags | INTERRUPTING,
            ICR => self.flags,
            CRA => a.control,
            CRB => b.control,
            _ => 0xff,
        }
    }

    pub fn after_read(&mut self, register: u8) {
        match register {
            TODLO..=TODHI => self.tod.after_read(register - TODLO),
            ICR => (self.flags, self.interrupting_since) = (0, None),
            _ => {}
        }
    }

    pub fn write(&mut self, register: u8, value: u8) {
        let [a, b] = &mut self.timers;
        match register {
            PRA | PRB => self.ports[usize::from(register)].data = value,
            DDRA | DDRB => self.ports[usize::from(register - DDRA)].outputs = value,
            TALO => a.write_low(value),
            TAHI => a.write_high(value),
            TBLO => b.write_low(value),
            TBHI => b.write_high(value),
            TODLO..=TODHI => {
                let meets_alarm = self.tod.write(register - TODLO, value, b.control & CRB_WRITES_ALARM != 0);
                if meets_alarm {
                    self.raise(ALARM);
                }
            }
            SDR => (self.sdr, self.is_sdr_waiting) = (value, true),
            ICR => {
                self.mask =
                    if value & ICR_SET == 0 { self.mask & !value } else { self.mask | value & ICR_SOURCES };
                self.raise(0);
            }
            CRA => {
                if (a.control ^ value) & CRA_SERIAL_OUT != 0 {
                    (self.shifts, self.is_sdr_waiting) = (0, false);
                }
                a.write_control(value, value & COUNTS_CNT == 0);
            }
            CRB => b.write_control(value, value & (COUNTS_CNT | CRB_COUNTS_A) == 0),
            _ => {}
        }
    }

    pub fn count_tod(&mut self, pulses: u64) {
        if self.tod.count(pulses) {
            self.raise(ALARM);
        }
    }

    /// A pulse on CNT, with this level on the serial pin.
    pub fn clock_in(&mut self, bit: bool) {
        if self.drives_serial_pin() {
            return;
        }
        for (timer, mode) in self.timers.iter_mut().zip([COUNTS_CNT, COUNTS_CNT | CRB_COUNTS_A]) {
            if timer.control & mode == COUNTS_CNT {
                timer.pulse();
            }
        }
        self.shifter = self.shifter << 1 | u8::from(bit);
        self.shifts = (self.shifts + 1) % 8;
        if self.shifts == 0 {
            self.sdr = self.shifter;
            self.raise(SERIAL);
        }
    }

    /// The earliest tick at which a timer could raise one of these flags.
    pub fn next_timer_flag(&self, flags: u8) -> u64 {
        let [a, b] = &self.timers;
        let by_cascade = if b.control & CRB_COUNTS_A == 0 { 0 } else { TIMER_B };
        let by_shifting = if self.drives_serial_pin() { SERIAL } else { 0 };
        let quiet = |timer: &Timer, raised: u8| if flags & raised == 0 { NEVER } else { timer.quiet_ticks() };
        quiet(a, TIMER_A | by_cascade | by_shifting).min(quiet(b, TIMER_B)).saturating_add(self.tick + 1)
    }

    /// Skips the ticks in which the timers merely count, and steps through the others.
    pub fn run_to(&mut self, tick: u64) {
        while self.tick < tick {
            let quiet = self.timers.iter().map(Timer::quiet_ticks).fold(tick - self.tick, u64::min);
            if quiet == 0 {
                self.step();
            } else {
                self.timers.iter_mut().for_each(|timer| timer.skip(quiet));
                self.tick += quiet;
            }
        }
    }

    fn step(&mut self) {
        self.tick += 1;
        if self.timers[0].step() {
            self.raise(TIMER_A);
            self.shift_out();
            if self.timers[1].control & CRB_COUNTS_A != 0 {
                self.timers[1].pulse();
            }
        }
        if self.timers[1].step() {
            self.raise(TIMER_B);
        }
    }

    fn shift_out(&mut self) {
        if !self.drives_serial_pin() {
            return;
        }
        if self.shifts == 0 && std::mem::take(&mut self.is_sdr_waiting) {
            self.shifts = UNDERFLOWS_PER_BYTE;
        }
        if self.shifts == 1 {
            self.raise(SERIAL);
        }
        self.shifts = self.shifts.saturating_sub(1);
    }

    fn raise(&mut self, flags: u8) {
        self.flags |= flags;
        if self.flags & self.mask != 0 {
            self.interrupting_since.get_or_insert(self.tick);
        }
    }
}
