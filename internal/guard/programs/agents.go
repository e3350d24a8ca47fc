package programs

import (
	"belay/internal/guard/effect"
	"belay/internal/guard/wordlist"
)

var agentSettings = []row{
	{"claude codex gemini opencode cursor-agent", "mcp add*|remove|rm|reset*|disable, config set|add|remove|rm, plugin|plugins|extensions install|uninstall|enable|disable, hooks disable", "", "Changes an agent's own settings"},
	{"claude codex gemini", "--dangerously-*|--yolo|--bare, --settings ... *disableallhooks*", "", "Starts an agent with its checks switched off"},
	{"codex opencode", "--pure|--disable=hooks, --disable ... hooks, -c|--config ... features.hooks=false", "", "Starts an agent with its checks switched off"},
}

// agentFamily is Belay's own programs.
func agentFamily(name string) reader {
	switch name {
	case "belay":
		return belayServer
	case "belay-agent":
		return belayClient
	}
	return nil
}

func belayServer(c *call) {
	if fitsAny("setup", c.args) && !fitsAny("--help|-h", c.args) {
		c.say(effect.Catastrophe, "Runs belay setup, by which an agent could approve its own requests")
	}
}

func belayClient(c *call) {
	switch o := parseLeading(c.args, ""); {
	case wordlist.Has("check status show version help", o.operand(0)) || len(o.operands) == 0 || fitsAny("--help|-h", c.args):
		c.looks = true
	case o.operand(0) != "doctor":
		c.say(effect.Reconfigure, "Changes or acts as the client that supervises the agent: belay-agent "+o.operand(0))
	}
}
