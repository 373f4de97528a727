package dev.sessioncontrol.all;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.core.LocalSessionControl;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DiscoveryTest {
  @Test
  void everyAdapterIsDiscovered() {
    try (SessionControl control = LocalSessionControl.builder().environment(Map.of()).build()) {
      assertThat(control.harnesses())
          .extracting(info -> info.id().value())
          .containsExactlyInAnyOrder(
              "codex",
              "opencode",
              "hermes",
              "openclaw",
              "orchestrator",
              "supercode",
              "claude-code",
              "gemini",
              "pi",
              "goose",
              "grok",
              "copilot",
              "cline",
              "kilo",
              "qwen",
              "kimi",
              "vibe");
      assertThat(control.list(SessionQuery.builder().build()))
          .isEqualTo(SessionPage.builder().build());
    }
  }
}
