//! Saving the play as a scenario, with a golden frame of where it ended.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::player::Player;
use crate::failure::Outcome;
use crate::program::Setup;
use crate::{files, report};

pub struct Recording {
    path: PathBuf,
    snapshot: String,
}

impl Recording {
    /// Refuses now what would otherwise fail only when the play is over.
    pub fn new(path: &Path, player: &Player) -> Outcome<Self> {
        files::check_outputs([path], player.inputs())?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let snapshot = stem.replace(|character: char| !character.is_ascii_alphanumeric(), "-") + "-end";
        Ok(Self { path: path.into(), snapshot })
    }

    pub fn save(&self, player: &Player, setup: &Setup) -> Outcome {
        let folder = files::folder_of(&self.path);
        let mut lines = vec![setup.program_line(folder).trim_end().into()];
        // They were shown during the play. The test is that nothing changes.
        let mut session = player.session.clone();
        session.conclude();
        let findings: BTreeSet<_> = session.findings().iter().map(|finding| finding.check.name()).collect();
        lines.extend(findings.iter().map(|check| format!("allow {check} ; found while recording")));

        let mut frame = 0;
        let actions = player.history.actions().iter().map(|(at, action)| (at.frame, action.to_string()));
        for (at, line) in actions.chain([(player.frame(), format!("expect frame == {}", player.frame()))]) {
            lines.extend((at > frame).then(|| format!("frames {}", at - frame)));
            lines.push(line);
            frame = at;
        }
        if frame > 0 {
            lines.push(format!("snapshot {}", self.snapshot));
            files::create_folder(&folder.join("golden"))?;
            player.save_picture(&folder.join("golden").join(format!("{}.png", self.snapshot)))?;
        }
        files::write(&self.path, (lines.join("\n") + "\n").as_bytes())?;
        report::say(&format!("recorded {frame} frames in {}\n", self.path.display()));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;
    use hunker_emu::input::{Input, Switch};

    use super::*;

    #[derive(Parser)]
    struct Line {
        #[command(flatten)]
        setup: Setup,
    }

    #[test]
    fn a_tap_lasts_a_frame_and_what_is_rewound_is_left_out() {
        let folder = tempfile::tempdir().unwrap();
        let [source, scenario] = ["game.asm", "play.scenario"].map(|name| folder.path().join(name));
        std::fs::write(&source, "idle: bra idle\n").unwrap();
        let setup = Line::parse_from([Path::new("run"), &source]).setup;
        let mut player = Player::start(&setup, false).unwrap();
        let mut play = |inputs: &[(Switch, bool)], rewind, frames| {
            inputs.iter().for_each(|&(switch, pressed)| player.set_input(Input::Port2(switch), pressed));
            player.rewind(rewind);
            (0..frames).for_each(|_| player.advance(false).unwrap());
        };
        play(&[(Switch::Fire, true), (Switch::Fire, false)], 0, 3);
        play(&[(Switch::Up, true)], 0, 3);
        play(&[(Switch::Left, true)], 0, 2);
        play(&[(Switch::Up, false), (Switch::Left, false)], 3, 1);

        Recording::new(&scenario, &player).unwrap().save(&player, &setup).unwrap();
        assert_eq!(
            std::fs::read_to_string(scenario).unwrap().replace('\n', ", "),
            "program game.asm, hold fire, frames 1, release fire, frames 2, hold up, frames 2, release up, \
             frames 1, expect frame == 6, snapshot play-end, "
        );
        assert!(folder.path().join("golden/play-end.png").is_file());
        assert!(Recording::new(&source, &player).is_err());
    }
}
