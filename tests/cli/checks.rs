//! The checks. Each test changes a few lines of one faultless program.

use hunker_emu::observe::Check;

use crate::project::{Project, Run, repository, shared};

const SOUND: &str = include_str!("checks/sound.asm");
const RUN: &str = "run game.asm --frames 24";

/// Pairs of a text that the program holds once, and what to put there instead.
type Edits = &'static [(&'static str, &'static str)];

const SMALL_BLIT: &str = "#32<<6|1,$58";
const CLEAR: &str = "#50<<6|20,$58";
const COUNT: &str = "addq.w\t#1,frames";

/// A name, the edits, the check that they raise, and a part of the line to blame.
const FAULTS: &[(&str, Edits, &str, &str)] = &[
    ("odd-word", &[(COUNT, "lea frames,a0\n\tclr.w 1(a0)")], "exception", "clr.w 1(a0)"),
    ("divide", &[(COUNT, "divu frames,d0")], "exception", "divu"),
    ("68020", &[(COUNT, "machine 68020\n\textb.l d0")], "exception", "extb"),
    ("null-write", &[(COUNT, "sub.l a0,a0\n\tmove.w d0,(a0)")], "wild-access", "move.w d0,(a0)"),
    ("write-past", &[(COUNT, "move.w d0,screen+40*256+20")], "wild-access", "screen+40*256+20"),
    ("lost-base", &[(COUNT, "sub.l a0,a0\n\tmove.w d0,$96(a0)")], "wild-access", "$96(a0)"),
    ("lost-base-long", &[(COUNT, "move.l d0,$e0")], "wild-access", "d0,$e0"),
    ("wild-jump", &[(COUNT, "jmp $40000")], "wild-access", "jmp"),
    (
        "deep-stack",
        &[(COUNT, "lea -252(sp),sp\n\tmovem.l d0-d1,-(sp)\n\tlea 260(sp),sp")],
        "wild-access",
        "movem",
    ),
    ("blit-past", &[("#screen+40*60", "#screen+40*240")], "dma-overrun", SMALL_BLIT),
    ("blit-into-next", &[(CLEAR, "#60<<6|20,$58")], "dma-overrun", "#60<<6"),
    (
        "blit-into-variable",
        &[("spare:", "score:\tds.b 40\nspare:"), (CLEAR, "#51<<6|20,$58")],
        "dma-overrun",
        "#51<<6",
    ),
    (
        "blit-into-code",
        &[
            ("code,code", "code,code_c"),
            ("#scratch,", "#unused_code,"),
            (CLEAR, "#1<<6|1,$58"),
            ("point:", "unused_code:\tnop\npoint:"),
        ],
        "dma-overrun",
        "#1<<6",
    ),
    (
        "blit-over-data",
        &[
            ("planes,bss_c", "planes,data_c"),
            ("spare:\tds.b\t40*50", "spare:\tdcb.b 40*50,1"),
            (CLEAR, "#100<<6|20,$58"),
        ],
        "dma-overrun",
        "#100<<6",
    ),
    (
        "blit-goes-on",
        &[("; for the clear\n", "\n\tmove.w #20<<6|20,$58(a5)\n\tbsr wait_blit\n")],
        "dma-overrun",
        "#20<<6",
    ),
    (
        "plane-slides-once",
        &[(
            COUNT,
            "addq.w #1,d7\n\tmove.l #screen,d0\n\tcmp.w #5,d7\n\tbne .show\n\tadd.l #400,d0\n.show:\tlea plane_pointer,a0\n\tbsr point",
        )],
        "dma-overrun",
        "$e2",
    ),
    ("pixels-after-list", &[("\tdc.w\t$ffff,$fffe\n", "pixels:\tdcb.w 8,$ffff\n")], "dma-overrun", "$13e"),
    ("blit-source", &[(SMALL_BLIT, "#48<<6|1,$58")], "dma-overrun", "#48<<6"),
    ("short-plane", &[("ds.b\t40*256", "ds.b\t40*200")], "dma-overrun", "$e2"),
    (
        "plane-set-once",
        &[("$e0,0,$e2,0", "$1fe,0,$1fe,0"), ("main:", "\tmove.l #screen,$e0(a5)\nmain:")],
        "dma-overrun",
        "$e0(a5)",
    ),
    ("endless-list", &[("\tdc.w\t$ffff,$fffe\n", "")], "dma-overrun", "$13e"),
    ("long-end", &[("dc.w\t$ffff,$fffe", "dc.l\t$ffff,$fffe")], "dma-overrun", "$ffff,$fffe"),
    ("endless-sprite", &[("\tdc.w\t0,0 ; ends the ball\n", "")], "dma-overrun", "$ffff,0,$ffff,0"),
    ("tall-sprite", &[("$8080,$8200", "$8080,$9000")], "dma-overrun", "$8080"),
    ("length-in-bytes", &[("#4,$a4", "#8,$a4")], "dma-overrun", "$a4"),
    ("slow-tile", &[("#tile,", "#stack,")], "not-chip", SMALL_BLIT),
    ("slow-plane", &[("move.l\t#screen,d0", "move.l\t#stack,d0")], "not-chip", "$e2"),
    ("slow-sample", &[("#beep", "#stack")], "not-chip", "$a0(a5)"),
    (
        "slow-list",
        &[("chip,data_c", "chip,data"), ("$83e1", "$8280"), ("\tbsr\tdraw\n", "")],
        "not-chip",
        "#copper",
    ),
    ("no-wait", &[("\tbsr\twait_blit ; for the clear\n", "")], "blitter-busy", "$09f00000"),
    ("read-dmacon", &[(COUNT, "or.w #$8000,$96(a5)")], "register-misuse", "or.w"),
    ("write-dmaconr", &[(COUNT, "move.w #$8000,2(a5)")], "register-misuse", "#$8000"),
    (
        "copper-writes-intreqr",
        &[("dc.w\t$ffff,$fffe", "dc.w\t$1e,$10,$ffff,$fffe")],
        "register-misuse",
        "$1e,$10",
    ),
    ("odd-tile", &[("#tile,", "#tile+1,")], "register-misuse", SMALL_BLIT),
    (
        "barred-move",
        &[("\tdc.w\t$ffff,$fffe", "\tdc.w\t$66,0\n\tdc.w\t$ffff,$fffe")],
        "register-misuse",
        "$66,0",
    ),
    ("no-window", &[("dc.w\t$8e,$2c81,$90,$2cc1", "")], "unset-register", "$83e1"),
    ("no-spare-sprites", &[("$124,0,$126,0,", "$1fe,0,$1fe,0,")], "unset-register", "$83e1"),
    ("no-colour", &[("dc.w\t$182,$fff", "")], "unset-register", "$100,$1200"),
    ("no-masks", &[("move.l\t#-1,$44(a5)", "")], "unset-register", SMALL_BLIT),
    ("no-plane", &[("$100,$1200", "$100,$0200")], "invisible-sprite", "$8080"),
    ("same-line", &[("\tbeq\t.leave\n", ""), ("\tbsr\tdraw\n", "")], "frame-sync", "$dff006"),
    (
        "counts-in-register",
        &[("\tbeq\t.leave\n", ""), ("\tbsr\tdraw\n", ""), (COUNT, "addq.w #1,d7")],
        "frame-sync",
        "$dff006",
    ),
    (
        "vertb-not-cleared",
        &[("main:\tbsr\twait_frame\n\tbsr\tdraw", "main:\tbtst #5,$1f(a5)\n\tbeq main")],
        "frame-sync",
        "$1f(a5)",
    ),
    ("eight-bits", &[("#250,6(a5)", "#20,6(a5)"), ("#250,$dff006", "#20,$dff006")], "frame-sync", "$dff006"),
];

