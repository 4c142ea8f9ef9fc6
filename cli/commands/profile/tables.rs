//! A profile as text.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hunker_emu::observe::{CYCLES_PER_LINE, Cost, Profile};

use crate::findings::{counted, grouped};
use crate::program::Program;

/// Overruns after these are counted but not listed.
const MOST_OVERRUNS: usize = 10;
/// Characters of a source line.
const MOST_SHOWN: usize = 48;

pub struct Tables<'a> {
    pub program: &'a Program,
    pub profile: &'a Profile,
    /// How many rows a table may have.
    pub rows: usize,
}

impl Tables<'_> {
    pub fn report(&self) -> String {
        [self.totals(), self.routines(), self.lines(), self.overruns()].join("\n")
    }

    /// One line for each chain of calls, with its cycles, as flame graph tools read them.
    pub fn folded(&self) -> String {
        let mut stacks = BTreeMap::<String, u64>::new();
        stacks.insert("[before the program]".into(), self.profile.before_entry());
        for (chain, cost) in self.profile.stacks() {
            let chain = chain.iter().map(|&routine| self.routine(routine)).collect::<Vec<_>>().join(";");
            *stacks.entry(format!("{chain};[waiting]")).or_default() += cost.waiting;
            *stacks.entry(chain).or_default() += cost.working;
        }
        let spent = stacks.iter().filter(|(_, cycles)| **cycles > 0);
        spent.map(|(chain, cycles)| format!("{chain} {cycles}\n")).collect()
    }

    fn totals(&self) -> String {
        let (total, before) = (self.profile.total(), self.profile.before_entry());
        let all = total.cycles() + before;
        let share = |cycles: u64| format!("{:.1}%", 100.0 * cycles as f64 / all.max(1) as f64);
        let row =
            |name: &str, cycles| [grouped(cycles), share(cycles), lines(self.mean(cycles)), name.into()];
        let rows =
            [row("working", total.working), row("waiting", total.waiting), row("before the program", before)];
        format!(
            "{}, {}. Frame {} had the most work: {} lines.\n\n{}",
            counted(self.profile.frames(), "frame"),
            counted(all, "cycle"),
            total.worst_frame,
            lines(total.worst as f64),
            table(
                ["cycles", "share", "lines a frame", ""],
                rows.into_iter().take(if before > 0 { 3 } else { 2 }).collect()
            ),
        )
    }

    fn routines(&self) -> String {
        let mut routines: Vec<_> = self.profile.routines().into_iter().collect();
        routines.sort_by_key(|(_, cost)| Reverse((cost.whole.working, cost.whole.waiting)));
        let rows = routines.iter().take(self.rows).map(|(routine, cost)| {
            let [mean, mean_lines, worst, worst_lines, frame, waiting] = self.columns(&cost.whole);
            let (own, calls) =
                (rounded(self.mean(cost.own.working)), format!("{:.1}", self.mean(cost.calls)));
            [mean, mean_lines, worst, worst_lines, frame, waiting, own, calls, self.routine(*routine)]
        });
        let heads = ["mean", "lines", "worst", "lines", "in frame", "waiting", "own", "calls", "routine"];
        format!(
            "Cycles of work a frame, by routine, with all that it calls:\n\n{}",
            table(heads, rows.collect())
        ) + &self.left_out(routines.len())
    }

    fn lines(&self) -> String {
        let mut lines: Vec<_> = self.profile.lines().into_iter().collect();
        lines.sort_by_key(|(_, cost)| Reverse(cost.cycles()));
        let rows = lines.iter().take(self.rows).map(|(address, cost)| {
            let [mean, mean_lines, worst, worst_lines, frame, waiting] = self.columns(cost);
            [mean, mean_lines, worst, worst_lines, frame, waiting, self.line(*address)]
        });
        let heads = ["mean", "lines", "worst", "lines", "in frame", "waiting", "source line"];
        format!("Cycles of work a frame, by source line:\n\n{}", table(heads, rows.collect()))
            + &self.left_out(lines.len())
    }

    fn overruns(&self) -> String {
        let overruns = self.profile.overruns();
        let mut text = match overruns.len() {
            0 => String::new(),
            count => format!("The work overran its frame {}:\n\n", counted(count as u64, "time")),
        };
        for overrun in overruns.iter().take(MOST_OVERRUNS) {
            let (at, length) = (overrun.at, lines(overrun.cycles as f64));
            text += &format!("  from frame {}, line {}: {length} lines without a wait\n", at.frame, at.line);
        }
        if let Some(cycles) = self.profile.unfinished_overrun() {
            text += &format!("The run ended in an overrun: {} lines without a wait.\n", lines(cycles as f64));
        }
        if text.is_empty() { "No frame overran.\n".into() } else { text }
    }

    fn left_out(&self, rows: usize) -> String {
        let more = rows.checked_sub(self.rows).filter(|&more| more > 0);
        more.map(|more| format!("  and {more} more; `--top` shows them\n")).unwrap_or_default()
    }

    fn columns(&self, cost: &Cost) -> [String; 6] {
        let (mean, worst) = (self.mean(cost.working), cost.worst as f64);
        let frame = if cost.worst == 0 { "-".into() } else { cost.worst_frame.to_string() };
        [rounded(mean), lines(mean), rounded(worst), lines(worst), frame, rounded(self.mean(cost.waiting))]
    }

    fn mean(&self, total: u64) -> f64 {
        total as f64 / self.profile.frames().max(1) as f64
    }

    fn routine(&self, address: u32) -> String {
        self.program.symbols.at(address).map_or_else(|| self.place(address), |label| label.name.clone())
    }

    fn place(&self, address: u32) -> String {
        let system = if hunker_emu::os::in_rom(address) { "system:" } else { "" };
        format!("{system}{}", self.program.describe(address))
    }

    fn line(&self, address: u32) -> String {
        let sources = &self.program.sources;
        let Some(statement) = sources.at(address) else { return self.place(address) };
        let span = sources.files.outermost(statement.span);
        let text = hunker_assembler::readable(sources.files.text(span));
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ").replace(char::is_control, "?");
        format!("{}  {text:.MOST_SHOWN$}", sources.name(span))
    }
}

fn rounded(cycles: f64) -> String {
    grouped(cycles.round() as u64)
}

fn lines(cycles: f64) -> String {
    format!("{:.1}", cycles / CYCLES_PER_LINE as f64)
}

/// Numbers line up on the right. The last column is text.
fn table<const N: usize>(heads: [&str; N], mut rows: Vec<[String; N]>) -> String {
    rows.insert(0, heads.map(String::from));
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().filter(|_| column + 1 < N);
    let widths: [usize; N] = std::array::from_fn(|column| width(column).unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells: String = row.iter().zip(widths).map(|(cell, width)| format!("  {cell:>width$}")).collect();
        format!("{}\n", cells.trim_end())
    };
    rows.iter().map(line).collect()
}
