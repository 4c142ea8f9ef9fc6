//! `hunker debug`, with commands on standard input.

use crate::project::{Project, shared};
use crate::scenarios::COUNTER;

fn counter() -> Project {
    Project::new().with("counter.asm", COUNTER)
}

/// What the commands print, once they have all gone well.
fn debug(commands: &str) -> String {
    counter().piping("debug counter.asm", commands).succeeds().stdout
}

#[test]
fn shows_the_machine() {
    insta::assert_snapshot!(debug(
        "break tick\nc\nregisters\nstack\nlist\ndisassemble\nnext 2\nmemory count\ncustom color00\nfinish\nbreakpoints"
    ));
}

#[test]
fn stops_at_labels_lines_conditions_and_writes() {
    debug("break tick if word(count) == 3\ncontinue\nexpect pc == tick && frame == 3");
    debug("break counter.asm:18\ncontinue\nexpect pc == tick+6\ndelete\nframes 2\nexpect frame == 2");
    debug("break word(count) >= 5\ncontinue\nexpect frame == 4\ncontinue 3\nexpect frame == 7");
    debug("until loop\nnext\nexpect pc == loop+2\nnext\nexpect word(count) == 1");
    let stdout = debug("frames 2\nwatch count\ncontinue\nexpect word(count) == 3");
    assert!(stdout.contains("count was written by the CPU at tick (counter.asm:17)"), "{stdout}");
}

#[test]
fn watchpoints_catch_the_blitter_and_the_copper() {
    let source = "
	section	all,code_c
	lea	$dff000,a5
	move.w	#$82c0,$96(a5)
	move.l	#$01ff0000,$40(a5)
	move.l	#buffer,$54(a5)
blit:	move.w	#1<<6|1,$58(a5)
	move.l	#list,$80(a5)
	bra.s	*
list:	dc.w	$4007,$fffe
colour:	dc.w	$180,$f00,$ffff,$fffe
buffer:	ds.w	1
";
    let commands =
        "watch buffer\ncontinue\nwatch word($dff180)\ncontinue\ncopper\nframes 0\npicture so-far.png";
    let project = Project::new().with("a.asm", source);
    let stdout = project.piping("debug a.asm --no-checks", commands).succeeds().stdout;
    for words in [
        "by the blit started at blit",
        "by the copper at colour",
        "wait line 64, clock 6",
        "move $0f00, COLOR00",
    ] {
        assert!(stdout.contains(words), "no `{words}` in:\n{stdout}");
    }
    assert!(project.read("so-far.png").starts_with(b"\x89PNG"));
}

#[test]
fn goes_back_through_frames_and_changes() {
    debug("frames 300\nuntil tick\nstep 2\nback 2\nexpect pc == tick && word(count) == 300");
    debug("frames 9\nback\nexpect frame == 8\nstep\nexpect frame == 9");
    debug(
        "frames 2\nset word(count) = 50\nframes 7\nlastwrite count\nexpect pc == tick && word(count) == 56",
    );
    debug(
        "frames 2\nset word(count) = 50\nlastwrite count\nlastwrite count\nexpect word(count) == 0\nframes 3\nexpect word(count) == 3",
    );
    debug("step 3\nback 100\nexpect pc == start");
}

#[test]
fn what_was_typed_is_saved_as_a_scenario_that_passes() {
    let project = counter();
    let commands = "frames 2\nset word(count) = 40\npress up 5\nback 9000\nb tick\nc\nn\nexpect pc == tick+6\n\
                    expect word(count) == 46\nsave tests/typed.scenario";
    let project = project.with("tests/keep", "");
    project.piping("debug counter.asm -DX=1", commands).succeeds();
    insta::assert_snapshot!(String::from_utf8(project.read("tests/typed.scenario")).unwrap());
    project.hunker("test").succeeds();
}

#[test]
fn a_mistake_is_reported_and_the_rest_goes_on() {
    let run = counter()
        .piping("debug counter.asm", "breka tick\nsave counter.asm\nprint 1+1")
        .fails_with("did you mean `break`");
    assert!(run.stderr.contains("would overwrite") && run.stdout.contains("1+1 = 2"));
}

#[test]
fn stops_on_a_finding() {
    let project = Project::new().with("a.asm", "\tnop\n\tmove.w\t$dff180,d0\nafter:\tbra.s\tafter\n");
    let run = project.piping("debug a.asm", "continue\nexpect pc == after && frame == 0").succeeds();
    assert!(run.stderr.contains("warning[register-misuse]"));
}

#[test]
fn finds_the_death_in_the_published_unit() {
    let Some(unit) = shared("tutorial/unit-08") else { return };
    let debug = |commands: &str| {
        let program = shlex::try_quote(unit.join("signal.asm").to_str().unwrap()).unwrap().into_owned();
        Project::new().piping(&format!("debug {program}"), commands).succeeds().stdout
    };
    assert!(debug("until check_collision\nstep\nprint d0").contains("d0 = 12"));
    let stdout = debug(
        "allow all\nframes 10\npress up 2\nframes 33\nexpect word(frog_state) == 2\nlastwrite frog_state",
    );
    assert!(stdout.contains("by the CPU at trigger_death"), "{stdout}");
}

/// `PROPTEST_CASES` makes this a long fuzzing run.
#[test]
fn no_line_crashes_the_parser_or_the_interpreter() {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    // Each verb that runs the machine is bounded here, and none writes a file that the line names.
    let verbs = "expect,always,print,set,hold,release,mouse,allow,budget,snapshot,break,watch,delete,memory,list,\
                 disassemble,copper,custom,lastwrite,stack,registers,frames 1 ;,step 7 ;,back 5 ;,until,";
    let words = "word(,long(,sbyte(,pixel(,sound(,(,),),count,tick,.leave,wait.leave,frame,returned,d0,a7,pc,sr, , , ,=,==,\
                 <,<<,>>,+,-,*,/,%,!,~,&&,0,1,17,$dff180,$dff058,$bfe001,$ffffff,$ffffffff,$7fffffffffffffff,1.5,'a',\",;,:,\
                 if,within,lines,all,up,key.a,é,\u{3000},\u{a0},\\,[,],#";
    let choice = |list: &'static str| proptest::sample::select(list.split(',').collect::<Vec<_>>());
    let word = prop_oneof![20 => choice(words).prop_map(String::from), 1 => ".{1,2}"];
    let line = (choice(verbs), proptest::collection::vec(word, 0..6)).prop_map(|(verb, words)| match verb {
        "until" => format!("until {} within 1", words.concat().replace([';', '\r'], "")),
        _ => format!("{verb} {}", words.concat()),
    });
    let cases = std::env::var("PROPTEST_CASES").map_or(2, |cases| cases.parse().unwrap());
    let config =
        Config { cases, rng_seed: RngSeed::Fixed(68000), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&proptest::collection::vec(line, 300), |lines| {
        let run = counter().piping("debug counter.asm", &lines.join("\n"));
        prop_assert!(run.status <= 1, "{}", run.stderr.lines().rev().take(30).collect::<Vec<_>>().join("\n"));
        Ok(())
    });
    outcome.unwrap();
}
