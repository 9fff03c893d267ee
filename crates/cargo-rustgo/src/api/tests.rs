//! Tests of the API generator on hand-made records.
