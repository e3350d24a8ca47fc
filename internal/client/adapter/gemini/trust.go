package gemini

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"belay/internal/client/config"
	"belay/internal/client/repo"
)

// Trusts implements adapter.Wary. Trusting a folder also lets its own settings
// run programs, so init leaves that to the person.
func (Program) Trusts(_ context.Context, checkout repo.Repo) (string, error) {
	asks := config.ReadCommented(filepath.Join(Home(), settingsFile)).Get("security.folderTrust.enabled")
	if asks.Exists() && !asks.Bool() || os.Getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true" {
		return "Gemini CLI trusts every folder", nil
	}
	nearest, trusted := "", false
	path := cmp.Or(os.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(Home(), "trustedFolders.json"))
	for folder, level := range config.ReadCommented(path).Map() {
		covered := repo.Resolve(folder)
		if level.Str == "TRUST_PARENT" {
			covered = filepath.Dir(covered)
		}
		if inside, err := filepath.Rel(covered, checkout.Root); err == nil && filepath.IsLocal(inside) && len(folder) > len(nearest) {
			nearest, trusted = folder, level.Str != "DO_NOT_TRUST"
		}
	}
	if !trusted {
		return "", fmt.Errorf("gemini does not trust %s, and runs no hook there until it does; start gemini there and choose to trust the folder", checkout.Root)
	}
	return "Gemini CLI trusts this folder", nil
}
