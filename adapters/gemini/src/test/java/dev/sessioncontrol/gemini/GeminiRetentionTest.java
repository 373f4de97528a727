package dev.sessioncontrol.gemini;

import static dev.sessioncontrol.gemini.GeminiFixture.append;
import static dev.sessioncontrol.gemini.GeminiFixture.header;
import static dev.sessioncontrol.gemini.GeminiFixture.set;
import static dev.sessioncontrol.gemini.GeminiFixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GeminiRetentionTest extends OnFakeGemini {
  private static final String OFF = settings("'enabled': false");

  @BeforeEach
  void addConversations() throws IOException {
    Files.createDirectories(home.workingFolder);
    home.create(ID, "resumed");
    for (int days : List.of(2, 10, 40)) {
      SessionRef ref = home.create("%08d-0000".formatted(days), "other");
      append(
          home.file(ref.id()),
          set("lastUpdated", Instant.now().minus(Duration.ofDays(days)).toString()));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "`` | 1",
        "'enabled': false | 0",
        "'maxAge': '1w' /* see http://example.com */ | 2",
        "'maxAge': '24h' | 3",
        "'maxAge': '2m' | 0",
        "'maxAge': '${KEEP:-5d}' | 2",
        "'maxAge': 'soon' | 0",
        "'maxAge': '5d', 'minRetention': '1w' | 0",
        "'maxAge': '', 'maxCount': 2 | 2",
        "'maxCount': 0 | 0"
      })
  void theCountFollowsTheUsersSettings(String retention, int count) throws IOException {
    write(home.folder.resolve(".gemini/settings.json"), settings(retention));

    assertThat(said()).matches(count == 0 ? "" : ".* remove " + count + " conversation.*");
  }

  @Test
  void aProjectsSettingsCountOnlyOnceItIsTrusted() throws IOException {
    write(home.workingFolder.resolve(".gemini/settings.json"), OFF);
    assertThat(said()).contains("remove 1 conversation ");

    Path rules = home.folder.resolve(".gemini/trustedFolders.json");
    ObjectNode trust = Json.object().put(home.folder + "/a", "TRUST_PARENT");
    Files.writeString(rules, Json.write(trust));
    assertThat(said()).isEmpty();

    Files.writeString(rules, Json.write(trust.put(home.workingFolder.toString(), "DO_NOT_TRUST")));
    assertThat(said()).contains("remove 1 conversation ");
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "it has no mode bits")
  void aMachinesFileThatOthersMayWriteHasNoSay() throws IOException {
    Path system = write(home.folder.resolve("system.json"), OFF);
    Files.setPosixFilePermissions(system, PosixFilePermissions.fromString("rw-rw-rw-"));
    home.environment.put("GEMINI_CLI_SYSTEM_SETTINGS_PATH", system.toString());

    try (SessionControl managed = home.open()) {
      assertThat(managed.resumeCommand(REF).notices()).hasSize(1);
    }
  }

  @Test
  void aRecentConversationGoesWithAnEmptyFileThatEndsLikeItsOwn() throws IOException {
    append(home.project.resolve("chats/session-1-00000002.jsonl"), header("00000002-0000"));

    assertThat(said()).contains("remove 2 conversations");
  }

  @Test
  void settingsThatCannotBeReadAreNamedAndStopNoResume() throws IOException {
    write(home.folder.resolve(".gemini/settings.json"), "{");

    assertThat(said()).contains("could not be counted", "settings.json");
  }

  /** The one that a resume spares is old too. */
  @Test
  void noAgentIsStartedWhereItWouldRemoveAConversation() {
    assertThatThrownBy(() -> control.start(HarnessId.GEMINI, home.workingFolder))
        .isInstanceOfSatisfying(
            SessionControlException.class,
            error -> assertThat(error.reason()).isEqualTo(Reason.BLOCKED))
        .hasMessageContainingAll("remove 2 conversations", "sessionRetention.enabled");
  }

  @Test
  void nothingIsSentToAConversationWhoseFileHasBeenClearedOut() throws Exception {
    write(home.folder.resolve(".gemini/settings.json"), OFF);
    String reply = "{\"id\":%s,\"result\":{\"sessionId\":\"" + ID + "\"}}";
    home.program().onRun(run -> run.serve(line -> reply.formatted(Json.parse(line).path("id"))));

    try (LiveConnection connection = control.start(HarnessId.GEMINI, home.workingFolder)) {
      connection.send("kept", Duration.ofMinutes(1));
      Files.delete(home.file(ID));

      assertThatThrownBy(() -> connection.send("lost", Duration.ofMinutes(1)))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("not sent");
    }
  }

  private String said() {
    List<Notice> notices = control.resumeCommand(REF).notices();
    assertThat(notices).allMatch(notice -> notice.code().equals(Notice.WILL_EXPIRE));
    return notices.stream().map(Notice::message).collect(Collectors.joining());
  }

  private static String settings(String retention) {
    return ("{'general': {'sessionRetention': {" + retention + "}}}").replace('\'', '"');
  }
}
