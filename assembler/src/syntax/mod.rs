//! The operand field.
