//! How a number is stored in each size of data.

use crate::expr::{FloatFormat, Value, float_bytes};
use crate::isa::Size;
use crate::syntax::Domain;

impl Size {
    /// What the letter after `dc.` stands for. A directive with no size means words.
    #[inline]
    pub(crate) fn from_suffix(suffix: Option<&[u8]>) -> Self {
        suffix.and_then(<[u8]>::first).and_then(|&letter| Self::from_letter(letter)).unwrap_or(Self::Word)
    }

    pub(crate) fn domain(self) -> Domain {
        match self {
            Self::Byte | Self::Word | Self::Long => Domain::Int,
            Self::Quad => Domain::Wide,
            _ => Domain::Float,
        }
    }

    /// Appends a number that may be signed or unsigned. One that does not fit is cut, and if it is
    /// `checked`, the error is the message.
    #[inline]
    pub(crate) fn store(self, value: Value, checked: bool, out: &mut Vec<u8>) -> Result<(), String> {
        match (self, value) {
            (Self::Byte, Value::Int(number @ -0x80..=0xff)) => out.push(number as u8),
            (Self::Word, Value::Int(number @ -0x8000..=0xffff)) => out.extend((number as u16).to_be_bytes()),
            (Self::Long, Value::Int(number)) => out.extend(number.to_be_bytes()),
            _ => return self.store_unusual(value, checked, out),
        }
        Ok(())
    }

    fn store_unusual(self, value: Value, checked: bool, out: &mut Vec<u8>) -> Result<(), String> {
        let bytes = usize::from(self.bytes());
        let unit = if self == Self::Byte { "a byte" } else { "a word" };
        if let Value::Float(number) = value {
            let format = match self {
                Self::Byte | Self::Word => {
                    return Err(format!("a floating-point number does not fit in {unit}"));
                }
                Self::Long | Self::Single => FloatFormat::Single,
                Self::Quad | Self::Double => FloatFormat::Double,
                Self::Extended => FloatFormat::Extended,
                Self::Packed => FloatFormat::Packed,
            };
            out.extend_from_slice(&float_bytes(number, format));
            return Ok(());
        }
        let number = value.number();
        out.extend_from_slice(&value.wide().unwrap_or(number.into()).to_be_bytes()[16 - bytes..]);
        if bytes < 4 && checked {
            let (least, most) = (-1 << (bytes * 8 - 1), (1 << (bytes * 8)) - 1);
            if !(least..=most).contains(&number) {
                return Err(format!("{number} does not fit in {unit}, which holds {least} to {most}"));
            }
        }
        Ok(())
    }
}
