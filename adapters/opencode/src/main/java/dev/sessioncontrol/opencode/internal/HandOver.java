package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.opencodeclient.internal.Product;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** Turns another harness's messages into a session that OpenCode imports. */
final class HandOver {
  /** Both versions need a model on each answer, and none of theirs wrote these. */
  private static final String NO_MODEL = "handed-over";

  private static final String LETTERS =
      "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  private static final long LOW_48_BITS = (1L << 48) - 1;

  /**
   * A message of the new session.
   *
   * @param text empty for an answer that only ends the last turn
   * @param isNote whether it is ours, and only opens the first turn
   */
  private record Said(String id, boolean isPrompt, String text, long time, boolean isNote) {}

  private interface SaidVisitor {
    void accept(Said said) throws IOException;
  }

  private final SecureRandom random = new SecureRandom();
  private final long now = System.currentTimeMillis();
  private final ForkSource source;
  private final String agent;
  private final Path folder;
  private final String title;
  private final String id;

  /** Counts up to the present, as the ids that OpenCode makes later will go on to do. */
  private long tick;

  HandOver(Product product, ForkSource source, SessionMutation mutation) {
    this.agent = product.usualAgent();
    this.source = source;
    this.folder = mutation.cwd().orElseThrow();
    this.title = mutation.title().or(source.row()::title).orElse("From " + origin());
    this.id = newId("ses", ~(now << 12));
    this.tick = (now - source.messagesKept()) << 12;
  }

  String id() {
    return id;
  }

  Path folder() {
    return folder;
  }

  ObjectNode infoOfVersion1(Generation generation) {
    return info().put("slug", NO_MODEL).put("version", generation.testedVersion());
  }

  ObjectNode infoOfVersion2() {
    ObjectNode info = unspent(info()).put("projectID", "global");
    info.putObject("location").put("directory", folder.toString());
    return info;
  }

  /**
   * Returns the messages for the first engine.
   *
   * @param usualModel the one that the next turn is to have, if that is known
   */
  JsonArrays.Elements messagesOfVersion1(JsonNode usualModel) {
    JsonNode model = usualModel.isObject() ? usualModel : noModel("modelID");
    AtomicReference<String> prompt = new AtomicReference<>("");
    return visitor ->
        forEach(
            said -> {
              ObjectNode message = Json.object();
              ObjectNode info = header(said).put("sessionID", id).put("agent", agent);
              if (said.isPrompt()) {
                prompt.set(said.id());
                info.put("role", "user").set("model", model);
              } else {
                info.put("role", "assistant").put("parentID", prompt.get()).put("mode", agent);
                unspent(info).setAll(noModel("modelID"));
                info.putObject("path").put("cwd", folder.toString()).put("root", folder.toString());
              }
              message.set("info", info);
              ArrayNode parts = message.putArray("parts");
              if (!said.text().isEmpty()) {
                ObjectNode part = text(said).put("id", newId("prt", tick++));
                part.put("sessionID", id).put("messageID", said.id());
                parts.add(said.isNote() ? part.put("synthetic", true) : part);
              }
              visitor.accept(message);
            });
  }

  /** Version 2 marks the end of a turn on the session, and needs no empty answer for that. */
  JsonArrays.Elements messagesOfVersion2() {
    return visitor ->
        forEach(
            said -> {
              ObjectNode message = header(said);
              if (said.isPrompt()) {
                message.put("type", said.isNote() ? "synthetic" : "user").put("text", said.text());
              } else {
                message.put("type", "assistant").put("agent", agent).set("model", noModel("id"));
                message.putArray("content").add(text(said));
              }
              if (!said.text().isEmpty()) {
                visitor.accept(message);
              }
            });
  }

  /**
   * Visits whole turns: an answer needs a prompt before it, and a prompt with no answer is taken
   * for a turn that runs. Times order the messages, so they are made to rise, and to end before
   * now.
   */
  private void forEach(SaidVisitor visitor) throws IOException {
    long latest = now - source.messagesKept() - 2;
    Said last = null;
    try (Stream<SessionEntry> messages = source.messages()) {
      for (Iterator<SessionEntry> each = messages.iterator(); each.hasNext(); ) {
        SessionEntry entry = each.next();
        boolean isPrompt = entry.kind() == SessionEntry.Kind.USER;
        long own = Math.min(latest, entry.time().map(Instant::toEpochMilli).orElse(latest));
        long time = Math.max(own, last == null ? 2 : last.time() + 1);
        if (last == null && !isPrompt) {
          String note = "This conversation began in " + origin() + ".";
          visitor.accept(new Said(newId("msg", tick++), true, note, time - 1, true));
        }
        last = new Said(newId("msg", tick++), isPrompt, entry.text(), time, false);
        visitor.accept(last);
      }
    }
    if (last != null && last.isPrompt()) {
      visitor.accept(new Said(newId("msg", tick++), false, "", last.time() + 1, false));
    }
  }

  private String origin() {
    return source.row().ref().harness().toString();
  }

  private ObjectNode info() {
    ObjectNode info = Json.object().put("id", id).put("title", title);
    info.putObject("time").put("created", now).put("updated", now);
    return info;
  }

  private static ObjectNode header(Said said) {
    ObjectNode message = Json.object().put("id", said.id());
    ObjectNode time = message.putObject("time").put("created", said.time());
    if (!said.isPrompt()) {
      time.put("completed", said.time());
      message.put("finish", "stop");
    }
    return message;
  }

  private static ObjectNode text(Said said) {
    return Json.object().put("type", "text").put("text", said.text());
  }

  private static ObjectNode noModel(String idKey) {
    return Json.object().put("providerID", NO_MODEL).put(idKey, NO_MODEL);
  }

  private static ObjectNode unspent(ObjectNode holder) {
    ObjectNode tokens = holder.put("cost", 0).putObject("tokens");
    tokens.put("input", 0).put("output", 0).put("reasoning", 0);
    tokens.putObject("cache").put("read", 0).put("write", 0);
    return holder;
  }

  /** Returns an id of OpenCode's shape: 12 hex digits that order it, and 14 random characters. */
  private String newId(String prefix, long order) {
    StringBuilder made = new StringBuilder("%s_%012x".formatted(prefix, order & LOW_48_BITS));
    random.ints(14, 0, LETTERS.length()).forEach(i -> made.append(LETTERS.charAt(i)));
    return made.toString();
  }
}
