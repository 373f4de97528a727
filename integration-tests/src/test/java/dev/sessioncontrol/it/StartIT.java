package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.acp.AcpAdapter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each real agent starts a conversation in a home that has none, and takes one turn in it. OpenClaw
 * does so in {@link OpenClawIT}, whose gateway runs already.
 */
class StartIT {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final String PROMPT = "-h \"é\" $HOME";

  @TempDir Path folder;

  private static void holds(HarnessId harness, Lab lab) throws Exception {
    try (SessionControl control = lab.control().timeout(PATIENCE).build()) {
      holds(control, harness, lab.project);
    }
  }

  /** The contract: the turn is answered, then listed and read under the id that we gave. */
  private static void holds(SessionControl control, HarnessId harness, Path project)
      throws Exception {
    SessionRef ref;
    String answer;
    try (LiveConnection connection = control.start(harness, project)) {
      ref = connection.ref();
      answer = connection.send(PROMPT, PATIENCE);
    }

    assertThat(control.stream(SessionQuery.builder().harnesses(harness).cwd(project).build()))
        .extracting(SessionRow::ref)
        .containsExactly(ref);
    assertThat(control.transcript(ref).messages())
        .extracting(TranscriptMessage::text)
        .containsExactly(answer, PROMPT);
  }

  /** OpenCode's adapter passes over its own servers when it asks who may run a turn. */
  private static void holdsAndGuardsItsTurn(RealOpenCode real) throws Exception {
    try (SessionControl control = real.lab.control().timeout(PATIENCE).build()) {
      holds(control, real.harness, real.lab.project);

      SessionRef ref;
      try (LiveConnection connection = control.start(real.harness, real.lab.project)) {
        ref = connection.ref();
        FutureTask<String> turn = new FutureTask<>(() -> connection.send("SLOW", PATIENCE));
        new Thread(turn).start();
        Lab.await(
            "the turn to be stored and under way",
            () ->
                turn.isDone()
                    || (real.model.slowStreamsStarted.get() > 0
                        && !control.transcript(ref).messages().isEmpty()));

        Lab.failure(Reason.IN_USE, Effect.NONE, () -> control.delete(ref));
      }
      assertThat(control.plan(SessionVerb.DELETE, SessionMutation.of(ref)).activity())
          .as("once the agent is closed")
          .isEqualTo(Activity.IDLE);
    }
  }

  @Test
  void cline() throws Exception {
    try (RealCline real = new RealCline(folder)) {
      real.lab.environment.putAll(
          Map.of("CLINE_PROVIDER", "openai-compatible", "CLINE_API_KEY", "made-up"));
      holds(HarnessId.CLINE, real.lab);
    }
  }

  @Test
  void codex() throws Exception {
    try (RealCodex real = new RealCodex(folder, RealCodex.CURRENT)) {
      holds(HarnessId.CODEX, real.lab);
    }
  }

  @Test
  void codexIsDeniedWhatItAsksForAndGoesOn() throws Exception {
    try (RealCodex real = new RealCodex(folder, RealCodex.CURRENT);
        SessionControl control = real.open();
        LiveConnection connection = control.start(HarnessId.CODEX, real.lab.project)) {
      assertThat(connection.send("ESCALATE", PATIENCE)).isEqualTo("ok");

      assertThat(ResponsesOutput.newest(real.model.requests.get(1)).path("output").toString())
          .contains("rejected by user");
    }
  }

  @Test
  void copilot() throws Exception {
    try (RealCopilot real = new RealCopilot(folder)) {
      holds(HarnessId.COPILOT, real.lab);
    }
  }

  @Test
  void gemini() throws Exception {
    try (RealGemini real = new RealGemini(folder)) {
      holds(HarnessId.GEMINI, real.lab);
    }
  }

  @Test
  void goose() throws Exception {
    try (RealGoose real = new RealGoose(folder)) {
      holds(HarnessId.GOOSE, real.lab);
    }
  }

  @Test
  void grok() throws Exception {
    try (RealGrok real = new RealGrok(folder)) {
      holds(HarnessId.GROK, real.lab);
    }
  }

  @Test
  void hermes() throws Exception {
    try (RealHermes real = new RealHermes(folder)) {
      holds(HarnessId.HERMES, real.lab);
    }
  }

  @Test
  void kilo() throws Exception {
    try (RealKilo real = new RealKilo(folder)) {
      holdsAndGuardsItsTurn(real);
    }
  }

  @Test
  void kimi() throws Exception {
    try (RealKimi real = new RealKimi(folder)) {
      holds(HarnessId.KIMI, real.lab);
    }
  }

  @Test
  void openCode() throws Exception {
    try (RealOpenCode real = new RealOpenCode(folder)) {
      holdsAndGuardsItsTurn(real);
    }
  }

  @Test
  void openCode2() throws Exception {
    try (RealOpenCode2 real = new RealOpenCode2(folder)) {
      holdsAndGuardsItsTurn(real);

      assertThat(real.lab.home.resolve(".local/state/opencode/service.json"))
          .as("the background service, which would take up unfinished turns")
          .doesNotExist();
    }
  }

  @Test
  void qwen() throws Exception {
    try (RealQwen real = new RealQwen(folder)) {
      holds(HarnessId.QWEN, real.lab);
    }
  }

  @Test
  void vibe() throws Exception {
    try (RealVibe real = new RealVibe(folder)) {
      holds(HarnessId.VIBE, real.lab);
    }
  }

  @Test
  void anAgentWithNoAdapterOfItsOwn() throws Exception {
    AcpAdapter adapter = AcpAdapter.of(GooseOverAcp.ID, List.of("goose", "acp")).withReading(true);
    try (RealGoose real = new RealGoose(folder);
        SessionControl control = real.open(adapter)) {
      holds(control, adapter.id(), real.lab.project);
    }
  }
}
