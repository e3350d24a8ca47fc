// Package static embeds the stylesheet, the scripts, the icons and the app's manifest.
package static

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"sync"
)

//go:embed *.css *.js *.json *.png *.svg vendor/*.js
var embedded embed.FS

// File is an embedded file. Its Version changes with its content, so browsers
// may keep an address that names it for ever.
type File struct {
	Content []byte
	Version string
}

var files sync.Map

// Lookup returns the file with this name, if there is one.
func Lookup(name string) (File, bool) {
	if file, ok := files.Load(name); ok {
		return file.(File), true
	}
	content, err := embedded.ReadFile(name)
	if err != nil {
		return File{}, false
	}
	sum := sha256.Sum256(content)
	file := File{Content: content, Version: hex.EncodeToString(sum[:5])}
	files.Store(name, file)
	return file, true
}

// URL is the address of the present version of a file.
func URL(name string) string {
	file, _ := Lookup(name)
	return "/static/" + name + "?v=" + file.Version
}
