package dev.sessioncontrol.opencode.internal;

import static dev.sessioncontrol.support.internal.store.ShortStrings.PREVIEW;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.opencode.internal.Engine.Undo;
import dev.sessioncontrol.opencodeclient.internal.AbstractOpenCodeClient;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.http.HttpReply;
import dev.sessioncontrol.support.internal.store.ShortStrings;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Reads a conversation through a server. Answers are parsed as they arrive, with long strings cut
 * short, and a message is fetched again by itself if a page wants all its text.
 */
final class ServerTranscript implements StoredConversation {
  private static final int WINDOW = 20;

  private record Fetched(String name, HttpReply reply) {}

  private final AbstractOpenCodeClient server;
  private final String session;
  private final List<Engine> engines;

  /** A window of long messages makes many pages, so each engine's latest is kept. */
  private final Map<Engine, Fetched> latest = new EnumMap<>(Engine.class);

  /** Reads a session of version 1. */
  ServerTranscript(AbstractOpenCodeClient server, String session) {
    this(server, session, List.of(Engine.CLASSIC, Engine.API));
  }

  private ServerTranscript(AbstractOpenCodeClient server, String session, List<Engine> engines) {
    this.server = server;
    this.session = session;
    this.engines = engines;
  }

  static ServerTranscript ofVersion2(AbstractOpenCodeClient server, String session) {
    return new ServerTranscript(server, session, List.of(Engine.VERSION_2));
  }

  @Override
  public void look(
      TranscriptCollector page, Deadline deadline, BiConsumer<List<MessageSource>, Undo> reading) {
    Routes first = new Routes(engines.get(0), page, deadline);
    JsonNode revert = first.read(MessageFields.KEYS, PREVIEW).path("revert");
    reading.accept(
        engines.stream().<MessageSource>map(engine -> new Routes(engine, page, deadline)).toList(),
        new Undo(Json.text(revert.path("messageID")), Json.text(revert.path("partID"))));
  }

  /** One engine's routes. A window is named by the server's cursor. */
  private final class Routes implements MessageSource {
    private final Engine engine;
    private final boolean isClassic;
    private final TranscriptCollector page;
    private final Deadline deadline;

    Routes(Engine engine, TranscriptCollector page, Deadline deadline) {
      this.engine = engine;
      this.isClassic = engine == Engine.CLASSIC;
      this.page = page;
      this.deadline = deadline;
    }

    @Override
    public Engine engine() {
      return engine;
    }

    /** Only the first engine is asked, to spare a search through all its messages. */
    @Override
    public Optional<Place> placeOf(String id) {
      HttpCall message = call(MessageFields.KEYS, PREVIEW, "message", id);
      return isClassic && server.readUnlessGone(message, deadline).isEmpty()
          ? Optional.empty()
          : Optional.of(new Place(NEWEST, id));
    }

    @Override
    public Window window(String name) {
      Window none = new Window(List.of(), null);
      if (engine == Engine.API && !server.hasApi(deadline)) {
        return none;
      }
      try {
        return windowOf(name, fetch(name));
      } catch (SessionControlException e) {
        // The second engine's route fails for a session whose folder is gone.
        if (engine != Engine.API || e.reason() != Reason.STORE_UNREADABLE || !name.equals(NEWEST)) {
          throw e;
        }
        page.passOver("any turns behind /api, which " + server.endpoint() + " fails to show");
        return none;
      }
    }

    /** The newest window has one message, so that no later one moves the bounds of the others. */
    private HttpReply fetch(String name) {
      Fetched kept = latest.get(engine);
      if (kept != null && kept.name().equals(name) && !name.equals(NEWEST)) {
        return kept.reply();
      }
      HttpCall messages = call(MessageFields.KEYS, PREVIEW, "message");
      HttpCall window =
          name.equals(NEWEST)
              ? messages.withQuery("limit", 1)
              : messages
                  .withQuery("limit", WINDOW)
                  .withQuery(isClassic ? "before" : "cursor", name);
      HttpReply reply =
          server.replyUnlessGone(window, deadline).orElseThrow(TranscriptCollector::stalePosition);
      latest.put(engine, new Fetched(name, reply));
      return reply;
    }

    /** The first engine answers oldest first, with its cursor in a header. */
    private Window windowOf(String name, HttpReply reply) {
      JsonNode all = unwrapped(reply.json());
      if (!all.isArray()) {
        throw server.notOpenCode();
      }
      List<Message> messages = new ArrayList<>();
      all.forEach(json -> messages.add(isClassic ? 0 : messages.size(), message(name, json)));
      return new Window(
          messages,
          isClassic
              ? reply.header("X-Next-Cursor").orElse(null)
              : Json.text(reply.json().at("/cursor/next")));
    }

    private Message message(String window, JsonNode preview) {
      JsonNode info = isClassic ? preview.path("info") : preview;
      String id = info.path("id").asText();
      return new Message(
          id,
          info.at("/time/created").asLong(),
          new Place(window, id),
          Long.MAX_VALUE,
          (keys, longest) -> longest <= PREVIEW ? preview : read(keys, longest, "message", id));
    }

    private JsonNode read(Json.KeyFilter keys, int longest, String... underSession) {
      return unwrapped(server.read(call(keys, longest, underSession), deadline));
    }

    private JsonNode unwrapped(JsonNode answer) {
      return isClassic ? answer : answer.path("data");
    }

    private HttpCall call(Json.KeyFilter keys, int longest, String... underSession) {
      Stream<String> ofSession =
          isClassic ? Stream.of("session", session) : Stream.of("api", "session", session);
      return HttpCall.of(
              "GET", Stream.concat(ofSession, Stream.of(underSession)).toArray(String[]::new))
          .withParser(answer -> ShortStrings.parse(answer, Long.MAX_VALUE, keys, longest));
    }
  }
}
