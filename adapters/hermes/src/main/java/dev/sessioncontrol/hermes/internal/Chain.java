package dev.sessioncontrol.hermes.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns the rows of a conversation into sessions for Hermes's import, one at a time, oldest first.
 *
 * <p>The import makes every message live, and takes sessions only up to a size. So messages that a
 * compression has put away, and any others that do not fit, go into sessions of their own, which
 * are marked as compressed. That is how Hermes itself stores them when it does not compress in
 * place: they can be read, and the model is not given them.
 */
final class Chain {
  static final int MOST_BYTES = 5 * 1024 * 1024;
  static final int MOST_MESSAGES = 10_000;

  /** Hermes follows a chain no further. */
  static final int MOST_SESSIONS = 100;

  /** Where a session is ended if it can be. The rest is room for its own row. */
  private static final int FULL = 4 * 1024 * 1024;

  /** Gives a chain each segment in turn, with its messages. */
  interface Rows {
    void feed(Chain chain) throws IOException;
  }

  /** Takes a session with its {@code messages}. */
  interface Sink {
    void accept(ObjectNode session) throws IOException;
  }

  /** The conversation is more than the import takes. */
  static final class TooLarge extends IOException {
    private static final long serialVersionUID = 1L;

    TooLarge() {
      super(
          "Hermes's import takes up to 5 MiB and 10,000 messages since the last compression, no"
              + " larger message, and a chain of up to 100 sessions.");
    }
  }

  private final Sink sink;
  private ObjectNode segment = Json.object();
  private boolean isNewest;
  private final List<ObjectNode> messages = new ArrayList<>();
  private boolean areLive = true;
  private long bytes;
  private int sessions;
  private String previous = "";

  Chain(Sink sink) {
    this.sink = sink;
  }

  /** Starts a segment, given as the columns of its row. */
  void begin(ObjectNode columns, boolean isNewest) {
    this.segment = columns;
    this.isNewest = isNewest;
  }

  /**
   * Adds a message, given as the columns of its row.
   *
   * @param isLive false if a compression has put it away
   */
  void add(ObjectNode message, boolean isLive) throws IOException {
    message.remove(List.of("id", "session_id", "active", "compacted"));
    if (Json.parse(message.path("tool_calls").asText()) instanceof ArrayNode calls) {
      message.set("tool_calls", calls);
    }
    long size = sizeOf(message) + 1;
    boolean isFull = bytes + size > FULL || messages.size() == MOST_MESSAGES;
    if (!messages.isEmpty() && (isLive != areLive || (isFull && !(isLive && isNewest)))) {
      give(earlier());
    }
    messages.add(message);
    areLive = isLive;
    bytes += size;
    if (bytes > MOST_BYTES || messages.size() > MOST_MESSAGES) {
      throw new TooLarge();
    }
  }

  void end() throws IOException {
    if (!messages.isEmpty() && !areLive) {
      give(earlier());
    }
    give(segment.deepCopy());
  }

  /** Its id follows from its place, so that a repeat finds it, and is new for another segment. */
  private ObjectNode earlier() {
    ObjectNode earlier =
        segment
            .deepCopy()
            .retain("source", "model", "model_config", "cwd", "parent_session_id", "archived");
    String place = segment.path("id").asText() + " " + previous;
    earlier.put("id", "earlier_" + Sha256.of(place).substring(0, 16));
    earlier.set("started_at", segment.get("started_at"));
    earlier.set("ended_at", segment.get("started_at"));
    return earlier.put("end_reason", "compression");
  }

  private void give(ObjectNode session) throws IOException {
    if (!(Json.parse(session.path("model_config").asText()) instanceof ObjectNode config)) {
      session.remove("model_config");
    } else if (sessions > 0 && Segment.Origin.unmark(config)) {
      session.put("model_config", Json.write(config));
    }
    if (sessions > 0) {
      session.put("parent_session_id", previous);
    }
    // Hermes takes no tool's session for a continuation, and hides a chain by its first.
    if (sessions > 0 && session.path("source").asText().equals("tool")) {
      session.put("source", "cli");
    }
    ArrayNode stored = session.putArray("messages");
    if (++sessions > MOST_SESSIONS || sizeOf(session) + bytes > MOST_BYTES) {
      throw new TooLarge();
    }
    stored.addAll(messages);
    messages.clear();
    bytes = 0;
    previous = session.path("id").asText();
    sink.accept(session);
  }

  private static long sizeOf(JsonNode json) {
    return Text.utf8Length(Json.write(json));
  }
}
