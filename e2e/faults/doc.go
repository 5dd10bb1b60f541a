// Package faults breaks a real browser, the disk and Errand itself in the middle of runs, and judges
// by what the application received and by the audit. It also holds the soak.
//
// By default each test takes a sample. `make faults` and `make soak` run them in full.
package faults
