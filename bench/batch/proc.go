//go:build linux

package main

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// stat returns a process's fields in /proc from its state on, as numbers, or none if it has gone.
func stat(pid int) (numbers []int) {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	for field := range strings.FieldsSeq(string(text[bytes.LastIndexByte(text, ')')+1:])) {
		number, _ := strconv.Atoi(field)
		numbers = append(numbers, number)
	}
	return numbers
}

// family returns a process, and then its descendants.
func family(root int) []int {
	children := map[int][]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, _ := strconv.Atoi(entry.Name())
		if fields := stat(pid); len(fields) > 1 {
			children[fields[1]] = append(children[fields[1]], pid)
		}
	}
	found := []int{root}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
	}
	return found
}

// mebibytes adds up the memory of processes, less their programs, which others may share. What they share among them counts once.
func mebibytes(pids []int) (total float64) {
	for _, pid := range pids {
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
		_, after, _ := strings.Cut(string(text), "Pss_Anon:")
		var kibibytes float64
		_, _ = fmt.Sscan(after, &kibibytes)
		total += kibibytes / 1024
	}
	return total
}

// processorTime adds up what processes have used so far.
func processorTime(pids []int) (total time.Duration) {
	for _, pid := range pids {
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/schedstat", pid))
		var used int64
		_, _ = fmt.Sscan(string(text), &used)
		total += time.Duration(used)
	}
	return total
}
