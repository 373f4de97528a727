package dev.sessioncontrol.vibe.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Has the server copy a session, and then name the copy. Vibe copies what the model is given and
 * not what it shows, so the two are compared before anything is sent.
 */
final class VibeFork extends AbstractAttempt<VibeHome> {
  private final AppServer.Doors doors;
  private final ForkSource source;
  private final Optional<String> title;
  private final ObjectNode request = Json.object();

  VibeFork(Change<VibeHome> change, AppServer.Doors doors, ForkSource source) {
    super(change);
    source.requireWholeTurns();
    this.doors = doors;
    this.source = source;
    this.title = change.mutation().title();
    request.put("sourceSessionId", change.id()).put("attach", false).put("historyLimit", 1);
    // Otherwise a scheduled prompt that is due would run in our server.
    request.putObject("agentConfig").put("headless", true);
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    StoredSession session = VibeHarness.require(home, source.row().ref());
    session.checkIsNoChild("fork");
    Activity activity = home.activity(change.id());
    // What the model is given is saved only between turns, and Vibe forks no session that is open.
    if (activity != Activity.BUSY) {
      int lastPrompt = lastPromptKept(session.generation(), deadline);
      if (source.messagesLeftOut() > 0) {
        // This names a message by its number in any session. The fork ends with that one's turn.
        request.put("entryId", "imported-" + lastPrompt);
      }
    }
    snapshot
        .add(session.observe().activity(activity).build())
        .notice(
            Notice.NOT_COPIED,
            "The fork shows only the messages, though its model is given the tool calls too. It"
                + " has no subagent's session.")
        .warning(
            "Vibe opens a fork to make it. That needs the model's key, starts the MCP servers and"
                + " loads the settings that the source has, and copies a worktree of Vibe's.");
  }

  /** Returns the number, from 1, of the fork's last message to the model in the user's name. */
  private int lastPromptKept(Generation generation, Deadline deadline) {
    List<Outline.Item> items =
        new ArrayList<>(
            Outline.items(
                Outline.of(generation.file(Generation.REMEMBERED)).at("/context/messages")));
    items.addAll(Projection.chunked(generation, Generation.REMEMBERED, deadline));
    int lastPrompt = 0;
    try (Stream<SessionEntry> messages = source.messages()) {
      Iterator<SessionEntry> wanted = messages.iterator();
      for (int at = 0; at < items.size(); at++) {
        deadline.check("comparing what a fork would have");
        JsonNode message = message(items.get(at));
        if (message.path("role").asText().equals("user")) {
          if (!wanted.hasNext() && source.messagesLeftOut() > 0) {
            break;
          }
          lastPrompt = at + 1;
        }
        for (SessionEntry given : HistoryItems.addMessage(message, new Entries(null)).toList()) {
          if (given.kind().isMessage()) {
            checkIsSame(wanted.hasNext() && wanted.next().text().equals(given.text()));
          }
        }
      }
      checkIsSame(!wanted.hasNext());
    }
    return lastPrompt;
  }

  private static JsonNode message(Outline.Item item) {
    JsonLines.Line range = item.range();
    if (range == null) {
      throw StoreErrors.unreadable(item.file(), "it is missing or damaged", null);
    }
    return JsonLines.read(
            item.file(), lines -> Json.parse(lines.bytes(range).readAllBytes(), HistoryItems.KEYS))
        .path("message");
  }

  private static void checkIsSame(boolean isSame) {
    if (!isSame) {
      throw SessionControlException.of(
          Reason.NO_DOOR,
          "Vibe forks what its model is given, and here that is not the conversation, as after a"
              + " compaction or a turn that was killed. Fork it in Vibe, or into another harness.");
    }
  }

  @Override
  protected Door door() {
    return doors.of(
        "session/fork " + Json.write(request) + (title.isEmpty() ? "" : ", then session/rename"),
        (server, halfway, deadline) -> {
          Receipt copied =
              server.change("session/fork", request, VibeFork::created, halfway, deadline);
          // An answer that named the source would have that one renamed.
          SessionRef fork =
              copied.created().filter(ref -> !ref.id().equals(change.id())).orElse(null);
          if (fork == null || title.isEmpty()) {
            return copied;
          }
          JsonNode naming = Json.object().put("sessionId", fork.id()).put("title", title.get());
          return server.change("session/rename", naming, halfway, deadline).creating(fork);
        });
  }

  private static Receipt created(JsonNode result) {
    String id = result.at("/state/session/id").asText();
    return Receipt.ok(StoredSession.LAYOUT.isId().test(id) ? StoredSession.ref(id) : null);
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    receipt
        .created()
        .flatMap(fork -> VibeHarness.find(home, fork.id()))
        .ifPresent(fork -> snapshot.add(fork.observe().build()));
  }
}
