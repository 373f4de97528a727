package dev.sessioncontrol.it;

import static dev.sessioncontrol.it.Lab.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The verbs against real Kilo, and what it does that OpenCode does not. */
class KiloIT extends OpenCodeVerbs {
  @Override
  RealOpenCode install(Path folder) throws IOException {
    return new RealKilo(folder);
  }

  @Test
  void copiesCountOnceAndCarryOnWithTheirHistory() throws Exception {
    Ledger ledger = openCode.model.keepLedger();

    SessionRef fork = OpenCodeUsage.assertCountsAfterAForkAndARestore(openCode, ledger);

    for (String prompt : List.of(OpenCodeUsage.IN_THE_FORK, "carry on")) {
      assertThat(ledger.lines())
          .map(line -> line.request().path("messages").toString())
          .filteredOn(messages -> messages.contains(prompt))
          .as("the compaction, which a new session would lack")
          .anyMatch(messages -> messages.contains("all that was done"));
    }
    assertThat(
            Lab.sql(openCode.database(), "SELECT id FROM session WHERE parent_id = ?", fork.id()))
        .as("the copy of the subagent")
        .hasSize(1);
  }

  @Test
  void anotherHarnesssConversationCarriesOn() throws Exception {
    InMemoryHarness other = InMemoryHarness.of(HarnessId.of("other"));
    SessionRef source = other.add("from afar");
    other.addEntry(source, SessionEntry.builder(SessionEntry.Kind.USER, "asked afar").build());
    other.addEntry(source, SessionEntry.builder(SessionEntry.Kind.ASSISTANT, "said afar").build());
    SessionMutation handOver =
        SessionMutation.builder(source).to(HarnessId.KILO).cwd(lab.project).build();

    try (SessionControl control = lab.control().adapters(openCode.adapter(), other).build()) {
      SessionRef made = control.mutate(SessionVerb.FORK, handOver).ref();
      openCode.model.requests.clear();
      openCode.addTurn(made, "carry on", "gladly");
    }

    assertThat(openCode.model.requests.get(0).toString())
        .containsSubsequence("asked afar", "said afar", "carry on")
        .doesNotContain("agent has changed");
  }

  @Test
  void aDeleteTakesItsTargetAloneAndLeavesNoTextThatIsNotNamed() throws Exception {
    SessionRef target = openCode.create("quince");
    openCode.addTurn(target, "about quinces", "a quince is hard");
    SessionRef busy = openCode.create("busy");
    SessionRef start = SessionRef.of(HarnessId.KILO, target.id().substring(0, 20));
    openCode.startEndlessTurn(busy, lab.project);
    List<ProcessHandle> before = ProcessHandle.current().descendants().toList();

    try (SessionControl control = control(false)) {
      failure(Reason.NOT_FOUND, Effect.NONE, () -> control.delete(start));
      assertThat(
              failure(Reason.IN_USE, Effect.NONE, () -> control.delete(busy)).notices().toString())
          .contains("another Kilo");
      assertThat(control.delete(target).notices()).isEmpty();
      failure(Reason.NOT_FOUND, Effect.NONE, () -> control.delete(target));
    }

    assertThat(ProcessHandle.current().descendants()).isSubsetOf(before);
    assertThat(openCode.ownListing()).containsOnlyKeys(busy.id());
    openCode.server().send("POST", "/session/" + busy.id() + "/abort", lab.project, Map.of());
    Lab.await("the stream to be cut", () -> openCode.model.slowStreamsCut.get() == 1);
    for (String table :
        Lab.sql(openCode.database(), "SELECT name FROM sqlite_master WHERE type = 'table'")) {
      assertThat(Lab.sql(openCode.database(), "SELECT * FROM " + table))
          .as(table)
          .noneMatch(row -> row.contains(target.id()) || row.contains("quince"));
    }
    assertThat(LiveFolder.filesHolding(lab.home, "a quince is hard", "about quinces"))
        .allMatch(file -> file.getFileName().toString().startsWith("kilo.db"));
    assertThat(lab.home.resolve(".local/share/opencode")).doesNotExist();
  }

  @Test
  void aPromptThatItHasScheduledIsNotRunByUs(@TempDir Path elsewhere) throws Exception {
    Path folder = elsewhere.toRealPath();
    openCode.model.script.when(
        "remind me",
        Script.Reply.text("")
            .calling("schedule_wakeup", "{\"prompt\":\"wake up\",\"delay\":\"1h\"}"));
    SessionRef session = openCode.server().create(folder, Map.of("title", "sleeper"));
    openCode.server().prompt(session, folder, "message", "remind me");

    try (SessionControl own = control(false);
        SessionControl given = control(true)) {
      assertThat(failure(Reason.NO_DOOR, Effect.NONE, () -> own.rename(session, "awake")))
          .hasMessageContainingAll("scheduled", "baseUrl");
      assertThat(given.delete(session).changed()).isTrue();
      Lab.await(
          "the delete to cancel it",
          () ->
              LiveFolder.filesHolding(openCode.database().resolveSibling("storage"), "wake up")
                  .isEmpty());
    }
  }
}
