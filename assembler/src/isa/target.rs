//! The CPU to assemble for, and the switches that say what may be optimised.

use super::cpus::Cpus;

/// Something that a flag or the `opt` directive turns on or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Switch {
    Branches,
    Displacements,
    ShortAddresses,
    Moveq,
    Quick,
    Unused,
    BranchToNop,
    BaseDisplacements,
    OuterDisplacements,
    Lea,
    LeaToQuick,
    WordToAddress,
    General,
    FloatConstants,
    PcRelative,
    AllBranches,
    BranchToJump,
    JumpToBranch,
    Clr,
    Divide,
    Lsl,
    Movem,
    Multiply,
    NegatedMoveq,
    Pea,
    St,
    Size,
    Speed,
    SmallData,
    NoOptimisation,
    SmallCode,
    ExtendedSmallData,
    CheckRanges,
    RangeWarnings,
    PositionIndependent,
    GuessSizes,
    NoDirectPc,
    NoFpu,
    Kickstart1,
    Devpac,
    Phxass,
    ShowAll,
    ShowCritical,
    WarnShort,
    WarnLong,
    WarnUnaligned,
    /// Under `-lax`, give vasm's bytes even where they are wrong.
    Faults,
}

/// Each switch with its name in the `opt` directive, and the flag that turns it on.
pub(crate) const SWITCHES: &[(Switch, &str, &str)] = &[
    (Switch::Branches, "o1", ""),
    (Switch::Displacements, "o2", ""),
    (Switch::ShortAddresses, "o3", ""),
    (Switch::Moveq, "o4", ""),
    (Switch::Quick, "o5", ""),
    (Switch::Unused, "o6", ""),
    (Switch::BranchToNop, "o7", ""),
    (Switch::BaseDisplacements, "o8", ""),
    (Switch::OuterDisplacements, "o9", ""),
    (Switch::Lea, "o10", ""),
    (Switch::LeaToQuick, "o11", ""),
    (Switch::WordToAddress, "o12", ""),
    (Switch::General, "og", ""),
    (Switch::FloatConstants, "of", "-opt-fconst"),
    (Switch::PcRelative, "a", ""),
    (Switch::AllBranches, "", "-opt-allbra"),
    (Switch::BranchToJump, "oj", "-opt-brajmp"),
    (Switch::JumpToBranch, "ob", "-opt-jbra"),
    (Switch::Clr, "oc", "-opt-clr"),
    (Switch::Divide, "od", "-opt-div"),
    (Switch::Lsl, "ol", "-opt-lsl"),
    (Switch::Movem, "om", "-opt-movem"),
    (Switch::Multiply, "ox", "-opt-mul"),
    (Switch::NegatedMoveq, "oq", "-opt-nmoveq"),
    (Switch::Pea, "op", "-opt-pea"),
    (Switch::St, "ot", "-opt-st"),
    (Switch::Size, "oz", "-opt-size"),
    (Switch::Speed, "os", "-opt-speed"),
    (Switch::SmallData, "on", "-sd"),
    (Switch::NoOptimisation, "", "-no-opt"),
    (Switch::SmallCode, "", "-sc"),
    (Switch::ExtendedSmallData, "", "-extsd"),
    (Switch::CheckRanges, "t", ""),
    (Switch::RangeWarnings, "", "-rangewarnings"),
    (Switch::PositionIndependent, "p", "-pic"),
    (Switch::GuessSizes, "", "-guess-ext"),
    (Switch::NoDirectPc, "", "-nodpc"),
    (Switch::NoFpu, "", "-no-fpu"),
    (Switch::Kickstart1, "", "-kick1hunks"),
    (Switch::Devpac, "", "-devpac"),
    (Switch::Phxass, "", "-phxass"),
    (Switch::ShowAll, "ow", "-showopt"),
    (Switch::ShowCritical, "", "-showcrit"),
    (Switch::WarnShort, "", "-warnabs16"),
    (Switch::WarnLong, "", "-warnabs32"),
    (Switch::WarnUnaligned, "", "-warnunaligned"),
    (Switch::Faults, "", "-lax"),
];

/// Devpac 3's words for options, which `no` in front turns off.
const OPTION_WORDS: [(&str, Switch); 3] =
    [("autopc", Switch::PcRelative), ("chkpc", Switch::PositionIndependent), ("type", Switch::CheckRanges)];

impl Switch {
    const fn bit(self) -> u64 {
        1 << self as u8
    }

    /// This switch and all that are listed before it.
    const fn and_earlier(self) -> u64 {
        self.bit() | (self.bit() - 1)
    }
}

/// The optimisations that are on unless a flag says otherwise.
const STANDARD: u64 = Switch::PcRelative.and_earlier();
/// The optimisations that `-no-opt` overrides.
const OPTIMISATIONS: u64 = Switch::Speed.and_earlier();

