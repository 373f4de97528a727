package dev.sessioncontrol.cli;

import static dev.sessioncontrol.SessionEntry.Kind.ASSISTANT;
import static dev.sessioncontrol.SessionEntry.Kind.CONTEXT;
import static dev.sessioncontrol.SessionEntry.Kind.TOOL_CALL;
import static dev.sessioncontrol.SessionEntry.Kind.TOOL_RESULT;
import static dev.sessioncontrol.SessionEntry.Kind.USER;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.internal.Omissions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WholeConversationTest extends OnMemoryHarnesses {
  @BeforeEach
  void talk() {
    IntStream.range(0, 60)
        .forEach(n -> codex.addEntry(first, SessionEntry.builder(USER, "m" + n).build()));
    Stream.of(
            SessionEntry.builder(CONTEXT, "injected").build(),
            SessionEntry.builder(TOOL_CALL, "{}").tool("bash").callId("1").build(),
            Omissions.passedOver("a torn line"),
            SessionEntry.builder(TOOL_RESULT, "out\u001b[2J").callId("1").build(),
            SessionEntry.builder(ASSISTANT, "done").build())
        .forEach(entry -> codex.addEntry(first, entry));
  }

  @Test
  void showAllPrintsEveryMessageAndWarnsOfWhatIsMissing() {
    assertThat(run("show", "codex", "first", "--all")).isZero();
    assertThat(out)
        .startsWith("user\n  m0\n\nuser\n  m1\n")
        .endsWith("  m59\n\nassistant\n  done\n")
        .doesNotContain("injected");
    assertThat(err).isEqualTo("warning: Passed over a torn line.\n");

    assertThat(run("show", "codex", "first")).isZero();
    assertThat(err).contains("warning: Passed over a torn line.");
  }

  @Test
  void toolsAreShownAmongTheNewest() {
    assertThat(run("show", "codex", "first", "--tools", "--limit", "4")).isZero();
    assertThat(out)
        .isEqualTo("tool call  bash\n  {}\n\ntool result  bash\n  out [2J\n\nassistant\n  done\n");
    assertThat(err).contains("Use --all");
  }

  @Test
  void asJsonAllIsOnePageNewestFirst() throws IOException {
    assertThat(run("show", "codex", "first", "--all", "--tools", "--json")).isZero();
    assertThat(jsonLines()).hasSize(1);
    JsonNode page = jsonLines().get(0);

    assertThat(page.findValuesAsText("text"))
        .hasSize(63)
        .startsWith("done", "out\u001b[2J", "{}", "m59")
        .endsWith("m0");
    assertThat(page.findValuesAsText("role"))
        .startsWith("assistant", "tool_result", "tool_call", "user");
    assertThat(page.at("/notices/0/code").asText()).isEqualTo("unreadable");
  }

  @Test
  void anExportsFormatFollowsTheOptionsAndThenTheFilesName(@TempDir Path folder)
      throws IOException {
    assertThat(run("export", "codex", "first")).isZero();
    assertThat(out).startsWith("# 日本語 title\n");
    assertThat(err).contains("a torn line");
    assertThat(run("export", "codex", "first", "--json")).isZero();
    assertThat(jsonLines()).hasSize(66);

    Path file = folder.resolve("chat.HTML");
    assertThat(run("export", "codex", "first", "--output", file.toString())).isZero();
    assertThat(Files.readString(file)).startsWith("<!DOCTYPE html>");
    assertThat(out).isEmpty();
  }

  @Test
  void whatCannotBeDoneIsNamed(@TempDir Path folder) {
    assertThat(run("export", "codex", "first", "--format", "pdf")).isEqualTo(2);
    assertThat(run("export", "codex", "first", "--format", "html", "--json")).isEqualTo(2);
    assertThat(run("show", "codex", "first", "--all", "--limit", "3")).isEqualTo(2);
    assertThat(run("export", "codex", "absent", "-o", folder.resolve("a.md").toString()))
        .isEqualTo(2);
    assertThat(run("export", "codex", "first", "-o", folder.resolve("no/a.md").toString())).isOne();
    assertThat(err).contains(Path.of("no/a.md").toString(), "folder is not there");
    assertThat(folder).isEmptyDirectory();
  }
}
