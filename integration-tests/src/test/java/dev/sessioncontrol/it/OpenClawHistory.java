package dev.sessioncontrol.it;

import static dev.sessioncontrol.it.PiMessages.context;
import static dev.sessioncontrol.it.PiMessages.inFull;
import static dev.sessioncontrol.it.PiMessages.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionEntry.Kind;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.openclaw.OpenClawAdapter;
import dev.sessioncontrol.testkit.fixtures.Conversations;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Compares the entries of a conversation with the gateway's own {@code chat.history}. */
record OpenClawHistory(RealOpenClaw openClaw, SessionRef ref) {
  /**
   * Makes a conversation with tools, a rewind, an image, a note, a compaction, a silent reply, an
   * interrupted turn and a subagent.
   */
  static OpenClawHistory rich(RealOpenClaw openClaw) throws Exception {
    openClaw.model.script.when("be quiet", Script.Reply.text("NO_REPLY"));
    SessionRef ref = openClaw.create("main", "rich");
    OpenClawHistory rich = new OpenClawHistory(openClaw, ref);

    rich.useATool("Let me look.");
    openClaw.say(ref, "a wrong turn");
    openClaw.call(
        "sessions.rewind", Map.of("sessionKey", ref.id(), "entryId", rich.idOf("a wrong turn")));
    Object image = Map.of("type", "image", "mimeType", "image/png", "content", PiMessages.PICTURE);
    openClaw.say(ref, "see this", Map.of("attachments", List.of(image)));
    openClaw.call("chat.inject", Map.of("sessionKey", ref.id(), "message", "a note"));
    openClaw.call("sessions.compact", Map.of("key", ref.id()));
    openClaw.say(ref, "after the compaction");
    openClaw.say(ref, "be quiet");
    openClaw.interruptATurn(ref);
    rich.askAHelper();
    return rich;
  }

  /** Runs a turn that spawns a subagent, and waits for the answer to its report. */
  void askAHelper() throws Exception {
    openClaw
        .model
        .script
        .when("count the stars", Script.Reply.text("Seven."))
        .when("Seven.", Script.Reply.text("The helper saw seven."))
        .when(
            "ask a helper",
            Script.Reply.text("I ask.")
                .calling(
                    "tool_call",
                    "{\"id\":\"sessions_spawn\",\"args\":{\"task\":\"count the stars\"}}"));
    openClaw.say(ref, "ask a helper");
    RealOpenClaw.await("the helper's report", () -> own().toString().contains("saw seven"));
    openClaw.awaitIdle(ref);
  }

  /** Runs a turn with reasoning and a tool, whose result is "buy milk". */
  void useATool(String wordsBeforeTheCall) throws Exception {
    openClaw.model.script.when(
        "read the note",
        Script.Reply.text(wordsBeforeTheCall)
            .thinking("It is in a file.")
            .calling("exec", "{\"command\":\"echo buy milk\"}"));
    openClaw.say(ref, "read the note", Map.of("thinking", "low"));
  }

  JsonNode own() throws Exception {
    return openClaw
        .call("chat.history", Map.of("sessionKey", ref.id(), "limit", 200, "maxChars", 100_000))
        .path("messages");
  }

  String idOf(String prompt) throws Exception {
    return own()
        .valueStream()
        .filter(message -> text(message).equals(prompt))
        .findFirst()
        .orElseThrow()
        .at("/__openclaw/id")
        .asText();
  }

  List<SessionEntry> stored() {
    return Conversations.read(new OpenClawAdapter(), openClaw.lab.environment, ref);
  }

  /**
   * Checks both readings. The gateway gives no compaction's summary.
   *
   * @param hidden picks the entries of the state folder that the gateway does not show
   */
  void assertSameAsOwn(Predicate<SessionEntry> hidden) throws Exception {
    List<SessionEntry> expected = new ArrayList<>();
    JsonNode aside = null;
    for (JsonNode message : own()) {
      if (message.has("openclawStreamFallback")) {
        aside = message.at("/content/0");
        continue;
      }
      if (aside != null) {
        // The gateway takes the words before a call out of their message.
        ArrayNode content = (ArrayNode) message.path("content");
        content.insert(content.size() - 1, aside);
        aside = null;
      }
      expected.addAll(entries(message));
    }

    try (SessionControl control = openClaw.control(true);
        Stream<SessionEntry> entries = control.entries(ref)) {
      assertThat(inFull(entries.toList()))
          .as("%s through the gateway", ref)
          .containsExactlyElementsOf(inFull(expected));
    }
    List<SessionEntry> shown =
        stored().stream()
            .filter(hidden.negate())
            .map(e -> e.kind() == Kind.COMPACTION ? e.toBuilder().text("").build() : e)
            .toList();
    assertThat(inFull(shown))
        .as("%s in the state folder", ref)
        .containsExactlyElementsOf(inFull(expected));
  }

  private static List<SessionEntry> entries(JsonNode message) {
    if (message.at("/__openclaw/kind").asText().equals("compaction")) {
      return List.of(PiMessages.entry(message, Kind.COMPACTION, "").build());
    }
    if (message.path("customType").asText().startsWith("openclaw.nested-tool")) {
      return List.of(
          PiMessages.call(message, message.at("/content/0")),
          PiMessages.result(message, message.at("/content/1")));
    }
    boolean interrupted = message.has("openclawAbort");
    if (text(message).startsWith("[Subagent Context]")
        || (message.path("model").asText().equals("gateway-injected") && !interrupted)) {
      return List.of(context(message, text(message)));
    }
    List<SessionEntry> entries = new ArrayList<>(PiMessages.entries(message));
    if (interrupted) {
      entries.add(context(message, "Interrupted"));
    }
    message.at("/__openclaw/media").forEach(image -> entries.add(context(message, "[image]")));
    return entries;
  }
}
