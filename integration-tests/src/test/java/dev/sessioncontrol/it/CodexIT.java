package dev.sessioncontrol.it;

import static dev.sessioncontrol.it.Lab.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionDoor.Kind;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The verbs, against real Codex. */
class CodexIT {
  @AutoClose private RealCodex codex;

  @BeforeEach
  void install(@TempDir Path folder) throws IOException {
    codex = new RealCodex(folder, RealCodex.CURRENT);
  }

  private SessionControl preferring(Kind door) {
    return codex.lab.control().preferredDoor(HarnessId.CODEX, door).build();
  }

  @ParameterizedTest
  @EnumSource(names = {"CLI", "RPC"})
  void codexsOwnListingAgreesAfterEveryVerb(Kind door) throws Exception {
    SessionRef thread = codex.create("hello");
    SessionRef neighbour = codex.create("neighbour");
    try (SessionControl control = preferring(door)) {
      assertThat(control.rename(thread, "--née \"x\" 日本").door().kind()).isEqualTo(Kind.RPC);
      assertThat(codex.ownListing(false)).containsEntry(thread, "--née \"x\" 日本");

      SessionMutationOutcome archived = control.archive(thread);
      assertThat(archived.door().kind()).isEqualTo(door);
      assertThat(archived.proof()).hasToString("STORE: row archived, rollout in archived_sessions");
      assertThat(archived.warnings()).isEmpty();
      assertThat(codex.ownListing(false)).containsOnlyKeys(neighbour);
      assertThat(codex.ownListing(true)).containsOnlyKeys(thread);
      assertThat(failure(Reason.BLOCKED, Effect.NONE, () -> control.rename(thread, "late")))
          .hasMessageContaining("Unarchive it first");

      control.unarchive(thread);
      assertThat(codex.ownListing(false)).containsOnlyKeys(thread, neighbour);

      control.delete(thread);
      assertThat(codex.ownListing(false)).containsOnlyKeys(neighbour);
      assertThat(codex.ownListing(true)).isEmpty();
    }
  }

  @Test
  void everyVerbWorksThroughTheJar() throws Exception {
    SessionRef thread = codex.create("hello");
    SessionRef second = codex.create("second");
    SessionRef third = codex.create("third");
    Lab lab = codex.lab;

    assertThat(lab.cliJson("list", "--cwd", lab.project.toString()).findValuesAsText("title"))
        .containsExactly("third", "second", "hello");
    lab.cliJson("rename", "codex", thread.id(), "@née 日本");
    assertThat(codex.ownListing(false)).containsEntry(thread, "@née 日本");
    assertThat(lab.cliJson("archive", "codex", thread.id()).path("ran").asText())
        .isEqualTo("codex --no-daemon archive -- " + thread.id());
    assertThat(codex.ownListing(true)).containsOnlyKeys(thread);
    lab.cliJson("unarchive", "codex", thread.id());
    assertThat(codex.ownListing(true)).isEmpty();
    assertThat(lab.cli("delete", "codex", thread.id()).exitCode()).isEqualTo(2);
    assertThat(codex.ownListing(false)).containsKey(thread);
    lab.cliJson("delete", "codex", thread.id(), "--yes");
    assertThat(
            lab.cli("delete", "codex", second.id(), third.id(), "--yes", "--json")
                .succeeded()
                .lines())
        .extracting(line -> line.path("door").asText())
        .containsExactly("RPC", "RPC");
    assertThat(codex.ownListing(false)).isEmpty();
    assertThat(lab.cli("new", "codex").exitCode()).isEqualTo(3);
  }

  @ParameterizedTest
  @EnumSource(names = {"CLI", "RPC"})
  void spawnedChildrenArePlannedTakenAlongAndVerified(Kind door) throws Exception {
    List<SessionRef> family = codex.createWithChild();
    SessionRef parent = family.get(0);
    SessionRef child = family.get(1);
    try (SessionControl control = preferring(door)) {
      assertThat(control.list(SessionQuery.builder().build()).sessions())
          .extracting(SessionRow::ref)
          .containsExactly(parent);
      assertThat(control.find(child).flatMap(SessionRow::parent)).contains(parent);
      assertThat(control.archive(parent).affected()).containsExactly(child);
      assertThat(codex.ownListing(true)).containsOnlyKeys(family);
      assertThat(control.unarchive(parent).affected()).containsExactly(child);

      SessionPlan plan = control.plan(SessionVerb.DELETE, SessionMutation.of(parent));
      assertThat(plan.affected()).extracting(SessionRow::ref).containsExactly(child);
      assertThat(
              control
                  .mutate(
                      SessionVerb.DELETE, SessionMutation.builder(parent).expecting(plan).build())
                  .affected())
          .containsExactly(child);
      assertThat(codex.stored(child)).isEqualTo(Stored.ABSENT);
    }
  }