const HARMLESS: &[(&str, Edits)] = &[
    ("the program as it is", &[]),
    (
        "a prefetch before the plane",
        &[("$92,$38", "$92,$30"), ("$108,0", "$108,-2"), ("#screen,d0", "#screen-2,d0")],
    ),
    (
        "a plane that starts in its guard",
        &[("spare:\tds.b\t40*50", "spare:\tds.b 2\n\tds.b 80"), ("#screen,d0", "#screen-80,d0")],
    ),
    ("a prefetch past the plane", &[("$94,$d0", "$94,$d8"), ("$108,0", "$108,-2")]),
    ("one clear for two labels", &[(CLEAR, "#100<<6|20,$58")]),
    ("a clear for two labels but a row", &[(CLEAR, "#99<<6|20,$58")]),
    (
        "a clear for a plane and a panel",
        &[("spare:\tds.b\t40*50", "panel:\tds.b 40*4"), (CLEAR, "#54<<6|20,$58")],
    ),
    ("a blit into a guard", &[("spare:\t", "spare:\tds.b 2\n\t"), ("#screen+40*60", "#screen-40*8")]),
    ("a source one word wider", &[(SMALL_BLIT, "#32<<6|2,$58"), ("#0,$64", "#-2,$64"), ("#38,", "#36,")]),
    ("unset colours of a sprite that is out of sight", &[("dc.w\t$1a2,$f00", ""), ("$8080,", "$8010,")]),
    ("clr on a strobe", &[("move.w\td0,$88(a5)", "clr.w\t$88(a5)")]),
    ("tst on a strobe", &[("move.w\td0,$88(a5)", "tst.w\t$88(a5)")]),
    ("clr on a modulo", &[("move.w\t#0,$66(a5)", "clr.w\t$66(a5)")]),
    ("a copied vector table", &[(COUNT, "lea $100.w,a0\n\tmove.l (a0),(a0)+")]),
    ("a wait that counts its spins", &[(".reach:\t", ".reach:\taddq.w #1,d7\n\t")]),
    (
        "a wait for VERTB that clears it",
        &[("main:\tbsr\twait_frame", "main:\tbtst #5,$1f(a5)\n\tbeq main\n\tmove.w #$20,$9c(a5)")],
    ),
    (
        "two labels cleared by halves",
        &[
            (CLEAR, "#25<<6|20,$58"),
            ("; for the clear\n", "\n\trept 3\n\tmove.w #25<<6|20,$58(a5)\n\tbsr wait_blit\n\tendr\n"),
        ],
    ),
    ("a saved vector", &[(COUNT, "move.l $6c.w,d0\n\tmove.l d0,$6c.w")]),
    ("later chipsets' registers", &[(COUNT, "move.w #0,$1fc(a5)\n\tmove.w $7c(a5),d0")]),
    ("unused sprites at address 0", &[("#no_sprite,d0", "#0,d0")]),
    ("a sprite above the window", &[("$8080,$8200", "$2080,$2200")]),
    (
        "a second sprite under its own label",
        &[("dc.w\t0,0 ; ends the ball", "\nlower:\tdc.w $9080,$9100,-1,0,0,0")],
    ),
    (
        "a loop that follows the beam",
        &[(
            COUNT,
            "moveq #100,d0\n.row:\tcmp.b 6(a5),d0\n\tbne .row\n\tmove.w d0,$180(a5)\n\taddq.b #1,d0\n\tbpl .row",
        )],
    ),
    ("a comment that allows it", &[(COUNT, "move.w d0,$40000 ; ours by agreement: allow wild-access")]),
];

