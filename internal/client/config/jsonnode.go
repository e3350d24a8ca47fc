package config

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// node is where a value lies in the text of a valid document.
type node struct {
	key        string
	keyStart   int // of an array's item, its start
	start, end int
	members    []node // filled in one level at a time
}

// find returns the index of a member. Where a key repeats, the last one counts.
func (n node) find(key string) int {
	for i, member := range slices.Backward(n.members) {
		if member.key == key {
			return i
		}
	}
	return -1
}

func (d *JSON) root() node {
	const space = " \t\r\n"
	return d.open(node{start: len(d.bare) - len(strings.TrimLeft(d.bare, space)), end: len(strings.TrimRight(d.bare, space))})
}

// walk follows as much of path as exists, and says how much that was.
func (d *JSON) walk(path []string) (n node, depth int) {
	for n = d.root(); depth < len(path); depth++ {
		i := n.find(path[depth])
		if i < 0 {
			break
		}
		n = d.open(n.members[i])
	}
	return n, depth
}

// open finds the members of an object or an array.
func (d *JSON) open(n node) node {
	text := d.bare[n.start:n.end]
	if text[0] != '{' && text[0] != '[' {
		return n
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		member := node{key: strconv.Itoa(len(n.members))}
		member.keyStart = n.end - len(strings.TrimLeft(text[decoder.InputOffset():], ", \t\r\n"))
		if text[0] == '{' {
			key, _ := decoder.Token()
			member.key, _ = key.(string)
		}
		var value json.RawMessage
		err = decoder.Decode(&value)
		member.end = n.start + int(decoder.InputOffset())
		member.start = member.end - len(value)
		n.members = append(n.members, member)
	}
	return n
}
