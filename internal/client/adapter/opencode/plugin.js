// Written by belay-agent init, and removed by belay-agent uninstall. It hands
// OpenCode's events to belay-agent, which acts only in connected repositories.
import { execFile } from "node:child_process"

const belay = SETTINGS

export const Belay = async ({ directory, client }) => {
  const parents = new Map()
  const rootOf = (session) => (parents.has(session) ? rootOf(parents.get(session)) : session)
  const started = Date.now()
  let servers = []
  let replies = Promise.resolve()

  // Resolves to the reason for a refusal, or to "".
  const tell = (name, session, fields) =>
    new Promise((resolve) => {
      const child = execFile(belay.path, belay.hook, (error, stdout, stderr) => resolve(error ? `${stderr}${belay.unchecked}` : stdout))
      child.stdin.on("error", () => {})
      child.stdin.end(JSON.stringify({ hook_event_name: name, session: rootOf(session), turn: session, directory, servers, ...fields }))
    })

  const warning = await tell("start")
  if (warning) client.tui.showToast({ body: { message: warning, variant: "warning" } }).catch(() => {})

  return {
    config: async (config) => {
      config.mcp = { belay: { type: "local", command: [belay.path, ...belay.mcp] }, ...config.mcp }
      servers = Object.keys(config.mcp)
    },
    // Under belay-agent run, these are the keys that OpenCode needs and its shells must not get.
    "shell.env": async (_, output) => {
      for (const name of process.env.BELAY_HIDDEN?.match(/\S+/g) ?? []) output.env[name] = ""
    },
    "chat.message": async (input) => {
      await tell("prompt", input.sessionID)
    },
    "tool.execute.before": async (input, output) => {
      const refusal = await tell("tool.execute.before", input.sessionID, { input, output })
      if (refusal) throw new Error(refusal)
    },
    "tool.execute.after": async (input, output) => {
      await tell("tool.execute.after", input.sessionID, { input, output })
    },
    event: async ({ event }) => {
      const { sessionID, info, part } = event.properties ?? {}
      if (event.type === "session.created" && info.parentID) parents.set(info.id, info.parentID)
      // A fork repeats older messages, which were counted or came before this process.
      if (event.type === "message.updated" && info.tokens && info.time.completed && info.time.created >= started) {
        replies = replies.then(() => tell("reply", info.sessionID, { info: { time: info.time, modelID: info.modelID, tokens: info.tokens } }))
      }
      if (event.type === "session.idle" || part?.state?.status === "error") await tell(event.type, sessionID, { event })
    },
    dispose: async () => {
      await replies
      await tell("end")
    },
  }
}
