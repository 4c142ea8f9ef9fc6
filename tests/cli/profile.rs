//! `hunker profile`.

use crate::project::Project;

const FRAME_CYCLES: u64 = 313 * 454;

/// From fast RAM, no DMA delays the CPU, so the manual's timings hold.
const PROFILE: &str = "profile game.asm --fast 512K";

/// `count` costs 8 for the `move`, 10 for each `dbf` that loops, 14 for the last, and 16 for the `rts`.
const GAME: &str = "
start:	lea	own_stack,sp
main:	bsr	wait
	bsr	count
	btst	#7,$bfe001
	bne	main
	bsr	dawdle
	bra	main
wait:	move.w	#$20,$dff09c
.poll:	btst	#5,$dff01f
	beq	.poll
	rts
count:	move.w	#999,d0
.loop:	dbf	d0,.loop
	rts
dawdle:	move.w	#20000,d0
.loop:	dbf	d0,.loop
	rts
	ds.b	64
own_stack:
";

fn stacks(project: &Project) -> Vec<(String, u64)> {
    let text = String::from_utf8(project.read("stacks")).unwrap();
    let split = text.lines().map(|line| line.rsplit_once(' ').unwrap());
    split.map(|(chain, cycles)| (chain.into(), cycles.parse().unwrap())).collect()
}

#[test]
fn cycles_add_up_and_a_known_loop_is_exact() {
    let project = Project::new().with("game.asm", GAME);
    let run = project.hunker(&format!("{PROFILE} --frames 11 --folded stacks")).succeeds();
    let stacks = stacks(&project);
    assert_eq!(stacks.iter().map(|(_, cycles)| cycles).sum::<u64>(), 11 * FRAME_CYCLES);
    assert!(stacks.contains(&("start;count".into(), 10 * (8 + 999 * 10 + 14 + 16))), "{stacks:?}");
    assert!(
        stacks.iter().any(|(chain, cycles)| chain == "start;wait;[waiting]" && *cycles > 10 * FRAME_CYCLES)
    );
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn the_first_frames_can_be_left_out() {
    let project = Project::new().with("game.asm", GAME);
    project.hunker(&format!("{PROFILE} --from 2 --frames 5 --folded stacks")).succeeds();
    assert_eq!(stacks(&project).iter().map(|(_, cycles)| cycles).sum::<u64>(), 3 * FRAME_CYCLES);
    project.hunker(&format!("{PROFILE} --from 5 --frames 5")).fails_with("before the first frame to count");
}

#[test]
fn a_scenario_gives_the_input_and_overruns_are_listed() {
    let project =
        Project::new().with("game.asm", GAME).with("play.scenario", "frames 3\npress fire 1\nframes 4\n");
    let run = project.hunker(&format!("{PROFILE} --script play.scenario")).succeeds();
    assert!(run.stdout.starts_with("8 frames"), "{}", run.stdout);
    assert!(run.stdout.contains("overran its frame 1 time:\n\n  from frame 3, line 0: 46"), "{}", run.stdout);
}

#[test]
fn interrupts_are_counted_apart_and_stop_is_waiting() {
    let source = "
start:	move.l	#blank,$6c.w
	move.l	#sleep,$80.w
	move.w	#$c020,$dff09a
	trap	#0
sleep:	stop	#$2000
	bra	sleep
blank:	move.w	#$20,$dff09c
	rte
";
    let project = Project::new().with("game.asm", source);
    project.hunker("profile game.asm --frames 5 --folded stacks").succeeds();
    let stacks = stacks(&project);
    let cycles = |name: &str| stacks.iter().find(|(chain, _)| chain == name).map_or(0, |stack| stack.1);
    assert_eq!(stacks.iter().map(|(_, cycles)| cycles).sum::<u64>(), 5 * FRAME_CYCLES);
    assert!((4 * 80..4 * 120).contains(&cycles("blank")), "{stacks:?}");
    assert!(cycles("start;sleep;[waiting]") > 5 * FRAME_CYCLES - 2000, "{stacks:?}");
}

#[test]
fn the_slot_picture_shows_each_owner() {
    let project = Project::new().with("game.asm", include_str!("checks/sound.asm"));
    project.hunker("profile game.asm --frames 4 --dma slots.png").succeeds();
    let mut reader = png::Decoder::new(std::io::Cursor::new(project.read("slots.png"))).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    // A slot is three pixels by two, and the legend's swatch fourteen by fourteen.
    let slots = |colour: [u8; 3]| (bytes.chunks(3).filter(|pixel| *pixel == colour).count() - 14 * 14) / 6;
    assert_eq!(slots([0x00, 0x72, 0xb2]), 256 * 20, "bitplanes");
    assert_eq!(slots([0x80, 0x80, 0x80]), 313 * 4, "refresh");
    assert_eq!(slots([0xd5, 0x5e, 0x00]), 50 * 20 + 32 * 2, "blitter");
    assert_eq!(slots([0xcc, 0x79, 0xa7]), 8 * 2 + 3 * 2, "sprites");
}

#[test]
fn an_output_never_replaces_an_input() {
    let project = Project::new().with("game.asm", GAME);
    project.hunker("profile game.asm --frames 1 --folded game.asm").fails_with("would overwrite");
    assert_eq!(project.read("game.asm"), GAME.as_bytes());
}