fn edited(edits: &[(&str, &str)]) -> String {
    edits.iter().fold(SOUND.to_owned(), |source, (old, new)| {
        assert_eq!(source.matches(old).count(), 1, "`{old}`");
        source.replace(old, new)
    })
}

fn fault(name: &str) -> Project {
    Project::new().with("game.asm", edited(FAULTS.iter().find(|fault| fault.0 == name).unwrap().1))
}

/// The names in brackets after `warning` or `error`.
fn raised(run: &Run) -> Vec<&str> {
    let heads =
        run.stderr.lines().filter_map(|line| line.strip_prefix("warning[").or(line.strip_prefix("error[")));
    heads.map(|rest| rest.split(']').next().unwrap()).collect()
}

#[test]
fn each_fault_is_found_once_on_its_line() {
    let mut shown = String::new();
    for (name, edits, check, blamed) in FAULTS {
        let source = edited(edits);
        let line = source.lines().position(|line| line.contains(blamed)).unwrap() + 1;
        let run = Project::new().with("game.asm", source).hunker(RUN);
        shown += &format!("--- {name}\n{}", run.stderr);
        // After a wild jump the CPU runs on, into whatever comes.
        assert_eq!(raised(&run).first(), Some(check), "{name}:\n{}", run.stderr);
        assert!(raised(&run).len() == 1 || *name == "wild-jump", "{name}:\n{}", run.stderr);
        assert!(run.stderr.contains(&format!("game.asm:{line}:")), "{name}, line {line}:\n{}", run.stderr);
    }
    assert!(Check::ALL.iter().all(|check| FAULTS.iter().any(|fault| fault.2 == check.name())));
    insta::assert_snapshot!(shown);
}

