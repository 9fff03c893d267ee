// Package web is the fixture that runs network crates: reqwest, hyper, rustls, tokio-tungstenite and redis.
package web

//go:generate go tool rustgo generate
