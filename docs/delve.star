# Adds a command to Delve. Load it with: source path/to/delve.star

def _value(expression):
    return eval(None, expression).Variable.Value

def _word(address):
    return _value("*(*uintptr)(%d)" % address)

def _show(pc, is_return_address):
    place = find_location(None, "*%d" % (pc - 1 if is_return_address else pc)).Locations[0]
    _, is_rust, label = place.File.partition("rust: ")
    function, _, file = label.partition(" @ ") if is_rust else (place.Function.Name_, "", place.File)
    print("%s\n\t%s:%d" % (function, file, place.Line))

def _frames_from(sp, top):
    """Returns the return addresses on the first chain of frame pointers above sp that reaches the top."""
    for start in range(sp - sp % 8, top - 8, 8):
        frame, addresses = start, []
        for _ in range(1000):
            caller, address = _word(frame), _word(frame + 8)
            addresses.append(address)
            if not (frame < caller and caller < top - 8 and caller % 8 == 0):
                break
            frame = caller
        if caller == 0 and _is_goexit(address) and all([_is_code(a) for a in addresses]):
            return addresses
    return []

def _is_code(address):
    return _value("runtime.firstmoduledata.text") < address and address < _value("runtime.firstmoduledata.etext")

def _is_goexit(address):
    return _is_code(address) and find_location(None, "*%d" % address).Locations[0].Function.Name_ == "runtime.goexit"

def command_ruststack(args):
    """Prints the Rust line at which a call has stopped, and the Go functions that made the call."""
    _show(state().State.CurrentThread.PC, False)

    # A blocking call is in a system call. Any other has left a mark for the profiler.
    pc, sp = _value("runtime.curg.syscallpc"), _value("runtime.curg.syscallsp")
    if sp == 0:
        pc, sp = _value("runtime.curg.m.vdsoPC"), _value("runtime.curg.m.vdsoSP")
    if sp == 0:
        print("not inside Rust code: use the stack command")
        return
    for address in [pc] + _frames_from(sp - 8, _value("runtime.curg.stack.hi")):
        _show(address, True)
