//! Operand sizes, condition codes, and what each operation computes. Nothing here takes time.

/// The width of an operand. Values travel as `u32`, with the bits above the width clear.
pub trait Size {
    const BYTES: u32;
    const BITS: u32 = Self::BYTES * 8;
    const MASK: u32 = u32::MAX >> (32 - Self::BITS);
    const IS_BYTE: bool = Self::BYTES == 1;
    const IS_LONG: bool = Self::BYTES == 4;

    /// Copies the sign bit into the bits above it.
    #[inline]
    fn extend(value: u32) -> u32 {
        ((value << (32 - Self::BITS)) as i32 >> (32 - Self::BITS)) as u32
    }

    #[inline]
    fn is_negative(value: u32) -> bool {
        value >> (Self::BITS - 1) & 1 != 0
    }
}

pub struct Byte;
pub struct Word;
pub struct Long;

impl Size for Byte {
    const BYTES: u32 = 1;
}

impl Size for Word {
    const BYTES: u32 = 2;
}

impl Size for Long {
    const BYTES: u32 = 4;
}

/// The condition codes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    pub x: bool,
    pub n: bool,
    pub z: bool,
    pub v: bool,
    pub c: bool,
}

impl Flags {
    pub fn from_ccr(ccr: u16) -> Self {
        let [x, n, z, v, c] = [4, 3, 2, 1, 0].map(|bit| ccr >> bit & 1 != 0);
        Self { x, n, z, v, c }
    }

    #[inline]
    pub fn ccr(self) -> u16 {
        [self.x, self.n, self.z, self.v, self.c].iter().fold(0, |ccr, &flag| ccr << 1 | u16::from(flag))
    }

    /// Whether the condition in bits 8 to 11 of `opcode` holds. Conditions come in opposite pairs.
    #[inline]
    pub fn satisfy(&self, opcode: u16) -> bool {
        let odd_one = match opcode >> 9 & 7 {
            0 => false,
            1 => self.c | self.z,
            2 => self.c,
            3 => self.z,
            4 => self.v,
            5 => self.n,
            6 => self.n != self.v,
            _ => self.z | (self.n != self.v),
        };
        odd_one == (opcode >> 8 & 1 != 0)
    }

    /// Sets the flags as moves and logic do, and passes the value on.
    #[inline]
    pub fn test<S: Size>(&mut self, value: u32) -> u32 {
        (self.n, self.z, self.v, self.c) = (S::is_negative(value), value & S::MASK == 0, false, false);
        value & S::MASK
    }

    #[inline]
    fn add<S: Size>(&mut self, left: u32, right: u32, carry: bool) -> u32 {
        let sum = u64::from(left) + u64::from(right) + u64::from(carry);
        let result = self.test::<S>(sum as u32);
        (self.v, self.c) = (S::is_negative((left ^ result) & (right ^ result)), sum >> S::BITS != 0);
        result
    }

    #[inline]
    fn subtract<S: Size>(&mut self, left: u32, right: u32, borrow: bool) -> u32 {
        let difference = i64::from(left) - i64::from(right) - i64::from(borrow);
        let result = self.test::<S>(difference as u32);
        (self.v, self.c) = (S::is_negative((left ^ right) & (left ^ result)), difference < 0);
        result
    }

    /// Runs `operation` and copies its carry to X.
    #[inline]
    fn carrying(&mut self, operation: impl FnOnce(&mut Self) -> u32) -> u32 {
        let result = operation(self);
        self.x = self.c;
        result
    }

    /// Runs one part of a multi-precision operation, which is given X and can only clear Z.
    #[inline]
    fn extended(&mut self, operation: impl FnOnce(&mut Self, bool) -> u32) -> u32 {
        let Self { x, z, .. } = *self;
        let result = self.carrying(|flags| operation(flags, x));
        self.z &= z;
        result
    }

    /// Adds in binary, then adds 6 to each digit that carried or passed 9.
    fn add_decimal(&mut self, left: u32, right: u32, carry: bool) -> u32 {
        let binary = left + right + u32::from(carry);
        let carries = (left ^ right ^ binary | (binary + 0x66) ^ binary) & 0x110;
        let decimal = binary + (carries >> 4) * 6;
        let result = self.test::<Byte>(decimal);
        (self.v, self.c) = (Byte::is_negative(!binary & decimal), decimal > 0xff);
        result
    }

    /// Subtracts in binary, then takes 6 from each digit that borrowed.
    fn subtract_decimal(&mut self, left: u32, right: u32, borrow: bool) -> u32 {
        let binary = left.wrapping_sub(right + u32::from(borrow));
        let borrows = (left ^ right ^ binary) & 0x110;
        let decimal = binary.wrapping_sub((borrows >> 4) * 6);
        let result = self.test::<Byte>(decimal);
        (self.v, self.c) = (Byte::is_negative(binary & !decimal), decimal > 0xff);
        result
    }

    /// Sets the flags after a shift. A count of 0 clears C and leaves X.
    #[inline]
    fn shifted<S: Size>(&mut self, result: u64, last_out: u64, count: u32) -> u32 {
        let result = self.test::<S>(result as u32);
        if count != 0 {
            self.c = last_out & 1 != 0;
            self.x = self.c;
        }
        result
    }

