package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A user's own {@code opencode serve}, and a client for it that shares no code with the library.
 */
public final class OpenCodeClient implements AutoCloseable {
  static final String PASSWORD = "made-up pässword:1";

  private static final Pattern ANNOUNCEMENT = Pattern.compile("listening on (\\S+)\\s");

  final URI url;
  private final HarnessId harness;
  private final Process process;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  OpenCodeClient(RealOpenCode owner, List<String> serve, Map<String, String> moreVariables)
      throws Exception {
    harness = owner.harness;
    Lab lab = owner.lab;
    Path log = Files.createTempFile(lab.home, "serve", ".log");
    ProcessBuilder builder =
        lab.process(
            Stream.concat(serve.stream(), Stream.of("--hostname", "127.0.0.1", "--port", "0"))
                .toList());
    builder.environment().put(owner.variable("SERVER_PASSWORD"), PASSWORD);
    builder.environment().putAll(moreVariables);
    process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      Lab.await(
          harness + " serve",
          () -> !process.isAlive() || ANNOUNCEMENT.matcher(Files.readString(log)).find());
    } catch (Exception | AssertionError e) {
      Lab.stop(process);
      throw e;
    }
    String said = Files.readString(log);
    url =
        URI.create(
            ANNOUNCEMENT
                .matcher(said)
                .results()
                .findFirst()
                .orElseThrow(() -> new AssertionError(said))
                .group(1));
  }

  public JsonNode send(String method, String route, Path folder, Object body)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(url.resolve(route))
            .method(
                method,
                body == null
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofString(Lab.JSON.writeValueAsString(body)))
            .header("Content-Type", "application/json")
            .header(
                "Authorization",
                "Basic "
                    + Base64.getEncoder()
                        .encodeToString((harness + ":" + PASSWORD).getBytes(UTF_8)))
            .header(
                "x-" + harness + "-directory",
                URLEncoder.encode(folder.toString(), UTF_8).replace("+", "%20"))
            .build();
    HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode())
        .as("%s %s answered %s", method, route, response.body())
        .isBetween(200, 204);
    return Lab.parse(response.body());
  }

  public SessionRef create(Path folder, Map<String, String> fields)
      throws IOException, InterruptedException {
    return SessionRef.of(harness, send("POST", "/session", folder, fields).path("id").asText());
  }

  /** Sends a prompt by {@code message}, which waits for the reply, or by {@code prompt_async}. */
  void prompt(SessionRef session, Path folder, String route, String text)
      throws IOException, InterruptedException {
    send(
        "POST",
        "/session/" + session.id() + "/" + route,
        folder,
        Map.of("parts", List.of(Map.of("type", "text", "text", text))));
  }

  @Override
  public void close() {
    Lab.stop(process);
  }
}
