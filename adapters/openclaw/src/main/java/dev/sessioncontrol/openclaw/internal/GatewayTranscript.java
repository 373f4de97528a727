package dev.sessioncontrol.openclaw.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.internal.Omissions;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.Entries;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/** Pages backwards through the history that a gateway shows, whose entries it numbers from 1. */
record GatewayTranscript(Gateway gateway, StoredSession session) {
  private static final int ENTRIES_PER_CALL = 50;
  private static final int MOST_CHARACTERS = 2_000_000;
  static final String ADVICE = "Read the transcript on its machine, with no baseUrl.";

  /**
   * How a walk through the history ended.
   *
   * @param unseen how many entries it was not shown. The gateway counts those that it hides too
   */
  record Walk(Optional<List<JsonNode>> stoppedAt, int unseen) {}

  void read(TranscriptCollector page, Deadline deadline) {
    GatewayHistory history = new GatewayHistory(gateway, session);
    Optional<String> start = session.start(page, "\\d{1,9} .*");
    int newest =
        start.map(place -> Integer.valueOf(place.split(" ", 2)[0])).orElse(Integer.MAX_VALUE);
    // Offsets count from the newest entry. A running turn can only make an answer start too late.
    int offset =
        start.isEmpty()
            ? 0
            : Math.max(0, history.read(0, 1, deadline).path("totalMessages").asInt() - newest);
    boolean started = start.isEmpty();
    while (true) {
      JsonNode answer = history.read(offset, ENTRIES_PER_CALL, deadline);
      for (List<JsonNode> parts : entries(answer).tailMap(newest, true).values()) {
        if (!started && !start.equals(Optional.of(place(parts.get(0))))) {
          throw TranscriptCollector.stalePosition();
        }
        started = true;
        if (!offer(parts, page, deadline)) {
          return;
        }
        newest = number(parts.get(0)) - 1;
      }
      if (!answer.path("hasMore").asBoolean()) {
        break;
      }
      offset = Math.max(offset + 1, answer.path("nextOffset").asInt());
    }
    if (!started) {
      throw TranscriptCollector.stalePosition();
    }
  }

  /**
   * Returns the id of the message that begins with a prompt, counting those from the newest as 1.
   * There is none if that prompt is a later part of its message.
   */
  Optional<String> idOfPromptFromEnd(int wanted, Deadline deadline) {
    AtomicLong prompts = new AtomicLong();
    return walkBack(parts -> prompts.addAndGet(promptsIn(parts)) >= wanted, deadline)
        .stoppedAt()
        .filter(parts -> prompts.get() == wanted)
        .map(parts -> Json.text(parts.get(0).at("/__openclaw/id")));
  }

  /** Shows a test the messages of each entry, newest first, until it passes. */
  Walk walkBack(Predicate<List<JsonNode>> stops, Deadline deadline) {
    GatewayHistory history = new GatewayHistory(gateway, session);
    JsonNode answer = history.read(0, ENTRIES_PER_CALL, deadline);
    int unseen = answer.path("totalMessages").asInt();
    int newest = Integer.MAX_VALUE;
    int offset = 0;
    while (true) {
      for (List<JsonNode> parts : entries(answer).tailMap(newest, true).values()) {
        unseen--;
        if (stops.test(parts)) {
          return new Walk(Optional.of(parts), unseen);
        }
        newest = number(parts.get(0)) - 1;
      }
      if (!answer.path("hasMore").asBoolean()) {
        return new Walk(Optional.empty(), unseen);
      }
      offset = Math.max(offset + 1, answer.path("nextOffset").asInt());
      answer = history.read(offset, ENTRIES_PER_CALL, deadline);
    }
  }

  private static long promptsIn(List<JsonNode> parts) {
    return Messages.MEANING.of(GatewayEvents.of(parts)).stream()
        .filter(entry -> entry.kind() == SessionEntry.Kind.USER)
        .count();
  }

  /** Returns the entries newest first. The gateway may show one as several messages. */
  private NavigableMap<Integer, List<JsonNode>> entries(JsonNode answer) {
    NavigableMap<Integer, List<JsonNode>> entries = new TreeMap<>(Comparator.reverseOrder());
    for (JsonNode message : answer.path("messages")) {
      if (number(message) <= 0) {
        throw unreadable("does not number the messages of this conversation");
      }
      entries.computeIfAbsent(number(message), unused -> new ArrayList<>()).add(message);
    }
    return entries;
  }

  private boolean offer(List<JsonNode> parts, TranscriptCollector page, Deadline deadline) {
    List<SessionEntry> entries = Messages.MEANING.of(GatewayEvents.of(parts));
    if (!page.isFull()
        && parts.stream().anyMatch(GatewayTranscript::isCut)
        && entries.stream().map(SessionEntry::kind).anyMatch(page::wants)) {
      List<JsonNode> longer = parts.stream().map(part -> whole(part, deadline)).toList();
      entries = Messages.MEANING.of(GatewayEvents.of(longer));
      if (longer.stream().anyMatch(GatewayTranscript::isCut)) {
        entries = markedAsCut(entries, page);
      }
    }
    return page.offer(entries, session.position(place(parts.get(0))));
  }

  /** Returns as much of a message as the gateway gives. It has no call for an aside on its own. */
  private JsonNode whole(JsonNode shown, Deadline deadline) {
    if (!isCut(shown) || shown.has("openclawStreamFallback")) {
      return shown;
    }
    ObjectNode params =
        SessionKeys.params("sessionKey", session.ref())
            .put("messageId", shown.at("/__openclaw/id").asText())
            .put("maxChars", MOST_CHARACTERS);
    JsonNode message =
        gateway.read(new GatewayCall("chat.message.get", params), deadline).path("message");
    return message.isObject() ? message : shown;
  }

  /** Marks the longest entry, as the gateway does not say which. A transcript has no such mark. */
  private List<SessionEntry> markedAsCut(List<SessionEntry> entries, TranscriptCollector page) {
    if (!page.wants(SessionEntry.Kind.CONTEXT)) {
      throw unreadable("gives only the start of a long message");
    }
    int longest = entries.stream().mapToInt(entry -> entry.text().length()).max().orElse(0);
    return entries.stream()
        .map(
            entry ->
                entry.text().length() < longest
                    ? entry
                    : Omissions.cut(entry, entry.text(), "The gateway gives no more. " + ADVICE))
        .toList();
  }

  private SessionControlException unreadable(String because) {
    return gateway.address().failure(Reason.STORE_UNREADABLE, because + ". " + ADVICE);
  }

  /** Older gateways say so only in the text. */
  private static boolean isCut(JsonNode message) {
    return message.at("/__openclaw/truncated").asBoolean()
        || (!message.at("/__openclaw").has("transcriptPosition")
            && Entries.textOf(message.path("content")).endsWith("\n...(truncated)..."));
  }

  private static int number(JsonNode message) {
    return message.at("/__openclaw/seq").asInt();
  }

  private static String place(JsonNode message) {
    return number(message) + " " + message.at("/__openclaw/id").asText();
  }
}
