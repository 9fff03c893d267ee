def main():
    dlv_command("config source-list-line-count 0")
    dlv_command("break main.steps")
    for _ in range(3):
        dlv_command("continue")
    for _ in range(5):
        dlv_command("next")
    print("sum", eval(None, "sum").Variable.Value)

    source = [name for name in sources("calls::time::burn @").Sources][-1]
    above = read_file("../calls/rust/src/time.rs").split("fn burn(")[0]
    create_breakpoint({"File": source, "Line": above.count("\n") + 1})
    for way in ["direct", "switched", "blocking"]:
        dlv_command("continue")
        print("inside", way)
        dlv_command("ruststack")
