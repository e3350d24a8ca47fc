package profiles

import "testing"

func TestTheRepositoryRootIsInferredFromTheLog(t *testing.T) {
	for _, test := range []struct {
		dir        string
		others     []string
		root, home string
	}{
		{"/home/dev/shop", nil, "/home/dev/shop", "/home/dev"},
		{"/home/dev/shop/web/src", []string{"/home/dev/shop/web", "/home/dev/shop", "/home/dev/sh"}, "/home/dev/shop", "/home/dev"},
		{"/home/dev/shop", []string{"/", "/home", "/home/dev"}, "/home/dev/shop", "/home/dev"},
		{"/Users/dev/code/shop/", []string{"/Users"}, "/Users/dev/code/shop", "/Users/dev"},
		{`C:\Users\dev\shop\web`, []string{`C:\Users\dev\shop`, `C:\`}, "/c/Users/dev/shop", "/c/Users/dev"},
		{"/root/shop/.claude/worktrees/fix/web", []string{"/root/shop"}, "/root/shop/.claude/worktrees/fix", "/root"},
		{"/tmp/shop", []string{"/tmp"}, "/tmp/shop", someMachine.Home},
		{"/home/dev", nil, someMachine.Project, "/home/dev"},
		{"", nil, someMachine.Project, someMachine.Home},
	} {
		dirs := loggedDirs{}
		for _, dir := range append(test.others, test.dir) {
			dirs[spelled(dir)] = true
		}
		if got := dirs.machine(test.dir); got.Project != test.root || got.Home != test.home {
			t.Errorf("%q among %q: root %q and home %q, want %q and %q", test.dir, test.others, got.Project, got.Home, test.root, test.home)
		}
	}
}
