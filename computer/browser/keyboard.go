package browser

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"
)

// Modifier bits of a key event.
const (
	controlKey = 2
	commandKey = 4
	shiftKey   = 8
)

// longestRetyped is the most characters that are typed again one by one.
const longestRetyped = 80

var keyRunes = map[string]string{
	"Enter": kb.Enter, "Tab": kb.Tab, "Escape": kb.Escape, "Space": " ", "Backspace": kb.Backspace, "Delete": kb.Delete,
	"ArrowUp": kb.ArrowUp, "ArrowDown": kb.ArrowDown, "ArrowLeft": kb.ArrowLeft, "ArrowRight": kb.ArrowRight,
	"Home": kb.Home, "End": kb.End, "PageUp": kb.PageUp, "PageDown": kb.PageDown, "F2": kb.F2,
}

// editingCommands are what macOS does for a chord only when told to.
var editingCommands = map[string][]string{"Control+A": {"selectAll"}, "Control+Z": {"undo"}, "Control+Y": {"redo"}}

// stroke sends the press and release of an entry of task.Keys, or of one character.
func (w *world) stroke(name string) []*pending {
	event := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeRawKeyDown, Commands: editingCommands[name]}
	if rest, ok := strings.CutPrefix(name, "Control+"); ok {
		event.Modifiers, name = controlKey, rest
		if runtime.GOOS == "darwin" {
			event.Modifiers = commandKey
		}
		if len(name) == 1 {
			name = strings.ToLower(name)
		}
	} else if rest, ok := strings.CutPrefix(name, "Shift+"); ok {
		event.Modifiers, name = shiftKey, rest
	}
	if named, ok := keyRunes[name]; ok {
		name = named
	}
	char, _ := utf8.DecodeRuneInString(name)
	key := kb.Keys[char]
	if key == nil {
		key = &kb.Key{Key: name, Text: name, Print: true}
	}
	event.Key, event.Code, event.WindowsVirtualKeyCode = key.Key, key.Code, key.Windows
	if key.Print && event.Modifiers&^shiftKey == 0 {
		event.Type, event.Text = input.DispatchKeyEventTypeKeyDown, key.Text
	}
	down := send(w.tab.session, input.DispatchKeyEvent, event)
	event.Type, event.Text, event.Commands = input.DispatchKeyEventTypeKeyUp, "", nil
	return []*pending{down, send(w.tab.session, input.DispatchKeyEvent, event)}
}

func (c control) press(ctx context.Context, key string) error {
	if c.id != "" {
		if _, err := c.prepare(ctx, "focusOn", c.id); err != nil {
			return err
		}
	}
	if err := c.tab.await(ctx, nil, c.stroke(key)...); err != nil {
		return delivered(err)
	}
	return c.change(ctx, "landing")
}

// fill replaces a field's text. The text arrives in one piece, between the key
// events of an input method. A field that wants each key gets them afterwards.
func (c control) fill(ctx context.Context, text string) error {
	took, err := c.typeWith(ctx, text, func() []*pending {
		if text == "" {
			return c.stroke("Backspace")
		}
		composing := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeRawKeyDown, Key: "Unidentified", WindowsVirtualKeyCode: 229}
		events := []*pending{send(c.tab.session, input.DispatchKeyEvent, composing), send(c.tab.session, input.InsertText, input.InsertTextParams{Text: text})}
		composing.Type = input.DispatchKeyEventTypeKeyUp
		return append(events, send(c.tab.session, input.DispatchKeyEvent, composing))
	})
	if err != nil || took || len(text) > longestRetyped || strings.ContainsAny(text, "\r\n\t") {
		return err
	}
	_, err = c.typeWith(ctx, text, func() []*pending {
		events := c.stroke("Backspace")
		for _, char := range text {
			events = append(events, c.stroke(string(char))...)
		}
		return events
	})
	if err != nil {
		return errors.New("the field did not keep the text: " + err.Error())
	}
	return nil
}

// typeWith selects a field's text, sends the events and reports whether the field took the new text.
func (c control) typeWith(ctx context.Context, text string, events func() []*pending) (bool, error) {
	// Script and input are not ordered against each other, so the focus is awaited.
	field, err := c.prepare(ctx, "beginTyping", c.id, text, true)
	if err != nil || field.Next == "nothing" {
		return true, err
	}
	if field.Next == "replace" {
		if err := c.tab.await(ctx, nil, c.stroke("Control+A")...); err != nil {
			return true, err
		}
		// Editors learn of a new selection from an event that comes later.
		if err := c.call(ctx, nil, "nextFrame"); err != nil {
			return true, err
		}
	}
	if err := c.tab.await(ctx, nil, events()...); err != nil {
		return true, delivered(err)
	}
	field, err = c.react(ctx, "endTyping", text)
	return field.Took || err != nil, delivered(err)
}
