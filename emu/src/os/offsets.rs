//! Where the fields of the system's structures are, by their names in the system includes.

pub const LIB_VERSION: u32 = 20;
pub const LIB_NEGSIZE: u32 = 16;
pub const LIB_POSSIZE: u32 = 18;

pub mod exec {
    pub const CHK_BASE: u32 = 38;
    pub const SYS_STK_UPPER: u32 = 54;
    pub const SYS_STK_LOWER: u32 = 58;
    pub const MAX_LOC_MEM: u32 = 62;
    pub const MAX_EXT_MEM: u32 = 78;
    pub const THIS_TASK: u32 = 276;
    pub const ID_NEST_CNT: u32 = 294;
    pub const TD_NEST_CNT: u32 = 295;
    pub const MEM_LIST: u32 = 322;
    pub const RESOURCE_LIST: u32 = 336;
    pub const DEVICE_LIST: u32 = 350;
    pub const LIB_LIST: u32 = 378;
    pub const PORT_LIST: u32 = 392;
    pub const TASK_WAIT: u32 = 420;
    pub const SOFT_INTS: u32 = 434;
    pub const VBLANK_FREQUENCY: u32 = 530;
    pub const SEMAPHORE_LIST: u32 = 532;
    pub const ECLOCK_FREQUENCY: u32 = 568;

    /// The offset of an entry of IntVects.
    pub fn vector(interrupt: u32) -> u32 {
        84 + super::interrupt::IV_SIZE * (interrupt & 15)
    }
}

pub mod interrupt {
    pub const NT_INTERRUPT: u8 = 2;
    pub const IS_DATA: u32 = 14;
    pub const IS_CODE: u32 = 18;
    pub const IV_DATA: u32 = 0;
    pub const IV_CODE: u32 = 4;
    pub const IV_NODE: u32 = 8;
    pub const IV_SIZE: u32 = 12;
    pub const SL_REQUEST: u32 = 16;

    pub const SOFT: u32 = 2;
    pub const PORTS: u32 = 3;
    pub const COPER: u32 = 4;
    pub const VERTB: u32 = 5;
    pub const BLIT: u32 = 6;
    pub const EXTER: u32 = 13;
    pub const NMI: u32 = 15;
}

pub mod task {
    pub const SIG_ALLOC: u32 = 18;
    pub const SIG_RECVD: u32 = 26;
    pub const TRAP_CODE: u32 = 50;
    pub const SP_LOWER: u32 = 58;
    pub const SP_UPPER: u32 = 62;
    pub const MSG_PORT: u32 = 92;
    pub const RESULT2: u32 = 148;
    pub const CLI: u32 = 172;
    pub const RETURN_ADDR: u32 = 176;
    pub const MP_MSG_LIST: u32 = 20;
}

pub mod gfx {
    pub const ACTI_VIEW: u32 = 34;
    pub const COPINIT: u32 = 38;
    pub const LOF_LIST: u32 = 50;
    pub const SHF_LIST: u32 = 54;
    pub const DISPLAY_FLAGS: u32 = 206;
    pub const MAX_DISPLAY_ROW: u32 = 212;
    pub const VP_COLOR_MAP: u32 = 4;
    pub const CM_COUNT: u32 = 2;
    pub const CM_COLOR_TABLE: u32 = 4;
}

pub mod intuition {
    pub const VIEW_LORD: u32 = 34;
    pub const ACTIVE_SCREEN: u32 = 56;
    pub const FIRST_SCREEN: u32 = 60;
    pub const SC_WIDTH: u32 = 12;
    pub const SC_VIEW_PORT: u32 = 44;
}

pub mod cia {
    pub const ICR: u32 = 34;
    pub const ENABLED: u32 = 40;
    pub const PENDING: u32 = 41;
    pub const VECTORS: u32 = 64;
    /// The bit of ICR that the system keeps for itself, in CIA-A.
    pub const KEYBOARD: u8 = 1 << 3;
}
