//! Builds the system's structures in the machine's memory.

use std::ops::Range;

use super::heap::{Heap, Owner};
use super::kernel;
use super::library::{Kind, LIBRARIES};
use super::list::{self, LN_NAME, LN_PRI, LN_TYPE};
use super::offsets::{LIB_NEGSIZE, LIB_POSSIZE, LIB_VERSION, cia, exec, gfx, interrupt, intuition, task};
use crate::memory::Memory;
use crate::registers::COPJMP2;

pub const USER_STACK: Range<u32> = 0xc7_e000..0xc7_f000;
pub const SUPERVISOR_STACK: Range<u32> = 0xc7_f000..0xc8_0000;
const VECTORS: Range<u32> = 0..0x400;

/// The system's two copper lists hide among the vectors that an Amiga never uses.
pub const COPINIT: u32 = 0x3e0;
pub const EMPTY_LIST: u32 = 0x3f0;

/// Every library has this version: that of Kickstart 3.1.
pub const VERSION: u16 = 40;
const JMP: u16 = 0x4ef9;

/// Where the structures went.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub exec: u32,
    pub task: u32,
    pub graphics: u32,
    pub workbench: u32,
    pub arguments: u32,
    cli: u32,
}

impl Layout {
    pub fn build(memory: &mut Memory, heap: &mut Heap, arguments: &[u8]) -> Self {
        let start = memory.slow().start;
        let mut builder = Builder { memory, next: start, layout: Self::default() };
        builder.libraries();
        builder.exec(heap);
        builder.vectors();
        builder.process(arguments);
        builder.graphics();
        builder.workbench();
        builder.cia("ciaa.resource", 0xbf_ed01, interrupt::PORTS);
        builder.cia("ciab.resource", 0xbf_dd00, interrupt::EXTER);
        builder.keyboard();

        heap.record(VECTORS, Owner::System);
        let reserved = [
            (start..builder.next, Owner::System),
            (USER_STACK, Owner::Stack),
            (SUPERVISOR_STACK, Owner::Stack),
        ];
        for (range, owner) in reserved {
            heap.allocate_at(range.start, range.end - range.start, owner);
        }
        builder.layout
    }

    /// Tells the shell's structure where the program is.
    pub fn set_segments(&self, memory: &mut Memory, bptr: u32) {
        const CLI_MODULE: u32 = 60;
        memory.set_long(self.cli + CLI_MODULE, bptr);
    }
}

struct Builder<'a> {
    memory: &'a mut Memory,
    next: u32,
    layout: Layout,
}

