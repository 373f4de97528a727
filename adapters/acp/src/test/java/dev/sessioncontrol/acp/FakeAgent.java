package dev.sessioncontrol.acp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.DoorFault;
import dev.sessioncontrol.testkit.fixtures.FakeProgram;
import dev.sessioncontrol.testkit.fixtures.FakeProgramFixture;
import dev.sessioncontrol.testkit.fixtures.FakeRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * An agent whose store is in memory. It lists two conversations to a page, and deletes by prefix.
 */
final class FakeAgent implements FakeProgramFixture {
  static final HarnessId ID = HarnessId.of("fake");

  final Path home;
  final Map<String, ObjectNode> sessions = new ConcurrentSkipListMap<>();
  final List<JsonNode> requests = new CopyOnWriteArrayList<>();

  /** The lines that it writes before it answers a load. */
  final List<String> replay = new CopyOnWriteArrayList<>();

  volatile String greeting =
      """
      {"protocolVersion": 1, "agentInfo": {"name": "Fake", "version": "3.1"}, "agentCapabilities":
        {"loadSession": true, "sessionCapabilities": {"list": {}, "delete": {}, "close": {}}}}
      """;

  /** What it calls the next conversation that it is asked to start. */
  volatile String newId = "started";

  volatile Runnable afterDelete = () -> {};

  /** How long it takes to answer the handshake. */
  volatile Duration startUp = Duration.ZERO;

  /** If set, it answers a delete with this error, and deletes nothing. */
  volatile String refusalOfDelete;

  /** How many conversations it lists when it is asked for no folder. */
  volatile int mostListed = Integer.MAX_VALUE;

  private final FakeProgram program;
  private volatile boolean broken;
  private int made;

  FakeAgent(Path folder) throws IOException {
    home = Files.createDirectories(folder.resolve("home")).toRealPath();
    program =
        new FakeProgram(
            folder.resolve("agent"), "", run -> run.serve(line -> answer(run, Json.parse(line))));
  }

  private String answer(FakeRun run, JsonNode request) throws Exception {
    requests.add(request);
    JsonNode params = request.path("params");
    ObjectNode reply = Json.object().put("jsonrpc", "2.0").set("id", request.path("id"));
    switch (request.path("method").asText()) {
      case "initialize" -> {
        Thread.sleep(startUp.toMillis());
        reply.set("result", Json.parse(greeting));
      }
      case "session/list" ->
          reply.set(
              broken ? "error" : "result",
              broken ? Json.object().put("message", "no database") : page(params));
      case "session/delete" -> {
        if (refusalOfDelete != null) {
          reply.putObject("error").put("message", refusalOfDelete);
          break;
        }
        boolean unused = run.change(() -> delete(params.path("sessionId").asText()), () -> {});
        reply.putObject("result");
      }
      case "session/new" -> {
        item(add(newId, "new")).set("cwd", params.path("cwd"));
        reply.putObject("result").put("sessionId", newId);
      }
      case "session/prompt" ->
          reply.putObject("error").put("message", "bad key " + run.environment().get("KEY"));
      case "session/load" -> {
        for (String line : replay) {
          run.print(line);
        }
        reply.putObject("result");
      }
      default -> reply.putObject("result");
    }
    return Json.write(reply);
  }

  private void delete(String prefix) {
    sessions.keySet().removeIf(id -> id.startsWith(prefix));
    afterDelete.run();
  }

  private JsonNode page(JsonNode params) {
    List<ObjectNode> all =
        sessions.values().stream()
            .filter(item -> !params.has("cwd") || item.path("cwd").equals(params.path("cwd")))
            .limit(params.has("cwd") ? Integer.MAX_VALUE : mostListed)
            .toList();
    int from = params.path("cursor").asInt();
    ObjectNode page = Json.object();
    page.putArray("sessions").addAll(all.stream().skip(from).limit(2).toList());
    return page.put("nextCursor", from + 2 < all.size() ? String.valueOf(from + 2) : null);
  }

  SessionRef add(String id, String title) {
    sessions.put(
        id,
        Json.object()
            .put("sessionId", id)
            .put("cwd", "/work")
            .put("title", title)
            .put(
                "updatedAt", Instant.parse("2020-01-01T00:00:00Z").plusSeconds(made++).toString()));
    return SessionRef.of(ID, id);
  }

  ObjectNode item(SessionRef ref) {
    return requireNonNull(sessions.get(ref.id()));
  }

  List<JsonNode> sent(String method) {
    return requests.stream()
        .filter(request -> request.path("method").asText().equals(method))
        .map(request -> request.path("params"))
        .toList();
  }

  @Override
  public FakeProgram program() {
    return program;
  }

  /** A row is all that can be seen of a conversation, so there is no half of one. */
  @Override
  public Set<DoorFault> faults() {
    return EnumSet.complementOf(EnumSet.of(DoorFault.FAILS_HALFWAY));
  }

  @Override
  public AcpAdapter adapter() {
    return AcpAdapter.of(ID, List.of(program.path().toString(), "acp"));
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return LocalSessionControl.builder()
        .environment(Map.of("HOME", home.toString(), "PATH", "/usr/bin:/bin"))
        .adapters(adapter)
        .build();
  }

  @Override
  public SessionRef create(String title) {
    return add("s-" + made + "-x", title);
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(ID, "unknown");
  }

  @Override
  public Stored stored(SessionRef ref) {
    return sessions.containsKey(ref.id()) ? Stored.ACTIVE : Stored.ABSENT;
  }

  @Override
  public String fingerprint(SessionRef ref) {
    return String.valueOf(sessions.get(ref.id()));
  }

  /** The time stays, as when a turn ends in the second that the last one did. */
  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) {
    item(ref).withObjectProperty("_meta").put("messageCount", made++);
  }

  @Override
  public void startUsing(SessionRef ref) {}

  @Override
  public boolean moveStoreAside() {
    sessions.clear();
    return true;
  }

  @Override
  public boolean upgradeStore() {
    return false;
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of();
  }

  @Override
  public void breakStore() {
    broken = true;
  }
}
