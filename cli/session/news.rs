//! What the user has yet to hear of a run.

use std::io::{self, Write};

use hunker_emu::observe::Check;

use super::Session;
use crate::failure::Outcome;
use crate::findings::Reporter;
use crate::report;

#[derive(Default)]
pub struct News {
    told: usize,
    pub allowed: Vec<Check>,
}

impl News {
    /// Passes on the program's own output to standard output, and new findings to standard error.
    /// Gives whether there were findings.
    pub fn tell(&mut self, session: &mut Session) -> Outcome<bool> {
        let output = session.take_output();
        if !output.is_empty() {
            io::stdout().write_all(&output).and_then(|()| io::stdout().flush())?;
        }
        let findings = self.take(session);
        findings.iter().for_each(|finding| report::say(finding));
        Ok(!findings.is_empty())
    }

    /// The findings since the last call that nothing allows, each rendered for the terminal.
    pub fn take(&mut self, session: &Session) -> Vec<String> {
        let (reporter, findings) = (Reporter::new(&session.program), session.findings());
        // After a rewind the list is shorter, and what it lost may be found and told again.
        let fresh = findings.iter().skip(std::mem::replace(&mut self.told, findings.len()));
        fresh
            .filter(|finding| {
                !self.allowed.contains(&finding.check) && !reporter.is_allowed_in_source(finding)
            })
            .map(|finding| reporter.finding(finding))
            .collect()
    }
}