#[test]
fn harmless_idioms_raise_nothing() {
    for (name, edits) in HARMLESS {
        let run = Project::new().with("game.asm", edited(edits)).hunker(RUN).succeeds();
        assert_eq!(run.stderr, "", "{name}");
    }
}

#[test]
fn the_shortest_run_reports_what_it_has_shown() {
    for name in
        ["short-plane", "endless-list", "tall-sprite", "no-window", "no-colour", "no-plane", "same-line"]
    {
        let project = fault(name).with("a.scenario", "program game.asm\nframes 2\nexpect frame == 2\n");
        let (short, long) = (project.hunker("run game.asm --frames 2"), project.hunker(RUN));
        assert!(!short.stderr.is_empty() && short.stderr == long.stderr, "{name}:\n{}", short.stderr);
        assert!(project.hunker("test a.scenario").stdout.contains("1 failed"), "{name}");
    }
}

#[test]
fn a_short_run_is_blamed_for_neither_its_set_up_nor_its_future() {
    let late_pointer: Edits = &[
        ("move.l\t#screen,d0", "moveq #0,d0"),
        ("main:", "\tbsr wait_frame\n\tmove.l #screen,d0\n\tlea plane_pointer,a0\n\tbsr point\nmain:"),
    ];
    let late_fault: Edits = &[("main:", "\tbsr wait_frame\n\tbsr wait_frame\n\tclr.w $40000\nmain:")];
    for edits in [late_pointer, late_fault] {
        assert_eq!(
            Project::new().with("game.asm", edited(edits)).hunker("run game.asm --frames 1").stderr,
            ""
        );
    }
}

#[test]
fn a_program_that_returns_at_once_is_held_to_its_short_display() {
    let returns = ("main:", "\tbsr wait_frame\n\tbsr wait_frame\n\tbsr wait_frame\n\trts\nmain:");
    let source = edited(&[returns, ("\tlea\tstack_top,sp\n", ""), ("$100,$1200", "$100,$0200")]);
    assert_eq!(raised(&Project::new().with("game.asm", source).hunker(RUN)), ["invisible-sprite"]);
}

#[test]
fn memory_at_a_fixed_address_raises_no_other_findings() {
    let copy = " lea from,a0\n lea $40000,a1\n moveq #9,d0\nnext: move.l (a0)+,(a1)+\n dbf d0,next\n";
    let loader = format!("{copy} jmp $40000\nfrom: clr.w $50000\n clr.w $60000\n bra.s *\n ds.l 9\n");
    assert_eq!(raised(&Project::new().with("game.asm", loader).hunker(RUN)), ["wild-access"; 2]);
    let moved = format!("{}\tmove.l #$40000,$80(a5)", copy.replace("from", "copper").replace("#9", "#40"));
    let source = SOUND.replace("\tmove.l\t#copper,$80(a5)", &moved);
    assert_eq!(raised(&Project::new().with("game.asm", source).hunker(RUN)), ["wild-access", "dma-overrun"]);
}

#[test]
fn symbols_alone_take_only_zeros_for_a_guard() {
    let project =
        Project::new().with("game.asm", edited(&[("#tile,", "#tile-16,"), (SMALL_BLIT, "#16<<6|1,$58")]));
    project.hunker("asm -Fhunkexe -o game game.asm").succeeds();
    assert_eq!(raised(&project.hunker("run game --frames 2")), ["dma-overrun"]);
}

