//! tantivy: indexing on several threads, deleting, merging, and searching after reopening.

use std::path::Path;

use tantivy::collector::{Count, TopDocs};
use tantivy::query::QueryParser;
use tantivy::schema::{FAST, INDEXED, STORED, Schema, TEXT, Value};
use tantivy::{DocAddress, Index, IndexWriter, Order, TantivyDocument, Term, doc};

use crate::{Report, text};

pub fn run(directory: &Path) -> Report {
    let directory = directory.join("index");
    std::fs::create_dir(&directory)?;
    let mut schema = Schema::builder();
    let id = schema.add_u64_field("id", INDEXED | FAST);
    let body = schema.add_text_field("body", TEXT | STORED);
    let index = Index::create_in_dir(&directory, schema.build())?;

    let mut writer: IndexWriter = index.writer_with_num_threads(2, 40_000_000)?;
    let second = index.writer::<TantivyDocument>(15_000_000).err().map(|error| error.to_string());
    let mut report = vec![format!("a second writer: {second:?}")];
    for batch in 0..4 {
        for number in batch * 2500..(batch + 1) * 2500 {
            writer.add_document(doc!(id => number, body => text(number)))?;
        }
        writer.delete_term(Term::from_field_u64(id, batch * 2500 + 7));
        writer.commit()?;
    }
    writer.add_document(doc!(id => 1u64 << 40, body => "w1 never committed"))?;
    writer.rollback()?;
    writer.wait_merging_threads()?;
    drop(index);

    let index = Index::open_in_dir(&directory)?;
    let mut writer: IndexWriter = index.writer(15_000_000)?;
    writer.merge(&index.searchable_segment_ids()?).wait()?;
    writer.wait_merging_threads()?;
    let searcher = index.reader()?.searcher();
    let (segments, damaged) = (searcher.segment_readers().len(), index.validate_checksum()?.len());
    report
        .push(format!("{} documents, {segments} segment, {damaged} damaged", searcher.num_docs()));
    for query in ["w1", "+w2 +w3 -w50", "\"w31 w33\"", "id:[5 TO 9]", "never"] {
        let parsed = QueryParser::for_index(&index, vec![body]).parse_query(query)?;
        let last = TopDocs::with_limit(1).order_by_fast_field::<u64>("id", Order::Desc);
        let (count, last): (_, Vec<(_, DocAddress)>) = searcher.search(&parsed, &(Count, last))?;
        let mut line = format!("{query}: {count}");
        for (number, address) in last {
            let stored: TantivyDocument = searcher.doc(address)?;
            line +=
                &format!(", last {number:?} {:?}", stored.get_first(body).and_then(|v| v.as_str()));
        }
        report.push(line);
    }
    Ok(report)
}
