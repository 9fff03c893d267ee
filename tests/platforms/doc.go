// Package platforms builds one generated package with each Go release, in each
// build mode and for each platform, and runs whatever can run on linux/amd64.
package platforms