impl Builder<'_> {
    fn reserve(&mut self, size: u32) -> u32 {
        let address = self.next;
        self.next += size.next_multiple_of(4);
        address
    }

    fn string(&mut self, text: &[u8]) -> u32 {
        let address = self.reserve(text.len() as u32 + 1);
        self.memory.set_bytes(address, text);
        address
    }

    fn node(&mut self, size: u32, node_type: u8, name: &str) -> u32 {
        let (node, name) = (self.reserve(size), self.string(name.as_bytes()));
        self.memory.set_byte(node + LN_TYPE, node_type);
        self.memory.set_long(node + LN_NAME, name);
        node
    }

    fn longs(&mut self, structure: u32, fields: &[(u32, u32)]) {
        fields.iter().for_each(|&(offset, value)| self.memory.set_long(structure + offset, value));
    }

    fn words(&mut self, address: u32, values: &[u16]) {
        (0..).zip(values).for_each(|(index, &value)| self.memory.set_word(address + 2 * index, value));
    }

    fn base(&self, kind: Kind, name: &str) -> u32 {
        list::find(self.memory, self.layout.exec + kind.list(), name.as_bytes())
    }

    /// Each library's jump table and base. exec comes first, and holds the lists of all.
    fn libraries(&mut self) {
        for (index, library) in LIBRARIES.iter().enumerate() {
            let table_size = (6 * library.function_count() as u32).next_multiple_of(4);
            self.reserve(table_size);
            let base = self.node(library.base_size, library.kind as u8, library.name);
            for function in 0..library.function_count() {
                let entry = base - 6 * (function as u32 + 1);
                self.memory.set_word(entry, JMP);
                self.memory.set_long(entry + 2, kernel::gate(index, function));
            }
            self.memory.set_word(base + LIB_NEGSIZE, table_size as u16);
            self.memory.set_word(base + LIB_POSSIZE, library.base_size as u16);
            self.memory.set_word(base + LIB_VERSION, VERSION);
            if index == 0 {
                self.layout.exec = base;
                let others = [exec::SOFT_INTS, exec::SEMAPHORE_LIST];
                for offset in (exec::MEM_LIST..=exec::TASK_WAIT).step_by(14).chain(others) {
                    list::clear(self.memory, base + offset);
                }
            }
            list::append(self.memory, self.layout.exec + library.kind.list(), base);
        }
    }

    fn exec(&mut self, heap: &Heap) {
        const NT_MEMORY: u8 = 10;
        const MH_ATTRIBUTES: u32 = 14;
        const MH_LOWER: u32 = 20;
        const MH_UPPER: u32 = 24;
        let base = self.layout.exec;
        let fields = [
            (exec::CHK_BASE, !base),
            (exec::SYS_STK_UPPER, SUPERVISOR_STACK.end),
            (exec::SYS_STK_LOWER, SUPERVISOR_STACK.start),
            (exec::MAX_LOC_MEM, self.memory.chip().end),
            (exec::MAX_EXT_MEM, self.memory.slow().end),
            (exec::ECLOCK_FREQUENCY, 709_379),
        ];
        self.longs(base, &fields);
        self.memory.set_bytes(base + exec::ID_NEST_CNT, &[0xff, 0xff]);
        self.memory.set_bytes(base + exec::VBLANK_FREQUENCY, &[50, 50]);
        for (range, attributes) in heap.regions.iter().filter(|(range, _)| !range.is_empty()) {
            let header = self.node(32, NT_MEMORY, "memory");
            self.memory.set_word(header + MH_ATTRIBUTES, *attributes as u16);
            self.longs(header, &[(MH_LOWER, range.start), (MH_UPPER, range.end)]);
            list::append(self.memory, base + exec::MEM_LIST, header);
        }
    }

    /// The CPU's vectors and exec's.
    fn vectors(&mut self) {
        const SPURIOUS_INTERRUPT: u32 = 0x60;
        let base = self.layout.exec;
        self.memory.set_long(4, base);
        for address in (8..0xc0).step_by(4) {
            self.memory.set_long(address, kernel::routine("Exception"));
        }
        for level in 1..=6 {
            self.memory.set_long(SPURIOUS_INTERRUPT + 4 * level, kernel::routine(&format!("Level{level}")));
        }
        for number in [interrupt::PORTS, interrupt::COPER, interrupt::VERTB, interrupt::EXTER, interrupt::NMI]
        {
            let servers = self.reserve(interrupt::SL_REQUEST + 2);
            list::clear(self.memory, servers);
            self.memory.set_word(servers + interrupt::SL_REQUEST, 1 << number & 0x7fff);
            let fields = [(interrupt::IV_DATA, servers), (interrupt::IV_CODE, kernel::routine("RunServers"))];
            self.longs(base + exec::vector(number), &fields);
        }
        self.longs(
            base + exec::vector(interrupt::SOFT),
            &[(interrupt::IV_CODE, kernel::routine("RunSoftInterrupts"))],
        );
    }

    fn server(&mut self, number: u32, priority: u8, routine: &str, data: u32) {
        let node = self.node(interrupt::IS_CODE + 4, interrupt::NT_INTERRUPT, routine);
        self.memory.set_byte(node + LN_PRI, priority);
        self.longs(node, &[(interrupt::IS_DATA, data), (interrupt::IS_CODE, kernel::routine(routine))]);
        list::enqueue(self.memory, self.memory.long(self.layout.exec + exec::vector(number)), node);
    }

    /// The one task: a process started from the shell.
    fn process(&mut self, arguments: &[u8]) {
        const NT_PROCESS: u8 = 13;
        const CLI_COMMAND_NAME: u32 = 16;
        let (process, cli, name) =
            (self.node(228, NT_PROCESS, "Shell"), self.reserve(64), self.string(b"\x07program"));
        let fields = [
            (task::SIG_ALLOC, 0xffff),
            (task::TRAP_CODE, kernel::routine("DefaultTrap")),
            (task::SP_LOWER, USER_STACK.start),
            (task::SP_UPPER, USER_STACK.end),
            (task::CLI, cli / 4),
            (task::RETURN_ADDR, USER_STACK.end),
        ];
        self.longs(process, &fields);
        self.memory.set_long(cli + CLI_COMMAND_NAME, name / 4);
        list::clear(self.memory, process + task::MSG_PORT + task::MP_MSG_LIST);
        self.memory.set_long(self.layout.exec + exec::THIS_TASK, process);
        (self.layout.task, self.layout.cli, self.layout.arguments) = (process, cli, self.string(arguments));
    }

    fn graphics(&mut self) {
        const PAL: u16 = 1 << 2;
        const END: [u16; 2] = [0xffff, 0xfffe];
        let base = self.base(Kind::Library, "graphics.library");
        self.layout.graphics = base;
        // The wait gives the vertical blank's server time to load COP2LC.
        self.words(COPINIT, &[0x0c01, 0xfffe, COPJMP2, 0, END[0], END[1]]);
        self.words(EMPTY_LIST, &END);
        self.longs(
            base,
            &[(gfx::COPINIT, COPINIT), (gfx::LOF_LIST, EMPTY_LIST), (gfx::SHF_LIST, EMPTY_LIST)],
        );
        self.memory.set_word(base + gfx::DISPLAY_FLAGS, PAL);
        self.words(base + gfx::MAX_DISPLAY_ROW, &[311, 455, 256, 640]);
        // Programs pick GfxBase up from here, the blitter interrupt's data, to save opening it.
        self.memory.set_long(self.layout.exec + exec::vector(interrupt::BLIT), base);
        self.server(interrupt::VERTB, 10, "GraphicsServer", base);
    }

    /// A screen to look at and to lock. It is never shown.
    fn workbench(&mut self) {
        const COLOURS: u16 = 32;
        let base = self.base(Kind::Library, "intuition.library");
        let (screen, colour_map, colours) =
            (self.reserve(346), self.reserve(52), self.reserve(2 * u32::from(COLOURS)));
        let (view, view_port) = (base + intuition::VIEW_LORD, screen + intuition::SC_VIEW_PORT);
        self.longs(base, &[(intuition::ACTIVE_SCREEN, screen), (intuition::FIRST_SCREEN, screen)]);
        self.words(screen + intuition::SC_WIDTH, &[640, 256]);
        self.memory.set_long(view, view_port);
        self.memory.set_long(view_port + gfx::VP_COLOR_MAP, colour_map);
        self.memory.set_word(colour_map + gfx::CM_COUNT, COLOURS);
        self.memory.set_long(colour_map + gfx::CM_COLOR_TABLE, colours);
        self.memory.set_long(self.layout.graphics + gfx::ACTI_VIEW, view);
        self.layout.workbench = screen;
    }

    fn cia(&mut self, name: &str, icr: u32, number: u32) {
        let base = self.base(Kind::Resource, name);
        self.memory.set_long(base + cia::ICR, icr);
        self.server(number, 120, "CiaServer", base);
    }

    fn keyboard(&mut self) {
        let base = self.base(Kind::Resource, "ciaa.resource");
        let vector = base + cia::VECTORS + interrupt::IV_SIZE * cia::KEYBOARD.ilog2();
        let (node, handler) = (self.reserve(interrupt::IS_CODE + 4), kernel::routine("KeyboardHandler"));
        self.memory.set_long(node + interrupt::IS_CODE, handler);
        self.longs(vector, &[(interrupt::IV_CODE, handler), (interrupt::IV_NODE, node)]);
        self.memory.set_byte(base + cia::ENABLED, cia::KEYBOARD);
    }
}
