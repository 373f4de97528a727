package dev.sessioncontrol.openclaw.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One look at the conversations of one agent, in one of the formats that OpenClaw has had. */
abstract class AgentStore implements AutoCloseable {
  private final String agent;
  final Path file;

  AgentStore(String agent, Path file) {
    this.agent = agent;
    this.file = file;
  }

  /** Returns the entry under exactly this key. A damaged one is a missing node. */
  abstract Optional<JsonNode> entry(String key);

  /** Does as {@link SessionStore#linkedTo}, within this agent. */
  abstract List<StoredSession> linkedTo(String key);

  /** Adds the conversation's transcripts as parts that outlive this look. */
  abstract void addTranscripts(StoredSession session, PartCollector parts);

  /** Returns the content, which outlives this look. It reads nothing yet. */
  abstract StoredContent content(StoredSession session);

  abstract Optional<String> firstPrompt(StoredSession session, Deadline deadline);

  abstract void list(SessionQuery.State state, PageCollector page, Deadline deadline);

  @Override
  public void close() {}

  final Optional<StoredSession> find(SessionRef ref) {
    return entry(ref.id())
        .map(entry -> StoredSession.of(ref, entry).orElseThrow(() -> damaged(ref.id())));
  }

  /** Returns a transcript's name in a backup. A session id may hold any character. */
  static String partName(String sessionId) {
    return "transcripts/" + URLEncoder.encode(sessionId, UTF_8).replace("*", "%2A") + ".jsonl";
  }

  /** Gives an untitled conversation its first prompt for a title, if that can be read. */
  final StoredSession titled(StoredSession session, Deadline deadline) {
    List<String> prompts = new ArrayList<>();
    if (session.row().title().isEmpty()) {
      StoreErrors.orReport(
          () -> firstPrompt(session, deadline).ifPresent(prompts::add), unreadable -> {});
    }
    return prompts.isEmpty() ? session : session.withTitle(prompts.get(0));
  }

  /** Offers an entry to a page, or names it as a problem if it could not be found again. */
  final void offer(String key, JsonNode entry, PageCollector page, Deadline deadline) {
    StoredSession session = read(key, entry).orElse(null);
    if (session == null) {
      page.problem(damaged(key).getMessage());
    } else if (page.wants(SortKey.of(session.row()))) {
      page.offer(titled(session, deadline).row(), content(session));
    }
  }

  final Optional<StoredSession> read(String key, JsonNode entry) {
    return SessionKeys.parse(key, agent)
        .filter(ref -> SessionKeys.agentOf(ref).equals(agent))
        .flatMap(ref -> StoredSession.of(ref, entry));
  }

  private SessionControlException damaged(String key) {
    return StoreErrors.unreadable(
        file,
        "the entry " + Text.quoted(key) + " is damaged or misplaced. Run `openclaw doctor`",
        null);
  }
}
