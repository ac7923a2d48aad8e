// Package message writes commit messages.
package message

import (
	"cmp"
	"fmt"
	"strings"
	"text/template"

	"github.com/quintet-operators/quintet/k8syncer/persist"
)

// maxListed keeps the message of a first sync readable. The diff has the rest.
const maxListed = 100

// Data is what a template sees.
type Data struct {
	// Subject is one line: the change if there is one, otherwise counts.
	Subject string
	// Body lists the changes, and is empty if there is only one.
	Body    string
	Changes []Change
}

// Change is one object in a commit.
type Change struct {
	*persist.Key
	// Action is "update" or "delete".
	Action string
	Path   string
}

func (c Change) String() string { return c.Action + " " + c.Key.String() }

// Template turns changes into a message.
type Template struct{ parsed *template.Template }

// Parse reads a Go template over [Data]. The empty text gives the default.
func Parse(text string) (*Template, error) {
	parsed, err := template.New("message").Parse(cmp.Or(text, "{{.Subject}}\n\n{{.Body}}"))
	if err != nil {
		return nil, err
	}
	// A misspelt field shows only when the template runs.
	if err := parsed.Execute(&strings.Builder{}, Data{Changes: []Change{{Key: &persist.Key{}}}}); err != nil {
		return nil, err
	}
	return &Template{parsed}, nil
}

// Render returns the message for a commit. Should the template fail on these
// changes, the message says so: that is no reason to leave them unsaved.
func (t *Template) Render(changes []*persist.Change) string {
	data := describe(changes)
	var text strings.Builder
	if err := t.parsed.Execute(&text, data); err != nil {
		return fmt.Sprintf("%s\n\nmessageTemplate failed: %v\n", data.Subject, err)
	}
	return cmp.Or(strings.TrimSpace(strings.ReplaceAll(text.String(), "\x00", "")), data.Subject) + "\n"
}

func describe(changes []*persist.Change) Data {
	data := Data{Changes: make([]Change, 0, len(changes))}
	counts := map[string]int{}
	for _, change := range changes {
		if change.Key.Empty() {
			continue
		}
		action := "delete"
		if change.Content.Exists() {
			action = "update"
		}
		counts[action]++
		data.Changes = append(data.Changes, Change{Key: &change.Key, Action: action, Path: change.Path})
	}
	switch updated, deleted := counts["update"], counts["delete"]; {
	case updated+deleted == 0:
		data.Subject = "record which cluster this mirrors"
		return data
	case updated+deleted == 1:
		data.Subject = data.Changes[0].String()
		return data
	case deleted == 0:
		data.Subject = fmt.Sprintf("update %d objects", updated)
	case updated == 0:
		data.Subject = fmt.Sprintf("delete %d objects", deleted)
	default:
		data.Subject = fmt.Sprintf("update %d and delete %d objects", updated, deleted)
	}
	var body strings.Builder
	for _, change := range data.Changes[:min(len(data.Changes), maxListed)] {
		fmt.Fprintln(&body, change)
	}
	if more := len(data.Changes) - maxListed; more > 0 {
		fmt.Fprintf(&body, "and %d more\n", more)
	}
	data.Body = body.String()
	return data
}
