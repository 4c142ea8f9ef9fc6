//! The scenario language, and `hunker test` around it.

use crate::project::{Project, Run, shared};

/// Counts frames, and shows the count as the background colour. Returns when fire is pressed.
pub const COUNTER: &str = "\
LIMIT	equ	20
start:	lea	$dff000,a5
	move.w	#$0200,$100(a5)
loop:	bsr	wait
	bsr	tick
	btst	#7,$bfe001
	bne.s	loop
	moveq	#5,d0
	rts
wait:	move.l	4(a5),d1
	and.l	#$1ff00,d1
	cmp.l	#10<<8,d1
	bne.s	wait
.leave:	cmp.b	#10,6(a5)
	beq.s	.leave
	rts
tick:	addq.w	#1,count
	move.w	count,$180(a5)
	move.w	$a(a5),mouse
	rts
count:	dc.w	0
mouse:	dc.w	0
frame:	dc.w	77
minus:	dc.l	-2
";

fn project(scenario: &str) -> Project {
    Project::new()
        .with("counter.asm", COUNTER)
        .with("a.scenario", format!("program counter.asm\n{scenario}\n"))
}

fn test(scenario: &str) -> Run {
    project(scenario).hunker("test")
}

fn png(path: &std::path::Path) -> (u32, Vec<u8>) {
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(std::fs::read(path).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    (reader.next_frame(&mut pixels).unwrap().width, pixels)
}

#[test]
fn every_command_does_what_it_says() {
    let run = test(
        "always word(count) <= LIMIT
         budget tick 1 lines
         frames 3
         expect frame == 3 && word(count) == 3 && word(frame) == 77
         expect pixel(0, 0) == 3 && !sound
         until tick
         expect pc == tick && word(count) == 3
         step
         expect word(count) == 4
         until tick within 2   ; the next time round
         until word(count) == 7
         expect frame == 6
         until wait.leave
         set d7 = -1
         set word(count) = 10
         expect d7 == $ffffffff && long(minus) > 0 && slong(minus) < 0 && sbyte(minus+3) == -2
         mouse 3 -2
         frames 1
         expect word(mouse) == $fe03
         print word(count) + 1
         hold fire
         until returned within 2
         expect d0 == 5",
    );
    assert!(run.succeeds().stdout.contains("word(count) + 1 = 12 ($c)\n"));
}

#[test]
fn failures_show_their_values() {
    let run = test(
        "always word(count) < 2
         budget wait 10 lines
         frames 3
         expect word(count) == LIMIT
         snapshot absent
         until word(count) == 0 within 2
         expect 0",
    );
    assert_eq!(run.status, 1);
    insta::assert_snapshot!(run.stderr.replace('\\', "/"));
}

#[test]
fn mistakes_name_their_line_and_the_nearest_name() {
    let run = test(
        "frmes 3\nhold upp\nallow dma-overun\nexpect word(cuont) == 1\nexpect wrd(count)\nexpect count\n\
         snapshot ../../outside\nframes -1\nset count = 1\nexpect (1\nbudget tick 3\nuntil 1 == 1\nexpect 1/0\nframes",
    );
    assert_eq!(run.status, 1);
    insta::assert_snapshot!(run.stderr);
}

#[test]
fn what_tests_nothing_does_not_pass() {
    test("frames 2\nprint d0").fails_with("asserts nothing");
    test("frames 2\nalways word(count) > 0").fails_with("never tested");
    test("budget minus 1 lines\nframes 2").fails_with("never called");
    test("hold fire\nframes 9\nexpect word(count) == 1").fails_with("returned 5 in frame 0");
    test("expect word($a00000-2) == 0").fails_with("no memory at");
    test("snapshot early").fails_with("no frame has finished");
    Project::new().hunker("test").fails_with("no *.scenario");
    Project::new().hunker("test missing").fails_with("missing");
    project("expect 1").hunker("test --filter nothing").fails_with("no scenario's path contains");
    Project::new().with("a.scenario", "expect 1").hunker("test").fails_with("names no program");
    Project::new()
        .with("a.scenario", "program gone.asm\nexpect 1")
        .hunker("test")
        .fails_with("a.scenario:1:1");
}

#[test]
fn golden_frames_are_recorded_compared_and_marked() {
    let project = project("frames 3\nsnapshot three");
    project.hunker("test").fails_with("it is missing");
    assert!(project.hunker("test --update").succeeds().stdout.contains("created golden"));
    assert!(!project.path("golden/three.actual.png").exists());
    assert!(project.hunker("test --update").succeeds().stdout.contains("no golden frame changed"));

    // Saved again with an alpha channel, as an editor might, and then with two pixels changed.
    let save = |pixels: &[u8]| {
        let mut encoder =
            png::Encoder::new(std::fs::File::create(project.path("golden/three.png")).unwrap(), 384, 286);
        encoder.set_color(png::ColorType::Rgba);
        let rgba: Vec<u8> = pixels.chunks(3).flat_map(|rgb| [rgb[0], rgb[1], rgb[2], 255]).collect();
        encoder.write_header().unwrap().write_image_data(&rgba).unwrap();
    };
    let (_, mut pixels) = png(&project.path("golden/three.png"));
    save(&pixels);
    project.hunker("test").succeeds();
    (pixels[3 * (384 * 5 + 9)], pixels[3 * (384 * 7 + 2)]) = (255, 255);
    save(&pixels);
    project
        .hunker("test")
        .fails_with("2 pixels differ, in x 2 to 9, y 5 to 7; at (9, 5) it has $f03 and the frame $003");
    let (_, marked) = png(&project.path("golden/three.diff.png"));
    assert_eq!(marked.chunks(3).filter(|pixel| *pixel == [255, 0, 255]).count(), 2);
    assert_eq!(png(&project.path("golden/three.actual.png")).1[..3], [0, 0, 0x33]);
    assert!(project.hunker("test --update").succeeds().stdout.contains("updated golden"));
    project.hunker("test").succeeds();
}

#[test]
fn update_refuses_two_pictures_of_one_name() {
    let project =
        project("frames 3\nsnapshot same").with("b.scenario", "program counter.asm\nframes 4\nsnapshot same");
    project.hunker("test --update").fails_with("differ from each other");
    assert!(!project.path("golden/same.png").exists());
}

#[test]
fn scenarios_as_people_save_them() {
    let clean = "program counter.asm\nframes 3 ; run\nhold up\nexpect word(count) == 3\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        clean.to_uppercase(),
        clean.replace(' ', "\u{a0}"),
    ];
    for text in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let project =
            Project::new().with("mes jeux é/counter.asm", COUNTER).with("mes jeux é/A.SCENARIO", text);
        project.hunker("test").succeeds();
    }
    let project = Project::new().with("mes jeux/é.asm", COUNTER);
    project
        .with("a.scenario", "program \"mes jeux\\é.asm\" -DEXTRA=3 -no-opt --fast 1M\nexpect EXTRA == 3")
        .hunker("test")
        .succeeds();
}

