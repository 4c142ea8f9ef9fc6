use crate::failure::{Failure, Outcome};

pub fn run(_arguments: &[std::ffi::OsString]) -> Outcome {
    Err(Failure::Usage("this command is not built yet".into()))
}
