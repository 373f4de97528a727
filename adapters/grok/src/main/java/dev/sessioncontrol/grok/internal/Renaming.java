package dev.sessioncontrol.grok.internal;

import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Titles;
import dev.sessioncontrol.support.internal.process.RpcDoor;

/** The request that gives a session a title. */
final class Renaming {

  private static final int LONGEST_TITLE = 100;

  private Renaming() {}

  /** Returns it, and refuses a title that Grok would not take. */
  static RpcDoor.Request request(String id, String title) {
    Titles.atMost(LONGEST_TITLE, GrokHarness.NAME, title);
    return new RpcDoor.Request(
        "_x.ai/session/rename", Json.object().put("sessionId", id).put("title", title));
  }
}
