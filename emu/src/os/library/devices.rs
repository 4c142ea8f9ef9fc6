//! Devices and resources, as far as programs use them to keep the system off the hardware.

use super::Action::{Does, Gives, Nothing, Returns, Tries};
use super::memory::{MEMF_CLEAR, allocate_vec, free_vec};
use super::messages::{MN_REPLYPORT, reply};
use super::{Kind, LIBRARIES, Table, exec};
use crate::os::Stop;
use crate::os::call::Call;
use crate::os::list::{self, LN_NAME, field};
use crate::os::offsets::task::MP_MSG_LIST;
use crate::registers::POTGO as POTGO_REGISTER;

const IO_DEVICE: u32 = 20;
const IO_COMMAND: u32 = 28;
const IO_ERROR: u32 = 31;
const IOERR_OPENFAIL: u32 = -1i32 as u32;

/// Commands that succeed with nothing to do. Any other stops the run.
const IDLE_COMMANDS: [(&str, &[u16]); 3] = [
    // CMD_RESET, CMD_STOP, CMD_START, CMD_FLUSH, ADCMD_FREE, ADCMD_SETPREC, ADCMD_FINISH, ADCMD_ALLOCATE
    ("audio.device", &[1, 6, 7, 8, 9, 10, 11, 32]),
    // CMD_STOP, CMD_START, IND_ADDHANDLER, IND_REMHANDLER, IND_SETTHRESH, IND_SETPERIOD
    ("input.device", &[6, 7, 9, 10, 12, 13]),
    // CMD_UPDATE, CMD_CLEAR, TD_MOTOR
    ("trackdisk.device", &[4, 5, 9]),
];

pub const EXEC: Table = &[
    ("CreateIORequest", Gives(create_request)),
    ("DeleteIORequest", Tries(|call| free_vec(call, call.a(0)))),
    ("OpenDevice", Gives(open)),
    ("CloseDevice", Nothing),
    ("DoIO", Tries(perform)),
    ("SendIO", Tries(|call| perform(call).inspect(|_| reply(call, call.a(1))))),
    ("CheckIO", Gives(|call| call.a(1))),
    ("WaitIO", Gives(wait)),
    ("AbortIO", Returns(0)),
];

pub const POTGO: Table = &[
    ("AllocPotBits", Nothing),
    ("FreePotBits", Nothing),
    ("WritePotgo", Does(|call| call.write_custom(POTGO_REGISTER, (call.d(0) & call.d(1)) as u16))),
];

pub const MISC: Table = &[("AllocMiscResource", Returns(0)), ("FreeMiscResource", Nothing)];

fn create_request(call: &mut Call) -> u32 {
    let request = if call.a(0) == 0 { 0 } else { allocate_vec(call, call.d(0), MEMF_CLEAR) };
    if request != 0 {
        call.replace_long(request, MN_REPLYPORT, call.a(0));
    }
    request
}

fn open(call: &mut Call) -> u32 {
    let device = exec::find(call, Kind::Device, call.a(0));
    let error = if device == 0 { IOERR_OPENFAIL } else { 0 };
    call.replace_long(call.a(1), IO_DEVICE, device);
    call.replace_byte(call.a(1), IO_ERROR, error as u8);
    error
}

fn perform(call: &mut Call) -> Result<u32, Stop> {
    let request = call.a(1);
    let (name, command) =
        (call.string(call.long(call.long(request, IO_DEVICE), LN_NAME)), call.word(request, IO_COMMAND));
    if !IDLE_COMMANDS
        .iter()
        .any(|(device, commands)| device.as_bytes() == name && commands.contains(&command))
    {
        let device = LIBRARIES.iter().map(|device| device.name).find(|device| device.as_bytes() == name);
        return Err(
            call.unsupported(device.unwrap_or("a device that is not open"), format!("command {command}"))
        );
    }
    call.replace_byte(request, IO_ERROR, 0);
    Ok(0)
}

/// Every request is done by now, so this only takes the reply off its port.
fn wait(call: &mut Call) -> u32 {
    let request = call.a(1);
    if list::nodes(call.memory, field(call.long(request, MN_REPLYPORT), MP_MSG_LIST))
        .any(|reply| reply == request)
    {
        list::remove(call.memory, request);
    }
    call.byte(request, IO_ERROR) as i8 as u32
}
