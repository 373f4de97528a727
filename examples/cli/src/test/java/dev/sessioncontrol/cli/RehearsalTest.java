package dev.sessioncontrol.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.core.LocalSessionControl;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Nobody sees a rehearsal's output, so one that went stale would only make the tool slower. */
class RehearsalTest {
  @Test
  void everyCommandWorksAndEverySampleIsRead(@TempDir Path home) throws Exception {
    SampleStores.writeInto(home);
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    Terminal terminal = new Terminal(InputStream.nullInputStream(), said, said, UTF_8, false);

    for (List<String> command : Rehearsal.COMMANDS) {
      Cli cli = new Cli(terminal, Map.of("HOME", home.toString()), LocalSessionControl::builder);
      assertThat(cli.run(command.toArray(String[]::new))).as("%s: %s", command, said).isZero();
    }

    assertThat(said.toString(UTF_8))
        .contains("\"harness\":\"codex\"", "\"harness\":\"claude-code\"")
        .contains("\"harness\":\"opencode\"", "\"problems\":[]")
        .doesNotContain("warning:");
  }
}
