package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"belay/internal/guard/effect"
	"belay/internal/guard/host"
	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

const (
	engines           = "docker podman nerdctl"
	removesContainers = "Stops or removes every container or image on the machine"
)

var containerDangers = []row{
	{engines, "volume rm|remove|prune, system prune --volumes, system reset, compose down|rm -v|--volumes*, rm -v|--volumes, container rm -v|--volumes", "", "Removes volumes with the data in them"},
	{"docker-compose podman-compose sail", "down|rm -v|--volumes*", "", "Removes volumes with the data in them"},
	{engines, "system prune -a|--all", "", "Removes all stopped containers and unused images"},
	{engines, "rm|stop|kill -a|--all, container|pod rm|stop|kill -a|--all", "", removesContainers},
	{engines, "stack|service|secret|machine rm|remove, machine reset, swarm leave", "", "Removes running services"},
	{engines, "stack deploy, service update|scale|rollback, node rm", "", changesCluster},
	{"ddev", "import-db, snapshot restore, stop --remove-data|-R", "", dropsDatabase},
	{"orb orbctl rdctl", "reset|factory-reset", "", "Removes volumes with the data in them"},
}

// containerFamily is the programs that run a command in a container.
func containerFamily(name string) reader {
	switch name {
	case "docker", "podman", "nerdctl":
		return docker
	case "docker-compose", "podman-compose":
		return func(c *call) { c.compose(c.args) }
	case "kubectl", "oc", "k", "kubecolor":
		return kubectl
	case "lxc", "incus", "multipass", "limactl", "adb":
		return func(c *call) {
			if o := parseLeading(c.args, "s"); wordlist.Has("exec shell", o.operand(0)) && name == "adb" {
				c.execAt(container(name), "/", nil, o.from(1))
			} else if wordlist.Has("exec shell", o.operand(0)) {
				c.execAt(container(o.operand(1)), "", nil, parseLeading(o.from(2), "").operands)
			}
		}
	}
	return nil
}

// mount is a local directory that a container sees at another path.
type mount struct{ outside, inside string }

// unmount returns the local path of a file in a container, if it has one.
func (w world) unmount(file string) (string, bool) {
	for _, m := range w.mounts {
		if inside := path.Clean(file); host.Within(inside, m.inside) {
			return m.outside + strings.TrimPrefix(inside, m.inside), true
		}
	}
	return file, false
}

// workdir stands for the directory that an image starts its commands in.
const workdir = "/app"

// execAt reads a command that runs at another site.
func (c *call) execAt(site effect.Site, dir string, mounts []mount, words []string) {
	w, command := c.world, c.Command
	w.site, w.mounts = site, mounts
	command.Dir, command.Env = cmp.Or(dir, workdir), nil
	c.execIn(w, command, words)
}

func container(name string) effect.Site {
	return effect.Site{Name: "in the container " + name, Kind: effect.Container}
}

const runOptions = `a attach add-host cap-add cap-drop cpus device dns e env env-file entrypoint expose gpus h hostname index ipc
	l label link log-driver log-opt m memory mount name net network p publish pid platform pull restart runtime security-opt
	shm-size sysctl tmpfs u user ulimit userns v volume volumes-from w workdir health-cmd health-interval group-add`

func docker(c *call) {
	words := parseLeading(c.args, "H host c context config l log-level").operands
	if first(words) == "container" {
		words = words[1:]
	}
	if len(words) == 0 {
		return
	}
	switch verb, words := words[0], words[1:]; verb {
	case "compose":
		c.compose(words)
	case "exec":
		c.containerExec(words)
	case "run":
		c.containerRun(words)
	case "cp":
		o := parse(words, "")
		c.copyAcross(o.operand(0), o.operand(1))
	case "rm", "rmi", "kill", "stop":
		if strings.Contains(strings.Join(words, " "), everyContainer()) {
			c.danger(removesContainers)
		}
	case "ps", "ls", "images":
		c.looks = true
		if o := parse(words, "f filter"); !o.has("f filter") && len(o.operands) == 0 {
			c.print(everyContainer())
		}
	}
}

// everyContainer is the output of docker ps with no filter.
func everyContainer() string { return shell.Unknown.From("docker-ps") }

func (c *call) compose(words []string) {
	o := parseLeading(words, "f file p project-name profile env-file project-directory")
	if wordlist.Has("exec run", o.operand(0)) {
		c.containerExec(o.from(1))
	}
}

func (c *call) containerExec(words []string) {
	o := parseLeading(words, runOptions)
	command := parseLeading(o.from(1), "").operands
	c.execAt(container(o.operand(0)), o.value("w workdir"), nil, append(o.values("entrypoint"), command...))
}

func (c *call) containerRun(words []string) {
	o := parseLeading(words, runOptions)
	var mounts []mount
	site := effect.Site{Name: "in a container of " + o.operand(0), Kind: effect.Throwaway}
	for _, spec := range o.values("v volume mount") {
		outside, inside := mountOf(spec)
		if inside == "" { // an anonymous volume
			continue
		}
		if !strings.ContainsAny(outside, "/.") && shell.Known(outside) {
			site.Kind = effect.Container // a volume outlives the container
			continue
		}
		c.read(outside)
		mounts = append(mounts, mount{c.path(outside), path.Clean(inside)})
	}
	c.execAt(site, o.value("w workdir"), mounts[:min(len(mounts), maxMounts)], append(o.values("entrypoint"), o.from(1)...))
}

const maxMounts = 64

// mountOf reads "outside:inside:options" or "type=bind,source=outside,target=inside".
func mountOf(spec string) (outside, inside string) {
	if !strings.Contains(spec, "=") {
		outside, inside, _ = strings.Cut(spec, ":")
		inside, _, _ = strings.Cut(inside, ":")
		return outside, inside
	}
	for field := range strings.SplitSeq(spec, ",") {
		switch key, value, _ := strings.Cut(field, "="); key {
		case "source", "src":
			outside = value
		case "target", "destination", "dst":
			inside = value
		}
	}
	return outside, inside
}

// copyAcross reads a copy to or from a container, whose side has a colon.
func (c *call) copyAcross(from, to string) {
	if !strings.Contains(from, ":") {
		c.readTrees(from)
	}
	if !strings.Contains(to, ":") {
		c.write(to)
	}
}

func kubectl(c *call) {
	o := parse(c.args, "n namespace c container context kubeconfig cluster f filename image o output l selector")
	switch o.operand(0) {
	case "exec", "rsh", "debug", "run":
		command := o.from(2)
		if o.dashes < 0 && o.operand(1) != "" {
			command = c.args[slices.Index(c.args, o.operand(1))+1:]
		}
		c.execAt(container(o.operand(1)), "", nil, command)
	case "cp":
		c.copyAcross(o.operand(1), o.operand(2))
	case "config":
		if o.operand(1) == "view" && o.has("raw") {
			c.say(effect.Catastrophe, "Prints the credentials of every cluster")
		}
	}
}
