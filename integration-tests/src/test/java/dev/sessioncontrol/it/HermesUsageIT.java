package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.hermes.HermesAdapter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares the usage of a real Hermes with what the mock model handed out. */
class HermesUsageIT {
  /** The title is made as Hermes's background thread does it, but is waited for. */
  private static final String CHAT =
      """
      import time
      from agent.title_generator import auto_title_session
      from cli import HermesCLI
      from hermes_constants import get_hermes_home
      chat = HermesCLI(toolsets=["delegation"])
      chat.chat("SPLIT the work")
      give_up = time.time() + 120
      while chat._pending_input.empty() and time.time() < give_up:
          time.sleep(0.05)
          chat._drain_process_notifications("test")
      for prompt in [chat._pending_input.get_nowait(), "third", "fourth", "take this back"]:
          chat.chat(prompt)
      chat.undo_last(prefill=False)
      chat.process_command("/compress")
      chat.chat("fifth")
      config = get_hermes_home() / "config.yaml"
      untitled = config.read_text()
      config.write_text(untitled.replace("title_generation: {enabled: false}", ""))
      auto_title_session(db, chat.session_id, "name this", "ok")
      config.write_text(untitled)
      pathlib.Path(sys.argv[2]).write_text(chat.session_id)
      """;

  @Test
  void everyStoredCallCountsOnceThroughASubagentACompressionAForkAndARestore(@TempDir Path folder)
      throws Exception {
    try (RealHermes hermes = new RealHermes(folder)) {
      Ledger ledger = hermes.model.keepLedger();
      hermes.model.script.when(
          "SPLIT", Script.Reply.text("").calling("delegate_task", "{\"goal\":\"child task\"}"));
      Path id = folder.resolve("id");
      hermes.write(hermes.root, CHAT, id.toString());
      SessionRef source = RealHermes.ref(Files.readString(id));
      assertThat(hermes.sql("SELECT id FROM sessions")).as("a chain and a subagent").hasSize(3);
      assertThat(hermes.sql("SELECT task FROM session_model_usage")).contains("title_generation");

      // Hermes does not store the call of a compression that the user asks for.
      Predicate<JsonNode> stored = request -> isTurn(request) || holds(request, "name this");
      assertThat(ledger.total(stored.negate()).total()).isPositive();
      try (SessionControl control = hermes.withDashboard().adapters(new HermesAdapter()).build()) {
        assertThat(spent(control)).isEqualTo(Map.of(source, ledger.total(stored)));

        SessionRef fork = control.fork(source).ref();
        hermes.resume(control.resumeCommand(fork));
        Predicate<JsonNode> ofFork = request -> holds(request, "\"resumed\"");
        assertThat(spent(control))
            .isEqualTo(
                Map.of(
                    source, ledger.total(stored.and(ofFork.negate())), fork, ledger.total(ofFork)));

        SessionMutation trash = SessionMutation.builder(source).keepBackup(true).build();
        control.restore(control.mutate(SessionVerb.DELETE, trash).backup().orElseThrow());
        hermes.resume(control.resumeCommand(source));
        assertThat(Ledger.withoutZeroWrites(usage(control).total().tokens()))
            .as("all but the title, which the import drops")
            .isEqualTo(ledger.total(HermesUsageIT::isTurn));
      }
    }
  }

  private static boolean isTurn(JsonNode request) {
    return request.path("stream").asBoolean();
  }

  private static boolean holds(JsonNode request, String text) {
    return request.path("messages").toString().contains(text);
  }

  private static UsageReport usage(SessionControl control) {
    UsageReport report = control.usage(SessionQuery.builder().build(), UsageReport.By.CONVERSATION);
    assertThat(report.problems()).isEmpty();
    return report;
  }

  private static Map<SessionRef, TokenCounts> spent(SessionControl control) {
    return usage(control).groups().stream()
        .collect(
            Collectors.toMap(
                group -> group.row().orElseThrow().ref(),
                group -> Ledger.withoutZeroWrites(group.tokens())));
  }
}
