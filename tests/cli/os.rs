//! The operating system, the controllers and sound, as programs meet them.

use std::fs;

use hunker_emu::input::Input;

use crate::project::{Project, Run, repository};

/// A program that begins with the macros of `os/calls.i`, in a folder of its own.
fn program(body: &str) -> Project {
    Project::new()
        .with("game/calls.i", include_str!("os/calls.i"))
        .with("game/main.asm", format!("\tinclude \"calls.i\"\n{}\n\tpass\nbuffer\tds.b 260\n", lines(body)))
}

/// One instruction a line, from instructions with `|` between them. Labels end in a colon.
fn lines(body: &str) -> String {
    body.split(['|', '\n']).map(|line| format!("\t{}\n", line.trim())).collect()
}

fn run(project: &Project, flags: &str) -> Run {
    project.hunker(&format!("run game/main.asm --frames 60 --no-checks {flags}"))
}

#[test]
fn the_self_checking_programs_run_to_their_end() {
    for name in ["memory", "interrupts"] {
        let source = fs::read_to_string(repository(&format!("tests/cli/os/{name}.asm"))).unwrap();
        let scenario = "program main.asm\nallow all\nuntil returned within 60\nexpect d0 == 0\n";
        program("")
            .with("game/main.asm", source)
            .with("game/a.scenario", scenario)
            .hunker("test game")
            .succeeds();
    }
}

#[test]
fn the_cias_and_paula_change_state_when_vamigas_do() {
    Project::new()
        .with("devices.asm", include_str!("os/devices.asm"))
        .with("devices.scenario", include_str!("os/devices.scenario"))
        .hunker("test .")
        .succeeds();
}

#[test]
fn the_rom_is_assembled_from_its_source() {
    let project = Project::new().with("kernel.asm", fs::read(repository("emu/src/os/kernel.asm")).unwrap());
    project.hunker("asm -Fhunkexe -kick1hunks -o kernel.hunk kernel.asm").succeeds();
    assert_eq!(project.read("kernel.hunk"), fs::read(repository("emu/src/os/kernel.hunk")).unwrap());
}

