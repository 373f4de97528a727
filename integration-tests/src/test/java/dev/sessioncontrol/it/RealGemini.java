package dev.sessioncontrol.it;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.ShellWords;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** The real Gemini CLI in a throw-away home, on a mock model, with retention as it ships: on. */
final class RealGemini implements AutoCloseable {
  static final String VERSION = "0.72.0";

  final Lab lab;
  final MockGeminiApi model = new MockGeminiApi();
  final Path installation = Lab.installed("gemini-" + VERSION);
  final Path chats;

  RealGemini(Path folder) throws IOException {
    lab = new Lab(folder);
    chats = lab.home.resolve(".gemini/tmp/project/chats");
    lab.putFirstOnPath(installation.resolve("node_modules/.bin"));
    lab.shareNodeCompileCache();
    lab.environment.putAll(
        Map.of(
            "GOOGLE_GEMINI_BASE_URL", model.url(),
            "GEMINI_API_KEY", "made-up",
            "GEMINI_MODEL", "gemini-2.5-flash",
            "GEMINI_CLI_TRUST_WORKSPACE", "true"));
    Files.writeString(
        Files.createDirectories(lab.home.resolve(".gemini")).resolve("settings.json"),
        """
        {"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
         "privacy": {"usageStatisticsEnabled": false},
         "security": {"auth": {"selectedType": "gemini-api-key"}}}
        """);
  }

  static SessionRef ref(String id) {
    return SessionRef.of(HarnessId.GEMINI, id);
  }

  Path program() {
    return installation.resolve("node_modules/.bin/gemini");
  }

  SessionRef converse(String id, String prompt) throws Exception {
    lab.run(program(), "--session-id", id, "-p", prompt).succeeded();
    return ref(id);
  }

  /** Copies the files of another home, as if its conversations had been held in this project. */
  void copyHomeOf(RealGemini other) throws IOException, NoSuchAlgorithmException {
    for (Map.Entry<Path, String> file : other.files().entrySet()) {
      Path copy = lab.home.resolve(other.lab.home.relativize(file.getKey()));
      Files.createDirectories(copy.getParent());
      Files.writeString(
          copy,
          file.getValue()
              .replace(other.lab.home.toString(), lab.home.toString())
              .replace(other.projectHash(), projectHash()));
    }
  }

  private String projectHash() throws NoSuchAlgorithmException {
    byte[] path = lab.project.toString().getBytes(StandardCharsets.UTF_8);
    return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(path));
  }

  /** Starts a command line of Gemini CLI's on a prompt that keeps it waiting. */
  Process startUnanswered(String shellLine) throws IOException {
    String line =
        shellLine + " -p " + ShellWords.quote(MockGeminiApi.NEVER_ANSWERED) + " < /dev/null";
    return lab.process(List.of("/bin/sh", "-c", line))
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .start();
  }

  /** Copies a real conversation under another id and age, which is quicker than holding one. */
  Path copy(String original, String id, Duration age) throws IOException {
    Instant time = Instant.now().minus(age);
    String text =
        Files.readString(file(original))
            .replace(original, id)
            .replaceAll("\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z", time.toString());
    Path copy =
        chats.resolve("session-" + time.toEpochMilli() + "-" + id.substring(0, 8) + ".jsonl");
    return Files.setLastModifiedTime(Files.writeString(copy, text), FileTime.from(time));
  }

  Path file(String id) throws IOException {
    for (Map.Entry<Path, String> file : files().entrySet()) {
      if (file.getKey().startsWith(chats) && file.getValue().contains(id)) {
        return file.getKey();
      }
    }
    throw new AssertionError("No file holds " + id);
  }

  /** Returns every file of Gemini CLI's, with its content. */
  Map<Path, String> files() throws IOException {
    return LiveFolder.contents(lab.home.resolve(".gemini"));
  }

  @Override
  public void close() {
    model.close();
  }
}
