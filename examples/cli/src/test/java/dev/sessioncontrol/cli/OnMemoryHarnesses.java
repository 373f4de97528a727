package dev.sessioncontrol.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.condition.OS;

/** Runs the tool on harnesses that live in memory. */
abstract class OnMemoryHarnesses {
  /** A control character that a folder's name can hold. Windows allows none below the space. */
  static final String CONTROL = OS.WINDOWS.isCurrentOs() ? "\u007f" : "\u0007";

  final InMemoryHarness codex = InMemoryHarness.of(HarnessId.CODEX);
  final InMemoryHarness openClaw = InMemoryHarness.of(HarnessId.OPENCLAW);
  final List<HarnessAdapter> harnesses = new ArrayList<>(List.of(codex, openClaw));
  final SessionRef first = add(codex, "first", "日本語 title", Duration.ofDays(1));
  final SessionRef second =
      add(codex, "second", "plain \u001b[2J\u202e title", Duration.ofDays(40));

  /** What the user types. With null there is no terminal. */
  InputStream typed;

  final Map<String, String> environment = new HashMap<>();
  Charset charset = UTF_8;
  String out;
  String err;

  static SessionRef add(InMemoryHarness harness, String id, String title, Duration age) {
    return harness.add(
        SessionRow.builder(SessionRef.of(harness.id(), id), Instant.now().minus(age))
            .title(title)
            .cwd("/work/" + CONTROL + id)
            .build());
  }

  void type(String answer) {
    typed = new ByteArrayInputStream(answer.getBytes(UTF_8));
  }

  int run(String... args) {
    ByteArrayOutputStream stdout = new ByteArrayOutputStream();
    int exitCode = runInto(stdout, args);
    out = stdout.toString(UTF_8).replace(System.lineSeparator(), "\n");
    assertThat(out + err).doesNotContain("\tat ", "Exception");
    return exitCode;
  }

  int runInto(OutputStream stdout, String... args) {
    ByteArrayOutputStream stderr = new ByteArrayOutputStream();
    Terminal terminal =
        new Terminal(
            typed == null ? InputStream.nullInputStream() : typed,
            stdout,
            stderr,
            charset,
            typed != null);
    int exitCode =
        new Cli(terminal, environment, () -> LocalSessionControl.builder().adapters(harnesses))
            .run(args);
    err = stderr.toString(UTF_8).replace(System.lineSeparator(), "\n");
    return exitCode;
  }

  List<JsonNode> jsonLines() throws IOException {
    return new ObjectMapper().readerFor(JsonNode.class).<JsonNode>readValues(out).readAll();
  }
}