#[test]
fn the_status_is_what_the_program_returns() {
    assert_eq!(run(&program("moveq #20,d0 | rts"), "").status, 20);
    assert_eq!(run(&program(r#"library "dos.library" | moveq #5,d1 | bsr *+4 | call 144"#), "").status, 5);
}

#[test]
fn what_stops_a_run_is_named_with_its_line() {
    for (body, words, line) in [
        (r#"library "graphics.library" | call 210"#, "MrgCop of graphics.library", 3),
        (r#"library "layers.library" | call 36"#, "offset -36 of layers.library", 3),
        (r#"library "asl.library" | call 48"#, "offset -48 of a library whose base is 0", 3),
        ("lea $20000,a1 | moveq #8,d0 | call 210", "not all allocated", 4),
        ("moveq #0,d0 | divu d0,d1", "division by zero", 3),
        ("nop | move.w $1001,d0", "odd address $001001", 3),
        ("mc68020 | mulu.l d0,d1", "68020", 3),
    ] {
        run(&program(body), "").fails_with(words).fails_with(&format!("main.asm:{line}:"));
    }
}

#[test]
fn console_and_serial_text_reach_standard_output() {
    let project = program(
        r#"string a0,"%ld/%-4d/%04x/%.2s/%c%%/%03d" | lea values(pc),a1 | lea .put(pc),a2 | lea buffer,a3 | call 522
        library "dos.library" | call 60 | move.l d0,d7 | transfer 48,buffer,26
        move.w #$100+'!',$dff030 | pass
        .put: move.b d0,(a3)+ | rts
        values: dc.l -70000 | dc.w 12,$be | dc.l name | dc.w 'x',-5
        name: dc.b "abc",0"#,
    );
    assert_eq!(run(&project, "").succeeds().stdout, "-70000/12  /00BE/ab/x%/-05!");
}

#[test]
fn files_beside_the_program_are_read_in_any_case_and_on_any_volume() {
    let project = program(
        r#"library "dos.library" | open "df0:Data/../x",1005 | expect l,0,d0
        open "DATA//data/Level.BIN",1005 | transfer 42,buffer,4 | expect l,'0123',buffer
        move.l d7,d1 | moveq #-2,d2 | moveq #1,d3 | call 66 | expect l,4,d0
        transfer 42,buffer,9 | expect l,2,d0 | expect l,'8923',buffer
        move.l d7,d1 | move.l #buffer,d2 | call 390 | expect l,10,buffer+124
        open "work:data/level.bin",1005 | move.l d7,d1 | call 36 | expect l,-1,d0
        open "missing",1005 | call 132 | expect l,205,d0"#,
    );
    run(&project.with("game/data/level.bin", "0123456789"), "").succeeds();
}

#[test]
fn files_are_written_only_when_the_user_allows_it() {
    let project = program(
        r#"library "dos.library" | open "SCORES",1006 | bne.s .write | call 132 | rts
        .write: move.l #'new!',buffer | transfer 48,buffer,4 | move.l d7,d1 | call 36"#,
    )
    .with("game/scores", "the old scores");
    assert_eq!((run(&project, "").status, project.read("game/scores")), (214, b"the old scores".into()));
    assert_eq!((run(&project, "--allow-write").status, project.read("game/scores")), (0, b"new!".into()));
}

#[test]
fn looking_past_the_end_of_a_run_writes_no_file() {
    let project = program("library \"dos.library\" | moveq #4,d1 | call 198 | open \"late\",1006");
    project.hunker("run game/main.asm --allow-write --frames 2").succeeds();
    assert!(!project.path("game/late").exists());
    project.hunker("run game/main.asm --allow-write --frames 9");
    assert!(project.path("game/late").exists());
}

#[test]
fn a_jump_into_a_library_and_a_misread_instruction_are_named_too() {
    for (source, words) in [
        (" move.l 4.w,a6\n jmp -282(a6)\n", "AddTask"),
        (" machine 68020\n bra.l end\n nop\nend: rts\n", "needs a 68020"),
        (" machine 68020\n move.w (sp,d0.w*2),d0\n", "needs a 68020"),
    ] {
        let stderr = Project::new().with("a.asm", source).hunker("run a.asm --frames 1").stderr;
        assert!(stderr.contains(words) && stderr.contains("a.asm:2:"), "{stderr}");
    }
}

#[test]
fn no_path_or_link_leads_out_of_the_folder() {
    let names = [
        "/secret",
        "../secret",
        ":/secret",
        "sub///secret",
        "sub/../../secret",
        "link",
        "up/secret",
        "up/new",
    ];
    let attempts = names
        .map(|name| format!(r#"open "{name}",1005 | expect l,0,d0 | open "{name}",1006 | expect l,0,d0"#));
    let others = r#"open "dangling",1006 | expect l,0,d0 | open "main.asm",1006 | expect l,0,d0 | open ".hidden",1006 | expect l,0,d0 | open "..\x",1006 | expect l,0,d0"#;
    let project = program(&format!("library \"dos.library\"\n{}\n{others}", attempts.join("\n")))
        .with("secret", "kept")
        .with("game/sub/file", "");
    for (target, link) in [("secret", "link"), ("", "up"), ("new", "dangling")] {
        #[cfg(unix)]
        std::os::unix::fs::symlink(project.path(target), project.path("game").join(link)).unwrap();
        #[cfg(not(unix))]
        let _ = (target, link, return);
    }
    run(&project, "--allow-write").succeeds();
    assert_eq!((project.read("secret"), project.path("new").exists()), (b"kept".into(), false));
}

#[test]
fn a_program_sees_the_mouse_the_buttons_and_the_keys() {
    let project = program(
        "call 132 | .poll: move.w $dff00a,d2 | move.w $dff016,d3 | move.b $bfe001,d4
        move.b $bfec01,d5 | not.b d5 | ror.b #1,d5 | move.b d5,d6 | bra.s .poll",
    );
    let scenario = "program main.asm\nallow all\nframes 1\nexpect d3 == $5500\nexpect d4 == $fe
        mouse 5 -3\nhold rmb\nhold fire\nhold key.a\nhold key.b\nframes 1
        expect d2 == $fd05\nexpect d3 == $5100\nexpect d4 == $7e\nexpect d6 == $35
        release key.a\nframes 1\nexpect d6 == $a0\n";
    project.with("game/a.scenario", scenario).hunker("test game").succeeds();
}

#[test]
fn a_known_period_gives_the_right_pitch_on_the_right_side() {
    for (channel, period, side) in [(0, 1000, 0), (1, 2015, 1), (2, 300, 1), (3, 124, 0)] {
        let project = program(&format!(
            "lea $dff0a0+16*{channel},a0 | move.l #$7f7f8181,$2000 | move.l #$2000,(a0) | move.w #2,4(a0)
            move.w #{period},6(a0) | move.w #64,8(a0) | move.w #$8200+(1<<{channel}),$dff096 | bra *"
        ));
        for name in ["first", "second"] {
            run(&project, &format!("--wav {name}.wav")).succeeds();
        }
        assert_eq!(project.read("first.wav"), project.read("second.wav"));
        let mut wav = hound::WavReader::open(project.path("first.wav")).unwrap();
        let second = wav.spec().sample_rate as usize;
        let samples: Vec<i16> = wav.samples().map(Result::unwrap).collect();
        let of = |side: usize| samples.iter().copied().skip(side).step_by(2);
        let last_second: Vec<i16> = of(side).skip(samples.len() / 2 - second).collect();
        let hertz = last_second.windows(2).filter(|pair| pair[0] < 0 && pair[1] >= 0).count();
        assert!(hertz.abs_diff(3_546_895 / (4 * period)) <= 1, "period {period}: {hertz} Hz");
        assert!(of(1 - side).all(|sample| sample == 0));
    }
}

#[test]
fn the_manual_lists_every_call_and_every_input() {
    let page = |name| fs::read_to_string(repository(&format!("docs/{name}.md"))).unwrap();
    let (os, input) = (page("os"), page("sound-and-input"));
    for (library, calls) in hunker_emu::os::supported_calls() {
        let listed: Vec<&str> = os
            .lines()
            .filter_map(|line| line.strip_prefix('|')?.split_once('|'))
            .filter(|(first, _)| first.contains(&format!("`{library}`")))
            .flat_map(|(_, rest)| rest.split('|').next().unwrap().split([',', ' ']))
            .filter(|name| !name.is_empty())
            .collect();
        assert_eq!(listed, calls, "{library}");
        assert!(os.contains(library), "{library}");
    }
    let words: Vec<&str> = input.split(['`', ' ', '\n', '.']).collect();
    for name in Input::names() {
        assert!(name.split('.').all(|part| words.contains(&part)), "{name}");
    }
}
