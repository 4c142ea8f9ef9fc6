//! The formats of exec's RawDoFmt: `%[-][0][width][.limit][l]` and one of `b c d s u x`.

use std::iter::Peekable;

use super::call::Call;

/// No text grows much beyond this.
const LONGEST: usize = 0x1_0000;

/// Returns the text, and the address after the last argument used.
pub(super) fn format(call: &mut Call, template: u32, mut arguments: u32) -> (Vec<u8>, u32) {
    let mut template = call.string(template).into_iter().peekable();
    let mut text = Vec::new();
    while let Some(byte) = template.next().filter(|_| text.len() < LONGEST) {
        if byte != b'%' {
            text.push(byte);
            continue;
        }
        let pads_right = template.next_if_eq(&b'-').is_some();
        let fill = template.next_if_eq(&b'0').unwrap_or(b' ');
        let width = number(&mut template);
        let limit = template.next_if_eq(&b'.').map(|_| number(&mut template)).filter(|&limit| limit != 0);
        let is_long = template.next_if_eq(&b'l').is_some();
        let Some(kind) = template.next() else { break };
        if !b"bcdDsuUxX".contains(&kind) {
            text.push(kind);
            continue;
        }
        let (value, signed, size) = if is_long || matches!(kind, b'b' | b's') {
            (call.long(arguments, 0), call.long(arguments, 0) as i32, 4)
        } else {
            (call.word(arguments, 0).into(), (call.word(arguments, 0) as i16).into(), 2)
        };
        arguments = arguments.wrapping_add(size);
        let mut item = match kind {
            b'b' | b's' if value == 0 => Vec::new(),
            b'b' => call.bytes(value << 2 | 1, call.byte(value << 2, 0).into()),
            b's' => call.string(value),
            b'c' => vec![value as u8],
            b'd' | b'D' => signed.to_string().into(),
            b'u' | b'U' => value.to_string().into(),
            _ => format!("{value:X}").into(),
        };
        item.truncate(limit.unwrap_or(LONGEST));
        let padding =
            std::iter::repeat_n(if pads_right { b' ' } else { fill }, width.saturating_sub(item.len()));
        let has_sign_first = fill == b'0' && signed < 0 && kind.eq_ignore_ascii_case(&b'd');
        let place = if pads_right { item.len() } else { usize::from(has_sign_first) };
        item.splice(place..place, padding);
        text.extend(item);
    }
    call.charge(text.len());
    (text, arguments)
}

fn number(template: &mut Peekable<impl Iterator<Item = u8>>) -> usize {
    let digits = std::iter::from_fn(|| template.next_if(u8::is_ascii_digit));
    digits.fold(0, |number, digit| (number * 10 + usize::from(digit - b'0')).min(LONGEST))
}
