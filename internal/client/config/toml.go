package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"belay/internal/client/files"
)

// mark ends each line that Belay wrote into a TOML file. Markers around a block
// would not do: a program that rewrites the file puts its own tables between them.
const mark = " # belay-agent"

// inPlaceOf follows the mark on a line that replaced a person's, which comes next.
const inPlaceOf = mark + ", in place of: "

// Setting is one value in a TOML file.
type Setting struct {
	// Table is as it stands between the brackets, and Value as after the equals sign.
	Table, Key, Value string
}

func (s Setting) String() string { return fmt.Sprintf("[%s]\n%s = %s", s.Table, s.Key, s.Value) }

// TOML is a parsed document.
type TOML map[string]any

// ParseTOML reads a document, or says where it is wrong.
func ParseTOML(text string) (doc TOML, err error) {
	err = toml.Unmarshal([]byte(text), &doc)
	if wrong, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := wrong.Position()
		err = fmt.Errorf("line %d is not valid TOML (%w); mend it and try again", line, err)
	}
	return doc, err
}

// ReadTOML returns a TOML file, which is empty if it is missing.
func ReadTOML(path string) (TOML, error) { return ParseTOML(Plain(files.Text(path))) }

// Has reports whether the document holds a setting, however it is spelled there.
func (d TOML) Has(s Setting) bool {
	wanted, err := ParseTOML(s.String())
	return err == nil && includes(map[string]any(d), map[string]any(wanted))
}

func includes(whole, part any) bool {
	table, isTable := part.(map[string]any)
	if !isTable {
		return reflect.DeepEqual(whole, part)
	}
	outer, _ := whole.(map[string]any)
	for key, value := range table {
		if !includes(outer[key], value) {
			return false
		}
	}
	return true
}

// TOMLFile is Belay's part in a TOML file. A setting that the file already has
// stays the person's own, and is not taken out again. The table own goes
// whole, since whatever else was set there is of no use alone.
func TOMLFile(root, name, own string, settings func() ([]Setting, error)) File {
	return File{
		Root: root, Name: name,
		Add: func(text string) (string, error) {
			wanted, err := settings()
			if err != nil {
				return "", err
			}
			return withSettings(text, wanted)
		},
		Remove: func(text string) (string, error) {
			if !strings.Contains(text, mark) {
				return text, nil
			}
			return withoutSettings(markTable(text, own)), nil
		},
	}
}

func withSettings(text string, settings []Setting) (string, error) {
	doc, err := ParseTOML(text)
	if err != nil || !slices.ContainsFunc(settings, func(s Setting) bool { return !doc.Has(s) }) {
		return text, err
	}
	text = withoutSettings(text)
	doc, _ = ParseTOML(text) // what is wrong shows below
	for _, s := range settings {
		if doc.Has(s) {
			continue
		}
		text = set(text, s)
		if doc, err = ParseTOML(text); err != nil || !doc.Has(s) {
			return "", fmt.Errorf("its table %s is written in a way that cannot be merged; set %s = %s in it and try again", s.Table, s.Key, s.Value)
		}
	}
	return text, nil
}

func set(text string, s Setting) string {
	entry := s.Key + " = " + s.Value + mark + "\n"
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	lines := slices.Collect(strings.Lines(text))
	header, _ := ParseTOML("[" + s.Table + "]")
	start := slices.IndexFunc(lines, func(line string) bool {
		if !isHeader(line) {
			return false
		}
		other, _ := ParseTOML(line)
		return reflect.DeepEqual(header, other)
	})
	if start < 0 {
		if text != "" {
			text += "\n"
		}
		return text + "[" + s.Table + "]" + mark + "\n" + entry
	}
	for i := start + 1; i < len(lines) && !isHeader(lines[i]); i++ {
		if key, _, found := strings.Cut(lines[i], "="); found && strings.Trim(key, " \t\"'") == s.Key {
			lines[i] = s.Key + " = " + s.Value + inPlaceOf + lines[i]
			return strings.Join(lines, "")
		}
	}
	return strings.Join(slices.Insert(lines, start+1, entry), "")
}

func isHeader(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "[") }

// markTable marks every line of a table, and of the tables in it, as Belay's.
func markTable(text, table string) string {
	var out strings.Builder
	inside := false
	for line := range strings.Lines(text) {
		bare := strings.TrimSpace(line)
		if isHeader(line) {
			inside = strings.HasPrefix(bare, "["+table+"]") || strings.HasPrefix(bare, "["+table+".")
		}
		if inside && bare != "" && bare[0] != '#' {
			line = strings.Replace(bare, inPlaceOf, "", 1) + mark + "\n"
		}
		out.WriteString(line)
	}
	return out.String()
}

// withoutSettings keeps the header of a table that others have added to.
func withoutSettings(text string) string {
	lines := slices.Collect(strings.Lines(text))
	inUse := false
	for i := len(lines) - 1; i >= 0; i-- {
		line := strings.TrimSpace(lines[i])
		_, theirs, replaced := strings.Cut(lines[i], inPlaceOf)
		switch ours := strings.HasSuffix(line, mark); {
		case replaced:
			lines[i], inUse = theirs, true
		case ours && isHeader(line) && inUse:
			lines[i] = strings.Replace(lines[i], mark, "", 1)
		case ours && isHeader(line) && i > 0 && lines[i-1] == "\n":
			lines[i-1], lines[i] = "", ""
		case ours:
			lines[i] = ""
		case line != "" && line[0] != '#':
			inUse = true
		}
		inUse = inUse && !isHeader(line)
	}
	return strings.Join(lines, "")
}
