//! Numbers as people read them.

/// As `6,748`.
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// As `1 byte` or `6,748 bytes`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}
