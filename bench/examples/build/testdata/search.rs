//! tantivy, as an application would export it.

use std::path::Path;

use tantivy::collector::TopDocs;
use tantivy::query::QueryParser;
use tantivy::schema::{STORED, Schema, TEXT};
use tantivy::{Document, Index, IndexWriter, TantivyDocument, doc};

#[rustgo::export]
pub fn create(folder: &Path, texts: &[&str]) -> tantivy::Result<()> {
    let mut schema = Schema::builder();
    let body = schema.add_text_field("body", TEXT | STORED);
    let mut writer: IndexWriter = Index::create_in_dir(folder, schema.build())?.writer(50 << 20)?;
    for text in texts {
        writer.add_document(doc!(body => *text))?;
    }
    writer.commit()?;
    writer.wait_merging_threads()
}

#[rustgo::export]
pub fn search(folder: &Path, query: &str) -> tantivy::Result<Vec<String>> {
    let index = Index::open_in_dir(folder)?;
    let (schema, searcher) = (index.schema(), index.reader()?.searcher());
    let query = QueryParser::for_index(&index, vec![schema.get_field("body")?]).parse_query(query)?;
    let best = searcher.search(&query, &TopDocs::with_limit(LIMIT).order_by_score())?;
    best.iter().map(|(_, at)| Ok(searcher.doc::<TantivyDocument>(*at)?.to_json(&schema))).collect()
}
