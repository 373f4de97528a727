package dev.sessioncontrol.core;

import static dev.sessioncontrol.core.FakeHarness.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionVerb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartTest {
  @AutoClose
  private final SessionControl control = FakeHarness.builder(new FakeHarness(HarnessId.PI)).build();

  @TempDir Path folder;

  @Test
  void aHarnessWithNoAgentIsRefused() {
    assertThat(failure(Reason.NO_DOOR, Effect.NONE, () -> control.start(HarnessId.PI, folder)))
        .hasMessageStartingWith("pi has no agent");
  }

  @Test
  void theFolderMustBeOne() throws IOException {
    for (Path bad : List.of(folder.resolve("gone"), Files.createFile(folder.resolve("file")))) {
      assertThat(failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> control.start(HarnessId.PI, bad)))
          .hasMessageContaining("There is no folder");
    }
  }

  @Test
  void aRefusalOfNewOrResetPointsToStartOnlyWhereThatWorks() {
    for (String harness :
        "cline codex copilot gemini goose grok hermes kimi qwen vibe".split(" ", -1)) {
      assertThat(refusal(HarnessId.of(harness), SessionVerb.NEW)).contains("runtimes.start");
    }
    for (HarnessId harness : List.of(HarnessId.CODEX, HarnessId.KILO, HarnessId.OPENCODE)) {
      assertThat(refusal(harness, SessionVerb.RESET)).contains("runtimes.start");
    }
    for (HarnessId harness : List.of(HarnessId.CLAUDE_CODE, HarnessId.PI, HarnessId.SUPERCODE)) {
      assertThat(refusal(harness, SessionVerb.NEW)).doesNotContain("runtimes.start");
    }
  }

  private String refusal(HarnessId harness, SessionVerb verb) {
    return failure(Reason.NO_DOOR, Effect.NONE, () -> control.door(harness, verb)).getMessage();
  }
}
