package dev.sessioncontrol.it;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.claudecode.ClaudeCodeAdapter;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A real Claude Code in a throw-away home, with its Agent SDK installed as a global package. */
public final class RealClaude implements SafetyFixture {
  public static final String VERSION = "2.1.358";

  public final Lab lab;
  public final Path projects;
  final Path program = installed("bin/claude");
  final MockAnthropic model = new MockAnthropic();
  private final List<Process> running = new ArrayList<>();

  public RealClaude(Path folder) throws IOException {
    lab = new Lab(folder);
    projects = lab.home.resolve(".claude/projects");
    lab.putFirstOnPath(program.getParent());
    lab.environment.putAll(
        Map.of(
            "ANTHROPIC_BASE_URL", model.url(),
            "ANTHROPIC_API_KEY", "made-up",
            "DISABLE_AUTOUPDATER", "1",
            "DISABLE_TELEMETRY", "1",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"));
  }

  static SessionRef ref(String id) {
    return SessionRef.of(HarnessId.CLAUDE_CODE, id);
  }

  /** Runs one turn in a folder, and returns the conversation that Claude Code says it was in. */
  SessionRef turn(Path cwd, String... arguments) throws IOException, InterruptedException {
    String line =
        ResumeCommand.builder(program.toString())
            .arguments(List.of(arguments))
            .cwd(Files.createDirectories(cwd).toString())
            .build()
            .toShellLine();
    return turn(line);
  }

  SessionRef turn(String shellLine) throws IOException, InterruptedException {
    Lab.Run run = lab.runLine(shellLine + " -p --output-format json").succeeded();
    return ref(run.json().path("session_id").asText());
  }

  /** Returns what the SDK's own {@code listSessions} says of each conversation. */
  Map<SessionRef, JsonNode> ownListing() throws IOException, InterruptedException {
    Map<SessionRef, JsonNode> rows = new HashMap<>();
    sdk("listSessions").forEach(row -> rows.put(ref(row.path("sessionId").asText()), row));
    return rows;
  }

  /** Returns what a function of the SDK gives. */
  JsonNode sdk(String function, Object... arguments) throws IOException, InterruptedException {
    String script =
        "const [path, name, given] = process.argv.slice(1); const sdk = await import(path);"
            + " console.log(JSON.stringify(await sdk[name](...JSON.parse(given))))";
    Path sdk = installed("lib/node_modules/@anthropic-ai/claude-agent-sdk/sdk.mjs");
    return lab.run(
            installed("bin/node"),
            "--input-type=module",
            "--eval",
            script,
            sdk.toString(),
            function,
            Lab.JSON.writeValueAsString(arguments))
        .succeeded()
        .json();
  }

  /** Returns the ids of a transcript's records, oldest first. */
  static List<String> recordIds(String transcript) {
    return transcript
        .lines()
        .map(Lab::parse)
        .filter(record -> record.has("parentUuid"))
        .map(record -> record.path("uuid").asText())
        .toList();
  }

  public Path transcript(SessionRef ref) throws IOException {
    return files(ref).stream()
        .filter(file -> file.endsWith(ref.id() + ".jsonl"))
        .findAny()
        .orElseThrow();
  }

  @Override
  public SessionControl open() {
    return lab.control().build();
  }

  @Override
  public HarnessAdapter adapter() {
    return new ClaudeCodeAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return lab.control().adapters(List.of(adapter)).build();
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(Map.of("CLAUDE_CONFIG_DIR", projects.getParent().toString()));
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(projects, projects.resolveSibling("moved"));
    return true;
  }

  @Override
  public SessionRef create(String title) throws IOException, InterruptedException {
    return turn(lab.project, title);
  }

  @Override
  public SessionRef unknown() {
    return ref("abcdef00-0000-4000-8000-000000000000");
  }

  @Override
  public Stored stored(SessionRef ref) throws IOException {
    List<Path> files = files(ref);
    if (files.stream().noneMatch(file -> file.endsWith(ref.id() + ".jsonl"))) {
      return files.isEmpty() ? Stored.ABSENT : Stored.TORN;
    }
    Path mark = transcript(ref).resolveSibling(ref.id()).resolve("archived.json");
    return Files.exists(mark) && Lab.parse(Files.readString(mark)).path("archived").asBoolean()
        ? Stored.ARCHIVED
        : Stored.ACTIVE;
  }

  @Override
  public String fingerprint(SessionRef ref) throws IOException {
    StringBuilder all = new StringBuilder();
    for (Path file : files(ref)) {
      all.append(file)
          .append(Files.isDirectory(file) ? 0 : Arrays.hashCode(Files.readAllBytes(file)));
    }
    return all.toString();
  }

  @Override
  public void breakStore() throws IOException {
    moveStoreAside();
    Files.writeString(projects, "not a folder");
  }

  @Override
  public boolean upgradeStore() {
    return false;
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws Exception {
    model.answer = answer;
    turn(lab.project, "--resume", ref.id(), prompt);
  }

  /** Leaves the files that Ctrl+T in {@code claude agents} does, whose service would outlive us. */
  @Override
  public void pin(SessionRef ref) throws IOException {
    String job = ref.id().substring(0, 8);
    Path jobs = projects.resolveSibling("jobs");
    Files.writeString(
        Files.createDirectories(jobs.resolve(job)).resolve("state.json"),
        Lab.JSON.writeValueAsString(Map.of("sessionId", ref.id(), "resumeSessionId", ref.id())));
    Files.writeString(jobs.resolve("pins.json"), Lab.JSON.writeValueAsString(List.of(job)));
  }

  @Override
  public void startUsing(SessionRef ref) throws Exception {
    hold(ref);
  }

  /** Starts a Claude Code that waits for a prompt, and returns once it has registered. */
  Process hold(SessionRef ref) throws Exception {
    Process process = stream(ProcessBuilder.Redirect.DISCARD, "--resume", ref.id());
    Path entry = registryEntry(process);
    Lab.await(
        "Claude Code to open the conversation",
        () -> Files.exists(entry) && Files.readString(entry).contains(ref.id()));
    return process;
  }

  /** Starts a Claude Code that takes prompts and requests as JSON lines. */
  Process stream(ProcessBuilder.Redirect output, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(program.toString()));
    String streaming = "-p --verbose --input-format stream-json --output-format stream-json";
    command.addAll(List.of(streaming.split(" ", -1)));
    command.addAll(List.of(arguments));
    Process process = lab.process(command).redirectErrorStream(true).redirectOutput(output).start();
    running.add(process);
    return process;
  }

  Path registryEntry(Process process) {
    return projects.resolveSibling("sessions/" + process.pid() + ".json");
  }

  @Override
  public void close() {
    running.forEach(Lab::stop);
    model.close();
  }

  private List<Path> files(SessionRef ref) throws IOException {
    return LiveFolder.entries(projects).stream()
        .filter(file -> file.toString().contains(ref.id()))
        .toList();
  }

  private static Path installed(String path) {
    return Lab.installed("claude-code-" + VERSION + "/" + path);
  }
}