#[test]
fn several_sources_are_linked_and_executables_keep_their_symbols() {
    let project = Project::new()
        .with("main.asm", "\txref\tstore\n\tjsr\tstore\n\tbra.s\t*\n")
        .with(
            "store.asm",
            "\txdef\tstore\nSEVEN\tequ\t7\nstore:\tmove.w\t#SEVEN,cell\n\trts\n\tbss\ncell:\tds.w\t1\n",
        )
        .with("a.scenario", "program main.asm store.asm\nframes 1\nexpect word(cell) == SEVEN")
        .with("counter.asm", COUNTER)
        .with("b.scenario", "program counter\nframes 2\nexpect word(count) == 2");
    project.hunker("asm counter.asm").succeeds();
    assert!(project.hunker("test").succeeds().stdout.contains("2 passed, 0 failed"));
}

#[test]
fn reports_keep_users_text_as_text() {
    let project =
        project("frames 1\nexpect word(count) < 0 ; </pre><script>alert(1)</script> ]]> &\nsnapshot gone")
            .with("b&c.scenario", "program counter.asm\nframes 1\nexpect word(count) == 1");
    project.hunker("test --junit out.xml --html out.html --lcov out.info").fails_with("is false");
    let [xml, html, lcov] =
        ["out.xml", "out.html", "out.info"].map(|name| String::from_utf8(project.read(name)).unwrap());
    assert!(
        xml.contains(r#"tests="2""#) && xml.contains(r#"failures="1""#) && xml.contains("b&amp;c.scenario"),
        "{xml}"
    );
    assert!(!xml.contains("<script>") && !html.contains("<script>"));
    assert!(html.contains("&lt;script&gt;") && html.contains("data:image/png;base64,"));
    assert!(lcov.contains("counter.asm") && lcov.contains("DA:8,0"), "{lcov}");
    project.hunker("test --junit counter.asm").fails_with("would overwrite");
    assert_eq!(project.read("counter.asm"), COUNTER.as_bytes());
}

#[test]
fn the_published_tutorial_passes() {
    let Some(tutorial) = shared("tutorial") else { return };
    Run::of(Project::new().command(crate::project::HUNKER, "test").arg(tutorial)).succeeds();
}

#[test]
fn a_warning_that_scenarios_share_is_shown_once() {
    let scenario = "program a.asm\nuntil returned\n";
    let project = Project::new().with("a.asm", " move.w #1<<6|40/2,d0\n rts\n");
    let run = project.with("a.scenario", scenario).with("b.scenario", scenario).hunker("test").succeeds();
    assert_eq!(run.stderr.matches("warning[precedence]").count(), 1);
}
