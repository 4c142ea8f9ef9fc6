//! `hunker test`: finds scenarios, runs them side by side and reports.

mod html;
mod junit;
mod trial;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use trial::{Trial, Verdict};

use crate::coverage::Coverage;
use crate::failure::{Failure, Outcome};
use crate::findings::counted;
use crate::scenario::{Mismatch, Script};
use crate::{files, report};

#[derive(clap::Args)]
pub struct Args {
    /// Scenarios, or folders to search for *.scenario
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Record each golden frame that is missing or differs
    #[arg(long)]
    update: bool,
    /// Run only the scenarios whose path contains this
    #[arg(long, short, value_name = "TEXT")]
    filter: Vec<String>,
    /// Do not look for faults
    #[arg(long)]
    no_checks: bool,
    /// Take no short cuts: far slower, with the same results
    #[arg(long)]
    stepped: bool,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    junit: Option<PathBuf>,
    /// Write line coverage in lcov's format
    #[arg(long, alias = "coverage", value_name = "FILE", help_heading = "Reports")]
    lcov: Option<PathBuf>,
    /// Write one page with every failure and its pictures
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    html: Option<PathBuf>,
}

pub fn run(args: Args) -> Outcome {
    let started = Instant::now();
    let scenarios = discover(&args)?;
    let reports = || [&args.junit, &args.lcov, &args.html].into_iter().flatten();
    files::check_outputs(reports(), &scenarios)?;

    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} scenarios")
        .unwrap_or(ProgressStyle::default_bar());
    let progress = ProgressBar::new(scenarios.len() as u64).with_style(style);
    let verdicts = scenarios.par_iter().with_max_len(1).map(|path| Trial { path, args: &args }.run());
    let mut verdicts: Vec<Verdict> = verdicts.inspect(|_| progress.inc(1)).collect();
    progress.finish_and_clear();

    let updated = if args.update { update(&mut verdicts)? } else { Vec::new() };
    files::check_outputs(reports(), verdicts.iter().flat_map(|verdict| &verdict.inputs))?;
    write_reports(&args, &mut verdicts)?;
    // Scenarios of one program have the same warnings.
    let mut warned = FxHashSet::default();
    for verdict in &verdicts {
        let word = if verdict.passed() { "ok  " } else { "FAIL" };
        writeln!(io::stdout(), "{word} {} ({})", verdict.path.display(), counted(verdict.frames, "frame"))?;
        io::stdout().write_all(verdict.output.as_bytes())?;
        if warned.insert(&verdict.warnings) {
            report::say(&verdict.warnings);
        }
        report::say(&verdict.faults.concat());
    }
    updated.iter().try_for_each(|line| writeln!(io::stdout(), "{line}"))?;
    let failed = verdicts.iter().filter(|verdict| !verdict.passed()).count();
    let seconds = started.elapsed().as_secs_f64();
    writeln!(io::stdout(), "{} passed, {failed} failed in {seconds:.2} s", verdicts.len() - failed)?;
    if failed == 0 { Ok(()) } else { Err(Failure::REPORTED) }
}

fn discover(args: &Args) -> Outcome<Vec<PathBuf>> {
    let mut scenarios = Vec::new();
    for path in &args.paths {
        let found = scenarios_in(path)?;
        if found.is_empty() {
            return Err(Failure::input(
                "no-scenarios",
                format_args!("`{}` holds no *.scenario", path.display()),
            ));
        }
        scenarios.extend(found);
    }
    let is_wanted = |path: &Path| args.filter.iter().any(|text| path.to_string_lossy().contains(text));
    scenarios.retain(|path| args.filter.is_empty() || is_wanted(path));
    scenarios.sort();
    scenarios.dedup();
    if scenarios.is_empty() {
        let message = format!("no scenario's path contains `{}`", args.filter.join("` or `"));
        return Err(Failure::input("no-scenarios", message));
    }
    Ok(scenarios)
}

fn scenarios_in(path: &Path) -> Outcome<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in files::walk(path, false) {
        let entry = entry?;
        let path = entry.path();
        if Script::is_named(path) && !path.is_dir() {
            found.push(path.strip_prefix(".").unwrap_or(path).to_owned());
        }
    }
    Ok(found)
}

/// Records the pictures that differ, unless the snapshots that share one disagree. Gives a line for each.
fn update(verdicts: &mut [Verdict]) -> Outcome<Vec<String>> {
    let mut claims = BTreeMap::<PathBuf, Vec<(usize, Option<Mismatch>)>>::new();
    for (index, verdict) in verdicts.iter_mut().enumerate() {
        for golden in std::mem::take(&mut verdict.matches) {
            claims.entry(golden).or_default().push((index, None));
        }
        for mismatch in std::mem::take(&mut verdict.mismatches) {
            claims.entry(mismatch.golden.clone()).or_default().push((index, Some(mismatch)));
        }
    }
    let mut lines = Vec::new();
    for (golden, claims) in &claims {
        let picture = |index: usize| claims[index].1.as_ref().map(|mismatch| &mismatch.actual);
        if (1..claims.len()).any(|index| picture(index) != picture(0)) {
            let message = format!(
                "`{}` stays as it is: the snapshots of that name differ from each other",
                golden.display()
            );
            let fault = Failure::input("snapshot", message).to_string();
            claims.iter().for_each(|&(index, _)| verdicts[index].faults.push(fault.clone()));
        } else if let Some(mismatch) = &claims[0].1 {
            let verb = if golden.exists() { "updated" } else { "created" };
            mismatch.accept()?;
            let reason = mismatch.expected.as_ref().map(|_| format!(": {}", mismatch.reason));
            lines.push(format!("{verb} {}{}", golden.display(), reason.unwrap_or_default()));
        }
    }
    Ok(if lines.is_empty() { vec!["no golden frame changed".to_owned()] } else { lines })
}

fn write_reports(args: &Args, verdicts: &mut [Verdict]) -> Outcome {
    if let Some(path) = &args.junit {
        files::write(path, junit::report(verdicts)?.as_bytes())?;
    }
    if let Some(path) = &args.html {
        files::write(path, html::report(verdicts).as_bytes())?;
    }
    if let Some(path) = &args.lcov {
        let mut coverage = Coverage::default();
        verdicts.iter_mut().for_each(|verdict| coverage.merge(std::mem::take(&mut verdict.coverage)));
        files::write(path, coverage.lcov().as_bytes())?;
    }
    Ok(())
}
