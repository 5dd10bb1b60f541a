package browser

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/errand/errand/computer"
	"github.com/errand/errand/screen"
)

// header is the first line of the page script's reply to a read.
type header struct {
	Title     string   `json:"title"`
	URL       string   `json:"url"`
	Serial    int      `json:"serial"`
	Unchanged bool     `json:"unchanged"`
	Unread    []string `json:"unread"`
	Loading   bool     `json:"loading"`
	// Sealed lists elements that may hold a closed shadow root.
	Sealed []int `json:"sealed"`
	// Size is the number of elements walked.
	Size int `json:"size"`
}

// record is one of the lines that page/walk.js describes. With no field set, it ends a region or control.
type record struct {
	text    string
	region  *screen.Region
	element *screen.Element
}

// read brings the world's records up to date.
func (w *world) read(ctx context.Context, depth computer.Depth) error {
	if depth == computer.Fresh || !w.justRead() {
		var reply string
		if err := w.call(ctx, &reply, "read", w.header.Serial, depth == computer.Fresh); err != nil {
			return err
		}
		if err := w.update(reply); err != nil {
			return err
		}
	}
	found, err := w.probe(ctx, depth >= computer.Thorough)
	if err != nil || !found {
		return err
	}
	err = w.read(ctx, computer.Quick)
	w.listened = w.header.Serial
	return err
}

func (w *world) update(reply string) error {
	head, records, err := w.parse(reply)
	if err != nil {
		return err
	}
	if w.header = head; !head.Unchanged {
		w.records = records
	}
	return nil
}

// explore returns the records of the page with its hidden parts.
func (w *world) explore(ctx context.Context) ([]record, error) {
	var reply string
	if err := w.call(ctx, &reply, "explore"); err != nil {
		return nil, err
	}
	_, records, err := w.parse(reply)
	return records, err
}

func (w *world) parse(reply string) (head header, records []record, err error) {
	first, rest, _ := strings.Cut(reply, "\n")
	if err := jsonv2.Unmarshal([]byte(first), &head); err != nil || rest == "" {
		return head, nil, err
	}
	records = make([]record, 0, max(len(w.records), strings.Count(rest, "\n")+1))
	regions := map[string]*screen.Region{} // Rows are all alike.
	for line := range strings.SplitSeq(rest, "\n") {
		var r record
		switch line[0] {
		case '=':
			from, count, _ := strings.Cut(line[1:], ",")
			start, _ := strconv.Atoi(from)
			length, _ := strconv.Atoi(count)
			records = append(records, w.records[start:start+length]...)
			continue
		case '\'':
			r.text = strings.ReplaceAll(line[1:], "\r", "\n")
		case '(':
			if r.region = regions[line]; r.region == nil {
				r.region = new(screen.Region)
				regions[line], err = r.region, jsonv2.Unmarshal([]byte(line[1:]), r.region, jsonv2.AllowInvalidUTF8(true))
			}
		case '{':
			r.element = new(screen.Element)
			err = jsonv2.Unmarshal([]byte(line), r.element, jsonv2.AllowInvalidUTF8(true))
			r.element.ID = w.id + "." + r.element.ID
			if r.element.Opener != "" {
				r.element.Opener = w.id + "." + r.element.Opener
			}
		}
		if err != nil {
			return head, nil, fmt.Errorf("reading the page: %w", err)
		}
		records = append(records, r)
	}
	return head, records, nil
}
