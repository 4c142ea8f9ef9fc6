//! Sets the checks to watch a program, and says in terms of its source what they find.

mod layout;
mod numbers;
mod stop;
mod stuck;
mod wording;

use hunker_assembler::{Diagnostic, Span};
use hunker_emu::Machine;
use hunker_emu::observe::{Call, Check, FRAMES_TO_BE_SURE, Finding, Layout, Moment, Watcher};
use hunker_emu::os::Stop;
pub use numbers::{counted, grouped};

use crate::program::Program;
use crate::report;

/// The calls that are shown at each end of a longer chain.
const CHAIN_ENDS: usize = 5;

/// A watcher for a machine that has not run yet.
pub fn watcher(program: &Program, machine: &Machine, checks: bool) -> Watcher {
    let watcher = Watcher::new(Layout::new(machine.os(), &program.executable, layout::buffers(program)));
    if checks { watcher.with_checks() } else { watcher }
}

/// Settles what the checks suspect at the end of a run, by seeing whether it would have lasted.
pub fn conclude(machine: &mut Machine, stop: Option<&Stop>) {
    if !machine.watcher().is_some_and(Watcher::has_checks) {
        return;
    }
    let mut copy = rehearsal(machine);
    let stop = stop.cloned().or_else(|| (0..FRAMES_TO_BE_SURE).find_map(|_| copy.run_frame().err()));
    if let (Some(watcher), Some(later)) = (machine.watcher_mut(), copy.watcher_mut()) {
        if matches!(stop, Some(Stop::Exit { .. })) {
            later.returned();
        }
        watcher.learn_from(later);
    }
}

/// A copy of the machine that can run on without leaving a trace.
fn rehearsal(machine: &Machine) -> Machine {
    let mut copy = machine.clone();
    copy.set_drawing(false);
    copy.set_stepped(false);
    copy.os_mut().rehearse();
    copy
}

pub struct Reporter<'a> {
    program: &'a Program,
}

