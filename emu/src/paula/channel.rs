//! One audio channel: the state machine in the Hardware Reference Manual's chapter on audio.
//!
//! A channel plays the high byte of a word for one period and then the low byte. With DMA on, it
//! asks for the next word as it begins one; the first word fetched only restarts the pointer. A
//! channel that modulates is silent, and hands its words to the next channel's volume or period.

use super::interrupts::{Interrupt, Interrupts};
use crate::NEVER;

/// The manual numbers these 000, 001, 101, 010 and 011.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Idle,
    Restarting,
    AwaitingFirstWord,
    HighByte,
    LowByte,
}

/// A word for the next channel.
pub(super) enum Modulation {
    Volume(u16),
    Period(u16),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Channel {
    pub location: u32,
    pub length: u16,
    pub period: u16,
    pub volume: u16,
    pub modulates_volume: bool,
    pub modulates_period: bool,
    pub has_dma: bool,
    pub wants_word: bool,
    pub pointer: u32,
    /// When the period counter next runs out.
    pub due: u64,
    pub audible_samples: u64,
    interrupt: Interrupt,
    state: State,
    data: u16,
    playing: u16,
    sample: i8,
    words_left: u16,
    /// The word asked for is the block's last, so the pointer starts again after it.
    restarts: bool,
    /// The block's last word has come; the interrupt follows when it begins to play.
    owes_interrupt: bool,
}

impl Channel {
    pub fn new(interrupt: Interrupt) -> Self {
        Self {
            location: 0,
            length: 0,
            period: 0,
            volume: 0,
            modulates_volume: false,
            modulates_period: false,
            has_dma: false,
            wants_word: false,
            pointer: 0,
            due: NEVER,
            audible_samples: 0,
            interrupt,
            state: State::Idle,
            data: 0,
            playing: 0,
            sample: 0,
            words_left: 0,
            restarts: false,
            owes_interrupt: false,
        }
    }

    /// The sample times the volume: -8192 to 8128.
    pub fn output(&self) -> i32 {
        i32::from(self.sample) * self.gain()
    }

    /// When the channel may next interrupt, if no word is delivered first.
    pub fn next_event(&self) -> u64 {
        if self.owes_interrupt || !self.has_dma { self.due } else { NEVER }
    }

    /// A channel that is playing finishes its word whatever DMACON says. That is why replayers wait
    /// between stopping a channel and starting it on a new sample.
    pub fn set_dma(&mut self, is_on: bool) {
        self.has_dma = is_on;
        match self.state {
            State::Idle if is_on => {
                self.state = State::Restarting;
                self.words_left = self.length;
                self.pointer = self.location;
                (self.wants_word, self.restarts, self.owes_interrupt) = (true, true, false);
            }
            State::Restarting | State::AwaitingFirstWord if !is_on => self.state = State::Idle,
            _ => {}
        }
    }

    /// Moves the pointer past a word that Agnus fetched.
    pub fn advance_pointer(&mut self) {
        self.pointer = if self.restarts { self.location } else { self.pointer.wrapping_add(2) };
    }

    /// A word arrives in AUDxDAT, by DMA or from the CPU.
    pub fn receive(&mut self, word: u16, now: u64, interrupts: &mut Interrupts) -> Option<Modulation> {
        self.data = word;
        match self.state {
            State::Idle if !self.is_interrupt_pending(now, interrupts) => {
                return self.begin_word(now, interrupts);
            }
            State::Restarting => {
                self.state = State::AwaitingFirstWord;
                interrupts.request(self.interrupt, now);
                self.ask_for_word(now, interrupts);
                if self.words_left != 1 {
                    self.words_left = self.words_left.wrapping_sub(1);
                }
            }
            State::AwaitingFirstWord => return self.begin_word(now, interrupts),
            State::HighByte | State::LowByte if self.has_dma => {
                let is_last = self.words_left == 1;
                self.words_left = if is_last { self.length } else { self.words_left.wrapping_sub(1) };
                self.owes_interrupt |= is_last;
            }
            _ => {}
        }
        None
    }

    /// The period counter runs out, at [`Self::due`].
    #[inline]
    pub fn end_period(&mut self, interrupts: &mut Interrupts) -> Option<Modulation> {
        let now = self.due;
        if self.state == State::HighByte {
            self.play(State::LowByte, self.playing as i8, now);
            self.modulates_period.then(|| {
                self.ask_for_word(now, interrupts);
                Modulation::Period(self.data)
            })
        } else if self.has_dma || !self.is_interrupt_pending(now, interrupts) {
            self.begin_word(now, interrupts)
        } else {
            (self.state, self.due) = (State::Idle, NEVER);
            None
        }
    }

    #[inline]
    fn begin_word(&mut self, now: u64, interrupts: &mut Interrupts) -> Option<Modulation> {
        self.playing = self.data;
        self.play(State::HighByte, (self.playing >> 8) as i8, now);
        if self.modulates_volume || !self.modulates_period {
            self.ask_for_word(now, interrupts);
        }
        self.modulates_volume.then_some(Modulation::Volume(self.data))
    }

    fn play(&mut self, state: State, sample: i8, now: u64) {
        self.audible_samples += u64::from(sample != self.sample && self.gain() != 0);
        (self.state, self.sample) = (state, sample);
        // The counter is 16 bits wide, so a period of 0 is the longest.
        self.due = now + u64::from(self.period.wrapping_sub(1)) + 1;
    }

    /// Asks Agnus, or with DMA off the CPU.
    fn ask_for_word(&mut self, now: u64, interrupts: &mut Interrupts) {
        if self.has_dma {
            (self.wants_word, self.restarts) = (true, self.words_left == 1);
        }
        if std::mem::take(&mut self.owes_interrupt) || !self.has_dma {
            interrupts.request(self.interrupt, now);
        }
    }

    fn is_interrupt_pending(&self, now: u64, interrupts: &mut Interrupts) -> bool {
        interrupts.run_to(now);
        interrupts.is_requested(self.interrupt)
    }

    /// Bit 6 of AUDxVOL means full volume, whatever the bits below it.
    fn gain(&self) -> i32 {
        if self.modulates_volume || self.modulates_period { 0 } else { i32::from(self.volume & 0x7f).min(64) }
    }
}
