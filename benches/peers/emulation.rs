//! The emulator beside vAmiga. Both draw every frame, and their last frames must be the same.

use std::collections::BTreeMap;
use std::path::{self, Path, PathBuf};
use std::{env, fs};

use walkdir::WalkDir;

use crate::inputs::{Bench, example, given};
use crate::job::Job;
use crate::row::{Contest, Outcome, Row, Same, Trouble};

/// What makes a program a game or a demo here: how long it runs, and how much faster we must be.
#[derive(Clone, Copy)]
struct Kind {
    frames: u32,
    target: u32,
    /// vAmiga is spared the search for sprite collisions unless the program may need it.
    collisions: bool,
}

const GAME: Kind = Kind { frames: 2000, target: 10, collisions: false };
const DEMO: Kind = Kind { frames: 1000, target: 3, collisions: false };

const PONG: [&str; 5] = ["main", "ball", "paddles", "court", "machine"];

pub fn rows() -> Vec<Row> {
    let shared = |name: &str, source: &'static str, kind| {
        Row::new(name, move |bench| {
            play(bench, &bench.executable("program", &[bench.shared(source)?])?, kind)
        })
    };
    let own = |name: &str, sources: Vec<PathBuf>, kind| {
        Row::new(name, move |bench| play(bench, &bench.executable("program", &sources)?, kind))
    };
    let more = |what: &str, variable: &'static str, kind| -> Vec<Row> {
        let Some(list) = env::var_os(variable) else {
            return vec![Row::new(format!("run: more {what}s"), |_| Err(Trouble::Missing(variable.into())))];
        };
        let row = |executable: PathBuf| {
            let name = format!("run: {what} {}", executable.file_name().unwrap_or_default().display());
            Row::new(name, move |bench| play(bench, &path::absolute(&executable)?, kind))
        };
        env::split_paths(&list).map(row).collect()
    };

    let pong = PONG.map(|part| example(&format!("pong/{part}.asm"))).into();
    let mut rows = vec![
        shared("run: tutorial unit 5", "tutorial/unit-05/signal.asm", GAME),
        shared("run: tutorial unit 8", "tutorial/unit-08/signal.asm", GAME),
        own("run: Signal", vec![example("signal/12-game/signal.asm")], GAME),
        own("run: Meteor", vec![example("meteor/meteor.asm")], GAME),
        own("run: Pong", pong, Kind { collisions: true, ..GAME }),
    ];
    rows.extend(more("game", "BENCH_GAMES", Kind { collisions: true, ..GAME }));
    rows.push(shared("run: busy.asm", "bench/busy.asm", DEMO));
    rows.extend(more("demo", "BENCH_DEMOS", DEMO));
    rows.push(Row::new("test: unit 8 to frame 200, against booting its disk", boot));
    rows.push(Row::new("test: all the examples", examples));
    rows
}

/// A restless player: each input is held for two frames, and one comes every twenty.
fn presses(frames: u32) -> impl Iterator<Item = &'static str> {
    ["fire", "up", "left", "up", "up", "right", "down", "up"].into_iter().cycle().take(frames as usize / 20)
}

/// The player as a scenario for `run --script`.
pub fn script(frames: u32) -> String {
    presses(frames).map(|input| format!("frames 10\npress {input} 2\nframes 8\n")).collect()
}

/// vAmiga running an executable, with the same player.
fn vamiga(bench: &Bench, executable: &Path, frames: u32) -> Outcome<Job> {
    let joystick: String = presses(frames)
        .zip((10..).step_by(20))
        .map(|(input, at)| format!("{at} {input}\n{} none\n", at + 2))
        .collect();
    let joystick = bench.write(&format!("joystick-{frames}"), joystick)?;
    let job = bench.peer("VAMIGA")?.arg(executable).arg("--joy").arg(joystick);
    let job = job.arg("--rom").arg(given("VAMIGA_ROM")?);
    Ok(job.words(&format!("--bench --frames {frames}")))
}

fn play(bench: &Bench, executable: &Path, kind: Kind) -> Outcome<Contest> {
    let last = kind.frames - 1;
    let flags = format!("--clx {} --shots {last} --out theirs", u8::from(kind.collisions));
    bench.write("player", script(kind.frames))?;
    Ok(Contest::Peer {
        ours: vec![
            bench.hunker("run --script player --no-checks --hashes hashes --png ours.png").arg(executable),
        ],
        theirs: vec![vamiga(bench, executable, kind.frames)?.words(&flags)],
        target: kind.target,
        same: Same::Pixels("ours.png".into(), format!("theirs_f{last:04}.png")),
    })
}

/// From source to a verified frame. vAmiga is given the disk ready made.
fn boot(bench: &Bench) -> Outcome<Contest> {
    let vamiga = bench.peer("VAMIGA")?;
    let aros = given("VAMIGA_AROS")?;
    bench.executable("signal", &[bench.shared("tutorial/unit-08/signal.asm")?])?;
    bench.hunker("adf signal -o disk.adf").run()?;
    Ok(Contest::Peer {
        ours: vec![bench.hunker("test").arg(bench.shared("tutorial/unit-08/idle.scenario")?)],
        theirs: vec![vamiga.words("signal --adf disk.adf --bench --frames 201 --aros").arg(aros)],
        target: 50,
        same: Same::Tested,
    })
}

/// vAmiga runs each program once, for as many frames as all its scenarios together.
fn examples(bench: &Bench) -> Outcome<Contest> {
    given("VAMIGA")?;
    let mut frames = BTreeMap::<Vec<PathBuf>, u32>::new();
    for entry in WalkDir::new(example("")) {
        let scenario = entry.map_err(std::io::Error::from)?.into_path();
        if scenario.extension().is_some_and(|extension| extension == "scenario") {
            let sources = sources_of(&scenario)?;
            bench
                .hunker("run --no-checks --hashes hashes")
                .args(&sources)
                .arg("--script")
                .arg(&scenario)
                .run()?;
            *frames.entry(sources).or_default() +=
                fs::read_to_string(bench.path("hashes"))?.lines().count() as u32;
        }
    }
    let replay = |(n, (sources, &frames)): (usize, (&Vec<PathBuf>, &u32))| {
        vamiga(bench, &bench.executable(&format!("program{n}"), sources)?, frames)
    };
    Ok(Contest::Peer {
        ours: vec![bench.hunker("test").arg(example(""))],
        theirs: frames.iter().enumerate().map(replay).collect::<Outcome<_>>()?,
        target: 10,
        same: Same::Tested,
    })
}

fn sources_of(scenario: &Path) -> Outcome<Vec<PathBuf>> {
    let text = fs::read_to_string(scenario)?;
    let names = text.lines().find_map(|line| line.strip_prefix("program ")).unwrap_or_default();
    Ok(names.split_whitespace().map(|name| scenario.with_file_name(name)).collect())
}
