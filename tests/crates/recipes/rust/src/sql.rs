//! sqlparser's syntax trees.

use rustgo::{Serde, export};
use sqlparser::ast::Statement;
use sqlparser::dialect::GenericDialect;
use sqlparser::parser::{Parser, ParserError};

/// Returns the tree of each statement.
#[export]
pub fn parse_sql(sql: &str) -> Result<Vec<Serde<Statement>>, ParserError> {
    Ok(Parser::parse_sql(&GenericDialect, sql)?.into_iter().map(Serde).collect())
}
