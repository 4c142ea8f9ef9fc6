//! What sprite DMA fetches, and whether an armed sprite can show.

use std::ops::Range;

use super::log::Log;
use super::shadow::{Pointer, Shadow};
use crate::observe::context::Context;
use crate::observe::{Contents, Dma, Fault, Finding};
use crate::registers::sprite::{self, ATTACH};
use crate::registers::{DIWSTRT, SPR0POS};

#[derive(Clone, Debug, Default)]
pub(super) struct Sprites {
    channels: [Channel; 8],
    /// A bit for each sprite that has been armed in this frame and has pixels on this line.
    pub showing: u8,
    /// A bit for each sprite that DMA has fetched for in this frame.
    pub fetched: u8,
    /// The first sprite of this frame that could not show.
    hidden: Option<Hidden>,
}

#[derive(Clone, Debug, Default)]
struct Channel {
    state: State,
    /// SPRxPOS, SPRxCTL, SPRxDATA and SPRxDATB.
    words: [u16; 4],
    /// The data or instruction that armed the sprite.
    source: u32,
    /// The buffer that holds its pixels.
    buffer: Range<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
enum State {
    /// The pointer has been set and not fetched from.
    Fresh,
    /// DMA follows this pointer.
    Following(Pointer),
    /// DMA followed this pointer in an earlier frame, and it has not been set since.
    Stale(Pointer),
    /// The pointer is not the program's, or has been found at fault.
    #[default]
    Ignored,
}

#[derive(Clone, Debug)]
struct Hidden {
    sprite: usize,
    lines: Range<u16>,
    source: u32,
    now: u64,
}

const POS: usize = 0;
const CTL: usize = 1;
const DATA: usize = 2;
const DATB: usize = 3;

/// The sprite and the index of its word, for a register from SPR0POS to SPR7DATB.
fn decode(register: u16) -> (usize, usize) {
    let index = usize::from(register.wrapping_sub(SPR0POS) / 2);
    (index / 4 % 8, index % 4)
}

impl Channel {
    fn lines(&self) -> Range<u16> {
        sprite::lines(self.words[POS], self.words[CTL])
    }

    fn left(&self) -> u16 {
        sprite::hstart(self.words[POS], self.words[CTL])
    }
}

impl Sprites {
    pub fn pointer_set(&mut self, sprite: usize) {
        self.channels[sprite & 7].state = State::Fresh;
    }

    /// The horizontal position, the two words of pixels, and whether the attach bit is set.
    pub fn appearance(&self, sprite: usize) -> (u16, [u16; 2], bool) {
        let channel = &self.channels[sprite & 7];
        (channel.left(), [channel.words[DATA], channel.words[DATB]], channel.words[CTL] & ATTACH != 0)
    }

    /// The program has written a sprite's register, by DMA or by the instruction at `source`.
    #[inline]
    pub fn written(&mut self, register: u16, value: u16, source: u32) {
        let (sprite, word) = decode(register);
        let (channel, bit) = (&mut self.channels[sprite], 1 << sprite);
        channel.words[word] = value;
        if word == POS {
            channel.source = source;
        }
        if word == CTL || word >= DATA && channel.words[DATA] | channel.words[DATB] == 0 {
            self.showing &= !bit;
        } else if word >= DATA {
            self.showing |= bit;
        }
    }

    #[inline]
    pub fn fetch(
        &mut self,
        context: &Context,
        log: &mut Log,
        shadow: &Shadow,
        write: (u16, u16, u32),
        now: u64,
    ) {
        let (register, value, address) = write;
        let (sprite, _) = decode(register);
        self.fetched |= 1 << sprite;
        let channel = &self.channels[sprite];
        if matches!(channel.state, State::Fresh | State::Stale(_)) {
            self.begin(context, log, shadow, sprite, address, now);
        }
        let channel = &self.channels[sprite];
        let State::Following(pointer) = channel.state else { return self.showing &= !(1 << sprite) };
        let is_outside = address >= channel.buffer.end;
        self.written(register, value, address);
        if is_outside
            && let Some((fault, blamed)) = self.examine(context, shadow, pointer, register, address, now)
        {
            log.suspect(Finding::new(context, fault, blamed, now).related_to(pointer.set_at));
            self.channels[sprite].state = State::Ignored;
        }
    }

