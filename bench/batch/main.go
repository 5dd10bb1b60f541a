//go:build linux

// Command batch measures `errand batch`: its speed beside playwright-core, its memory, and what a fleet costs the database.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"
)

var (
	errandPath  = flag.String("errand", "bin/errand", "the program")
	peerPath    = flag.String("peer", "", "speed: the folder of playwright-core")
	browserPath = flag.String("browser", "", "speed: the browser for both programs, if not the usual one")
	rows        = flag.Int("rows", 300, "rows in each run")
	levels      = flag.String("at", "4,8,16", "how many rows at once, or for fleet how many workers")
	form        = flag.String("form", "short", "speed and memory: short (4 fields), long (18) or least (1, sent by script)")
)

func main() {
	flag.Parse()
	measure := map[string]func(folder string, level int) error{"speed": speed, "memory": memory, "own-memory": ownMemory, "fleet": fleet}[flag.Arg(0)]
	if measure == nil {
		log.Fatal("usage: batch [flags] speed|memory|own-memory|fleet")
	}
	for text := range strings.SplitSeq(*levels, ",") {
		if err := measureAt(text, measure); err != nil {
			log.Fatal(err)
		}
	}
}

func measureAt(text string, measure func(folder string, level int) error) error {
	level, err := strconv.Atoi(text)
	if err != nil {
		return fmt.Errorf("-at: %w", err)
	}
	folder, err := os.MkdirTemp("", "errand-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	return measure(folder, level)
}
