package connection

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"belay/internal/client/files"
	"belay/internal/client/remote"
	"belay/internal/client/repo"
)

// ProjectFileName is the file that tells teammates where a repository's project lives.
const ProjectFileName = ".belay.json"

const maxProjectFile = 64 << 10

// ProjectFile is the content of .belay.json. Anyone may have written it, so it
// never decides where a token goes.
type ProjectFile struct {
	URL     string
	Project string
}

// ReadProjectFile returns what a checkout's .belay.json says, if anything.
func ReadProjectFile(checkout repo.Repo) ProjectFile {
	text := files.Foreign(filepath.Join(checkout.Root, ProjectFileName), maxProjectFile)
	return ProjectFile{URL: gjson.Get(text, "url").Str, Project: gjson.Get(text, "project").Str}
}

// PointsAway reports whether the file names a server or project other than these.
func (f ProjectFile) PointsAway(url, project string) bool {
	address, _ := remote.Address(f.URL)
	return f.URL != "" && address != url || f.Project != "" && !strings.EqualFold(strings.TrimSpace(f.Project), project)
}

func (f ProjectFile) String() string { return fmt.Sprintf("project %.40q at %.200q", f.Project, f.URL) }

func (c *Connection) checkProjectFile() error {
	if file := ReadProjectFile(c.Repo); file.PointsAway(c.URL, c.Project) {
		return fmt.Errorf("%s names %s, but this machine was connected to %s, so nothing is sent; run belay-agent init",
			ProjectFileName, file, ProjectFile{c.URL, c.Project})
	}
	return nil
}
