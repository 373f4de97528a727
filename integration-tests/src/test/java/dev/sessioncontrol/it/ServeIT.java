package dev.sessioncontrol.it;

import static dev.sessioncontrol.testkit.HarnessFixture.Stored.ABSENT;
import static dev.sessioncontrol.testkit.HarnessFixture.Stored.ACTIVE;
import static dev.sessioncontrol.testkit.HarnessFixture.Stored.ARCHIVED;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.remote.RemoteSessionControl;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real Codex conversations, changed through the CLI jar's server. */
class ServeIT {
  private static final Path REPOSITORY = Path.of("..").toAbsolutePath().normalize();
  private static final Path CLIENT = REPOSITORY.resolve("examples/clients/archive.py");
  private static final String TOKEN = "made-up-token-0123456789";

  @TempDir Path folder;
  private RealCodex codex;

  @BeforeEach
  void install() throws IOException {
    codex = new RealCodex(folder, RealCodex.CURRENT);
  }

  @AfterEach
  void close() {
    codex.close();
  }

  static List<String> serve(Lab lab, String... options) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String jar = System.getProperty("cli.jar");
    return Stream.concat(
            Stream.of(java, "-XX:TieredStopAtLevel=1", "-Duser.home=" + lab.home, "-jar", jar),
            Stream.concat(Stream.of("--timeout", "90s", "serve"), Stream.of(options)))
        .toList();
  }

  @Test
  void theDocsShowTheClientThatIsRun() throws IOException {
    assertThat(Files.readAllLines(CLIENT)).hasSizeLessThanOrEqualTo(20);
    assertThat(Files.readString(REPOSITORY.resolve("docs/server.md")))
        .contains("```python\n" + Files.readString(CLIENT) + "```");
  }

  @Test
  void pythonArchivesOnTheSocketAndJavaDeletesOverHttp() throws Exception {
    SessionRef target = codex.create("target");
    SessionRef neighbour = codex.create("neighbour");
    Path socket = folder.resolve("s");
    Path console = folder.resolve("console");
    ProcessBuilder builder =
        codex.lab.process(serve(codex.lab, "--socket", socket.toString(), "--http", "127.0.0.1:0"));
    builder.environment().put("SESSION_CONTROL_TOKEN", TOKEN);
    Process server = builder.redirectErrorStream(true).redirectOutput(console.toFile()).start();
    try {
      Lab.await(
          "the server", () -> Files.readString(console).matches("(.*\n){2}") || !server.isAlive());
      List<String> announced = Files.readAllLines(console);
      assertThat(announced).hasSize(2).allMatch(line -> line.startsWith("Listening on "));

      assertThat(python(socket, target).succeeded().out())
          .contains("archive -- " + target.id(), "proof: ");
      assertThat(codex.stored(target)).isEqualTo(ARCHIVED);
      assertThat(codex.ownListing(true)).containsOnlyKeys(target);
      Lab.Run unknown = python(socket, codex.unknown());
      assertThat(unknown.exitCode()).isEqualTo(1);
      assertThat(unknown.err()).startsWith("NOT_FOUND, effect NONE: ");

      URI url = URI.create(announced.get(1).substring("Listening on ".length()));
      try (SessionControl remote = RemoteSessionControl.overHttp(url, TOKEN).build()) {
        assertThat(remote.transcript(neighbour).messages())
            .extracting(TranscriptMessage::text)
            .contains("neighbour");
        assertThat(remote.resumeCommand(neighbour).arguments()).contains(neighbour.id());
        assertThat(remote.delete(target).deleted()).isTrue();
      }
      assertThat(List.of(codex.stored(target), codex.stored(neighbour)))
          .containsExactly(ABSENT, ACTIVE);

      server.destroy();
      server.waitFor();
      assertThat(socket).doesNotExist();
      assertThat(Files.readAllLines(console)).isEqualTo(announced);
    } finally {
      Lab.stop(server);
    }
  }

  @Test
  void theCliListsAndArchivesThroughSshd() throws Exception {
    SessionRef target = codex.create("target");
    Lab desk = new Lab(Files.createDirectories(folder.resolve("desk")));
    try (RealSshd sshd = new RealSshd(codex.lab)) {
      List<Map<String, Object>> hosts =
          List.of(
              Map.of("name", "build", "command", sshd.serve("invited")),
              Map.of("name", "locked", "command", sshd.serve("stranger")));
      Lab.JSON.writeValue(
          Files.createDirectories(desk.home.resolve(".config/session-control"))
              .resolve("hosts.json")
              .toFile(),
          Map.of("version", 1, "hosts", hosts));

      JsonNode refused =
          desk.cli("--json", "archive", "codex", target.id(), "--host", "locked").json();
      assertThat(refused.at("/error/message").asText()).contains("Permission denied");
      assertThat(refused.at("/error/effect").asText()).isEqualTo("NONE");
      assertThat(codex.stored(target)).isEqualTo(ACTIVE);

      JsonNode listed = desk.cliJson("list", "--host", "build", "--harness", "codex");
      assertThat(listed.at("/sessions/0/id").asText()).isEqualTo(target.id());
      JsonNode outcome = desk.cliJson("archive", "codex", target.id(), "--host", "build");

      assertThat(outcome.at("/proof/source").asText()).isEqualTo("STORE");
      assertThat(codex.stored(target)).isEqualTo(ARCHIVED);
      assertThat(codex.ownListing(true)).containsOnlyKeys(target);
      Lab.await("the end of the logins", () -> sshd.logins().isEmpty());
    }
  }

  private Lab.Run python(Path socket, SessionRef ref) throws Exception {
    return codex.lab.run(
        Path.of("/usr/bin/env"),
        "python3",
        CLIENT.toString(),
        socket.toString(),
        "codex",
        ref.id());
  }
}
