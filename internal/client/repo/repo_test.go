package repo_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"belay/internal/client/repo"
)

func TestFind(t *testing.T) {
	top := repo.Resolve(t.TempDir())
	script := exec.Command("sh", "-ec", `
		git init -q shop; mkdir -p shop/web/src shop/web/.git .git plain; ln -s shop/web link
		git -C shop -c user.name=dev -c user.email=dev@example.com commit -qm start --allow-empty
		git -C shop worktree add -q ../topic
		git clone -q --bare shop bare.git; git -C bare.git worktree add -q ../one; git -C bare.git worktree add -q ../two
		git init -q --separate-git-dir apart.git apart`)
	script.Dir = top
	if output, err := script.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	at := func(name string) string { return filepath.Join(top, name) }
	shop := repo.Repo{Root: at("shop"), Main: at("shop"), GitDir: at("shop/.git"), ID: at("shop")}
	for dir, want := range map[string]repo.Repo{
		"shop":         shop,
		"shop/web/src": shop,
		"link/src":     shop,
		"topic":        {Root: at("topic"), Main: shop.Main, GitDir: shop.GitDir, ID: shop.ID},
		"one":          {Root: at("one"), Main: at("one"), GitDir: at("bare.git"), ID: at("bare.git")},
		"two":          {Root: at("two"), Main: at("two"), GitDir: at("bare.git"), ID: at("bare.git")},
		"apart":        {Root: at("apart"), Main: at("apart"), GitDir: at("apart.git"), ID: at("apart")},
		"plain":        {Root: at("plain"), Main: at("plain"), ID: at("plain")},
	} {
		if got := repo.Find(at(dir)); got != want {
			t.Errorf("%s: got %+v, want %+v", dir, got, want)
		}
	}
}