    /// Judges the first fetch of a frame, or the first from a new pointer.
    #[inline(never)]
    fn begin(&mut self, context: &Context, log: &mut Log, shadow: &Shadow, sprite: usize, at: u32, now: u64) {
        let (layout, channel) = (&context.layout, &mut self.channels[sprite]);
        if let State::Stale(pointer) = channel.state {
            if at < channel.buffer.end {
                channel.state = State::Following(pointer);
            } else {
                let fault = Fault::NotReloaded { dma: pointer.dma, start: pointer.target };
                log.suspect(Finding::new(context, fault, pointer.set_at, now));
            }
            return;
        }
        channel.state = State::Ignored;
        // Address 0 holds an empty sprite on any Amiga, and many programs count on it.
        let is_own = |pointer: &Pointer| pointer.target != 0 && !layout.is_system(pointer.target);
        let Some(pointer) = shadow.pointer(Dma::Sprite(sprite)).filter(is_own) else { return };
        let unowned = || {
            let fault =
                Fault::Overrun { dma: pointer.dma, memory: pointer.target..pointer.target + 4, buffer: None };
            layout.area(at).is_none().then_some(fault)
        };
        match pointer.not_chip(layout).or_else(|| pointer.odd()).or_else(unowned) {
            Some(fault) => _ = log.suspect(Finding::new(context, fault, pointer.set_at, now)),
            None => (channel.state, channel.buffer) = (State::Following(pointer), at..at + 4),
        }
    }

    /// The fault and the address to blame, if a fetch beyond the buffer is not the sprite going on.
    #[inline(never)]
    fn examine(
        &mut self,
        context: &Context,
        shadow: &Shadow,
        pointer: Pointer,
        register: u16,
        at: u32,
        now: u64,
    ) -> Option<(Fault, u32)> {
        let (sprite, word) = decode(register);
        let channel = &mut self.channels[sprite];
        let next = context.layout.buffer(at).filter(|buffer| buffer.contents != Contents::Code);
        let goes_on = match (word, &next) {
            // Only both control words tell what they are.
            (POS, _) => return None,
            (_, None) => false,
            // The control words often have labels of their own, so the pixels say which is the buffer.
            (DATA | DATB, Some(_)) => at == channel.source + 4,
            (_, Some(next)) if channel.words[POS] | channel.words[CTL] == 0 => next.memory.len() <= 16,
            (_, Some(_)) => {
                let (lines, start) = (channel.lines(), channel.source);
                let is_taken = (0..8)
                    .filter_map(|other| shadow.pointer(Dma::Sprite(other)))
                    .any(|it| it.target == start);
                let end = start + 4 + 4 * lines.len() as u32;
                let fits = context.layout.buffer(start + 4).is_some_and(|pixels| end <= pixels.memory.end);
                !lines.is_empty() && lines.start > context.clock.moment(now).line && fits && !is_taken
            }
        };
        if goes_on {
            channel.buffer.end = next.filter(|_| word >= DATA).map_or(at + 2, |next| next.memory.end);
            return None;
        }
        let (dma, start, end) = (pointer.dma, pointer.target, channel.buffer.end);
        Some(if word >= DATA {
            let rows = u32::from(channel.lines().end.wrapping_sub(channel.lines().start).min(312));
            let memory = start..(channel.source + 4 + 4 * rows).max(at + 2);
            (Fault::Overrun { dma, memory, buffer: Some(start..end) }, channel.source)
        } else {
            (Fault::Endless { dma, start, reached: channel.source }, channel.source.saturating_sub(2))
        })
    }

    /// A line that had no bitplane has ended while a sprite was armed.
    pub fn line_without_planes(&mut self, shadow: &Shadow, line: u16, now: u64) {
        let (rows, columns) = shadow.window();
        // Leaving the window is the usual way for a sprite to go out of sight. Tutorials that never set
        // the window put theirs anywhere, though.
        let window_is_set = shadow.get(DIWSTRT).by.is_some();
        let in_window = |sprite: &usize| {
            let left = self.channels[*sprite].left();
            rows.contains(&line) && (!window_is_set || left + 16 > columns.start && left < columns.end)
        };
        let Some(sprite) = (0..8).filter(|sprite| self.showing >> sprite & 1 != 0).find(in_window) else {
            return;
        };
        let source = self.channels[sprite].source;
        let hidden = self.hidden.get_or_insert(Hidden { sprite, lines: line..line, source, now });
        if hidden.sprite == sprite && hidden.source == source {
            hidden.lines.end = line + 1;
        }
    }

    pub fn frame_finished(&mut self, context: &Context, log: &mut Log, enabled_at: Option<u32>) {
        if let Some(Hidden { sprite, lines, source, now }) = self.hidden.take() {
            let finding = Finding::new(context, Fault::InvisibleSprite { sprite, lines }, source, now);
            log.suspect(finding.related_to(enabled_at.unwrap_or(source)));
        }
        for channel in &mut self.channels {
            if let State::Following(pointer) = channel.state {
                channel.state = State::Stale(pointer);
            }
        }
        (self.showing, self.fetched) = (0, 0);
    }
}
