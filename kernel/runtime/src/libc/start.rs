//! What happens before and after `main`, around a live cell, and at a first call through the PLT.

use program::target::PAGE_SIZE;

use super::callbacks::Task;
use super::ending;
use super::statics::{self, Static};
use super::stdlib::environment::environ;
use super::table::{Function, functions};
use crate::call::{Call, Outcome, Pointer};
use crate::ending::Ending;

/// No C name has a space, so no program can call these.
pub static STEPS: &[Function] = functions! {
    "run constructors" => construct,
    "enter main" => |call: &mut Call| {
        let arguments = main_arguments(call)?;
        call.pass_arguments(arguments)
    },
    "leave main" => |call: &mut Call| ending::exit(call, call.callback_result()),
    "leave cell" => |_: &mut Call| Err::<(), _>(Ending::Returned.into()),
    "resolve import" => resolve,
};

const ENVIRONMENT: [&str; 4] =
    ["HOME=/home/user", "LANG=C.UTF-8", "PATH=/usr/bin:/bin", "USER=user"];
/// Arguments past this many bytes in all are left out.
const MAX_ARGUMENT_BYTES: usize = 1 << 20;

/// Maps libc's variables and builds the stack as Linux leaves it: from the stack pointer up, argc,
/// argv, the environment and the auxiliary vector, and at the very top the strings.
pub fn prepare(call: &mut Call, arguments: &[String]) -> Outcome {
    let (target, word) = (call.target(), call.word());
    prepare_thread_block(call)?;
    let mut size = 0;
    let fitting = arguments.iter().map(String::as_str).take_while(|argument| {
        size += argument.len() + 1 + word as usize;
        size <= MAX_ARGUMENT_BYTES
    });
    let arguments: Vec<&str> = fitting.collect();
    let lists = [&arguments[..], &ENVIRONMENT];
    let strings_size: u64 = lists.concat().iter().map(|text| text.len() as u64 + 1).sum();
    let strings = target.addresses().stack_top - word - strings_size;

    let (mut text, mut vector) = (Vec::new(), vec![arguments.len() as u64]);
    for list in lists {
        for string in list {
            vector.push(strings + text.len() as u64);
            text.extend(string.bytes().chain([0]));
        }
        vector.push(0);
    }
    const AT_PAGESZ: u64 = 6;
    const AT_ENTRY: u64 = 9;
    vector.extend([AT_PAGESZ, PAGE_SIZE, AT_ENTRY, call.machine.pc(), 0, 0]);

    // A real environment is larger. The gap stands for it, so that an overflow gets as far.
    let start =
        (strings - vector.len() as u64 * word).min(target.addresses().stack_top - 0xe00) & !15;
    let words = vector.iter().flat_map(|value| value.to_le_bytes().into_iter().take(word as usize));
    call.fill(start.into(), 0, target.addresses().stack_top - start)?;
    call.write(start.into(), &words.collect::<Vec<u8>>())?;
    call.write(strings.into(), &text)?;
    call.machine.set_stack_pointer(start);
    call.libc.initial_stack = start;
    call.libc.program_name = arguments.first().copied().unwrap_or_default().to_owned();
    share_environment(call)
}

fn prepare_thread_block(call: &mut Call) -> Outcome {
    let (target, word) = (call.target(), call.word());
    let start = statics::start(target);
    call.machine
        .map(start..start + statics::SIZE, program::object::SectionKind::Data.permissions());
    let block = Static::ThreadBlock.pointer(target);
    call.machine.set_thread_block(block.value);
    call.store_pointer(block, block)?;
    call.store(block.offset(5 * word), word, statics::canary(target))
}

/// Points a newly linked `environ` at the variables.
pub fn share_environment(call: &mut Call) -> Outcome {
    let place = environ(call);
    if call.load_pointer(place)?.is_null() {
        let [_, _, initial] = main_arguments(call)?;
        let grown = Some(call.libc.grown_environment).filter(|grown| !grown.is_null());
        call.store_pointer(place, grown.unwrap_or(initial))?;
    }
    Ok(())
}

pub fn main_arguments(call: &mut Call) -> Outcome<[Pointer; 3]> {
    let (start, word) = (call.libc.initial_stack, call.word());
    let count = call.load_unchecked(start, 4)?;
    Ok([count, start + word, start + (count + 2) * word].map(Pointer::from))
}

/// The functions between two of the linker's symbols.
pub fn function_array(call: &mut Call, start: &str, end: &str) -> Outcome<Vec<u64>> {
    let image = call.machine.image();
    let [start, end] = [start, end].map(|name| image.address_of(name).unwrap_or(0));
    let word = call.word();
    (start..end).step_by(word as usize).map(|slot| call.load_unchecked(slot, word)).collect()
}

fn construct(call: &mut Call) -> Outcome {
    let mut constructors = function_array(call, "__init_array_start", "__init_array_end")?;
    constructors.reverse();
    call.libc.tasks.begin(Task::Construct(constructors));
    Ok(())
}

/// Fills the import's slot in the GOT, so that later calls go straight there.
fn resolve(call: &mut Call) -> Outcome {
    let index = call.load_unchecked(call.stack_pointer().wrapping_add(call.word()), 4)?;
    let import = call.machine.image().imports.get(index as usize);
    let (slot, address) = import.map_or((0, 0), |import| (import.slot, import.address));
    call.store_unchecked(slot, call.word(), address)?;
    call.set_scratch(address);
    Ok(())
}
