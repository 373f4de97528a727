package dev.sessioncontrol.opencode;

import static dev.sessioncontrol.support.fixtures.Calls.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.opencode.FakeOpenCode.Answer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a real server of OpenCode 2 cannot be made to do. */
class GivenServer2Test {
  private static final SessionRef SESSION = SessionRef.of(HarnessId.OPENCODE, "ses_1");
  private static final SessionQuery QUERY = SessionQuery.builder().build();
  private static final String ROW = "{\"id\":\"ses_1\",\"time\":{\"updated\":2}}";
  private static final Answer GONE = Answer.json(404, "{\"_tag\":\"SessionNotFoundError\"}");

  @AutoClose private final FakeOpenCode server;
  @AutoClose private final SessionControl control;
  private final List<String> changes = new CopyOnWriteArrayList<>();

  /** How many more times the upgrade is said to be unfinished. Until then, nothing is copied. */
  private final AtomicInteger lag = new AtomicInteger();

  private volatile String unfinished = "running";
  private volatile boolean copied = true;
  private volatile Supplier<Answer> onChange = () -> new Answer(204, "text/plain", "");

  GivenServer2Test(@TempDir Path home) throws IOException {
    server = new FakeOpenCode(home);
    server.override = this::answer;
    control = server.builder().build();
  }

  private Answer answer(String request) {
    return switch (request) {
      case "GET /global/health" -> Answer.WEB_APP;
      case "GET /api/info" -> Answer.json(200, "{\"version\":\"2.2.5\"}");
      case "GET /api/experimental/migration/v1" -> {
        boolean done = lag.getAndDecrement() <= 0;
        copied = done;
        yield Answer.json(200, "{\"status\":\"" + (done ? "completed" : unfinished) + "\"}");
      }
      case "GET /api/session/active" -> Answer.json(200, "{\"data\":{}}");
      case "GET /api/session" -> Answer.json(200, "{\"data\":[" + (copied ? ROW : "") + "]}");
      case "GET /api/session/ses_1" -> copied ? Answer.json(200, "{\"data\":" + ROW + "}") : GONE;
      default -> {
        changes.add(request);
        yield onChange.get();
      }
    };
  }

  private void lag(int answers) {
    copied = false;
    lag.set(answers);
  }

  @Test
  void a204ThatDoesNothingIsNotVerified() {
    failure(Reason.NOT_VERIFIED, Effect.NONE, () -> control.archive(SESSION));
    failure(Reason.NOT_VERIFIED, Effect.NONE, () -> control.rename(SESSION, "new"));
    failure(Reason.NOT_VERIFIED, Effect.NONE, () -> control.delete(SESSION));

    assertThat(changes).hasSize(3);
  }

  @Test
  void aRefusalIsToldInOpenCodesWords() {
    onChange = () -> Answer.json(503, "{\"_tag\":\"BusyError\",\"message\":\"not now\"}");

    assertThat(failure(Reason.DOOR_FAILED, Effect.NONE, () -> control.archive(SESSION)))
        .hasMessageContaining("503 BusyError. not now");
  }

  @Test
  void anUpgradeThatLagsIsWaitedFor() {
    lag(1);
    assertThat(control.find(SESSION)).isPresent();

    lag(1);
    SessionPage page = control.list(QUERY);
    assertThat(page.sessions()).hasSize(1);
    assertThat(page.problems()).isEmpty();
  }

  @Test
  void anUpgradeThatHasFailedIsNeverTakenForAnAbsence() {
    unfinished = "error";
    lag(Integer.MAX_VALUE);

    failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> control.find(SESSION));
    failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> control.delete(SESSION));
    assertThat(control.list(QUERY).problems()).singleElement().asString().contains("not finished");
    assertThat(changes).isEmpty();
  }

  @Test
  void version1sAnswerDoesNotProveVersion2sDelete() {
    onChange =
        () -> {
          server.override = request -> request.contains("migration") ? Answer.WEB_APP : GONE;
          return new Answer(204, "text/plain", "");
        };

    failure(Reason.NOT_VERIFIED, Effect.UNKNOWN, () -> control.delete(SESSION));
  }

  @Test
  void aDeleteSaysThatVersion1sCopyIsNotCheckedWhereTheDatabaseIsNotSeen() {
    assertThat(control.plan(SessionVerb.DELETE, SessionMutation.of(SESSION)).notices())
        .filteredOn(notice -> notice.code().equals(Notice.COPY_REMAINS))
        .singleElement()
        .asString()
        .contains("not checked");
  }

  @Test
  void theProgramOfVersion1IsNotGivenAsAResumeCommand() {
    assertThat(failure(Reason.NO_DOOR, Effect.NONE, () -> control.resumeCommand(SESSION)))
        .hasMessageContainingAll("is OpenCode 1.19.5", "belongs to OpenCode 2");
  }
}
