package dev.sessioncontrol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
  private static final SessionRef REF = SessionRef.of(HarnessId.HERMES, "id", "work");
  private static final SessionDoor DOOR = SessionDoor.live("/reset");
  private static final SessionRow ROW =
      SessionRow.builder(REF, Instant.EPOCH)
          .title("a secret prompt")
          .cwd("/p")
          .createdAt(Instant.MIN)
          .archived(true)
          .pinned(true)
          .sizeBytes(7L)
          .parent(REF)
          .model("m")
          .surface("s")
          .worker(REF)
          .build();
  private static final SessionPlan PLAN =
      SessionPlan.builder(HarnessId.HERMES, SessionVerb.RESET, DOOR)
          .row(ROW)
          .incarnation("1")
          .wouldRun("x")
          .changes(false)
          .affected(List.of(ROW))
          .blockers(List.of(REF))
          .activity(Activity.BUSY)
          .warnings(List.of("w"))
          .reversible(true)
          .build();
  private static final SessionMutation MUTATION =
      SessionMutation.builder(REF)
          .surface("s")
          .cwd(Path.of("p"))
          .title("a secret title")
          .baseUrl(URI.create("http://127.0.0.1:1"))
          .credentials(Credentials.basic("user", "a secret password"))
          .home(HarnessId.HERMES, Path.of("h"))
          .whenBusy(WhenBusy.STOP)
          .timeout(Duration.ofSeconds(1))
          .expecting(PLAN)
          .build();

  @Test
  void toBuilderKeepsEveryField() {
    SessionQuery query =
        SessionQuery.builder()
            .harnesses(HarnessId.PI)
            .profile("p")
            .cwd(Path.of("a"))
            .under(Path.of("b"))
            .search("s")
            .state(SessionQuery.State.ALL)
            .children(true)
            .updatedBefore(Instant.EPOCH)
            .limit(3)
            .cursor("c")
            .build();
    HarnessInfo info =
        HarnessInfo.builder(HarnessId.PI)
            .program("p")
            .version("v")
            .store("s")
            .doors(SessionVerb.RESET, List.of(DOOR))
            .closed(SessionVerb.NEW, "no")
            .closedWhenArchived(SessionVerb.RENAME, "later")
            .build();

    assertThat(ROW.toBuilder().build())
        .isEqualTo(ROW)
        .hasSameHashCodeAs(ROW)
        .isNotEqualTo(ROW.toBuilder().model("n").build());
    assertThat(PLAN.toBuilder().build()).isEqualTo(PLAN);
    assertThat(MUTATION.toBuilder().build()).isEqualTo(MUTATION);
    assertThat(query.toBuilder().build()).isEqualTo(query);
    assertThat(info.toBuilder().build()).isEqualTo(info);
  }

  @Test
  void toStringHoldsNoSecretAndNoPrompt() {
    assertThat(
            List.of(ROW, PLAN, MUTATION, Credentials.bearer("secret"), MUTATION.credentials())
                .toString())
        .doesNotContain("secret");
  }

  @Test
  void aTitleIsOneLineAndNeverEndsInHalfACharacter() {
    Function<String, Optional<String>> title =
        text -> SessionRow.builder(REF, Instant.EPOCH).title(text).build().title();

    assertThat(title.apply(" one\r\ntwo\u001b\u2028three  four ")).contains("one two three  four");
    assertThat(title.apply("\n\0")).isEmpty();
    assertThat(title.apply("x".repeat(200))).contains("x".repeat(200));
    assertThat(title.apply("x".repeat(201))).contains("x".repeat(199) + "…");
    assertThat(title.apply("😀".repeat(150))).contains("😀".repeat(99) + "…");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "http://user:hunter2@host",
        "http://host?auth_token=hunter2",
        "http://host#hunter2",
        "hunter2:4096",
        "/hunter2"
      })
  void aBaseUrlThatMayHoldASecretIsRefusedUnquoted(String url) {
    assertThatThrownBy(() -> SessionMutation.builder(REF).baseUrl(URI.create(url)))
        .hasMessageContaining("baseUrl")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void buildersRefuseBadValuesByName() {
    assertThatThrownBy(() -> SessionQuery.builder().limit(0)).hasMessageContaining("limit");
    assertThatThrownBy(() -> SessionMutation.builder(REF).timeout(Duration.ZERO))
        .hasMessageContaining("timeout");
    assertThatThrownBy(() -> Credentials.bearer("secret\r\nHost: x"))
        .hasMessageContaining("token")
        .hasMessageNotContaining("secret");
    assertThatThrownBy(() -> HarnessId.of("Claude Code"))
        .hasMessageContaining("'Claude Code' is not a harness id");
  }

  @Test
  void availabilityFollowsTheMachineAndTheRow() {
    HarnessInfo info =
        HarnessInfo.builder(HarnessId.HERMES)
            .closed(SessionVerb.DELETE, "Too\nold.")
            .closedWhenArchived(SessionVerb.RENAME, "Later.")
            .build();
    SessionRow active = ROW.toBuilder().archived(false).build();

    assertThat(info.availability(SessionVerb.DELETE, active).reason()).contains("Too old.");
    assertThat(
            Stream.of(SessionVerb.values())
                .filter(verb -> info.availability(verb, active).isAvailable()))
        .containsExactly(
            SessionVerb.NEW,
            SessionVerb.RESET,
            SessionVerb.ARCHIVE,
            SessionVerb.RENAME,
            SessionVerb.FORK);
    assertThat(
            Stream.of(SessionVerb.values())
                .filter(verb -> info.availability(verb, ROW).isAvailable()))
        .containsExactly(
            SessionVerb.NEW, SessionVerb.RESET, SessionVerb.UNARCHIVE, SessionVerb.FORK);
    assertThat(
            HarnessInfo.builder(HarnessId.PI)
                .build()
                .availability(SessionVerb.DELETE, ROW)
                .isAvailable())
        .isFalse();
  }
}
