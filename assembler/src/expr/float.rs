//! The FPU's four formats.

use smallvec::SmallVec;

const DOUBLE_FRACTION_BITS: u32 = 52;
const DOUBLE_BIAS: u16 = 1023;
const EXTENDED_BIAS: u16 = 16383;

/// How a floating-point number is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatFormat {
    /// IEEE single precision, in 4 bytes.
    Single,
    /// IEEE double precision, in 8 bytes.
    Double,
    /// Extended precision, in 12 bytes.
    Extended,
    /// Packed decimal, in 12 bytes.
    Packed,
}

/// The bytes of a number in a format.
pub fn float_bytes(number: f64, format: FloatFormat) -> SmallVec<u8, 12> {
    let (bits, length) = match format {
        FloatFormat::Single => ((number as f32).to_bits().into(), 4),
        FloatFormat::Double => (number.to_bits().into(), 8),
        FloatFormat::Extended => (extended(number), 12),
        FloatFormat::Packed => (packed(number), 12),
    };
    SmallVec::from(&bits.to_be_bytes()[16 - length..])
}

/// A double, widened: the sign, 15 bits of exponent, 16 zeros and a 64-bit mantissa.
fn extended(number: f64) -> u128 {
    let sign = u128::from(number.is_sign_negative()) << 95;
    if number == 0.0 {
        return sign;
    }
    let bits = number.abs().to_bits();
    let exponent = (bits >> DOUBLE_FRACTION_BITS) as u16 + (EXTENDED_BIAS - DOUBLE_BIAS);
    let mantissa = 1 << 63 | bits << (63 - DOUBLE_FRACTION_BITS);
    sign | u128::from(exponent) << 80 | u128::from(mantissa)
}

/// Two signs, three digits of exponent and 17 of mantissa, a digit to a nibble.
fn packed(number: f64) -> u128 {
    let text = format!("{:.16e}", number.abs());
    let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
    let nibbles = |digits: &str| {
        digits
            .chars()
            .filter_map(|digit| digit.to_digit(10))
            .fold(0, |all, digit| all << 4 | u128::from(digit))
    };
    let signs = u128::from(number < 0.0) << 95 | u128::from(exponent.starts_with('-')) << 94;
    signs | nibbles(exponent) << 80 | nibbles(mantissa)
}