impl<'a> Reporter<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program }
    }

    /// Whether a comment allows it, on a line that it points at or on a macro call that led there.
    pub fn is_allowed_in_source(&self, finding: &Finding) -> bool {
        let files = &self.program.sources.files;
        let spans = [Some(finding.address), finding.related].into_iter().filter_map(|at| self.span(at?));
        let mut spans = spans.flat_map(|span| files.chain(span).map(|(_, call)| call).chain([span]));
        spans.any(|span| allows(&String::from_utf8_lossy(files.line_text(span)), finding.check))
    }

    pub fn finding(&self, finding: &Finding) -> String {
        let wording = wording::of(self.program, &finding.fault);
        let mut diagnostic = Diagnostic::warning(finding.check.name(), wording.message);
        diagnostic = self.point(diagnostic, finding.address, wording.here, finding.at);
        diagnostic = match finding.related.map(|related| (related, self.span(related))) {
            Some((_, Some(span))) => diagnostic.related(span, wording.there),
            Some((related, None)) => {
                diagnostic.note(format_args!("{}: {}", self.address(related), wording.there))
            }
            None => diagnostic,
        };
        self.render(self.with_calls(diagnostic, &finding.calls).help(wording.help))
    }

    /// Why the machine can go no further.
    pub fn stop(&self, stop: &Stop, watcher: &Watcher) -> String {
        self.render(stop::describe(self, stop, watcher))
    }

    /// Where the program is, for a run that has not got to where it should.
    pub fn spinning(&self, watcher: &Watcher) -> String {
        self.render(self.whereabouts(watcher, "is in"))
    }

    /// Where the program is, if it waits for something that is not coming.
    pub fn stuck(&self, machine: &Machine) -> Option<String> {
        let waiting = stuck::in_endless_wait(machine)?;
        let note = format!("{} more frames would not end this wait, nor would a button", stuck::PATIENCE);
        Some(self.render(self.whereabouts(waiting.watcher()?, "is spinning in").note(note)))
    }

    /// One line for the next instruction and one for each call that led to it, innermost first.
    pub fn call_stack(&self, watcher: &Watcher) -> String {
        let sites = watcher.calls().iter().rev().map(|call| (call.site, call.interrupt));
        let line = |(depth, (address, interrupted)): (usize, (u32, bool))| {
            let source = self.span(address).map(|span| format!(" at {}", self.program.sources.name(span)));
            let note = if interrupted { ", interrupted" } else { "" };
            format!("#{depth} {}{}{note}\n", self.program.describe(address), source.unwrap_or_default())
        };
        [(watcher.pc(), false)].into_iter().chain(sites).enumerate().map(line).collect()
    }

    fn whereabouts(&self, watcher: &Watcher, verb: &str) -> Diagnostic {
        let (address, calls) = self.in_program(watcher.pc(), watcher.calls());
        let message = format!("the program {verb} {}", wording::quoted(self.routine_around(address)));
        let now = watcher.moment();
        let diagnostic = self.point(Diagnostic::warning("spinning", message), address, "it is here", now);
        let diagnostic = self.with_calls(diagnostic, calls);
        match calls.last().map(|call| watcher.moment_at(call.started).frame) {
            Some(frame) if frame + 1 < now.frame => {
                diagnostic.note(format_args!("that call has not returned since frame {frame}"))
            }
            _ => diagnostic,
        }
    }

    fn render(&self, diagnostic: Diagnostic) -> String {
        report::render(&self.program.sources.files, &diagnostic)
    }

    fn span(&self, address: u32) -> Option<Span> {
        self.program.sources.at(address).map(|statement| statement.span)
    }

    fn owns(&self, address: u32) -> bool {
        self.program.hunks.iter().any(|hunk| hunk.contains(&address))
    }

    /// The innermost place that is in the program itself, with the calls that led to it.
    fn in_program<'c>(&self, pc: u32, calls: &'c [Call]) -> (u32, &'c [Call]) {
        match calls.iter().rposition(|call| self.owns(call.site)).filter(|_| !self.owns(pc)) {
            Some(last) => (calls[last].site, &calls[..last]),
            None => (pc, calls),
        }
    }

    /// Points at an address's source line, or else names the address.
    fn point(&self, diagnostic: Diagnostic, address: u32, words: &str, at: Moment) -> Diagnostic {
        let words = format!("{words} in frame {}, at beam line {}, clock {}", at.frame, at.line, at.clock);
        match self.span(address) {
            Some(span) => diagnostic.at(span).labelled(words),
            None => diagnostic.note(format_args!("{}: {words}", self.address(address))),
        }
    }

    /// With the hunk and offset, by which `hunker dump` goes.
    fn address(&self, address: u32) -> String {
        let label =
            self.program.label_before(address).map(|_| format!("{}, ", self.program.describe(address)));
        let hunk = self.program.hunks.iter().enumerate().find(|(_, hunk)| hunk.contains(&address));
        let offset = hunk.map(|(index, hunk)| format!(" (hunk {index}, offset ${:x})", address - hunk.start));
        format!("{}${address:06x}{}", label.unwrap_or_default(), offset.unwrap_or_default())
    }

    fn routine_around(&self, address: u32) -> String {
        self.program
            .label_before(address)
            .map_or_else(|| format!("${address:06x}"), |label| label.name.clone())
    }

    fn with_calls(&self, diagnostic: Diagnostic, calls: &[Call]) -> Diagnostic {
        // What an interrupt happened to break into is no part of the story.
        let calls = &calls[calls.iter().rposition(|call| call.interrupt).unwrap_or(0)..];
        let Some(first) = calls.first() else { return diagnostic };
        let root = if first.interrupt { "an interrupt".into() } else { self.routine_around(first.site) };
        let routines = calls
            .iter()
            .filter(|call| self.owns(call.routine))
            .map(|call| self.program.describe(call.routine));
        let mut chain: Vec<String> = [root].into_iter().chain(routines).collect();
        if chain.len() > 2 * CHAIN_ENDS + 1 {
            chain.splice(CHAIN_ENDS..chain.len() - CHAIN_ENDS, ["...".into()]);
        }
        diagnostic.note(format_args!("called from {}", chain.join(" > ")))
    }
}

/// Whether a line says `allow`, followed by the names of checks and this one among them.
fn allows(line: &str, check: Check) -> bool {
    let is_separator = |letter: char| !letter.is_alphanumeric() && !"-_".contains(letter);
    let words: Vec<&str> = line.split(is_separator).filter(|word| !word.is_empty()).collect();
    let lists = words.split(|word| word.eq_ignore_ascii_case("allow")).skip(1);
    lists.flat_map(|list| list.iter().map_while(|name| Check::from_name(name))).any(|named| named == check)
}