    #[inline]
    fn shift_left<S: Size>(&mut self, value: u32, count: u32) -> u32 {
        let wide = u64::from(value) << count;
        self.shifted::<S>(wide, wide >> S::BITS, count)
    }

    /// Shifts left, and sets V if the sign changes on the way.
    #[inline]
    fn shift_left_signed<S: Size>(&mut self, value: u32, count: u32) -> u32 {
        let result = self.shift_left::<S>(value, count);
        self.v = i64::from(S::extend(result) as i32) >> count != i64::from(S::extend(value) as i32)
            || (count >= S::BITS && value != 0);
        result
    }

    #[inline]
    fn shift_right<S: Size>(&mut self, value: i64, count: u32) -> u32 {
        self.shifted::<S>((value >> count) as u64, (value << 1 >> count) as u64, count)
    }

    /// Rotates `turn` places left. The carry is the bit of the result that came round last.
    #[inline]
    fn rotate<S: Size>(&mut self, value: u32, turn: u32, carry_bit: Option<u32>) -> u32 {
        let result = self.test::<S>(rotated(value.into(), turn, S::BITS) as u32);
        self.c = carry_bit.is_some_and(|bit| result >> bit & 1 != 0);
        result
    }

    /// Rotates the value and X together, `turn` places left.
    #[inline]
    fn rotate_with_x<S: Size>(&mut self, value: u32, turn: u32) -> u32 {
        let wide = rotated(u64::from(self.x) << S::BITS | u64::from(value), turn, S::BITS + 1);
        self.shifted::<S>(wide, wide >> S::BITS, 1)
    }

    /// Sets Z from one bit of a value, and returns the mask of that bit.
    #[inline]
    fn test_bit<S: Size>(&mut self, value: u32, number: u32) -> u32 {
        let mask = 1 << (number % S::BITS);
        self.z = value & mask == 0;
        mask
    }
}

#[inline]
fn rotated(value: u64, turn: u32, width: u32) -> u64 {
    value << (turn % width) | value >> (width - turn % width)
}

/// What an instruction computes, whatever the form of its operands.
pub trait Operation {
    /// The new value of the destination. Operations with one operand ignore `source`.
    fn apply<S: Size>(flags: &mut Flags, destination: u32, source: u32) -> u32;
}

macro_rules! operations {
    ($size:ident; $($name:ident: |$flags:ident, $destination:ident, $source:pat_param| $result:expr,)*) => {$(
        pub struct $name;

        impl Operation for $name {
            #[inline]
            fn apply<$size: Size>($flags: &mut Flags, $destination: u32, $source: u32) -> u32 {
                $result
            }
        }
    )*};
}

operations! { S;
    Add:  |f, d, s| f.carrying(|f| f.add::<S>(d, s, false)),
    Sub:  |f, d, s| f.carrying(|f| f.subtract::<S>(d, s, false)),
    Neg:  |f, d, _| f.carrying(|f| f.subtract::<S>(0, d, false)),
    Cmp:  |f, d, s| f.subtract::<S>(d, s, false),
    Addx: |f, d, s| f.extended(|f, x| f.add::<S>(d, s, x)),
    Subx: |f, d, s| f.extended(|f, x| f.subtract::<S>(d, s, x)),
    Negx: |f, d, _| f.extended(|f, x| f.subtract::<S>(0, d, x)),
    Abcd: |f, d, s| f.extended(|f, x| f.add_decimal(d, s, x)),
    Sbcd: |f, d, s| f.extended(|f, x| f.subtract_decimal(d, s, x)),
    Nbcd: |f, d, _| f.extended(|f, x| f.subtract_decimal(0, d, x)),
    And:  |f, d, s| f.test::<S>(d & s),
    Or:   |f, d, s| f.test::<S>(d | s),
    Eor:  |f, d, s| f.test::<S>(d ^ s),
    Not:  |f, d, _| f.test::<S>(!d),
    Clr:  |f, _d, _| f.test::<S>(0),
    Tas:  |f, d, _| f.test::<S>(d) | 0x80,
    Asl:  |f, d, n| f.shift_left_signed::<S>(d, n),
    Lsl:  |f, d, n| f.shift_left::<S>(d, n),
    Asr:  |f, d, n| f.shift_right::<S>((S::extend(d) as i32).into(), n),
    Lsr:  |f, d, n| f.shift_right::<S>(d.into(), n),
    Rol:  |f, d, n| f.rotate::<S>(d, n, (n != 0).then_some(0)),
    Ror:  |f, d, n| f.rotate::<S>(d, 64 - n, (n != 0).then_some(S::BITS - 1)),
    Roxl: |f, d, n| f.rotate_with_x::<S>(d, n),
    Roxr: |f, d, n| f.rotate_with_x::<S>(d, n * S::BITS),
    Btst: |f, d, n| f.test_bit::<S>(d, n),
    Bchg: |f, d, n| d ^ f.test_bit::<S>(d, n),
    Bclr: |f, d, n| d & !f.test_bit::<S>(d, n),
    Bset: |f, d, n| d | f.test_bit::<S>(d, n),
}
