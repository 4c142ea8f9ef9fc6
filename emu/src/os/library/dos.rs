//! dos.library: the console, and the files of one folder.

use super::Action::{Gives, Kernel, Returns, Tries};
use super::{Table, hooks};
use crate::os::call::Call;
use crate::os::files::{CONSOLE, FileError, Handle};
use crate::os::format::format;
use crate::os::list::field;
use crate::os::offsets::task;

const FALSE: u32 = 0;
const TRUE: u32 = u32::MAX;
/// What the functions that return a count or a position return when they fail.
const FAILED: u32 = u32::MAX;

const MODE_READWRITE: u32 = 1004;
const MODE_NEWFILE: u32 = 1006;

type Outcome = Result<u32, FileError>;

pub const DOS: Table = &[
    ("Input", Returns(CONSOLE)),
    ("Output", Returns(CONSOLE)),
    ("Open", Gives(|call| attempt(call, 0, open))),
    ("Close", Gives(close)),
    ("Read", Gives(|call| attempt(call, FAILED, read))),
    (
        "Write",
        Gives(|call| attempt(call, FAILED, |call| write_memory(call, call.d(1), call.d(2), call.d(3)))),
    ),
    ("Seek", Gives(|call| attempt(call, FAILED, seek))),
    ("Flush", Returns(TRUE)),
    (
        "IsInteractive",
        Gives(|call| {
            let handle = call.d(1);
            if matches!(call.os.files.get(handle), Ok(Handle::Console)) { TRUE } else { FALSE }
        }),
    ),
    ("WaitForChar", Returns(FALSE)),
    (
        "WriteChars",
        Gives(|call| attempt(call, FAILED, |call| write_memory(call, CONSOLE, call.d(1), call.d(2)))),
    ),
    ("PutStr", Gives(|call| attempt(call, FAILED, |call| write_string(call, CONSOLE, call.d(1))))),
    ("FPuts", Gives(|call| attempt(call, FAILED, |call| write_string(call, call.d(1), call.d(2))))),
    (
        "FPutC",
        Gives(|call| {
            attempt(call, FAILED, |call| write(call, call.d(1), &[call.d(2) as u8]).map(|_| call.d(2)))
        }),
    ),
    ("VPrintf", Gives(|call| attempt(call, FAILED, |call| print(call, CONSOLE, call.d(1), call.d(2))))),
    ("VFPrintf", Gives(|call| attempt(call, FAILED, |call| print(call, call.d(1), call.d(2), call.d(3))))),
    ("Lock", Gives(|call| attempt(call, 0, lock))),
    ("UnLock", Gives(close)),
    (
        "DupLock",
        Gives(|call| attempt(call, 0, |call| locked(call).and_then(|handle| call.os.files.add(handle)))),
    ),
    ("Examine", Gives(|call| attempt(call, FALSE, examine))),
    ("ExamineFH", Gives(|call| attempt(call, FALSE, examine))),
    ("CurrentDir", Gives(|call| std::mem::replace(&mut call.os.files.current, call.cpu.registers[1]))),
    ("GetProgramDir", Returns(0)),
    ("IoErr", Gives(|call| call.long(call.os.layout.task, task::RESULT2))),
    ("SetIoErr", Gives(|call| call.replace_long(call.os.layout.task, task::RESULT2, call.d(1)))),
    ("GetArgStr", Gives(|call| call.os.layout.arguments)),
    ("CheckSignal", Returns(0)),
    ("DateStamp", Gives(date_stamp)),
    ("Delay", Kernel),
    ("Exit", Tries(|call| Err(hooks::exit(call, call.d(1))))),
];

/// Leaves the cause of a failure for IoErr.
fn attempt(call: &mut Call, failed: u32, function: fn(&mut Call) -> Outcome) -> u32 {
    function(call).unwrap_or_else(|error| {
        call.replace_long(call.os.layout.task, task::RESULT2, error as u32);
        failed
    })
}

/// Looks up the name in d1. It takes the time of a quick disk, whether or not the file is there.
fn find(call: &mut Call) -> Result<Handle, FileError> {
    const SEARCH: usize = 2048;
    let name = call.string(call.d(1));
    let found = call.os.files.find(&name);
    call.charge(SEARCH + if let Ok(Handle::File(file)) = &found { file.bytes.len() / 256 } else { 0 });
    found
}

fn open(call: &mut Call) -> Outcome {
    let name = call.string(call.d(1));
    let volume = name.split_inclusive(|&byte| byte == b':').next().unwrap_or_default().to_ascii_uppercase();
    let handle = match volume.as_slice() {
        b"*" | b"CON:" | b"RAW:" | b"CONSOLE:" => Handle::Console,
        b"NIL:" => Handle::Nil,
        _ => match (find(call), call.d(2)) {
            (Ok(Handle::Folder(_)), _) => return Err(FileError::WrongType),
            (_, MODE_NEWFILE) | (Err(FileError::NotFound), MODE_READWRITE) => call.os.files.create(&name)?,
            (found, _) => found?,
        },
    };
    call.os.files.add(handle)
}

