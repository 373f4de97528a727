package dev.sessioncontrol.copilot.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.Titles;
import dev.sessioncontrol.support.internal.process.RpcDoor;

/** The requests that delete and rename a session. */
final class Requests {
  private static final int LONGEST_TITLE = 100;

  private Requests() {}

  /**
   * Uses {@code session.delete} only for a whole UUID. Given any other id that has just gone, that
   * may delete the session whose id starts with it. The bulk delete takes exact ids alone.
   */
  static RpcDoor.Request delete(String id) {
    ObjectNode params = Json.object();
    return Refs.isUuid(id)
        ? new RpcDoor.Request("session.delete", params.put("sessionId", id))
        : new RpcDoor.Request(
            "sessions.bulkDelete", params.set("sessionIds", params.arrayNode().add(id)));
  }

  /**
   * Has Copilot set the fields that its {@code session.name.set} does. That method needs the
   * session resumed, which runs hooks, starts MCP servers and adds to the log.
   */
  static RpcDoor.Request rename(CopilotHome home, String id, String title) {
    return new RpcDoor.Request(
        "sessions.updateWorkspaceFields",
        Json.object()
            .put("sessionsHome", home.store().toString())
            .put("sessionId", id)
            .put(
                "fieldsJson",
                Json.write(Json.object().put("name", title).put("user_named", true))));
  }

  static String checkTitle(String title) {
    return Titles.atMost(LONGEST_TITLE, CopilotHarness.NAME, title);
  }
}
