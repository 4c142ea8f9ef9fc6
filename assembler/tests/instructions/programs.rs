//! Seeded random programs whose branches and PC-relative operands lie near the limits of their
//! reach, so that each one's length depends on the others'.

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

pub fn random(seed: u8) -> Vec<String> {
    let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
    let lines = rng.random_range(100..400_usize);
    // With gaps of this size, a label 40 lines away is about 128 bytes away, or about 32K.
    let gap = [2, 2, 3, 2400][usize::from(seed % 4)];
    let line = |index: usize| {
        let distance =
            if rng.random_range(0..8) == 0 { rng.random_range(-2..4_i8) } else { rng.random_range(-50..50) };
        let label = format!("L{}", index.saturating_add_signed(distance.into()).min(lines));
        match rng.random_range(0..20) {
            0..=2 => format!("bra {label}"),
            3..=6 => format!("bne {label}"),
            7 => format!("bsr {label}"),
            8 => format!("jmp {label}"),
            9 => format!("jsr {label}"),
            10 => format!("lea {label},a0"),
            11 => format!("move.l #{label},a1"),
            12 if gap < 10 => format!("move.l #{label}-L{index},d0"),
            13 if gap < 10 => "cnop 0,4".to_owned(),
            _ => format!("ds.w {}", rng.random_range(0..=gap).max(usize::from(gap > 10) * gap / 4)),
        }
    };
    (0..lines).map(line).collect()
}