/// The CPU to assemble for, and the optimisations to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// The small data base register, set by `near` and cleared by `far`.
    pub(crate) small_data: Option<u8>,
    /// Whether calls to external symbols are PC-relative, set by `near code` and cleared by `far`.
    pub(crate) small_code: bool,
    pub(crate) cpus: Cpus,
    pub(crate) fpu_id: u8,
    switches: u64,
}

impl Default for Target {
    fn default() -> Self {
        let switches = STANDARD | Switch::CheckRanges.bit();
        Self { small_data: None, small_code: false, cpus: Cpus::M68000, fpu_id: 1, switches }
    }
}

impl Target {
    /// The flags that [`flag`](Self::flag) takes, with their help.
    pub const FLAGS: &[(&str, &str)] = &[
        ("-m68000", "The CPU: 68000, 68008, 68010, 68020, 68030, 68040, 68060 or 68020up"),
        ("-m68881", "Add a coprocessor: 68881, 68882 or 68851"),
        ("-no-fpu", "Refuse FPU instructions, whatever the source asks for"),
        ("-no-opt", "Make no optimisations, whatever the source asks for"),
        ("-opt-allbra", "Resize branches that have a size, too"),
        ("-opt-brajmp", "Turn a branch to another section into a jump"),
        ("-opt-jbra", "Turn a jump to an external symbol into a long branch (68020)"),
        ("-opt-clr", "Use `clr` for `move #0` on the 68000, too"),
        ("-opt-div", "Use shifts for long divisions by a power of two"),
        ("-opt-mul", "Use shifts for multiplications by a power of two"),
        ("-opt-fconst", "Give floating-point constants their least precision (the default)"),
        ("-opt-lsl", "Use `add` for `lsl #1`"),
        ("-opt-movem", "Use `move` for a `movem` of one or two registers"),
        ("-opt-nmoveq", "Load more constants with `moveq` and `not` or `neg`"),
        ("-opt-pea", "Use `pea` for `move.l #n,-(sp)`"),
        ("-opt-st", "Use `st` for `move.b #-1`"),
        ("-opt-size", "Prefer small code to fast code"),
        ("-opt-speed", "Prefer fast code to small code"),
        ("-opt-o1-", "Any option of the `opt` directive, after `-opt-`"),
        ("-sc", "Small code: call external symbols PC-relative"),
        ("-sd", "Small data: reach `__MERGED` through the `near` register"),
        ("-extsd", "Allow small data in the 68020's modes"),
        ("-guess-ext", "Ignore a wrong size where only one is possible"),
        ("-nodpc", "Refuse a number as a PC displacement, as in `4(pc)`"),
        ("-no-typechk", "Cut values that do not fit, without a word"),
        ("-rangewarnings", "Cut values that do not fit, with a warning"),
        ("-showopt", "Report every optimisation"),
        ("-showcrit", "Report optimisations that change flags or bus cycles"),
        ("-warnabs16", "Warn of accesses to 16-bit absolute addresses"),
        ("-warnabs32", "Warn of accesses to 32-bit absolute addresses"),
        ("-warnunaligned", "Warn of word accesses to odd addresses, on any CPU"),
    ];

    /// Takes a command-line flag, such as `-m68020`, `-no-opt` or `-opt-size`. False if it is not
    /// one of the target's. It also wants to see `-devpac`, `-phxass`, `-kick1hunks` and `-pic`.
    pub fn flag(&mut self, flag: &str) -> bool {
        if let Some(&(switch, ..)) = SWITCHES.iter().find(|(.., name)| !flag.is_empty() && *name == flag) {
            self.turn_on(switch);
            true
        } else if flag == "-no-typechk" {
            self.set(Switch::CheckRanges.bit(), false);
            true
        } else if let Some(option) = flag.strip_prefix("-opt-") {
            self.devpac_option(&option.to_ascii_lowercase())
        } else {
            flag.strip_prefix("-m").is_some_and(|name| self.machine(name.as_bytes()))
        }
    }

    /// Takes one option of the `opt` directive, such as `o1-`, `autopc` or `p=68020`. False if it
    /// is not one of the target's: `c`, `d`, `l`, `s`, `w` and `x` are not.
    pub(crate) fn opt(&mut self, option: &[u8]) -> bool {
        let option = String::from_utf8_lossy(option).to_ascii_lowercase();
        if self.has(Switch::Phxass) { self.phxass_option(&option) } else { self.devpac_option(&option) }
    }

    /// Selects a CPU or adds a coprocessor by number, such as `68020`. False if it is unknown.
    pub(crate) fn machine(&mut self, name: &[u8]) -> bool {
        let Some(chosen) = Cpus::named(name) else { return false };
        if chosen != Cpus::M68881 || !self.has(Switch::NoFpu) {
            self.cpus = self.cpus.choose(chosen);
        }
        true
    }

