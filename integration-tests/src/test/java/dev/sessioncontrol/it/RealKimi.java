package dev.sessioncontrol.it;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.kimi.KimiAdapter;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/**
 * A real Kimi Code in a throw-away home, on the mock model. Each start of it is costly, so {@link
 * #create} and {@link #addTurn} copy what it wrote once for the JVM.
 */
final class RealKimi implements SafetyFixture {
  /** The files of a session with one turn. */
  private record Sample(String state, String head, String turn) {}

  private static final Pattern TIME = Pattern.compile("\"time\":\\d+");
  private static final AtomicLong LAST_TIME = new AtomicLong();
  private static Sample sample;

  final Lab lab;
  final Path program = Lab.installed("kimi-2.1.0/node_modules/.bin/kimi");
  final MockModel model = new MockModel();
  final Path home;
  private Process holder;
  private ServerSocket silentModel;

  RealKimi(Path folder) throws IOException {
    lab = new Lab(folder);
    lab.shareNodeCompileCache();
    home = lab.home.resolve(".kimi-code");
    lab.putFirstOnPath(Lab.installed("node-24.16.0/bin"));
    lab.putFirstOnPath(program.getParent());
    lab.environment.putAll(
        Map.of(
            "KIMI_MODEL_NAME", "mock",
            "KIMI_MODEL_API_KEY", "made-up",
            "KIMI_MODEL_PROVIDER_TYPE", "openai",
            "KIMI_MODEL_BASE_URL", model.url() + "/v1",
            "KIMI_DISABLE_TELEMETRY", "1",
            "KIMI_CODE_NO_AUTO_UPDATE", "1",
            "KIMI_CODE_MODEL_CATALOG_REFRESH_ON_START", "0"));
  }

  Path folder(SessionRef ref) {
    String hash = Sha256.of(lab.project.toString()).substring(0, 12);
    return home.resolve("sessions/wd_project_" + hash).resolve(ref.id());
  }

  Path log(SessionRef ref) {
    return folder(ref).resolve("agents/main/wire.jsonl");
  }

  @Override
  public SessionRef create(String title) throws Exception {
    return create(SessionRef.of(HarnessId.KIMI, "session_" + UUID.randomUUID()), title);
  }

  SessionRef create(SessionRef ref, String title) throws Exception {
    Sample made = sample(lab.home.resolveSibling("sample"));
    Files.createDirectories(log(ref).getParent());
    Files.writeString(
        log(ref),
        made.head().replaceAll("wd_project_\\w+", StoreFiles.name(folder(ref).getParent())));
    ObjectNode state = (ObjectNode) Lab.parse(made.state());
    state
        .put("id", ref.id())
        .put("title", title)
        .put("cwd", lab.project.toString())
        .put("createdAt", nextTime());
    ((ObjectNode) state.at("/agents/main")).put("homedir", log(ref).getParent().toString());
    Files.writeString(stateFile(ref), state.toString());
    addTurn(ref, "hello", "ok");
    return ref;
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws IOException {
    long time = nextTime();
    String turn =
        TIME.matcher(sample.turn())
            .replaceAll("\"time\":" + time)
            .replace("msg_", "msg_" + time)
            .replace("\"THE PROMPT\"", Lab.JSON.writeValueAsString(prompt))
            .replace("\"THE ANSWER\"", Lab.JSON.writeValueAsString(answer));
    Files.writeString(log(ref), turn, StandardOpenOption.APPEND);
    ObjectNode state = (ObjectNode) Lab.parse(Files.readString(stateFile(ref)));
    Files.writeString(
        stateFile(ref), state.put("updatedAt", time).put("lastPrompt", prompt).toString());
  }

  /** Resumes it in the project's folder, on a model that never answers. */
  @Override
  public void startUsing(SessionRef ref) throws Exception {
    silentModel = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    ProcessBuilder resume =
        lab.process(List.of(program.toString(), "--session", ref.id(), "-p", "take your time"));
    resume
        .environment()
        .put("KIMI_MODEL_BASE_URL", "http://127.0.0.1:" + silentModel.getLocalPort());
    holder =
        resume.redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
    Lab.await(
        "the turn to begin",
        () -> Files.readString(log(ref)).matches("(?s).*take your time.*llm\\.request.*"));
  }

  @Override
  public HarnessAdapter adapter() {
    return new KimiAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return lab.control().adapters(List.of(adapter)).build();
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(Map.of("KIMI_CODE_HOME", home.toString()));
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(HarnessId.KIMI, "session_" + new UUID(0, 0));
  }

  @Override
  public Stored stored(SessionRef ref) throws IOException {
    if (!Files.exists(log(ref)) || !Files.exists(stateFile(ref))) {
      return Files.exists(folder(ref)) ? Stored.TORN : Stored.ABSENT;
    }
    return Lab.parse(Files.readString(stateFile(ref))).path("archived").asBoolean()
        ? Stored.ARCHIVED
        : Stored.ACTIVE;
  }

  @Override
  public String fingerprint(SessionRef ref) {
    return StoreFiles.readSettings(stateFile(ref)) + StoreFiles.readSettings(log(ref));
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(home.resolve("sessions"), home.resolve("moved"));
    return true;
  }

  @Override
  public void breakStore() throws IOException {
    moveStoreAside();
    Files.writeString(home.resolve("sessions"), "not a folder");
  }

  /** No later release exists to write one. The sign that one would leave is tested on the fake. */
  @Override
  public boolean upgradeStore() {
    return false;
  }

  @Override
  public void close() throws IOException {
    if (holder != null) {
      Lab.stop(holder);
      silentModel.close();
    }
    model.close();
  }

  private Path stateFile(SessionRef ref) {
    return folder(ref).resolve("state.json");
  }

  /** Calls with the same time and counts would be taken for copies of one. */
  private static long nextTime() {
    return LAST_TIME.updateAndGet(last -> Math.max(last + 1, System.currentTimeMillis()));
  }

  private static synchronized Sample sample(Path scratch) throws Exception {
    if (sample == null) {
      try (RealKimi kimi = new RealKimi(scratch)) {
        kimi.model.chatAnswer = "THE ANSWER";
        kimi.lab.run(kimi.program, "-p", "THE PROMPT").succeeded();
        Path folder = StoreFiles.entries(kimi.folder(kimi.unknown()).getParent()).get(0);
        String log = Files.readString(folder.resolve("agents/main/wire.jsonl"));
        int turn = log.lastIndexOf('\n', log.indexOf("THE PROMPT")) + 1;
        sample =
            new Sample(
                Files.readString(folder.resolve("state.json")),
                log.substring(0, turn),
                log.substring(turn));
      }
    }
    return sample;
  }
}
