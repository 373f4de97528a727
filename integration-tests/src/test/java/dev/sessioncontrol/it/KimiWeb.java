package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.http.Endpoint;
import dev.sessioncontrol.support.internal.http.Http;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.testkit.fixtures.FakeRun;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A {@code kimi web} that the user runs, and what its page would send it. */
final class KimiWeb implements AutoCloseable {
  private static final Pattern ANNOUNCEMENT =
      Pattern.compile("(http://127\\.0\\.0\\.1:\\d+)/#token=(\\S+)\\s");

  final Process process;
  private final RealKimi kimi;
  private final Http http = new Http();
  private final Path output;

  KimiWeb(RealKimi kimi) throws IOException {
    this.kimi = kimi;
    output = Files.createTempFile(kimi.lab.home.resolveSibling("tmp"), "web", null);
    process =
        kimi.lab
            .process(
                List.of(
                    kimi.program.toString(),
                    "web",
                    "--no-open",
                    "--port",
                    "0",
                    "--log-level",
                    "fatal"))
            .directory(kimi.lab.home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
  }

  JsonNode get(String route) throws Exception {
    return send(call("GET", route).withQuery("page_size", 100));
  }

  JsonNode post(String route, Map<String, Object> body) throws Exception {
    return send(call("POST", route).withBody(Lab.JSON.valueToTree(body)));
  }

  SessionRef start() throws Exception {
    JsonNode session = post("", Map.of("metadata", Map.of("cwd", kimi.lab.project.toString())));
    return SessionRef.of(HarnessId.KIMI, session.path("id").asText());
  }

  void begin(SessionRef ref, String prompt) throws Exception {
    post(
        "/" + ref.id() + "/prompts",
        Map.of(
            "content",
            List.of(Map.of("type", "text", "text", prompt)),
            "permission_mode",
            "yolo",
            "model",
            "__kimi_env_model__"));
  }

  void say(SessionRef ref, String prompt) throws Exception {
    awaitRecord(ref, "prompt.completed", () -> begin(ref, prompt));
  }

  /** Does something, and waits until the log has one more record of a type. */
  void awaitRecord(SessionRef ref, String type, FakeRun.Step step) throws Exception {
    Callable<Long> count =
        () ->
            StoreFiles.readSettings(kimi.log(ref))
                .lines()
                .filter(line -> line.contains("\"" + type + "\""))
                .count();
    long before = count.call();
    step.take();
    Lab.await(type, () -> count.call() > before);
  }

  @Override
  public void close() {
    Lab.stop(process);
    http.close();
  }

  private static HttpCall call(String method, String route) {
    return HttpCall.of(method, ("api/v1/sessions" + route).split("/", -1));
  }

  private JsonNode send(HttpCall call) throws Exception {
    Lab.await("kimi web to start", () -> ANNOUNCEMENT.matcher(Files.readString(output)).find());
    MatchResult found =
        ANNOUNCEMENT.matcher(Files.readString(output)).results().findFirst().orElseThrow();
    Endpoint endpoint =
        new Endpoint(URI.create(found.group(1)), Credentials.bearer(found.group(2)));
    JsonNode answer = http.send(endpoint, call, Deadline.after(Duration.ofSeconds(90))).json();
    assertThat(answer.path("code").asText()).as("code of %s", answer).isEqualTo("0");
    return answer.path("data");
  }
}
