package dev.sessioncontrol.it;

import static dev.sessioncontrol.it.Lab.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.opencoderuns.OpenCodeRuns;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Real OpenCode 2 has the command and the database file of version 1, and is refused. */
class OpenCode2IT {
  @AutoClose private final RealOpenCode openCode;
  private final Lab lab;

  OpenCode2IT(@TempDir Path folder) throws IOException {
    openCode = new RealOpenCode(folder);
    lab = openCode.lab;
  }

  private List<Executable> changesAndResume(SessionControl control, SessionRef session) {
    return List.of(
        () -> control.delete(session),
        () -> control.archive(session),
        () -> control.unarchive(session),
        () -> control.rename(session, "renamed"),
        () -> control.newSession(HarnessId.OPENCODE, lab.project),
        () -> control.resumeCommand(session));
  }

  private static void assertClosedInDoctor(SessionControl control, String why) {
    HarnessInfo info =
        control.harnesses().stream()
            .filter(harness -> harness.id().equals(HarnessId.OPENCODE))
            .findFirst()
            .orElseThrow();
    assertThat(info.availability(SessionVerb.DELETE).reason().orElse("")).contains(why);
  }

  private void assertUnreadable(SessionControl control, SessionRef session, String why) {
    for (Executable call : changesAndResume(control, session)) {
      assertThat(failure(Reason.STORE_UNREADABLE, Effect.NONE, call)).hasMessageContaining(why);
    }
    SessionPage page = control.list(SessionQuery.builder().harnesses(HarnessId.OPENCODE).build());
    assertThat(page.sessions()).isEmpty();
    assertThat(page.problems()).singleElement().asString().contains(why);
    assertClosedInDoctor(control, why);
  }

  @Test
  void anUpgradedStoreIsAProblemAndIsNotChangedThroughAnyDoor() throws Exception {
    SessionRef session = openCode.server().create(lab.project, Map.of("title", "old"));
    try (OpenCodeClient second = openCode.serveVersion2();
        SessionControl own = openCode.open();
        SessionControl throughFirst = openCode.through(openCode.server()).build();
        SessionControl throughSecond = openCode.through(second).build();
        OpenCodeRuns runs = openCode.runsOn(second.url.getPort())) {
      assertThat(failure(Reason.NO_DOOR, Effect.NONE, runs::serve)).hasMessageContaining("2.2.5");
      assertUnreadable(throughFirst, session, "session_v2");
      assertUnreadable(own, session, "session_v2");
      assertUnreadable(throughSecond, session, "is OpenCode 2.2.5");
    }
    for (String table : List.of("session", "session_v2")) {
      assertThat(Lab.sql(openCode.database(), "SELECT id, title, time_archived FROM " + table))
          .containsExactly(session.id() + "|old|null");
    }
  }

  @Test
  void aStoreThatVersion2CreatedIsAProblemThatNamesTheCause() throws Exception {
    openCode.serveVersion2().close();

    try (SessionControl control = openCode.open()) {
      assertUnreadable(control, openCode.unknown(), "session_v2");
    }
  }

  @Test
  void aProgramThatIsVersion2IsNeverStartedOnTheStore() throws Exception {
    SessionRef session = openCode.server().create(lab.project, Map.of("title", "old"));
    openCode.stopServer();
    lab.putFirstOnPath(openCode.program2.getParent());
    lab.environment.put("OPENCODE_DB", openCode.database().toString());

    try (SessionControl control = openCode.open();
        OpenCodeRuns runs = openCode.runsOn(RealOpenClaw.freePort())) {
      assertThat(failure(Reason.NO_DOOR, Effect.NONE, runs::serve)).hasMessageContaining("2.2.5");
      for (Executable call : changesAndResume(control, session)) {
        assertThat(failure(Reason.NO_DOOR, Effect.NONE, call))
            .hasMessageContaining("is OpenCode 2.2.5");
      }
      assertClosedInDoctor(control, "is OpenCode 2.2.5");
      assertThat(control.find(session)).isPresent();
    }
    assertThat(Lab.sql(openCode.database(), "SELECT name FROM sqlite_master"))
        .doesNotContain("session_v2");
  }
}
