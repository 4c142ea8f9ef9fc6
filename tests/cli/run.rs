//! Headless `hunker run` and what it writes.

use crate::project::Project;
use crate::scenarios::COUNTER;

fn counter() -> Project {
    Project::new().with("counter.asm", COUNTER)
}

/// The size of a GIF, and for each of its frames the first pixel's colour and the delay.
fn gif_frames(bytes: &[u8]) -> (u16, Vec<([u8; 3], u16)>) {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(bytes).unwrap();
    let width = decoder.width();
    let frames = decoder.into_iter().map(Result::unwrap);
    (width, frames.map(|frame| (frame.buffer[..3].try_into().unwrap(), frame.delay)).collect())
}

#[test]
fn writes_pictures_hashes_and_sound() {
    let project = counter();
    project
        .hunker("run counter.asm --frames 5 --png a.png --hashes a.txt --gif a.gif --wav a.wav")
        .succeeds();
    project.hunker("run counter.asm --frames 5 --hashes stepped.txt --stepped --no-checks").succeeds();
    assert_eq!(project.read("a.txt"), project.read("stepped.txt"));
    insta::assert_snapshot!(String::from_utf8(project.read("a.txt")).unwrap());

    let expected = (1..=5).map(|count| ([0, 0, 17 * count], 2)).collect();
    assert_eq!(gif_frames(&project.read("a.gif")), (384, expected));
    let wav = hound::WavReader::open(project.path("a.wav")).unwrap();
    assert_eq!((wav.spec().channels, wav.duration() / 100), (2, 44));

    let project = project.with("a.scenario", "program counter.asm\nframes 5\nsnapshot five");
    let picture = project.read("a.png");
    project.with("golden/five.png", picture).hunker("test").succeeds();
}

#[test]
fn a_gif_holds_still_frames_and_grows_for_hires() {
    let project = Project::new().with("still.asm", "\tbra.s\t*\n").with(
        "a.scenario",
        "set word($dff180) = $f00\nframes 3\nset word($dff180) = $0f0\nset word($dff100) = $9200\nset word($dff096) = $8300\nframes 1",
    );
    project.hunker("run still.asm --script a.scenario --gif a.gif --no-checks").succeeds();
    assert_eq!(gif_frames(&project.read("a.gif")), (768, vec![([255, 0, 0], 6), ([0, 255, 0], 2)]));
}

#[test]
fn the_status_is_the_programs_own_or_the_scripts() {
    let project = counter()
        .with("quit.scenario", "program counter.asm\nhold fire")
        .with("wrong.scenario", "frames 1\nexpect word(count) == 9");
    assert_eq!(project.hunker("run --script quit.scenario --frames 9").status, 5);
    project.hunker("run counter.asm --script wrong.scenario").fails_with("word(count) is 1");
}

#[test]
fn bad_input_is_refused_and_nothing_is_lost() {
    let project = counter().with("old.png", "kept").with("bad.asm", "\tmove.w\td0,\n");
    project.hunker("asm counter.asm").succeeds();
    let whole = project.read("counter");
    let project = project.with("cut", &whole[..40]);
    project.hunker("run missing.asm --frames 1 --png old.png").fails_with("missing.asm");
    project.hunker("run bad.asm --frames 1 --png old.png").fails_with("bad.asm:1:");
    project.hunker("run cut --frames 1 --png old.png").fails_with("cannot load `cut`");
    project.hunker("run counter.asm --frames 1 --png old.png --hashes nowhere/h").fails_with("nowhere");
    project.hunker("run counter.asm --frames 1 --png ./counter.asm").fails_with("would overwrite");
    project.hunker("run counter.asm --frames 1 --chip 3M").fails_with("chip RAM");
    assert_eq!(project.hunker("run counter.asm --frames 1 --png old.png --gif old.png").status, 2);
    assert_eq!(project.hunker("run counter.asm --png old.png").status, 2);
    assert_eq!((project.read("old.png"), project.read("counter.asm")), (b"kept".into(), COUNTER.into()));
}

#[cfg(unix)]
#[test]
fn outputs_keep_links_and_modes_and_report_a_full_disk() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = counter().with("real.txt", "old");
    std::fs::set_permissions(project.path("real.txt"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.txt", project.path("link.txt")).unwrap();
    project.hunker("run counter.asm --frames 1 --hashes link.txt --png /dev/null").succeeds();
    assert_eq!(project.read("real.txt").len(), 17);
    assert_eq!(project.path("real.txt").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    if std::path::Path::new("/dev/full").exists() {
        project.hunker("run counter.asm --frames 1 --hashes /dev/full").fails_with("No space left");
    }
}
