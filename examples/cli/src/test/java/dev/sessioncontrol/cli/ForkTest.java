package dev.sessioncontrol.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ForkTest extends WithBackups {
  @BeforeEach
  void talk() {
    say(first, "one", "two");
    say(first, "three", "four");
  }

  @Test
  void aForkIsCutAndTitledAndItsOutcomeNamesIt() throws IOException {
    assertThat(run("fork", "codex", "first", "--up-to", "2", "--title", "Try again", "--json"))
        .isZero();
    JsonNode outcome = jsonLines().get(0);

    assertThat(outcome.at("/row/title").asText()).isEqualTo("Try again");
    assertThat(messages("codex", outcome.get("session").asText())).containsExactly("one", "two");
    assertThat(messages("codex", "first")).hasSize(4);
  }

  @Test
  void aHandOverIsPlannedAndMadeInTheOtherHarness() throws IOException {
    harnesses.add(InMemoryHarness.of(HarnessId.GOOSE));
    codex.addEntry(first, SessionEntry.builder(SessionEntry.Kind.TOOL_CALL, "ls").build());
    String folder = home.toString();

    assertThat(run("fork", "codex", "first", "--to", "goose")).isEqualTo(2);
    assertThat(err).contains("a --cwd that exists");
    assertThat(run("fork", "codex", "first", "--to", "goose", "--cwd", folder, "--dry-run"))
        .isZero();
    assertThat(out)
        .containsSubsequence("would fork codex first \"日本語 title\" into goose", "warning");
    assertThat(run("fork", "codex", "first", "--to", "goose", "--cwd", folder)).isZero();
    assertThat(out).startsWith("forked into goose ");

    run("list", "--harness", "goose", "--cwd", folder, "--json");
    assertThat(jsonLines().get(0).get("sessions")).hasSize(1);
    assertThat(messages("goose", jsonLines().get(0).at("/sessions/0/id").asText()))
        .containsExactly("one", "two", "three", "four");
  }
}
