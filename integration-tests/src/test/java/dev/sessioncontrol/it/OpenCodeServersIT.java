package dev.sessioncontrol.it;

import static dev.sessioncontrol.it.Lab.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real OpenCode where a test needs a home of its own: no server yet, a second one, or a crash. */
class OpenCodeServersIT {
  @AutoClose private RealOpenCode openCode;
  private Lab lab;

  @BeforeEach
  void install(@TempDir Path folder) throws IOException {
    openCode = new RealOpenCode(folder);
    lab = openCode.lab;
  }

  private SessionControl control(boolean given) throws Exception {
    return given ? openCode.through(openCode.server()).build() : openCode.open();
  }

  @Test
  void aPrivateServerStartsTheFirstSessionOfAnEmptyHome() throws Exception {
    try (SessionControl control = openCode.open()) {
      assertThat(control.harnesses())
          .filteredOn(info -> info.id().equals(HarnessId.OPENCODE))
          .flatExtracting(HarnessInfo::version)
          .containsExactly(Optional.of(RealOpenCode.VERSION));
      assertThat(lab.home.toFile().list())
          .as("after asking for the version")
          .containsExactly("project");

      SessionRef created =
          control
              .mutate(
                  SessionVerb.NEW,
                  SessionMutation.builder(HarnessId.OPENCODE)
                      .cwd(lab.project)
                      .title("first")
                      .build())
              .ref();
      assertThat(control.find(created).flatMap(SessionRow::title)).contains("first");
    }
    assertThat(ProcessHandle.current().descendants()).isEmpty();
  }

  @Test
  void aTurnInAnotherProcessIsInUseUntilThatProcessIsGone() throws Exception {
    openCode.rememberVersion();
    SessionRef session = openCode.create("busy elsewhere");
    SessionRef idle = openCode.create("idle");
    openCode.startEndlessTurn(session, lab.project);
    SessionMutation stopping = SessionMutation.builder(session).whenBusy(WhenBusy.STOP).build();

    try (OpenCodeClient second = openCode.serve();
        SessionControl throughSecond = openCode.through(second).build()) {
      failure(Reason.IN_USE, Effect.NONE, () -> throughSecond.mutate(SessionVerb.DELETE, stopping));
    }
    try (SessionControl control = control(false)) {
      failure(Reason.IN_USE, Effect.NONE, () -> control.delete(session));
      failure(Reason.IN_USE, Effect.NONE, () -> control.mutate(SessionVerb.DELETE, stopping));
      // From here on our own private server has the database open too, and must not count.
      control.archive(idle);

      openCode.stopServer();
      assertThat(control.delete(session).changed()).isTrue();
    }
  }

  @Test
  void theProofComesFromTheStoreThatTheServerChanges() throws Exception {
    openCode.rememberVersion();
    try (OpenCodeClient other = openCode.serve(Map.of("OPENCODE_DB", "other.db"));
        SessionControl given = openCode.through(other).build();
        SessionControl byDefault = openCode.open()) {
      SessionRef session = other.create(lab.project, Map.of());

      failure(Reason.NOT_FOUND, Effect.NONE, () -> byDefault.delete(session));
      assertThat(given.archive(session).proof().source()).isEqualTo(Proof.Source.HARNESS);

      lab.environment.put("OPENCODE_DB", "other.db");
      try (SessionControl named = openCode.open()) {
        assertThat(named.delete(session).changed()).isTrue();
      }
      assertThat(given.find(session)).isEmpty();
      assertThat(openCode.database()).doesNotExist();
    }
  }

  @Test
  void wrongCredentialsAndABrokenConfigAreNamedAndNeverQuoted() throws Exception {
    openCode.rememberVersion();
    Path broken = Files.createDirectory(lab.home.resolve("broken"));
    SessionRef session = openCode.server().create(broken, Map.of());
    openCode.stopServer();
    Files.writeString(broken.resolve("opencode.json"), "{\"key\": \"made-up-secret\" oops");

    try (SessionControl given = control(true);
        SessionControl own = control(false)) {
      for (Credentials wrong :
          List.of(
              Credentials.basic("opencode", "made-up-secret"),
              Credentials.bearer("made-up-secret"))) {
        SessionMutation mutation = SessionMutation.builder(session).credentials(wrong).build();
        assertThat(
                failure(
                    Reason.UNAUTHORIZED,
                    Effect.NONE,
                    () -> given.mutate(SessionVerb.DELETE, mutation)))
            .hasMessageNotContaining("made-up-secret");
      }
      assertThat(failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> given.delete(session)))
          .hasMessageContaining("opencode.json")
          .hasMessageNotContaining("made-up-secret");
      assertThat(failure(Reason.DOOR_FAILED, Effect.NONE, () -> own.delete(session)))
          .hasMessageContaining("opencode.json")
          .hasMessageNotContaining("made-up-secret");
    }
  }
}
