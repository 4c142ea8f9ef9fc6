//! Finds out, on a copy of the machine, whether a program waits for something that is not coming.

use hunker_emu::input::Input;
use hunker_emu::{Machine, Reached};

/// How long the copy is given to leave its loop.
pub const PATIENCE: u64 = 50;
/// A longer loop does more than wait.
const LONGEST_LOOP: usize = 16;
/// Enough steps to get through the interrupts at the start of a frame.
const MOST_STEPS: usize = 4000;
/// What a program that waits for its user is likely to wait for.
const INPUTS: [&str; 9] = ["lmb", "rmb", "fire", "up", "down", "left", "right", "key.space", "key.esc"];

/// The machine within the loop, if that has a way out which neither time nor the user opens.
pub fn in_endless_wait(machine: &Machine) -> Option<Machine> {
    let mut copy = super::rehearsal(machine);
    let exits = exits(&one_pass(&mut copy)?, &copy)?;
    let waiting = copy.clone();
    let watcher = copy.watcher_mut()?;
    exits.into_iter().for_each(|exit| watcher.add_breakpoint(exit));
    let inputs: Vec<Input> = INPUTS.iter().filter_map(|name| name.parse().ok()).collect();
    for frame in 0..PATIENCE as usize {
        // Each input is held alone, for two frames.
        inputs.get(frame / 4).into_iter().for_each(|&input| copy.set_input(input, frame % 4 < 2));
        copy.run_frame().ok().filter(|&reached| reached == Reached::Frame)?;
    }
    Some(waiting)
}

/// Runs until the main program comes round, and gives the instructions on the way.
fn one_pass(machine: &mut Machine) -> Option<Vec<u32>> {
    let mut pass = Vec::new();
    for _ in 0..MOST_STEPS {
        let pc = machine.cpu().pc();
        if machine.cpu().executes_next() && !machine.watcher()?.calls().iter().any(|call| call.interrupt) {
            if pass.first() == Some(&pc) {
                return Some(pass);
            } else if pass.len() == LONGEST_LOOP {
                return None;
            }
            pass.push(pc);
        }
        machine.step().ok()?;
    }
    None
}

/// Where the loop's conditional branches lead out of it. A loop with none stays on purpose, and one
/// with `dbf` counts.
fn exits(pass: &[u32], machine: &Machine) -> Option<Vec<u32>> {
    let mut exits = Vec::new();
    for &pc in pass {
        match machine.peek_word(pc).to_be_bytes() {
            [0x50..=0x5f, 0xc8..=0xcf] => return None,
            [0x62..=0x6f, 0] => {
                let distance = machine.peek_word(pc + 2) as i16;
                exits.extend([pc + 4, (pc + 2).wrapping_add_signed(distance.into())]);
            }
            [0x62..=0x6f, distance] => {
                exits.extend([pc + 2, (pc + 2).wrapping_add_signed((distance as i8).into())])
            }
            _ => {}
        }
    }
    exits.retain(|exit| !pass.contains(exit));
    (!exits.is_empty()).then_some(exits)
}
