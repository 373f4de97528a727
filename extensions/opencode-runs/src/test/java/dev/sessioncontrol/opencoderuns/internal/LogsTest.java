package dev.sessioncontrol.opencoderuns.internal;

import static dev.sessioncontrol.opencoderuns.internal.FakeOpenCode.await;
import static dev.sessioncontrol.opencoderuns.internal.FakeOpenCode.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.opencoderuns.OpenCodeRuns;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunSelector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class LogsTest {
  @AutoClose private FakeOpenCode fake;
  private OpenCodeRuns runs;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    fake = new FakeOpenCode(folder);
    runs = fake.open();
  }

  private List<String> logOf(Run run) {
    List<String> lines = new ArrayList<>();
    runs.readLog(RunSelector.of(run), lines::add);
    return lines;
  }

  @Test
  void twoRunsOfOneBranchHaveALogEach() {
    Run first = runs.start(fake.driven().build()).run();
    Run second = runs.start(fake.driven().forceNew(true).build()).run();
    assertThat(logOf(first)).containsExactly("output of ses_0");
    assertThat(logOf(second)).containsExactly("output of ses_1");
  }

  @Test
  void followingGivesWholeLinesUntilTheDriverHasEnded() throws Exception {
    Run run = runs.start(fake.driven().build()).run();
    Path log = run.logPath().orElseThrow();
    Files.writeString(log, "half ", StandardOpenOption.APPEND);
    List<String> lines = new CopyOnWriteArrayList<>();
    CompletableFuture<Void> following =
        CompletableFuture.runAsync(() -> runs.followLog(RunSelector.of(run), lines::add));
    await(() -> !lines.isEmpty());

    Files.writeString(log, "a \u001b[91mline\u001b[0m\nthe end", StandardOpenOption.APPEND);
    await(() -> lines.size() > 1);
    assertThat(following).isNotDone();
    runs.stop(RunSelector.of(run));
    following.get();

    assertThat(lines).containsExactly("output of ses_0", "half a line", "the end");
  }

  @Test
  @DisabledOnOs(
      value = OS.WINDOWS,
      disabledReason = "a log cannot be removed there while its driver runs")
  void aLogThatIsNotThereIsNeverAnEmptyOne() throws IOException {
    Run empty = runs.start(fake.empty().build()).run();
    assertThat(failure(Reason.NOT_FOUND, Effect.NONE, () -> logOf(empty)))
        .hasMessageContaining("no command");
    Run driven = runs.start(fake.driven().build()).run();
    Files.delete(driven.logPath().orElseThrow());
    failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> logOf(driven));
  }
}
