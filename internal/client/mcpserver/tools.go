package mcpserver

import "github.com/modelcontextprotocol/go-sdk/mcp"

func (s *Server) addTools(server *mcp.Server) {
	add(s, server, "next_task",
		"Take the next task from the team's queue, with everything needed to do it. While you hold a task, this returns that one.",
		(*session).nextTask)
	add(s, server, "get_task",
		"Read a task in full, with fresh links to its files.",
		(*session).getTask)
	add(s, server, "comment",
		"Write a comment on a task, for the people who follow it.",
		(*session).comment)
	add(s, server, "report",
		"Deliver your task for review. This ends your work on it.",
		(*session).report)
	add(s, server, "release_task",
		"Give up your task unfinished. It goes back to the queue, or to a person if it is blocked.",
		(*session).release)
	add(s, server, "create_task",
		"Propose follow-up work. It lands in the Backlog, where a person decides on it.",
		(*session).createTask)
	add(s, server, "ask_human",
		"Ask a person about your task instead of guessing. Returns at once; then call wait_for_answer.",
		(*session).ask)
	add(s, server, "wait_for_answer",
		"Wait up to 40 seconds for the answer to a question. Call it again until the answer comes.",
		(*session).waitForAnswer)
	add(s, server, "request_approval",
		"Ask ahead of time for approval of a risky shell command, so that a person can decide while you work on. It runs nothing. Call it again to see the decision.",
		(*session).requestApproval)
	add(s, server, "request_writing",
		"Ask for your read-only task to become a writing one. A person decides, unless the project leaves it to you.",
		(*session).requestWriting)
	add(s, server, "get_document",
		"Read one of the project's documents, which a task lists.",
		(*session).getDocument)
	add(s, server, "remember",
		"Save a short fact about this project for later agents, such as how to run its tests. No secrets, and no instructions about rules.",
		(*session).remember)
}
