//! The libraries, devices and resources: which there are, and what each function does.

mod devices;
mod dos;
mod exec;
mod graphics;
mod hooks;
mod interrupts;
mod memory;
mod messages;
mod names;

use std::sync::LazyLock;

pub(super) use hooks::run_hook;

use super::call::Call;
use super::{Stop, kernel, offsets};

/// What a supported function does. Registers that it does not return a value in stay as they were.
#[derive(Clone, Copy)]
enum Action {
    /// There is nothing to do, with one task and no display of the system's own.
    Nothing,
    /// Likewise, and d0 is this.
    Returns(u32),
    /// The routine of the same name in `kernel.asm`.
    Kernel,
    Does(fn(&mut Call)),
    /// The result goes to d0.
    Gives(fn(&mut Call) -> u32),
    /// The result goes to d0, unless the run stops.
    Tries(fn(&mut Call) -> Result<u32, Stop>),
}

type Table = &'static [(&'static str, Action)];

/// The values are exec's node types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Device = 3,
    Resource = 8,
    Library = 9,
}

impl Kind {
    /// The offset of exec's list of these.
    pub fn list(self) -> u32 {
        match self {
            Self::Device => offsets::exec::DEVICE_LIST,
            Self::Resource => offsets::exec::RESOURCE_LIST,
            Self::Library => offsets::exec::LIB_LIST,
        }
    }
}

pub(super) struct Library {
    pub name: &'static str,
    pub kind: Kind,
    pub base_size: u32,
    /// In the order of the jump table. Where there are none, functions go by their offsets.
    function_names: &'static str,
    tables: &'static [Table],
}

const fn library(
    name: &'static str,
    base_size: u32,
    function_names: &'static str,
    tables: &'static [Table],
) -> Library {
    Library { name, kind: Kind::Library, base_size, function_names, tables }
}

const fn device(name: &'static str) -> Library {
    Library { kind: Kind::Device, ..library(name, PLAIN_BASE, "", &[]) }
}

const fn resource(name: &'static str, function_names: &'static str, tables: &'static [Table]) -> Library {
    Library { kind: Kind::Resource, ..library(name, 128, function_names, tables) }
}

const PLAIN_BASE: u32 = 64;
const UNNAMED_FUNCTIONS: usize = 40;
const CIA_NAMES: &str = "AddICRVector RemICRVector AbleICR SetICR";

/// What every Amiga has in ROM can be opened, so that a call that is missing stops the run by name.
/// Opening anything else fails, as it would with no system disk.
pub(super) static LIBRARIES: [Library; 20] = [
    library(
        "exec.library",
        632,
        names::EXEC,
        &[exec::EXEC, memory::EXEC, interrupts::EXEC, messages::EXEC, devices::EXEC],
    ),
    library("graphics.library", 552, names::GRAPHICS, &[graphics::GRAPHICS]),
    library("intuition.library", 80, names::INTUITION, &[graphics::INTUITION]),
    library("dos.library", 70, names::DOS, &[dos::DOS]),
    library("mathffp.library", PLAIN_BASE, names::MATHFFP, &[]),
    library("utility.library", PLAIN_BASE, names::UTILITY, &[]),
    library("expansion.library", PLAIN_BASE, "", &[]),
    library("layers.library", PLAIN_BASE, "", &[]),
    library("icon.library", PLAIN_BASE, "", &[]),
    resource("ciaa.resource", CIA_NAMES, &[interrupts::CIA]),
    resource("ciab.resource", CIA_NAMES, &[interrupts::CIA]),
    resource("potgo.resource", "AllocPotBits FreePotBits WritePotgo", &[devices::POTGO]),
    resource("misc.resource", "AllocMiscResource FreeMiscResource", &[devices::MISC]),
    device("audio.device"),
    device("console.device"),
    device("gameport.device"),
    device("input.device"),
    device("keyboard.device"),
    device("timer.device"),
    device("trackdisk.device"),
];

impl Library {
    /// The entries of its jump table.
    pub fn function_count(&self) -> usize {
        if self.function_names.is_empty() { UNNAMED_FUNCTIONS } else { self.names().count() }
    }

    /// Libraries and devices begin with four entries that only exec calls.
    fn names(&self) -> impl Iterator<Item = &'static str> {
        let reserved = if self.kind == Kind::Resource { 0 } else { 4 };
        std::iter::repeat_n("-", reserved).chain(self.function_names.split_ascii_whitespace())
    }

    fn supported(&self) -> impl Iterator<Item = &(&'static str, Action)> {
        self.tables.iter().copied().flatten()
    }
}

/// Each library's name with those of its supported functions.
pub fn supported_calls() -> impl Iterator<Item = (&'static str, Vec<&'static str>)> {
    LIBRARIES.iter().map(|library| (library.name, library.supported().map(|&(name, _)| name).collect()))
}

pub(super) struct Function {
    library: &'static Library,
    index: usize,
    name: Option<&'static str>,
}

/// The function whose gate is at this address.
pub(super) fn function_at(address: u32) -> Option<Function> {
    static NAMES: LazyLock<Vec<Vec<&str>>> =
        LazyLock::new(|| LIBRARIES.iter().map(|library| library.names().collect()).collect());
    let (library, index) = kernel::gate_at(address)?;
    let name = NAMES.get(library)?.get(index).copied().filter(|&name| name != "-");
    Some(Function { library: LIBRARIES.get(library)?, index, name })
}

impl Function {
    pub fn run(&self, call: &mut Call) -> Result<(), Stop> {
        let Some(&(name, action)) = self.library.supported().find(|(name, _)| Some(*name) == self.name)
        else {
            let by_offset = || format!("the function at offset -{}", 6 * (self.index + 1));
            return Err(call.unsupported(self.library.name, self.name.map_or_else(by_offset, str::to_owned)));
        };
        match action {
            Action::Nothing => {}
            Action::Returns(value) => call.cpu.registers[0] = value,
            Action::Kernel => call.resume_at = kernel::routine(name),
            Action::Does(function) => function(call),
            Action::Gives(function) => call.cpu.registers[0] = function(call),
            Action::Tries(function) => call.cpu.registers[0] = function(call)?,
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_supported_function_has_an_entry_and_its_routine() {
        for library in &LIBRARIES {
            for &(name, action) in library.supported() {
                assert!(library.names().any(|other| other == name), "{} has no {name}", library.name);
                assert_eq!(library.supported().filter(|(other, _)| *other == name).count(), 1, "{name}");
                assert!(
                    !matches!(action, Action::Kernel) || kernel::rom_word(kernel::routine(name)) >> 12 != 0xa
                );
            }
        }
    }
}
