//! A font of three pixels by five, for the legend of a picture.

/// Pixels from one letter to the next.
const ADVANCE: usize = 4;

/// Each octal digit is a row, the top one first.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717];
const LETTERS: [u16; 26] = [
    0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227, 0o11152, 0o55655,
    0o44447, 0o57755, 0o65555, 0o25552, 0o65644, 0o25563, 0o65655, 0o34216, 0o72222, 0o55557, 0o55552,
    0o55775, 0o55255, 0o55222, 0o71247,
];

/// The pixels of a text, as columns and rows from its top left corner.
pub fn pixels(text: &str) -> impl Iterator<Item = (usize, usize)> {
    text.bytes().enumerate().flat_map(|(place, letter)| {
        let glyph = match letter.to_ascii_uppercase() {
            digit @ b'0'..=b'9' => DIGITS[usize::from(digit - b'0')],
            letter @ b'A'..=b'Z' => LETTERS[usize::from(letter - b'A')],
            b'%' => 0o51245,
            b'.' => 0o00002,
            _ => 0,
        };
        (0..15)
            .filter(move |bit| glyph >> (14 - bit) & 1 != 0)
            .map(move |bit| (place * ADVANCE + bit % 3, bit / 3))
    })
}
