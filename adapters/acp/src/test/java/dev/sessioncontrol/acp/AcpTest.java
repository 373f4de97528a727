package dev.sessioncontrol.acp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.internal.BuiltIn;
import dev.sessioncontrol.spi.HarnessAdapter;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class AcpTest extends OnFakeAgent {
  @Test
  void aBuiltInIdAndARelativeProgramAreRefused() {
    for (HarnessId id : BuiltIn.HARNESSES) {
      failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> AcpAdapter.of(id, List.of("agent")));
    }
    for (List<String> command :
        List.of(List.<String>of(), List.of(" "), List.of("./agent"), List.of("bin/agent"))) {
      failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> AcpAdapter.of(FakeAgent.ID, command));
    }
  }

  @Test
  void itIsAddedToTheAdaptersThatAreDiscoveredEvenPastABrokenOne() throws IOException {
    Path services = Files.createDirectories(agent.home.resolve("META-INF/services"));
    Files.writeString(services.resolve(HarnessAdapter.class.getName()), "no.Such\nnor.This\n");
    try (URLClassLoader loader = new URLClassLoader(new URL[] {agent.home.toUri().toURL()}, null);
        SessionControl both =
            LocalSessionControl.builder()
                .environment(Map.of())
                .classLoader(loader)
                .addAdapter(agent.adapter())
                .build()) {
      assertThat(both.harnesses())
          .extracting(info -> info.id().value())
          .containsExactly("broken-adapter-1", "broken-adapter-2", "fake");
    }
    failure(
        Reason.BAD_ARGUMENT,
        Effect.NONE,
        () ->
            LocalSessionControl.builder()
                .environment(Map.of())
                .adapters(agent.adapter())
                .addAdapter(agent.adapter())
                .build());
  }

  @Test
  void aDeleteIsReadBackByAnotherProcessAndSaysWhatThatProves() throws IOException {
    agent.program().keepVersionRuns();
    use(agent.adapter().withEnvironment(Map.of("KEY", "made-up")));
    SessionMutationOutcome outcome = control.delete(agent.create("target"));

    assertThat(outcome.proof())
        .isEqualTo(Proof.of(Proof.Source.HARNESS, "row in the list of a fresh process gone"));
    assertThat(outcome.notices())
        .extracting(Notice::code)
        .containsExactlyInAnyOrder(Notice.COPY_REMAINS, Notice.USE_UNKNOWN);
    assertThat(agent.program().versionRuns()).isEmpty();
    assertThat(agent.program().runs())
        .hasSize(2)
        .allSatisfy(
            run -> {
              assertThat(run.arguments()).containsExactly("acp");
              assertThat(run.folder()).isEqualTo(agent.home);
              assertThat(run.environment()).containsEntry("KEY", "made-up");
            });
  }

  @Test
  void whatIsNotAnnouncedIsClosedAndNeverSent() {
    SessionRef ref = agent.create("kept");
    use(agent.adapter().withReading(true));
    assertThat(control.harnesses().get(0).availability(SessionVerb.DELETE).reason()).isEmpty();
    agent.greeting =
        agent.greeting.replace("\"delete\": {}", "\"delete\": null").replace("true", "false");

    assertThat(failure(Reason.NO_DOOR, Effect.NONE, () -> control.delete(ref)))
        .hasMessageContaining("Use the agent itself");
    failure(Reason.NO_DOOR, Effect.NONE, () -> control.transcript(ref));
    HarnessInfo info = control.harnesses().get(0);
    assertThat(SessionVerb.values()).allMatch(verb -> info.availability(verb).reason().isPresent());
    assertThat(info.notices().get(0).message()).startsWith("Fake 3.1 ");
    assertThat(agent.sent("session/delete")).isEmpty();
    assertThat(agent.sent("session/load")).isEmpty();
  }

  @Test
  void anAgentThatCannotListIsAProblem() {
    agent.greeting = agent.greeting.replace("\"list\": {},", "");
    assertListingFails(Reason.NO_DOOR, "does not announce session/list");
    agent.greeting = "{\"protocolVersion\": 2}";
    assertListingFails(Reason.STORE_UNREADABLE, "speaks version '2'");
    use(AcpAdapter.of(FakeAgent.ID, List.of("no-such-agent")));
    assertListingFails(Reason.NOT_INSTALLED, "no-such-agent");
  }

  @Test
  void aSecretThatTheAgentRepeatsIsInNoMessage() {
    AcpAdapter adapter = agent.adapter().withEnvironment(Map.of("KEY", "sk-made-up"));
    use(adapter);
    agent.program().onRun(run -> run.fail(1, "bad key " + run.environment().get("KEY")));

    assertListingFails(Reason.STORE_UNREADABLE, "bad key $KEY");
    assertThat(adapter.toString()).doesNotContain("sk-made-up");
  }

  /** A message keeps only the start of the last line, which would leave a part of each. */
  @Test
  void aSecretThatIsLongOrHasSeveralLinesOrHoldsAnotherIsLeftOutWhole() {
    String shorter = "sk-made-up";
    for (String secret : List.of("k".repeat(400), "first line\nsecond line", shorter + "-too")) {
      use(agent.adapter().withEnvironment(Map.of("KEY", secret, "OTHER", shorter)));
      agent.program().onRun(run -> run.fail(1, "bad key " + secret));

      assertListingFails(Reason.STORE_UNREADABLE, "It said: bad key $KEY");
    }
  }

  @Test
  void aSecretThatTheAgentTrimsOrEscapesIsLeftOutToo() {
    Map<String, String> repeatedAs =
        Map.of(
            " sk-made-up\n", "sk-made-up",
            "{\"key\":\"sk-made-up\"}", "{\\\"key\\\":\\\"sk-made-up\\\"}",
            "first line\nsecond line", "second line");
    repeatedAs.forEach(
        (secret, repeated) -> {
          use(agent.adapter().withEnvironment(Map.of("KEY", secret)));
          agent.program().onRun(run -> run.fail(1, "<" + repeated + ">"));

          assertListingFails(Reason.STORE_UNREADABLE, "It said: <$KEY>");
        });
  }

  @Test
  void aSecretIsLeftOutOfWhatTheAgentCallsItself() {
    use(agent.adapter().withEnvironment(Map.of("KEY", "sk-made-up")));
    agent.greeting = agent.greeting.replace("3.1", "sk-made-up");
    assertThat(control.harnesses().get(0).notices().get(0).message()).startsWith("Fake $KEY ");

    agent.greeting = "{\"protocolVersion\": \"sk-made-up\"}";
    assertListingFails(Reason.STORE_UNREADABLE, "speaks version '$KEY'");
  }

  @Test
  void aSecretIsLeftOutOfTheRefusalOfADelete() {
    String secret = "k".repeat(400);
    use(agent.adapter().withEnvironment(Map.of("KEY", secret)));
    SessionRef ref = agent.create("kept");
    agent.refusalOfDelete = "bad key " + secret;

    assertThat(failure(Reason.DOOR_FAILED, Effect.NONE, () -> control.delete(ref)))
        .hasMessageContaining("refused session/delete: bad key $KEY");
  }

  @Test
  void anAgentThatDeletesByPrefixIsFoundOut() {
    SessionRef shorter = agent.add("a1", "target");
    agent.add("a10", "neighbour");

    failure(Reason.NOT_FOUND, Effect.NONE, () -> control.delete(SessionRef.of(FakeAgent.ID, "a")));
    assertThat(agent.sent("session/delete")).isEmpty();
    assertThat(failure(Reason.NOT_VERIFIED, Effect.PARTIAL, () -> control.delete(shorter)))
        .hasMessageContaining("a10");
  }

  @Test
  void aPlanIsNotCarriedOutOnANewcomerWithItsId() {
    SessionRef ref = agent.add("a", "same title");
    SessionMutation.Builder delete = SessionMutation.builder(ref).whenBusy(WhenBusy.PROCEED);
    agent.item(ref).putObject("_meta").put("createdAt", "monday");
    delete.expecting(control.plan(SessionVerb.DELETE, delete.build()));
    agent.item(ref).putObject("_meta").put("createdAt", "tuesday");

    failure(Reason.STALE, Effect.NONE, () -> control.mutate(SessionVerb.DELETE, delete.build()));
  }

  @Test
  void anIdThatIsListedAgainIsNeitherGoneNorUnchanged() {
    SessionRef ref = agent.add("a", "old");
    agent.afterDelete = () -> agent.add("a", "new");

    assertThat(failure(Reason.NOT_VERIFIED, Effect.UNKNOWN, () -> control.delete(ref)))
        .hasMessageContaining("new conversation");
    assertThat(agent.sent("session/delete")).hasSize(1);
  }

  /** After an interrupt, reading back usually gets five seconds. */
  @Test
  @Tag("stress")
  void anAgentThatStartsSlowlyIsStillReadBackAfterAnInterrupt() {
    SessionRef ref = agent.create("target");
    Thread caller = Thread.currentThread();
    agent.startUp = Duration.ofSeconds(4);
    agent.afterDelete =
        () -> {
          agent.startUp = Duration.ofSeconds(6);
          caller.interrupt();
        };

    try {
      assertThat(control.delete(ref).changed()).isTrue();
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void fallingOffAShortenedListIsNoDelete() {
    SessionRef ref = agent.add("b", "target");
    ObjectNode kept = agent.item(ref);
    agent.mostListed = 1;
    agent.afterDelete =
        () -> {
          agent.sessions.put("b", kept);
          agent.add("a", "newer");
        };

    failure(Reason.NOT_VERIFIED, Effect.NONE, () -> control.delete(ref));
  }

  @Test
  void aQueryAsksForItsFolderAndWhatIsListedOnlyThereCanBeReadAndDeleted() throws IOException {
    use(agent.adapter().withReading(true));
    Path project = Files.createDirectory(agent.home.resolve("project"));
    SessionRef ref = agent.add("a", "in the project");
    agent.item(ref).put("cwd", project.toString());
    agent.mostListed = 0;

    assertThat(control.list(ALL.toBuilder().cwd(project.resolve(".")).build()).sessions())
        .extracting(SessionRow::ref)
        .containsExactly(ref);
    assertThat(control.transcript(ref).messages()).isEmpty();
    control.delete(ref);
    assertThat(agent.sessions).isEmpty();
  }

  @Test
  void anIdInTwoFoldersIsNotSent() {
    SessionRef ref = agent.add("a", "one");
    agent.item(agent.add("b", "other")).put("sessionId", "a").put("cwd", "/other");

    failure(Reason.BLOCKED, Effect.NONE, () -> control.delete(ref));
    assertThat(control.list(ALL).problems()).hasSize(1);
  }

  @Test
  void aConversationWithNoTimeIsListedAndIsNeverOld() {
    SessionRef dated = agent.create("dated");
    agent.item(agent.create("undated")).remove("updatedAt");
    agent.item(agent.create("in seconds")).put("updatedAt", 1_800_000_000);

    assertThat(control.list(ALL).sessions()).hasSize(3);
    SessionPage old =
        control.list(ALL.toBuilder().updatedBefore(Instant.parse("2021-01-01T00:00:00Z")).build());
    assertThat(old.sessions()).extracting(SessionRow::ref).containsExactly(dated);
    assertThat(old.problems()).hasSize(2);
  }

  private void assertListingFails(Reason reason, String words) {
    assertThat(control.list(ALL).problems())
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(problem.failure()).contains(reason);
              assertThat(problem.message()).contains(words);
            });
  }
}
