//! One handler for each form of instruction, generic over its operation and size.

pub mod arithmetic;
pub mod bits;
pub mod flow;
pub mod moves;
pub mod multiply;
pub mod system;
