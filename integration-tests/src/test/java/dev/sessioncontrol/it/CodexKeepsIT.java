package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a prune must spare in real Codex, and what outlives a delete there. */
class CodexKeepsIT {
  @AutoClose private RealCodex codex;

  @BeforeEach
  void install(@TempDir Path folder) throws IOException {
    codex = new RealCodex(folder, RealCodex.CURRENT);
  }

  @Test
  void aThreadInThePinnedSectionIsSkippedByAPrune() throws Exception {
    SessionRef pinned = codex.create("pinned");
    SessionRef plain = codex.create("plain");
    codex.pin(pinned);
    makeAllOld();

    assertThat(prune().out()).contains("skipped " + pinned + ": it is pinned");
    assertThat(codex.stored(pinned)).isEqualTo(Stored.ACTIVE);
    assertThat(codex.stored(plain)).isEqualTo(Stored.ABSENT);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void reviewsAndAttachedForksAreChildrenThatAPruneDoesNotTakeAlone(boolean indexed)
      throws Exception {
    SessionRef owner = codex.createOwner();
    Map<String, String> parents = parentsByCodex(owner);
    assertThat(parents.values()).containsExactly(owner.id(), owner.id(), owner.id());
    makeAllOld();
    codex.addTurn(owner, "still in use", "ok");
    if (!indexed) {
      codex.removeIndex();
    }

    Map<String, String> listed = new HashMap<>();
    for (JsonNode row :
        codex.lab.cliJson("list", "--harness", "codex", "--children").path("sessions")) {
      if (row.hasNonNull("parent_id")) {
        listed.put(row.path("id").asText(), row.path("parent_id").asText());
      }
    }
    assertThat(listed).isEqualTo(parents);
    prune();
    for (String child : parents.keySet()) {
      assertThat(codex.rollouts(RealCodex.ref(child))).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void childrenThatStayAreNamedInThePlanAndTheOutcome(boolean indexed) throws Exception {
    SessionRef owner = codex.createOwner();
    List<String> children = List.copyOf(parentsByCodex(owner).keySet());
    if (!indexed) {
      codex.removeIndex();
    }
    assertThat(
            codex
                .lab
                .cliJson("archive", "codex", owner.id(), "--dry-run")
                .path("warnings")
                .toString())
        .contains(children);

    try (SessionControl control = codex.open()) {
      List<SessionRef> attached =
          Lab.failure(Reason.BLOCKED, Effect.NONE, () -> control.delete(owner)).blockers();
      assertThat(attached).hasSize(1);
      assertThat(control.archive(owner).warnings()).singleElement().asString().contains(children);

      control.delete(attached.get(0));
      List<String> reviews =
          children.stream().filter(id -> !id.equals(attached.get(0).id())).toList();
      SessionPlan plan = control.plan(SessionVerb.DELETE, SessionMutation.of(owner));
      assertThat(plan.notices()).extracting(Notice::code).containsExactly(Notice.COPY_REMAINS);
      assertThat(plan.warnings().get(0)).contains(reviews);
      assertThat(control.delete(owner).notices()).isEqualTo(plan.notices());
      for (String review : reviews) {
        assertThat(codex.stored(RealCodex.ref(review))).isEqualTo(Stored.ACTIVE);
        assertThat(control.delete(RealCodex.ref(review)).changed()).isTrue();
      }
    }
  }

  @Test
  void aPromptTypedInTheTerminalOutlivesTheDeleteAndThatIsSaid() throws Exception {
    SessionRef thread = codex.create("hello");
    SessionRef untyped = codex.create("by a client");
    Path history = codex.home.resolve("history.jsonl");
    codex.trust(codex.lab.project);
    List<String> resume =
        List.of(codex.program.toString(), "resume", "--", thread.id(), "the quince");
    try (Screen screen = new Screen(codex.lab, ShellWords.join(resume))) {
      screen.await("the quince");
      Lab.await("the history", () -> Files.exists(history) && Files.size(history) > 0);
    }

    try (SessionControl control = codex.open()) {
      Lab.await(
          "the terminal's Codex to end",
          () ->
              control.plan(SessionVerb.DELETE, SessionMutation.of(thread)).activity()
                  == Activity.IDLE);
      assertThat(control.delete(untyped).notices()).isEmpty();
    }
    JsonNode outcome = codex.lab.cliJson("delete", "codex", thread.id(), "--yes");
    assertThat(history).content().contains("the quince");
    assertThat(outcome.path("warnings").toString()).contains(history.toString());
    assertThat(outcome.at("/notices/0/code").asText()).isEqualTo(Notice.COPY_REMAINS);
  }

  @Test
  void startingCodexExpiresNothingAndIsNoUseOfAPlannedThread() throws Exception {
    List<SessionRef> threads =
        List.of(codex.create("one"), codex.create("two"), codex.create("three"));
    makeAllOld();
    codex.removeIndex();

    try (SessionControl control = codex.open()) {
      List<SessionMutation> planned =
          threads.subList(0, 2).stream()
              .map(
                  thread ->
                      SessionMutation.builder(thread)
                          .expecting(control.plan(SessionVerb.DELETE, SessionMutation.of(thread)))
                          .build())
              .toList();
      assertThat(control.mutateAll(SessionVerb.DELETE, planned))
          .allMatch(result -> result.orElseThrow().changed());
    }
    assertThat(codex.ownListing(false)).containsOnlyKeys(threads.get(2));
  }

  /** Codex gives a review's parent only when it lists from files, as it does by default. */
  private Map<String, String> parentsByCodex(SessionRef owner) throws IOException {
    Map<String, String> parents = new HashMap<>();
    try (CodexClient client = codex.client()) {
      for (JsonNode thread :
          client.call("thread/list", Map.of("sourceKinds", List.of("subAgent"))).path("data")) {
        parents.put(thread.path("id").asText(), thread.path("parentThreadId").asText());
      }
      for (JsonNode thread :
          client.call("thread/list", Map.of("attachedToThreadId", owner.id())).path("data")) {
        parents.put(thread.path("id").asText(), thread.path("attachedToThreadId").asText());
      }
    }
    return parents;
  }

  private void makeAllOld() throws Exception {
    Instant then = Instant.now().minus(Duration.ofDays(800));
    Lab.sql(codex.index(), "UPDATE threads SET recency_at_ms = ?", then.toEpochMilli());
    for (String id : Lab.sql(codex.index(), "SELECT id FROM threads")) {
      then = then.plusSeconds(2);
      for (Path rollout : codex.rollouts(RealCodex.ref(id))) {
        Files.setLastModifiedTime(rollout, FileTime.from(then));
      }
    }
  }

  private Lab.Run prune() throws Exception {
    return codex
        .lab
        .cli("prune", "--harness", "codex", "--older-than", "30d", "--delete", "--yes")
        .succeeded();
  }
}