fn lock(call: &mut Call) -> Outcome {
    let handle = find(call)?;
    call.os.files.add(handle)
}

fn close(call: &mut Call) -> u32 {
    attempt(call, FALSE, |call| call.os.files.close(call.cpu.registers[1]).map(|()| TRUE))
}

/// The console is always at the end of its input.
fn read(call: &mut Call) -> Outcome {
    let (handle, buffer, length) = (call.d(1), call.d(2), call.d(3) as usize);
    let Handle::File(file) = call.os.files.get(handle)? else { return Ok(0) };
    let data: Vec<u8> = file.bytes.iter().skip(file.position).take(length).copied().collect();
    file.position += data.len();
    call.store(buffer, &data);
    Ok(data.len() as u32)
}

fn write(call: &mut Call, handle: u32, data: &[u8]) -> Outcome {
    match call.os.files.get(handle)? {
        Handle::Console => call.os.output.extend(data),
        Handle::Nil => {}
        Handle::File(_) | Handle::Folder(_) => call.os.files.write(handle, data)?,
    }
    Ok(data.len() as u32)
}

fn write_memory(call: &mut Call, handle: u32, address: u32, length: u32) -> Outcome {
    let data = call.bytes(address, (length as i32).max(0) as u32);
    write(call, handle, &data)
}

fn write_string(call: &mut Call, handle: u32, address: u32) -> Outcome {
    let text = call.string(address);
    write(call, handle, &text).map(|_| 0)
}

fn print(call: &mut Call, handle: u32, template: u32, arguments: u32) -> Outcome {
    let (text, _) = format(call, template, arguments);
    write(call, handle, &text)
}

/// Returns the old position.
fn seek(call: &mut Call) -> Outcome {
    let (handle, distance, mode) = (call.d(1), call.d(2) as i32, call.d(3) as i32);
    let Handle::File(file) = call.os.files.get(handle)? else { return Err(FileError::Seek) };
    let origin = match mode {
        ..0 => 0,
        0 => file.position,
        1.. => file.bytes.len(),
    };
    let position =
        origin.checked_add_signed(distance as isize).filter(|&position| position <= file.bytes.len());
    Ok(std::mem::replace(&mut file.position, position.ok_or(FileError::Seek)?) as u32)
}

/// What the lock in d1 holds. Lock 0 is on the program's folder.
fn locked(call: &mut Call) -> Result<Handle, FileError> {
    match call.d(1) {
        0 => Ok(Handle::Folder(Vec::new())),
        lock => call.os.files.get(lock).cloned(),
    }
}

fn examine(call: &mut Call) -> Outcome {
    const FIB_DIR_ENTRY_TYPE: u32 = 4;
    const FIB_FILE_NAME: u32 = 8;
    const FIB_ENTRY_TYPE: u32 = 120;
    const FIB_SIZE: u32 = 124;
    const FIB_NUM_BLOCKS: u32 = 128;
    const ST_USERDIR: i32 = 2;
    const ST_FILE: i32 = -3;
    let (path, kind, size) = match locked(call)? {
        Handle::File(file) => (file.path, ST_FILE as u32, file.bytes.len() as u32),
        Handle::Folder(path) => (path, ST_USERDIR as u32, 0),
        Handle::Console | Handle::Nil => return Err(FileError::WrongType),
    };
    let name: Vec<u8> =
        path.last().into_iter().flat_map(|name| name.chars()).take(107).map(|c| c as u8).collect();
    let block = call.d(2);
    call.store(block, &[0; 260]);
    call.store(field(block, FIB_FILE_NAME), &name);
    for (offset, value) in [
        (FIB_DIR_ENTRY_TYPE, kind),
        (FIB_ENTRY_TYPE, kind),
        (FIB_SIZE, size),
        (FIB_NUM_BLOCKS, size.div_ceil(512)),
    ] {
        call.replace_long(block, offset, value);
    }
    Ok(TRUE)
}

/// Days, minutes and ticks since the program started, so that every run is the same.
fn date_stamp(call: &mut Call) -> u32 {
    const TICKS_PER_MINUTE: u64 = 50 * 60;
    const MINUTES_PER_DAY: u64 = 24 * 60;
    let minutes = call.frame / TICKS_PER_MINUTE;
    let stamp = [minutes / MINUTES_PER_DAY, minutes % MINUTES_PER_DAY, call.frame % TICKS_PER_MINUTE];
    call.store(call.d(1), stamp.map(|part| (part as u32).to_be_bytes()).as_flattened());
    call.d(1)
}