  @Test
  void aForkBlocksItsSourceUnlessItIsInTheSameBatch() throws Exception {
    SessionRef source = codex.create("source");
    SessionRef fork = codex.fork(source);
    SessionRef forkOfFork = codex.fork(fork);
    try (SessionControl control = codex.open()) {
      control.archive(fork);
      assertThat(failure(Reason.BLOCKED, Effect.NONE, () -> control.delete(source)).blockers())
          .contains(fork);

      List<SessionMutation> all =
          Stream.of(source, fork, forkOfFork).map(SessionMutation::of).toList();
      assertThat(control.mutateAll(SessionVerb.DELETE, all))
          .extracting(result -> result.orElseThrow().ref())
          .containsExactly(source, fork, forkOfFork);
      assertThat(codex.stored(source)).isEqualTo(Stored.ABSENT);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CLI", "RPC"})
  void aThreadHeldByAnotherAppServerIsInUse(Kind door) throws Exception {
    try (SessionControl control = preferring(door)) {
      SessionRef thread;
      try (CodexClient other = codex.client()) {
        thread = RealCodex.ref(other.start(codex.lab.project, "held"));
        SessionRef held = thread;

        assertThat(failure(Reason.IN_USE, Effect.NONE, () -> control.delete(held)).ran()).isEmpty();
        for (WhenBusy whenBusy : List.of(WhenBusy.STOP, WhenBusy.PROCEED)) {
          failure(
              Reason.IN_USE,
              Effect.NONE,
              () ->
                  control.mutate(
                      SessionVerb.ARCHIVE,
                      SessionMutation.builder(held).whenBusy(whenBusy).build()));
        }
        assertThat(control.rename(thread, "renamed while held").changed()).isTrue();
      }
      assertThat(control.delete(thread).changed()).isTrue();
    }
  }

  @Test
  void threadsFromExecAndFromAnotherProviderAreListed() throws Exception {
    codex.create("by the app-server");
    codex.lab.run(codex.program, "exec", "--skip-git-repo-check", "by exec").succeeded();
    codex
        .lab
        .run(
            codex.program,
            "exec",
            "--skip-git-repo-check",
            "-c",
            "model_provider=other",
            "by another provider")
        .succeeded();

    try (SessionControl control = codex.open()) {
      assertThat(control.list(SessionQuery.builder().build()).sessions())
          .extracting(row -> row.title().orElseThrow())
          .containsExactly("by another provider", "by exec", "by the app-server");
    }
  }

  @Test
  void everyRolloutOfARevertedThreadIsVerified() throws Exception {
    SessionRef thread = codex.createReverted();
    assertThat(codex.rollouts(thread)).hasSize(2);
    SessionRef fork = codex.fork(thread);

    try (SessionControl control = codex.open()) {
      assertThat(control.archive(thread).proof().evidence().split("in archived_sessions", -1))
          .hasSize(3);
      assertThat(control.plan(SessionVerb.DELETE, SessionMutation.of(thread)).blockers())
          .containsExactly(fork);
      control.delete(fork);
      control.delete(thread);
      assertThat(codex.rollouts(thread)).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPrintedResumeLineCarriesCodexHomeToAnotherShell(boolean onAHost, @TempDir Path elsewhere)
      throws Exception {
    SessionRef thread = codex.create("remember the quince");
    Lab lab = codex.lab;
    lab.environment.put("CODEX_HOME", codex.home.toString());
    codex.trust(lab.project);
    Lab desk = new Lab(elsewhere);
    Lab.Run printed;
    if (onAHost) {
      List<String> serve = new ArrayList<>(List.of("/usr/bin/env", "-i"));
      lab.environment.forEach((name, value) -> serve.add(name + "=" + value));
      serve.addAll(ServeIT.serve(lab, "--stdio"));
      Path hosts = elsewhere.resolve("hosts.json");
      Lab.JSON.writeValue(
          hosts.toFile(),
          Map.of("version", 1, "hosts", List.of(Map.of("name", "build", "command", serve))));
      printed =
          desk.cli(
              "resume",
              "codex",
              thread.id(),
              "--print",
              "--host",
              "build",
              "--hosts-file",
              hosts.toString());
    } else {
      printed = lab.cli("resume", "codex", thread.id(), "--print");
    }

    String line = printed.succeeded().out().strip();
    assertThat(line).contains("CODEX_HOME=" + codex.home);
    desk.putFirstOnPath(codex.program.getParent());
    try (Screen screen = new Screen(desk, line)) {
      screen.await("remember the quince");
    }
  }

  @Test
  void theProgramAndItsVersionAreReportedWithoutTouchingTheHome() throws Exception {
    try (SessionControl control = codex.open()) {
      HarnessInfo info =
          control.harnesses().stream()
              .filter(each -> each.id().equals(HarnessId.CODEX))
              .findFirst()
              .orElseThrow();

      assertThat(info.version()).contains(RealCodex.CURRENT);
      assertThat(info.availability(SessionVerb.DELETE).isAvailable()).isTrue();
      assertThat(codex.home.toFile().list()).containsExactly("config.toml");
    }
  }
}
