// Package client is the part of Belay that runs beside a coding agent. Its
// subpackages, from the top:
//
//	setup         init and uninstall
//	doctor        proves that the installed hook blocks
//	runner        works the queue unattended; worktree and process serve it
//	mcpserver     the tools that an agent works the queue with
//	gate          the hook: judge, hold for a person, log
//	adapter/...   one package for each agent program, which only translates;
//	              hooks is the form that several of them share
//	shipper       the background process: delivers the log, follows the profile
//	usage         reads token counts from the programs' transcripts
//	held, call    what stays on the machine of a tool call, and what may leave it
//	checkpoint    copies of files from before an agent changed them, for rewind
//	conversation  which task a session holds, and what a runner shares with its agent
//	connection    the record and the token under ~/.belay
//	spool, remote, repo, config, files, terminal
//
// To add an agent program, implement adapter.Program and list it in
// cmd/belay-agent/programs.go and in accounts.Programs. The tests in
// cmd/belay-agent run the built program against the real server.
//
// Every package here is linked into the hook, which starts at each tool call:
// keep work out of package initialisation.
package client
