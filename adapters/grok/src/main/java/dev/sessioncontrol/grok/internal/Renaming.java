package dev.sessioncontrol.grok.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.support.internal.Json;

/** The request that gives a session a title. */
final class Renaming {
  static final String METHOD = "_x.ai/session/rename";

  private static final int LONGEST_TITLE = 100;

  private Renaming() {}

  /** Returns its parameters, and refuses a title that Grok would not take. */
  static ObjectNode request(String id, String title) {
    Checks.require(
        title.codePointCount(0, title.length()) <= LONGEST_TITLE,
        "Grok takes a title of at most " + LONGEST_TITLE + " characters.");
    return Json.object().put("sessionId", id).put("title", title);
  }
}
