//! Our bytes against those that vasm wrote.

use super::{assemble, cases, hex, vasm_bytes};
use crate::project::{Project, peer, shared};

#[test]
fn every_case_gives_the_recorded_bytes() {
    let vasm = peer("VASM");
    for (title, flags, text) in cases(include_str!("recorded.txt")) {
        let (source, recorded) = text.split_once("---\n").unwrap();
        let recorded: String = recorded.split_whitespace().collect();
        let (project, run) = assemble(flags, source);
        assert_eq!(run.status, 0, "{title}: {}", run.stderr);
        assert_eq!(hex(&project.read("out")), recorded, "{title}");
        if let Some(vasm) = &vasm {
            assert_eq!(vasm_bytes(vasm, &project, flags), Some(recorded), "vasm on {title}");
        }
    }
}

#[test]
fn the_published_tutorial_units_give_vasms_executables() {
    let Some(tutorial) = shared("tutorial") else { return };
    for unit in ["unit-05", "unit-08"] {
        let read = |name| std::fs::read(tutorial.join(unit).join(name)).unwrap();
        let project = Project::new().with("signal.asm", read("signal.asm"));
        project.hunker("asm -Fhunkexe -kick1hunks -o signal signal.asm").succeeds();
        assert!(project.read("signal") == read("signal.vasm"), "{unit}");
    }
}
