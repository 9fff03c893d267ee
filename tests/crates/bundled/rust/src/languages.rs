//! An interpreter and two parsers.

use sqlparser::dialect::GenericDialect;
use tree_sitter::{Parser, Query, QueryCursor, StreamingIterator};

use crate::{Result, digest, records};

/// Lua's library is a thin layer over C's: formats, numbers, dates and files.
pub fn lua() -> Result<String> {
    let script = r#"
        local file = io.tmpfile()
        for i = 1, 500 do file:write(i / 7, " ", string.format("%5.2f %q %x\n", i ^ 0.5, i / 3, i)) end
        file:seek("set")
        local numbers = {}
        while true do
            local number, rest = file:read("n", "l")
            if not number then break end
            numbers[#numbers + 1] = number + #rest
        end
        file:close()
        table.sort(numbers, function(a, b) return a > b end)
        local noon = os.time{year = 2024, month = 14, day = 31, hour = 12}
        return table.concat({
            #numbers, numbers[1], tonumber("0x.8p1"), 2 ^ 63, math.fmod(-7.5, 2), ("Größe"):upper(),
            os.date("!%c", 86400 * 365), os.date("%F %H", noon), tostring(os.clock() > 0),
            select(2, io.open("no such file")),
        }, "|")
    "#;
    Ok(mlua::Lua::new().load(script).eval()?)
}

/// Errors and yields are `longjmp`s, and a panic passes through the interpreter.
pub fn lua_errors() -> Result<String> {
    let lua = mlua::Lua::new();
    let refuse = lua.create_function(|_, ()| Err::<(), _>(mlua::Error::runtime("refused")))?;
    let panic = lua.create_function(|_, ()| -> mlua::Result<()> {
        std::panic::resume_unwind(Box::new("panicked"))
    })?;
    let script = r#"
        local refuse, sum = ..., 0
        for i in coroutine.wrap(function() for i = 1, 10000 do pcall(coroutine.yield, i) end end) do
            sum = sum + select(2, pcall(error, i))
        end
        local function deep() return (("x"):gsub(".", deep)) end
        return table.concat({sum, select(2, pcall(deep)), tostring(select(2, pcall(refuse))):match("[^\n]*")}, "|")
    "#;
    let text: String = lua.load(script).set_name("=script").call(refuse)?;
    let call = std::panic::AssertUnwindSafe(|| panic.call::<()>(()));
    Ok(format!("{text} {:?}", std::panic::catch_unwind(call).unwrap_err().downcast_ref::<&str>()))
}

pub fn syntax_tree() -> Result<String> {
    let text = format!("[{}, {{\"broken\": }}]", records(500).join(",\n"));
    let (mut parser, json) = (Parser::new(), tree_sitter_json::LANGUAGE.into());
    parser.set_language(&json)?;
    let tree = parser.parse(&text, None).ok_or("no tree")?;
    let query = Query::new(&json, r#"(pair value: (string) @city (#match? @city "L[a-z]+"))"#)?;
    let found = QueryCursor::new().matches(&query, tree.root_node(), text.as_bytes()).count();
    Ok(format!("{found} {}", digest(tree.root_node().to_sexp())))
}

/// Parsing this takes many times the stack.
pub fn deep_sql() -> Result<String> {
    let depth = 10_000;
    let text = format!("SELECT {}1{} FROM t", "(1 + ".repeat(depth), ")".repeat(depth));
    let parser = sqlparser::parser::Parser::new(&GenericDialect).with_recursion_limit(usize::MAX);
    let statements = parser.try_with_sql(&text)?.parse_statements()?;
    Ok(digest(statements[0].to_string()))
}
