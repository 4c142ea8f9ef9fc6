//! `hunker adf`. The disks are read back by following their blocks as AmigaDOS does.

use crate::project::Project;

const PROGRAM: &str = " lea text,a0\n rts\n data\ntext: dc.b 'hi',0,0\n ds.l 4\n";

struct Image(Vec<u8>);

impl Image {
    fn long(&self, block: u32, index: u32) -> u32 {
        u32::from_be_bytes(self.bytes(block, index)[..4].try_into().unwrap())
    }

    fn bytes(&self, block: u32, index: u32) -> &[u8] {
        &self.0[(512 * block + 4 * index) as usize..]
    }

    fn find(&self, folder: u32, name: &str) -> u32 {
        let hash = name
            .to_uppercase()
            .bytes()
            .fold(name.len() as u32, |hash, byte| (hash * 13 + byte as u32) & 0x7ff);
        let chain = std::iter::successors(Some(self.long(folder, 6 + hash % 72)), |&block| {
            Some(self.long(block, 124))
        });
        let named = |&block: &u32| {
            self.bytes(block, 108)[..=name.len()] == [&[name.len() as u8], name.as_bytes()].concat()
        };
        chain.take_while(|&block| block != 0).find(named).unwrap_or_else(|| panic!("no `{name}`"))
    }

    fn file(&self, path: &str) -> Vec<u8> {
        let header = path.split('/').fold(880, |folder, name| self.find(folder, name));
        let lists =
            std::iter::successors(Some(header), |&list| Some(self.long(list, 126)).filter(|&next| next != 0));
        let blocks =
            lists.flat_map(|list| (0..self.long(list, 2)).map(move |slot| self.long(list, 77 - slot)));
        blocks.flat_map(|block| &self.bytes(block, 6)[..self.long(block, 3) as usize]).copied().collect()
    }

    fn is_bootable(&self) -> bool {
        let sum: u64 = (0..256).map(|index| u64::from(self.long(0, index))).sum();
        self.0.len() == 901_120 && self.0.starts_with(b"DOS") && sum.is_multiple_of(0xffff_ffff)
    }
}

fn disk(project: &Project, arguments: &str) -> Image {
    project.hunker(&format!("adf {arguments} -o out.adf")).succeeds();
    Image(project.read("out.adf"))
}

#[test]
fn a_disk_starts_the_program_and_holds_its_files() {
    let level: Vec<u8> = (0..700_000u32).map(|index| (index % 251) as u8).collect();
    let project =
        Project::new().with("src/my game.asm", PROGRAM).with("src/data/level", &level).with("empty", "");
    let arguments = "'src/my game.asm' src/data empty";
    let image = disk(&project, arguments);
    project.hunker("asm -o built 'src/my game.asm'").succeeds();
    assert!(image.is_bootable());
    assert_eq!(image.file("s/startup-sequence"), b"my_game\n");
    assert_eq!(image.file("my_game"), project.read("built"));
    assert!(image.file("data/level") == level && image.file("empty").is_empty());
    assert!(
        (2..1760)
            .all(|block| (0..128).fold(0u32, |sum, index| sum.wrapping_add(image.long(block, index))) == 0)
    );
    assert!(image.0 == disk(&project, arguments).0);
}

#[test]
fn a_program_for_kickstart_2_is_rewritten_for_1_3() {
    let project = Project::new().with("game.asm", PROGRAM);
    project.hunker("asm -o old game.asm").succeeds();
    for flags in ["-Fhunkexe", "-Fhunkexe -kick1hunks -databss"] {
        project.hunker(&format!("asm {flags} -o new game.asm")).succeeds();
        assert_ne!(project.read("new"), project.read("old"));
        assert_eq!(disk(&project, "new").file("new"), project.read("old"));
    }
}

#[test]
fn the_users_own_startup_sequence_stays() {
    let project = Project::new().with("game.asm", PROGRAM).with("s/startup-sequence", "game fast\n");
    assert_eq!(disk(&project, "game.asm s").file("s/startup-sequence"), b"game fast\n");
}

#[test]
fn a_boot_block_gets_its_checksum() {
    let block = [&b"DOS\0\0\0\0\0\0\0\x03\x70"[..], &[0xfe; 3000]].concat();
    let image = disk(&Project::new().with("boot", &block), "boot");
    assert!(image.is_bootable());
    assert_eq!(image.0[8..block.len()], block[8..]);
}

#[test]
fn what_cannot_be_on_a_disk_is_refused() {
    let long_name = "n".repeat(31);
    let project =
        Project::new().with("game.asm", PROGRAM).with("big", vec![0; 900_000]).with("other/GAME", "");
    let project = project.with("boot", [&b"DOS\0"[..], &vec![0; 901_120]].concat()).with(&long_name, "");
    project.hunker("adf game.asm big").fails_with("need 1876 blocks, and it has 1756");
    project.hunker("adf boot").fails_with("901124 bytes, and a disk holds 901120");
    project.hunker("adf --bootblock big").fails_with("starts with `DOS`");
    project.hunker(&format!("adf game.asm {long_name}")).fails_with("1 to 30");
    project.hunker("adf game.asm missing").fails_with("missing");
    project.hunker("adf game.asm other -o other/GAME").fails_with("would overwrite");
    assert!(!project.path("game.adf").exists());
}