#[test]
fn findings_are_the_same_in_stepped_mode_and_change_nothing() {
    for name in [
        "blit-past",
        "short-plane",
        "endless-sprite",
        "no-wait",
        "no-colour",
        "same-line",
        "slow-sample",
        "counts-in-register",
        "vertb-not-cleared",
    ] {
        let project = fault(name);
        let [fast, stepped, unchecked] =
            [("a", ""), ("b", "--stepped"), ("c", "--no-checks")].map(|(file, flag)| {
                project.hunker(&format!("run game.asm --frames 12 --hashes {file} {flag}")).stderr
            });
        assert_eq!(fast, stepped, "{name}");
        assert!(!fast.is_empty() && unchecked.is_empty(), "{name}");
        assert_eq!(project.read("a"), project.read("c"), "{name}");
    }
}

#[test]
fn executables_are_checked_with_what_they_carry() {
    let project = fault("blit-past");
    let shown = ["-linedebug", "", "-nosym"].map(|flag| {
        project.hunker(&format!("asm -Fhunkexe {flag} -o game game.asm")).succeeds();
        project.hunker("run game --frames 5").stderr.replace(&format!("{}/", project.path("").display()), "")
    });
    assert!(shown[0].contains("game.asm:") && shown[1].contains("`screen`") && shown[2].contains("$c"));
    assert!(shown.iter().all(|text| text.contains("warning[dma-overrun]")));
}

#[test]
fn a_finding_in_a_macro_shows_the_call() {
    let source = edited(&[
        ("\tsection\tcode", "poke\tmacro\n\tmove.w d0,\\1\n\tendm\n\tsection\tcode"),
        (COUNT, "poke $40000"),
    ]);
    insta::assert_snapshot!(Project::new().with("game.asm", source).hunker(RUN).stderr);
}

#[test]
fn a_wait_that_cannot_end_is_pointed_out() {
    let run =
        |edits| Project::new().with("game.asm", edited(edits)).hunker("run game.asm --frames 5").succeeds();
    insta::assert_snapshot!(run(&[("$83e1", "$83a1")]).stderr);
    for waits_for_its_user in
        [&[(COUNT, ".idle:\tbtst #6,$bfe001\n\tbne .idle")], &[(COUNT, ".stay:\tbra.s .stay")]]
    {
        assert_eq!(run(waits_for_its_user).stderr, "");
    }
}

#[test]
fn the_published_units_show_their_faults() {
    let Some(tutorial) = shared("tutorial") else { return };
    let run = |unit: &str| {
        let source = std::fs::read(tutorial.join(unit).join("signal.asm")).unwrap();
        Project::new().with("signal.asm", source).hunker("run signal.asm --frames 200")
    };
    let (five, eight) = (run("unit-05"), run("unit-08"));
    assert!(["invisible-sprite", "frame-sync"].iter().all(|check| raised(&five).contains(check)));
    assert!(raised(&eight).contains(&"unset-register") && !raised(&eight).contains(&"frame-sync"));
    assert!(eight.stderr.contains("past the end of `screen_plane`"), "{}", eight.stderr);
    assert!(eight.stderr.contains("called from mainloop > draw_all_cars"), "{}", eight.stderr);
}

#[test]
fn coverage_counts_the_scenarios_that_ran_each_line() {
    let source =
        "start:\tbtst #7,$bfe001\n\tbne start\n\tmoveq #1,d0\n.stay:\tbra .stay\nunused:\trts\n\tdc.w 0\n";
    let project = Project::new()
        .with("game.asm", source)
        .with("idle.scenario", "program game.asm\nframes 2\nexpect pc < unused\n")
        .with("fire.scenario", "program game.asm\npress fire 2\nexpect d0 == 1\n");
    project.hunker("test . --lcov lcov.info").succeeds();
    let lcov = String::from_utf8(project.read("lcov.info")).unwrap();
    assert!(lcov.contains("game.asm\n"), "{lcov}");
    assert!(lcov.ends_with("DA:1,2\nDA:2,2\nDA:3,1\nDA:4,1\nDA:5,0\nLF:5\nLH:4\nend_of_record\n"), "{lcov}");
}

#[test]
fn the_manual_lists_each_check() {
    let page = std::fs::read_to_string(repository("docs/checks.md")).unwrap();
    for check in Check::ALL {
        assert!(page.contains(&format!("| `{}` | {} |", check.name(), check.summary())), "{}", check.name());
    }
}
