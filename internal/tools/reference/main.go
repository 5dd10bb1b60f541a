// Reference writes the docs that are made from the tool table. Run it with `make docs`.
package main

import (
	"log"
	"os"
	"path/filepath"
)

// files are those in docs, with what makes each.
var files = map[string]func() ([]byte, error){"reference.md": page, "subtask.schema.json": subtaskSchema}

func main() {
	for name, generate := range files {
		data, err := generate()
		if err == nil {
			err = os.WriteFile(filepath.Join("docs", name), data, 0o644)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}
