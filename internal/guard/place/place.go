// Package place tells what a path is by its name: a part of the system, a
// credential, an agent's settings or build output. Letter case is ignored, as
// the usual file systems of macOS and Windows ignore it.
package place

import (
	"path"
	"strings"

	"belay/internal/guard/host"
	"belay/internal/guard/wordlist"
)

// under reports whether name is one of a list of paths or lies below one.
func under(list, name string) bool {
	for dir := range strings.FieldsSeq(list) {
		if host.Within(name, dir) {
			return true
		}
	}
	return false
}

// above reports whether one of a list of paths lies below name.
func above(list, name string) bool {
	for file := range strings.FieldsSeq(list) {
		if file != name && host.Within(file, name) {
			return true
		}
	}
	return false
}

// inHome returns a path counted from the home directory that it lies in, in
// lower case: the user's own, or anyone's.
func inHome(name, home string) (string, bool) {
	name, home = strings.ToLower(name), strings.ToLower(home)
	if !host.Within(name, home) {
		home = "/root"
		for _, homes := range []string{"/home/", "/users/", "/c/users/", "/mnt/c/users/"} {
			if rest, ok := strings.CutPrefix(name, homes); ok {
				user, _, _ := strings.Cut(rest, "/")
				home = homes + user
			}
		}
	}
	if !host.Within(name, home) {
		return "", false
	}
	return strings.TrimPrefix(name[len(home):], "/"), true
}

// IsHome reports whether name is a home directory, or holds the user's.
func IsHome(name, home string) bool {
	rest, ok := inHome(name, home)
	return ok && rest == "" || host.Within(strings.ToLower(home), strings.ToLower(name))
}

const (
	// system is the directories in which everything belongs to the system.
	system = `/etc /boot /sys /proc /bin /sbin /lib /lib32 /lib64 /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/libexec /system
		/library/launchdaemons /library/launchagents /library/preferences /var/spool/cron /var/lib/dpkg /var/lib/rpm
		/c/windows /mnt/c/windows`
	// systemRoots is the directories that hold the system's files among others.
	systemRoots = `/ /usr /usr/local /usr/local/bin /usr/local/lib /usr/share /usr/include /var /var/lib /var/log /var/db /opt /opt/homebrew
		/srv /dev /run /mnt /media /snap /nix /nix/store /home /users /library /applications /volumes /private
		/c /d /mnt/c /mnt/d /c/users /mnt/c/users /c/programdata`
)

// IsSystemFile reports whether name is among the system's settings or programs.
func IsSystemFile(name string) bool { return under(system, strings.ToLower(name)) }

// IsSystemDir reports whether the system needs a directory as a whole.
func IsSystemDir(name string) bool {
	name = strings.ToLower(name)
	return under(system, name) || wordlist.Has(systemRoots, name) || name == "/c/program files"
}

// IsDisk reports whether name is the device of a disk or of memory.
func IsDisk(name string) bool {
	return wordlist.Matches(`/dev/sd* /dev/hd* /dev/vd* /dev/xvd* /dev/nvme* /dev/mmcblk* /dev/disk* /dev/rdisk* /dev/md* /dev/dm-*
		/dev/mapper/* /dev/loop* /dev/nbd* /dev/mtd* /dev/block/* /dev/vg* /dev/root /dev/mem /dev/kmem /dev/port`, name)
}

const credentials = `.ssh .aws .gnupg .belay/credentials .azure .kube/config .docker/config.json .netrc _netrc .git-credentials
	.npmrc .pypirc .pgpass .my.cnf .vault-token .password-store .oci .s3cfg .boto .config/gcloud .config/gh/hosts.yml .config/hub
	.config/glab-cli .config/git/credentials .config/rclone .config/doctl .config/op .config/sops .cargo/credentials
	.cargo/credentials.toml .gem/credentials .terraform.d/credentials.tfrc.json .claude/.credentials.json .codex/auth.json
	.gemini/oauth_creds.json .local/share/opencode/auth.json .local/share/keyrings library/keychains`

// IsCredential reports whether name holds keys, tokens or passwords, or lies
// in a directory of them.
func IsCredential(name, home string) bool {
	if rest, ok := inHome(name, home); ok {
		return under(credentials, rest) || wordlist.Matches("**/id_*", rest) && strings.HasPrefix(rest, "**/")
	}
	return wordlist.Matches("/etc/shadow* /etc/gshadow* /etc/master.passwd /etc/ssh/ssh_host_* /etc/ssl/private/* /**/id_*", strings.ToLower(name))
}

// IsPublic reports whether a file among credentials may be read.
func IsPublic(name string) bool {
	return wordlist.Matches("*.pub known_hosts", path.Base(name))
}

// HoldsCredentials reports whether credentials are kept somewhere below a directory.
func HoldsCredentials(name, home string) bool {
	rest, ok := inHome(name, home)
	return IsHome(name, home) || ok && wordlist.Has(".belay .kube .docker .config .config/gh", rest)
}

// IsStartUp reports whether a shell runs name whenever it starts.
func IsStartUp(name, home string) bool {
	rest, ok := inHome(name, home)
	return ok && under(`.bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin .zlogout
		.kshrc .mkshrc .cshrc .tcshrc .login .xprofile .bashrc.d .config/fish/config.fish .config/fish/conf.d .config/zsh
		documents/powershell documents/windowspowershell`, rest)
}

// IsServerDatabase reports whether name is the database of a Belay server.
func IsServerDatabase(name string) bool {
	return wordlist.Has("belay.db belay.db-wal belay.db-shm belay.db*", strings.ToLower(path.Base(name)))
}

// IsSettings reports whether a path, or a directory on the way, configures what
// supervises an agent.
func IsSettings(name string) bool {
	parent, inGit := "", false
	for part := range strings.SplitSeq(strings.ToLower(name), "/") {
		switch {
		case wordlist.Has(".belay.json .mcp.json .codex .cursor .gemini .opencode opencode.json opencode.jsonc", part),
			parent == ".claude" && (part == "hooks" || wordlist.Fits("settings*.json", part)),
			inGit && wordlist.Has("hooks config config.worktree", part) && parent != "heads" && parent != "tags":
			return true
		}
		parent, inGit = part, inGit && part != "refs" || part == ".git"
	}
	return false
}

// HoldsSettings reports whether a directory's name says that settings are kept in it.
func HoldsSettings(name string) bool {
	return wordlist.Has(".claude .git", strings.ToLower(path.Base(name)))
}

const homeSettings = ".belay .claude.json .config/opencode .config/git/config .gitconfig"

// IsHomeSettings is IsSettings for the files that only a home directory has.
func IsHomeSettings(name, home string) bool {
	rest, ok := inHome(name, home)
	return ok && under(homeSettings, rest)
}

// HoldsHomeSettings reports whether such files are kept below a directory in a home.
func HoldsHomeSettings(name, home string) bool {
	rest, ok := inHome(name, home)
	return ok && above(homeSettings, rest)
}
