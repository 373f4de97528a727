package dev.sessioncontrol.it;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.pi.PiAdapter;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A real pi in a throw-away home, on the mock model. */
final class RealPi implements SafetyFixture {
  static final String VERSION = "1.10.0";
  static final String OLDER = "0.73.1";

  final Lab lab;
  final Path program;
  final MockModel model = new MockModel();
  private final Path sessions;

  RealPi(Path folder, String version) throws IOException {
    lab = new Lab(folder);
    program = Lab.installed("pi-" + version + "/node_modules/.bin/pi");
    lab.putFirstOnPath(Lab.installed("node-24.16.0/bin"));
    lab.putFirstOnPath(program.getParent());
    lab.environment.putAll(Map.of("PI_OFFLINE", "1", "PI_TELEMETRY", "0"));
    Path agent = Files.createDirectories(lab.home.resolve(".pi/agent"));
    sessions = agent.resolve("sessions");
    Files.writeString(
        agent.resolve("models.json"),
        """
        {"providers": {"mock": {"baseUrl": "%s/v1", "api": "openai-completions",
          "apiKey": "made-up", "models": [{"id": "mock",
          "cost": {"input": 1, "output": 4, "cacheRead": 0.5, "cacheWrite": 0}}]},
         "broken": {"baseUrl": "%<s/none", "api": "openai-completions",
          "apiKey": "made-up", "models": [{"id": "none"}]}}}
        """
            .formatted(model.url()));
  }

  /** Has pi run one turn in a new session, whose title is then the prompt. */
  @Override
  public SessionRef create(String prompt) throws Exception {
    return run("-p", prompt);
  }

  /** Runs pi to the end in a new session, and returns that. */
  SessionRef run(String... arguments) throws Exception {
    Stream<String> always = Stream.of("--mode", "json", "--model", "mock/mock");
    Lab.Run run =
        lab.run(program, Stream.concat(always, Stream.of(arguments)).toArray(String[]::new));
    return SessionRef.of(HarnessId.PI, run.succeeded().lines().get(0).path("id").asText());
  }

  /** Returns what pi's picker is given for each session. */
  JsonNode ownListing() throws Exception {
    return askSessionManager("listAll()", "");
  }

  /** Returns the records of the branch that pi would resume, oldest first. */
  JsonNode ownBranch(SessionRef ref) throws Exception {
    return askSessionManager(
        "open(process.argv[2]).getBranch()", file(ref).orElseThrow().toString());
  }

  private JsonNode askSessionManager(String call, String argument) throws Exception {
    Path dist = program.toRealPath().getParent();
    Path module =
        (dist.endsWith("bundle") ? dist.getParent() : dist).resolve("core/session-manager.js");
    String script =
        "const pi = await import(process.argv[1]);"
            + (" console.log(JSON.stringify(await pi.SessionManager." + call + "))");
    Path node = Lab.installed("node-24.16.0/bin/node");
    return lab.run(node, "--input-type=module", "-e", script, module.toString(), argument)
        .succeeded()
        .json();
  }

  Optional<Path> file(SessionRef ref) throws IOException {
    return LiveFolder.files(sessions).stream()
        .filter(file -> file.toString().endsWith(ref.id() + ".jsonl"))
        .findAny();
  }

  @Override
  public HarnessAdapter adapter() {
    return new PiAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return lab.control().adapters(List.of(adapter)).build();
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(Map.of("PI_CODING_AGENT_DIR", sessions.getParent().toString()));
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(sessions, sessions.resolveSibling("moved"));
    return true;
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(HarnessId.PI, "00000000-0000-7000-8000-000000000000");
  }

  @Override
  public Stored stored(SessionRef ref) throws IOException {
    return file(ref).isPresent() ? Stored.ACTIVE : Stored.ABSENT;
  }

  @Override
  public String fingerprint(SessionRef ref) throws IOException {
    return Files.readString(file(ref).orElseThrow());
  }

  @Override
  public void breakStore() throws IOException {
    moveStoreAside();
    Files.writeString(sessions, "not a folder");
  }

  @Override
  public boolean upgradeStore() throws IOException {
    for (Path file : LiveFolder.files(sessions)) {
      Files.writeString(
          file, Files.readString(file).replaceFirst("\"version\":3", "\"version\":4"));
    }
    return true;
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws Exception {
    model.chatAnswer = answer;
    lab.runLine(
            ShellWords.join(
                List.of(
                    program.toString(),
                    "--session",
                    file(ref).orElseThrow().toString(),
                    "-p",
                    prompt)))
        .succeeded();
  }

  @Override
  public void remove(SessionRef ref) throws IOException {
    Files.delete(file(ref).orElseThrow());
  }

  /** pi leaves no sign. */
  @Override
  public void startUsing(SessionRef ref) {}

  @Override
  public void close() {
    model.close();
  }
}
