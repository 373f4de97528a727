package dev.sessioncontrol.hermes;

import static dev.sessioncontrol.hermes.FakeHermes.failure;
import static dev.sessioncontrol.hermes.FakeHermes.ref;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.ShellWords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HermesProfilesTest extends OnFakeHermes {
  private static final SessionRef AT_WORK = SessionRef.of(HarnessId.HERMES, "A", "work");

  private FakeDatabase work;

  @BeforeEach
  void addTheSameIdTwice() {
    database.add("A", 100);
    work = hermes.profile("work").add("A", 200);
  }

  @Test
  void everyProfileIsListedAndEachCanBeAskedFor() {
    assertThat(refs(control, null)).containsExactly(AT_WORK, ref("A"));
    assertThat(refs(control, "work")).containsExactly(AT_WORK);
    assertThat(refs(control, "default"))
        .containsExactly(SessionRef.of(HarnessId.HERMES, "A", "default"));
    assertThat(refs(control, "../.hermes")).isEmpty();
  }

  @Test
  void aProfileIsAlwaysNamedToHermes() {
    assertThat(control.delete(SessionRef.of(HarnessId.HERMES, "A", "Work")).ran())
        .isEqualTo("hermes -p work sessions delete --yes -- A");
    assertThat(work.ids()).isEmpty();
    assertThat(database.ids()).containsExactly("A");
  }

  @ParameterizedTest
  @CsvSource({
    "../work, BAD_ARGUMENT",
    "-work, BAD_ARGUMENT",
    "root, BAD_ARGUMENT",
    "other, NOT_FOUND"
  })
  void aProfileThatIsNotThereHitsNothing(String profile, Reason reason) {
    failure(
        reason, Effect.NONE, () -> control.delete(SessionRef.of(HarnessId.HERMES, "A", profile)));
    assertThat(hermes.program.runs()).isEmpty();
  }

  @Test
  void aHomeGivenAsAProfilesDatabaseStandsAlone() {
    try (SessionControl scoped = hermes.control().home(HarnessId.HERMES, work.file()).build()) {
      assertThat(refs(scoped, null)).containsExactly(ref("A"));
      scoped.delete(ref("A"));
    }
    assertThat(work.ids()).isEmpty();
    assertThat(database.ids()).containsExactly("A");
  }

  @Test
  void aBrokenProfileIsAProblemBesideTheOthersRows() throws IOException {
    work.corrupt();

    SessionPage page = control.list(SessionQuery.builder().build());

    assertThat(page.sessions()).extracting(SessionRow::ref).containsExactly(ref("A"));
    assertThat(page.problems()).singleElement().asString().contains(work.file().toString());
  }

  @Test
  void anEnvFileThatNamesAnotherHomeIsRefusedUnquoted() throws IOException {
    Path file = work.home().resolve(".env");
    Files.writeString(file, "API_KEY=made-up\r\nexport HERMES_HOME='/some/where'\r\n");

    assertThat(failure(Reason.DOOR_FAILED, Effect.NONE, () -> control.delete(AT_WORK)))
        .contains(file.toString())
        .doesNotContain("made-up", "/some/where");
    assertThat(hermes.program.runs()).isEmpty();

    Files.writeString(file, "# HERMES_HOME=/old\nHERMES_HOME=\"" + work.home() + "\" # same\n");
    assertThat(control.delete(AT_WORK).changed()).isTrue();
  }

  @Test
  void aHomeInsideTheUsualOneIsReachedOnlyWhileNoProfileIsSticky() throws IOException {
    FakeDatabase inner = new FakeDatabase(database.home().resolve("inner")).add("A", 300);
    Path sticky = Files.writeString(database.home().resolve("active_profile"), "work\n");

    try (SessionControl scoped = hermes.control().home(HarnessId.HERMES, inner.home()).build()) {
      assertThat(failure(Reason.DOOR_FAILED, Effect.NONE, () -> scoped.delete(ref("A"))))
          .contains("active_profile");
      Files.delete(sticky);
      assertThat(scoped.delete(ref("A")).ran())
          .isEqualTo(
              "HERMES_HOME="
                  + ShellWords.quote(inner.home().toString())
                  + " hermes sessions delete --yes -- A");
    }
  }

  private static List<SessionRef> refs(SessionControl control, String profile) {
    return control.stream(SessionQuery.builder().profile(profile).build())
        .map(SessionRow::ref)
        .toList();
  }
}
