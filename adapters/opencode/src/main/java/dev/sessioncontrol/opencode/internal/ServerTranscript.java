package dev.sessioncontrol.opencode.internal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.opencodeclient.internal.OpenCodeRoutes;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.http.HttpReply;

/**
 * Reads messages through a server, newest first. Its cursors name a window, so a position is the
 * window's cursor and a message's id.
 */
record ServerTranscript(AdapterClient server, String session) implements ConversationReader {
  private static final int WINDOW = 20;

  @Override
  public void read(TranscriptCollector page, Deadline deadline) {
    String[] position = page.position().orElse(" ").split(" ", -1);
    if (position.length != 2) {
      throw TranscriptCollector.stalePosition();
    }
    String before = position[0];
    String awaited = position[1];
    JsonNode revert = server.read(OpenCodeRoutes.session(session), deadline).path("revert");
    HttpCall newest = OpenCodeRoutes.messages(session, WINDOW);
    do {
      HttpReply window =
          server
              .replyUnlessGone(
                  before.isEmpty() ? newest : newest.withQuery("before", before), deadline)
              .orElseThrow(TranscriptCollector::stalePosition);
      if (!window.json().isArray()) {
        throw server.notOpenCode();
      }
      for (int i = window.json().size() - 1; i >= 0; i--) {
        JsonNode message = window.json().path(i);
        JsonNode info = message.path("info");
        String id = info.path("id").asText();
        awaited = id.equals(awaited) ? "" : awaited;
        if (awaited.isEmpty()
            && ShownMessages.isShown(id, info, revert)
            && !ShownMessages.offer(info, text(message), before + " " + id, page)) {
          return;
        }
      }
      before = window.header("X-Next-Cursor").orElse("");
    } while (!before.isEmpty());
    if (!awaited.isEmpty()) {
      throw TranscriptCollector.stalePosition();
    }
  }

  private static String text(JsonNode message) {
    return message
        .path("parts")
        .valueStream()
        .filter(ShownMessages::isSpoken)
        .map(part -> part.path("text").asText())
        .collect(joining("\n"));
  }
}
