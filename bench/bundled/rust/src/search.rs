//! tantivy, with an index in memory.

use tantivy::collector::{Count, TopDocs};
use tantivy::query::QueryParser;
use tantivy::schema::{FAST, Field, INDEXED, STORED, Schema, TEXT};
use tantivy::{Index, IndexWriter, doc};

use crate::{Round, noise};

/// Some of ten thousand words, the low ones far more often.
fn text(number: u32) -> String {
    let word = |i| format!("w{} ", noise(i) % (1 + noise(i + 1) % 10_000) / (1 + i % 50));
    (number * 64..).take(20 + number as usize % 40).map(word).collect()
}

/// One thread indexes, so the documents' order is the same each time.
fn index(texts: &[String]) -> (Index, Field) {
    let mut schema = Schema::builder();
    let id = schema.add_u64_field("id", INDEXED | FAST);
    let body = schema.add_text_field("body", TEXT | STORED);
    let index = Index::create_in_ram(schema.build());
    let mut writer: IndexWriter = index.writer_with_num_threads(1, 100_000_000).unwrap();
    for (text, number) in texts.iter().zip(0u64..) {
        writer.add_document(doc!(id => number, body => text.as_str())).unwrap();
    }
    writer.commit().unwrap();
    writer.wait_merging_threads().unwrap();
    (index, body)
}

pub fn indexing() -> Round {
    let texts: Vec<_> = (0..5000).map(text).collect();
    Box::new(move || index(&texts).0.searchable_segment_metas().unwrap()[0].num_docs().into())
}

pub fn searching() -> Round {
    let (index, body) = index(&(0..20_000).map(text).collect::<Vec<_>>());
    let searcher = index.reader().unwrap().searcher();
    let parser = QueryParser::for_index(&index, vec![body]);
    let search = move |query: &str| {
        let collectors = (Count, TopDocs::with_limit(10).order_by_score());
        let (count, best) =
            searcher.search(&parser.parse_query(query).unwrap(), &collectors).unwrap();
        best.iter().fold(count as u64, |sum, (_, at)| sum.rotate_left(5) ^ u64::from(at.doc_id))
    };
    let queries = ["w1", "w2 w30 w400", "+w3 +w5 -w7", "\"w0 w1\"", "+w4 +id:[5000 TO 9000]"];
    Box::new(move || queries.map(&search).into_iter().fold(0, u64::wrapping_add))
}
