// Reports OpenCode's events to session-control's supervisor. It sends ids and names, never text.
import { readdirSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";

const { SESSION_CONTROL_SUPERVISOR_DIR: folder, SESSION_CONTROL_PANE_KEY: paneKey } = process.env;
const token = process.env.SESSION_CONTROL_LAUNCH_TOKEN;

// A dead listener's port may be somebody else's by now.
function isOurs(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

// Looked up for each report, since a listener may be restarted while the agent runs.
function listenerPorts() {
  return readdirSync(join(folder, "listeners"))
    .map((name) => /^v1-(\d+)-(\d+)$/.exec(name))
    .filter((match) => match && isOurs(Number(match[1])))
    .map((match) => Number(match[2]));
}

// Over a plain socket, since fetch would hand the token to the proxy that HTTP_PROXY names.
// Resolves to false only if nothing was sent.
function post(port, body) {
  return new Promise((resolve) => {
    let connected = false;
    const socket = connect(port, "127.0.0.1", () => {
      connected = true;
      socket.write(
        "POST /hook/opencode HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n" +
          `X-Session-Control-Launch-Token: ${token}\r\nContent-Type: application/json\r\n` +
          `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
      );
    });
    socket.setTimeout(10_000);
    for (const end of ["data", "error", "timeout", "close"]) {
      socket.on(end, () => {
        socket.destroy();
        resolve(connected);
      });
    }
  });
}

async function send(event, payload) {
  const body = JSON.stringify({ pane_key: paneKey, event, payload });
  for (const port of listenerPorts()) {
    if (await post(port, body)) return;
  }
}

export const SessionControl = async ({ directory }) => {
  if (!folder || !paneKey || !token) return {};

  // Reports go one at a time, to keep their order. A failed one never disturbs the agent.
  let reports = Promise.resolve();
  const report = (event, id, more) =>
    (reports = reports.then(() => send(event, { session_id: id, cwd: directory, ...more })).catch(() => {}));

  // A resumed session is never "created", so a session starts when it is first heard of.
  const sessions = new Map();
  const sessionOf = (id, isChild = false) => {
    if (!sessions.has(id)) {
      sessions.set(id, { isChild, busy: false });
      if (!isChild) report("SessionStart", id);
    }
    return sessions.get(id);
  };

  // OpenCode repeats its statuses.
  const setBusy = (id, busy) => {
    const session = sessionOf(id);
    if (session.busy === busy) return;
    session.busy = busy;
    const [start, stop] = session.isChild ? ["SubagentStart", "SubagentStop"] : ["UserPromptSubmit", "Stop"];
    report(busy ? start : stop, id);
  };

  return {
    event: async ({ event: { type, properties } }) => {
      const id = properties?.sessionID;
      if (!id) return;
      if (type === "session.created") sessionOf(id, Boolean(properties.info?.parentID));
      else if (type === "session.status") setBusy(id, properties.status.type !== "idle");
      else if (type === "session.compacted") report("PostCompact", id);
      else if (type === "session.error") report("ErrorRaised", id, { error: properties.error?.name });
      else if (type === "permission.asked") report("Notification", id, { notification_type: "permission_prompt" });
    },
    // Awaited, so that the launch is attested by the time a tool wants to prove who it is.
    "tool.execute.before": async ({ sessionID, tool }) => {
      await report("PreToolUse", sessionID, { tool_name: tool });
    },
    "tool.execute.after": async ({ sessionID, tool }) => {
      report("PostToolUse", sessionID, { tool_name: tool });
    },
    dispose: async () => {
      for (const [id, session] of sessions) {
        if (!session.isChild) report("SessionEnd", id);
      }
      await reports;
    },
  };
};
