package programs

import (
	"slices"
	"strings"

	"belay/internal/guard/effect"
	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

const (
	erasesDisk    = "Formats or overwrites a disk"
	powersOff     = "Shuts down or restarts the machine"
	editsSystem   = "Changes the system's settings"
	printsSecrets = "Reads stored credentials"
)

var systemStops = []row{
	{"mkfs mkfs.* mke2fs mkswap mkdosfs mkntfs newfs newfs_* blkdiscard tune2fs resize2fs", "... /dev/*", "-l", erasesDisk},
	{"fdisk sfdisk cfdisk gdisk sgdisk parted", "... /dev/*", "-l|--list|-p|--print|-d|--dump, ... print", erasesDisk},
	{"wipefs", "-a|--all|-o|--offset*", "-n|--no-act", erasesDisk},
	{"badblocks", "-w", "", erasesDisk},
	{"hdparm", "--security-erase*|--trim-sector*", "", erasesDisk},
	{"nvme", "format|sanitize|delete-ns", "", erasesDisk},
	{"diskutil", "erase*|zerodisk|randomdisk|secureerase|partitiondisk|reformat, apfs delete*|erase*", "", erasesDisk},
	{"cryptsetup", "luksformat|erase|lukserase|luksremovekey|lukskillslot|reencrypt", "", erasesDisk},
	{"lvremove vgremove pvremove pvcreate lvreduce diskpart grub-install", "", "", erasesDisk},
	{"mdadm", "--create|--zero-superblock|-C", "", erasesDisk},
	{"zpool", "destroy|create|labelclear", "", erasesDisk},
	{"format format.com", "*:", "", erasesDisk},

	{"shutdown", "", "-c|--show", powersOff},
	{"reboot poweroff halt kexec", "", "", powersOff},
	{"init telinit", "0|1|6", "", powersOff},
	{"systemctl loginctl", "poweroff|reboot|halt|kexec|soft-reboot|suspend|hibernate|hybrid-sleep|rescue|emergency, start|isolate poweroff*|reboot*|halt*|rescue*|emergency*", "", powersOff},
	{"launchctl", "reboot", "", powersOff},

	{"sysctl", "-w|--write|-p|--load*|--system, *=*", "", editsSystem},
	{"iptables ip6tables", "-F|--flush|-A|--append|-I|--insert|-D|--delete|-P|--policy|-X", "", editsSystem},
	{"nft", "flush|add|delete|insert, -f", "", editsSystem},
	{"ufw", "disable|enable|reset|allow|deny|delete|default|reject", "", editsSystem},
	{"firewall-cmd", "--add-*|--remove-*|--set-*|--panic-on", "", editsSystem},
	{"pfctl", "-d|-F|-f", "", editsSystem},
	{"setenforce useradd userdel usermod adduser deluser groupadd groupdel groupmod gpasswd chpasswd chsh vipw", "", "", editsSystem},
	{"passwd visudo", "", "-S|--status|-c|--check", editsSystem},
	{"insmod rmmod modprobe swapoff update-grub iptables-restore", "", "-n|--show*", editsSystem},
	{"hostnamectl timedatectl localectl systemctl", "set-*", "", editsSystem},
	{"update-alternatives", "--set|--install|--remove*", "", editsSystem},
	{"date", "-s|--set*", "-I*", editsSystem},
	{"ip", "link|addr|address|route set|add|del|delete|flush|replace", "", editsSystem},
	{"ifconfig", "* down", "", editsSystem},
	{"csrutil", "disable|clear", "", editsSystem},
	{"spctl", "--master-disable|--global-disable", "", editsSystem},
	{"networksetup systemsetup scutil", "-set*|--set|-create*|-remove*|-delete*", "", editsSystem},
	{"defaults", "write|delete /library/*", "", editsSystem},
	{"nvram", "-c|-d, *=*", "", editsSystem},
	{"reg", "add|delete|import", "", editsSystem},
}

var credentialStops = []row{
	{"gpg gpg2", "--export-secret-*|--delete-secret-*", "", "Exports or deletes secret keys"},
	{"security", "find-*-password -w|-g, dump-keychain|export|delete-*", "", printsSecrets},
	{"secret-tool keyring", "lookup|search|get|clear|del", "", printsSecrets},
	{"aws", "configure export-credentials, configure get *secret*|*token*", "", printsSecrets},
	{"aws", "configure set *secret*|*access_key*", "", "Changes stored credentials"},
}

var systemDangers = []row{
	{"mkfs mkfs.* mke2fs mkswap", "", "... *.img|*.raw|*.bin|/tmp/*, -V", "Formats what may be a disk"},
	{"pkill killall killall5 taskkill skill fkill fkill-cli", "", "-0|-l|-P|--parent|-F|--pidfile, :*", "Kills every process with a matching name"},
	{"fuser", "-k|--kill", "... */tcp|*/udp, -n", "Kills every process that uses a file"},
	{"tmux", "kill-server", "", "Ends every tmux session"},
	{"pm2 supervisorctl", "kill|shutdown, delete|del|stop all", "", "Stops every process that a supervisor runs"},
	{"systemctl", "stop|kill|disable|mask|isolate", "", "Stops or disables a service"},
	{"service rc-service", "* stop", "", "Stops a service"},
	{"brew", "services stop|kill --all", "", "Stops every service of Homebrew"},
	{"launchctl", "unload|bootout|remove|disable", "", "Removes a service or a scheduled job"},
	{"crontab", "-r", "", "Removes all scheduled jobs"},
	{"atrm", "", "", "Removes a scheduled job"},
	{"schtasks", "/delete", "", "Removes a scheduled job"},
	{"journalctl", "--vacuum*", "", "Deletes the system's logs"},
	{"zfs", "destroy|rollback", "", "Destroys a file system or its changes"},
	{"btrfs", "subvolume delete", "", "Destroys a file system or its changes"},
	{"tmutil", "delete*|disable", "", "Deletes backups"},
	{"restic borg", "forget|prune|delete", "", "Deletes backups"},
	{"wsl", "--unregister", "", "Deletes a Linux installation"},
	{"gh", "auth token, auth status -t|--show-token", "", "Prints an access token"},
	{"zellij", "kill-all-sessions|ka", "", "Ends every zellij session"},
	{"pass gopass lpass", "rm|remove", "", "Deletes a stored password"},
	{"fastboot", "-w, erase|format|flash|flashall, flashing|oem unlock", "", "Erases a connected device"},
	{"asr tmutil", "restore", "", "Replaces files with those of a backup"},
}

var systemChanges = []row{
	{"systemctl", "start|restart|reload|enable|daemon-reload|edit", "--user", "Changes the machine's services"},
	{"service rc-service", "* start|restart|reload", "", "Changes the machine's services"},
	{"apt apt-get aptitude dnf yum zypper apk snap brew port", "remove|purge|autoremove|erase|del|uninstall|rm|dist-upgrade|full-upgrade", "-s|--simulate", "Removes or replaces software on the machine"},
	{"conda mamba micromamba", "env remove, remove|uninstall --all", "", "Removes a whole environment"},
	{"rustup", "self uninstall", "", "Removes software from the machine"},
	{"nix-collect-garbage", "-d|--delete-old*", "", "Removes the machine's earlier configurations"},
	{"dpkg rpm pacman", "-r|-P|--remove|--purge|-e|-R", "", "Removes software from the machine"},
	{"mount umount swapon", "*", "-l|-t", "Changes what is mounted"},
	{"defaults", "write|delete", "", "Changes the user's settings"},
	{"brew", "bundle cleanup -f|--force, bundle --cleanup", "", "Removes software from the machine"},
	{"flatpak winget choco scoop mas", "uninstall|remove", "", "Removes software from the machine"},
	{"ollama", "rm", "", "Removes a model from the machine"},
	{"chezmoi", "apply|update, init --apply", "-n", "Replaces the user's settings files"},
	{"tailscale", "down|logout|funnel", "funnel status", "Changes how the machine is connected"},
}

// systemFamily is the programs that act on processes, schedules and keys.
func systemFamily(name string) reader {
	switch name {
	case "kill":
		return kill
	case "lsof":
		return func(c *call) {
			c.looks = true
			if parse(c.args, "c u i p").has("c u") {
				listProcesses(c)
			}
		}
	case "ps", "pgrep", "pidof":
		return listProcesses
	case "date", "hostname":
		return func(c *call) { printToken(c); c.looks = name == "date" || len(parse(c.args, "").operands) == 0 }
	case "crontab":
		return crontab
	case "ssh-keygen":
		return sshKeygen
	case "ssh-add", "ssh-copy-id", "ssh-keyscan":
		return func(*call) {} // they use a key without showing it
	}
	return nil
}

func listProcesses(c *call) {
	c.looks = true
	if !parse(c.args, "").has("P parent") {
		c.print(shell.Processes.From(c.name))
	}
}

func kill(c *call) {
	targets := c.args
	if len(targets) > 1 && strings.HasPrefix(targets[0], "-") {
		if targets[0] == "-0" || targets[0] == "-l" {
			return
		}
		targets = targets[1:]
	}
	if slices.ContainsFunc(targets, shell.Processes.In) {
		c.danger("Kills every process with a matching name")
	} else if wordlist.HasAny("-1 1", targets) && first(c.args) != "-s" || wordlist.Has("-1 1", last(targets)) {
		c.danger("Kills the user's processes, or the system's first")
	}
}

func crontab(c *call) {
	if o := parse(c.args, "u"); o.has("l") {
		c.looks = true
	} else if !o.has("r") {
		c.danger("Replaces all scheduled jobs")
	}
}

func sshKeygen(c *call) {
	o := parse(c.args, "f t b C N P R F E m a Y n I s")
	switch {
	case o.has("l y F B L e Y Q"):
	case o.has("f"):
		c.write(o.value("f"))
	case o.has("R"):
		c.say(effect.Overreach, "Forgets the key of the host "+o.value("R"))
	default:
		c.write(c.Variable("HOME") + "/.ssh/id_" + o.value("t"))
	}
}