    /// The `fpu` directive: the coprocessor id, or 0 for none.
    pub(crate) fn fpu(&mut self, id: u8) {
        if id == 0 {
            self.cpus = self.cpus.without(Cpus::M68881);
        } else {
            self.fpu_id = id;
            self.machine(b"68881");
        }
    }

    /// Whether values must fit their fields; `opt t-` and `-no-typechk` turn it off.
    pub(crate) fn checks_ranges(&self) -> bool {
        self.has(Switch::CheckRanges)
    }

    /// Whether a value that does not fit is only a warning, as under `-rangewarnings`.
    pub(crate) fn warns_of_ranges(&self) -> bool {
        self.has(Switch::RangeWarnings)
    }

    /// Whether a relocation is an error, as under `opt p+` and `-pic`.
    pub(crate) fn position_independent(&self) -> bool {
        self.has(Switch::PositionIndependent)
    }

    /// A target that changes nothing.
    pub(crate) fn plain(cpus: Cpus) -> Self {
        Self { cpus, switches: Switch::CheckRanges.bit(), ..Self::default() }
    }

    #[inline]
    pub(crate) fn has(&self, switch: Switch) -> bool {
        self.switches & switch.bit() != 0
    }

    #[inline]
    pub(crate) fn with(&self, switch: Switch) -> Self {
        Self { switches: self.switches | switch.bit(), ..*self }
    }

    /// Whether the CPU may be one of these.
    #[inline]
    pub(crate) fn is(&self, cpus: Cpus) -> bool {
        self.cpus.meets(cpus)
    }

    fn set(&mut self, switches: u64, on: bool) {
        // `-no-opt` lets an earlier `-sd` stand, but not a later one.
        let switches =
            if self.has(Switch::NoOptimisation) { switches & !Switch::SmallData.bit() } else { switches };
        self.switches = if on { self.switches | switches } else { self.switches & !switches };
        if self.has(Switch::NoOptimisation) {
            self.switches &= !OPTIMISATIONS;
        }
    }

    /// Turns on a switch, with all that it implies.
    pub(crate) fn turn_on(&mut self, switch: Switch) {
        use Switch::*;
        let implied: &[Switch] = match switch {
            Devpac => &[NoDirectPc, ShowAll],
            Phxass => &[AllBranches, BranchToJump, SmallData, GuessSizes],
            _ => &[],
        };
        match switch {
            Devpac => self.set(OPTIMISATIONS, false),
            Phxass => self.set(FloatConstants.bit(), false),
            SmallCode => self.small_code = true,
            NoFpu => self.fpu(0),
            _ => {}
        }
        self.set(implied.iter().fold(switch.bit(), |bits, switch| bits | switch.bit()), true);
    }

    fn devpac_option(&mut self, option: &str) -> bool {
        if let Some(machines) = option.strip_prefix("p=") {
            return machines.split('/').all(|name| self.machine(name.as_bytes()));
        }
        let found = if let Some(name) = option.strip_suffix(['+', '-']) {
            let switches = match name {
                "" => None,
                "o" if self.has(Switch::Devpac) => Some(STANDARD & !Switch::PcRelative.bit()),
                "o" => Some(STANDARD),
                _ => SWITCHES.iter().find(|(_, known, _)| *known == name).map(|(switch, ..)| switch.bit()),
            };
            switches.map(|switches| (switches, option.ends_with('+')))
        } else {
            let word = option.trim_prefix("no");
            let known = OPTION_WORDS.iter().find(|(known, _)| *known == word);
            known.map(|(_, switch)| (switch.bit(), word == option))
        };
        found.map(|(switches, on)| self.set(switches, on)).is_some()
    }

    /// PhxAss lists the optimisations that it wants, and the rest go off.
    fn phxass_option(&mut self, option: &str) -> bool {
        use Switch::*;
        self.set(OPTIMISATIONS, false);
        let letters = match option {
            "0" => "",
            "1" | "2" | "*" => "nrq*",
            "3" | "!" => "nrqlps*!",
            _ => option,
        };
        letters.chars().all(|letter| {
            let switches: &[Switch] = match letter {
                'n' => &[
                    General,
                    Displacements,
                    BaseDisplacements,
                    OuterDisplacements,
                    ShortAddresses,
                    Moveq,
                    Lea,
                    WordToAddress,
                ],
                'r' => &[PcRelative],
                'q' => &[Quick, LeaToQuick],
                'b' => &[Branches, BranchToNop, BranchToJump, AllBranches],
                'l' => &[Lsl],
                'p' => &[Pea],
                's' => &[Displacements, BaseDisplacements, OuterDisplacements, FloatConstants, St],
                'm' => &[General],
                't' | 'i' => &[],
                '*' => &[Branches, BranchToJump],
                '!' => &[Movem, Clr],
                _ => return false,
            };
            switches.iter().for_each(|switch| self.set(switch.bit(), true));
            true
        })
    }
}
