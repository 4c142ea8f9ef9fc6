//! `hunker run` in a window, as far as it goes with no display.

use crate::project::Project;

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_headless_flags_are_named() {
    use crate::project::{HUNKER, Run};

    let project = Project::new().with("game.asm", " rts\n");
    Run::of(project.command(HUNKER, "run game.asm").env_remove("DISPLAY"))
        .fails_with("`--frames N` or `--script FILE`");
}

#[test]
fn a_recording_that_could_not_be_saved_is_refused_before_the_play() {
    let project = Project::new().with("game.asm", " rts\n");
    project.hunker("run game.asm --record game.asm").fails_with("would overwrite");
    project.hunker("run game.asm --record missing/play.scenario").fails_with("cannot write `missing");
    assert_eq!(project.hunker("run game.asm --record play.scenario --frames 1").status, 2);
}
