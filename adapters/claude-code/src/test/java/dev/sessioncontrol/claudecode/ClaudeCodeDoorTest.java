package dev.sessioncontrol.claudecode;

import static dev.sessioncontrol.claudecode.FakeClaude.lines;
import static dev.sessioncontrol.claudecode.FakeClaude.write;
import static dev.sessioncontrol.support.fixtures.Calls.failure;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Availability;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.support.internal.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ClaudeCodeDoorTest extends OnFakeClaude {
  private static final String SDK_VARIABLE = "SESSION_CONTROL_CLAUDE_CODE_SDK";

  @Test
  void aBatchSharesOneHelperAndAPlanStartsNone() throws IOException {
    List<SessionMutation> both =
        Stream.of(claude.create("one"), claude.create("two")).map(SessionMutation::of).toList();
    control.planAll(SessionVerb.DELETE, both);
    assertThat(claude.program().runs()).isEmpty();

    assertThat(control.mutateAll(SessionVerb.DELETE, both))
        .allMatch(result -> result.orElseThrow().changed());
    assertThat(claude.program().runs()).hasSize(1);
  }

  @Test
  void withoutTheSdkTheRefusalSaysWhatToInstall() throws IOException {
    SessionRef ref = claude.create("one");
    claude.environment.put("PATH", folder.resolve("nothing/bin").toString());
    reopen();

    assertThat(failure(Reason.NOT_INSTALLED, () -> control.delete(ref)))
        .hasMessageContainingAll(
            "session-control setup claude-code", SDK_VARIABLE, "cleanupPeriodDays");
    assertThat(control.harnesses().get(0).availability(SessionVerb.DELETE))
        .isNotEqualTo(Availability.available());
    assertThat(title(ref)).isEqualTo("one");
  }

  @Test
  void aConfiguredSdkIsUsedAndAWrongSettingIsNotPassedOver() throws IOException {
    SessionRef ref = claude.create("one");
    Path elsewhere = folder.resolve("my sdk");
    claude.environment.put(SDK_VARIABLE, elsewhere.toString());
    reopen();
    assertThat(failure(Reason.NOT_INSTALLED, () -> control.archive(ref)))
        .hasMessageContaining("my sdk");

    Files.move(claude.sdk, elsewhere);
    assertThat(control.archive(ref).ran())
        .isEqualTo("@anthropic-ai/claude-agent-sdk: archiveSession(\"" + ref.id() + "\")");
  }

  @Test
  void theSdkThatWasSetUpComesBeforeAGlobalOne() throws IOException {
    SessionRef ref = claude.create("one");
    Path own =
        folder.resolve(
            ".local/share/session-control/claude-code-sdk/node_modules/@anthropic-ai/claude-agent-sdk");
    Path module = write(own.resolve("sdk.mjs"), "");

    control.archive(ref);

    assertThat(claude.program().runs().get(0).lastArgument()).isEqualTo(module.toString());
  }

  @Test
  void eachVerbIsOpenForAsLongAsItHasADoor() throws IOException {
    assertThat(openVerbs())
        .containsExactly("archive", "delete", "unarchive", "rename", "fork", "restore");

    claude.claudeProgram.setVersion("2.0.0 (Claude Code)");
    assertThat(openVerbs()).containsExactly("archive", "delete", "unarchive", "rename", "restore");

    Files.delete(claude.sdk.resolve("sdk.mjs"));
    assertThat(openVerbs()).containsExactly("restore");
    SessionRef ref = claude.create("one");
    failure(Reason.TOO_OLD, () -> control.fork(ref));

    claude.claudeProgram.setVersion("2.1.200, whose help names --safe-mode");
    assertThat(openVerbs()).containsExactly("rename", "fork", "restore");
  }

  @Test
  void claudeRenamesWithoutTheSdkAndItsRefusalIsPassedOn() throws IOException {
    SessionRef ref = claude.create("one");
    Files.delete(claude.sdk.resolve("sdk.mjs"));
    claude.environment.put("CLAUDE_CODE_RESUME_INTERRUPTED_TURN", "1");
    reopen();
    claude.claudeProgram.onRun(run -> run.print("{\"response\":{\"error\":\"not now\"}}"));

    assertThat(failure(Reason.DOOR_FAILED, () -> control.rename(ref, "new")))
        .hasMessageContaining("claude refused: not now")
        .returns(Effect.NONE, SessionControlException::effect);
    failure(Reason.BAD_ARGUMENT, () -> control.rename(ref, "joined\u200Dup"));
    assertThat(claude.claudeProgram.runs())
        .singleElement()
        .satisfies(
            run -> assertThat(run.arguments()).contains("--safe-mode", "--setting-sources="),
            run ->
                assertThat(run.environment())
                    .doesNotContainKey("CLAUDE_CODE_RESUME_INTERRUPTED_TURN"));
  }

  @Test
  void anSdkWithoutTheFunctionIsTooOldForThatVerbAlone() throws IOException {
    SessionRef ref = claude.create("one");
    write(claude.sdk.resolve("sdk.d.ts"), "export declare function deleteSession(id: string);");

    assertThat(failure(Reason.TOO_OLD, () -> control.archive(ref)))
        .hasMessageContainingAll("0.3.1", "archiveSession");
    HarnessInfo info = control.harnesses().get(0);
    assertThat(info.version()).contains("2.1.358");
    assertThat(info.availability(SessionVerb.ARCHIVE)).isNotEqualTo(Availability.available());
    assertThat(info.availability(SessionVerb.DELETE)).isEqualTo(Availability.available());
    assertThat(control.delete(ref).changed()).isTrue();
  }

  @Test
  void anSdkThatDoesNotLoadHasChangedNothing() throws IOException {
    SessionRef ref = claude.create("one");
    claude.program().onRun(run -> run.fail(1, "source\nSyntaxError: old Node"));

    assertThat(failure(Reason.DOOR_FAILED, () -> control.delete(ref)))
        .hasMessageContaining("SyntaxError: old Node")
        .returns(Effect.NONE, SessionControlException::effect);
  }

  @Test
  void aConversationThatAProcessHasOpenIsInUse() throws IOException {
    SessionRef open = claude.create("open");
    SessionRef other = claude.create("other");
    register(ProcessHandle.current().pid(), note(open));

    failure(Reason.IN_USE, () -> control.delete(open));
    failure(Reason.IN_USE, () -> control.archive(open));
    assertThat(control.delete(other).warnings()).isEmpty();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void theFileOfAProcessThatIsGoneHoldsNothing() throws IOException {
    SessionRef ref = claude.create("one");
    register(Integer.MAX_VALUE, note(ref));
    register(ProcessHandle.current().pid(), note(ref).put("procStart", "0"));
    assertThat(activity(ref)).isEqualTo(Activity.IDLE);

    register(Integer.MAX_VALUE, note(ref).put("pidDomain", "linux:abc:pid:[1]"));
    assertThat(activity(ref)).isEqualTo(Activity.UNKNOWN);
  }

  @Test
  void aTurnOnAnotherMachineIsBusyUntilItsEntryIsADayOld() throws IOException {
    SessionRef ref = claude.create("one");
    register(77, note(ref).put("pidDomain", "win32:desk").put("status", "waiting"));
    assertThat(activity(ref)).isEqualTo(Activity.BUSY);

    Files.setLastModifiedTime(
        claude.home.resolve("sessions/77.json"),
        FileTime.from(Instant.now().minus(Duration.ofHours(25))));
    assertThat(activity(ref)).isEqualTo(Activity.UNKNOWN);
  }

  @Test
  void aRenameAfterAHalfWrittenLineIsReadBack() throws IOException {
    SessionRef ref = claude.create("one");
    claude.append(ref, "{\"parentUuid\":null,\"message\":{\"content\":\"cut");
    String title = "\"quoted\" $(x) \\ 日本";
    assertThat(control.rename(ref, title).row().flatMap(SessionRow::title)).contains(title);
  }

  @Test
  void aRenameSaysThatItMakesAnOldConversationTodays() throws IOException {
    SessionRef ref = claude.create("one");
    Files.setLastModifiedTime(
        claude.transcript(ref), FileTime.from(Instant.parse("2025-07-01T00:00:00Z")));

    assertThat(control.rename(ref, "old").warnings())
        .singleElement()
        .asString()
        .contains("2025-07-01", "today's");
    assertThat(control.rename(ref, "recent").warnings()).isEmpty();
  }

  @Test
  void aSecondCopyKeepsADeleteFromPassingAndARenameFromStarting() throws IOException {
    SessionRef ref = claude.create("one");
    Path copy = claude.project.resolveSibling("-other").resolve(ref.id() + ".jsonl");
    write(copy, Files.readString(claude.transcript(ref)));

    assertThat(page().sessions()).hasSize(1);
    failure(Reason.BLOCKED, () -> control.rename(ref, "new"));
    assertThat(failure(Reason.NOT_VERIFIED, () -> control.delete(ref)).effect())
        .isEqualTo(Effect.PARTIAL);
  }

  @Test
  void aConfiguredHomeReachesTheSdkAndTheResumeCommand() throws IOException {
    SessionRef ref = claude.create("one");
    ResumeCommand.Builder expected =
        ResumeCommand.builder(claude.claudeProgram.path().toString())
            .arguments(List.of("--resume", ref.id()))
            .cwd(FakeClaude.CWD);
    assertThat(control.resumeCommand(ref)).isEqualTo(expected.build());

    claude.environment.put("CLAUDE_CONFIG_DIR", folder.resolve("another").toString());
    try (SessionControl configured =
        claude.builder().home(HarnessId.CLAUDE_CODE, claude.home.resolve("projects")).build()) {
      expected.environment(Map.of("CLAUDE_CONFIG_DIR", claude.home.toString()));
      assertThat(configured.resumeCommand(ref)).isEqualTo(expected.build());
      assertThat(configured.archive(ref).ran()).startsWith("CLAUDE_CONFIG_DIR=");
    }
  }

  @Test
  void theProgramAndTheSdkAreEachHeldAgainstTheirOwnVersions() throws IOException {
    SessionRef ref = claude.create("one");
    write(claude.sdk.resolve("package.json"), "{\"version\":\"0.4.0\"}");
    assertThat(untested(ref))
        .singleElement()
        .asString()
        .contains("claude-agent-sdk 0.4.0", "0.3.358");

    write(claude.sdk.resolve("package.json"), "{\"version\":\"0.3.358\"}");
    claude.claudeProgram.setVersion("2.2.0 (Claude Code)");
    assertThat(untested(ref)).singleElement().asString().contains("claude-code 2.2.0", "2.1.358");
  }

  @Test
  void aDeleteNamesOnlyThePlacesThatHoldSomethingOfItsOwn() throws IOException {
    SessionRef ref = claude.create("one");
    SessionRef other = claude.create("two");
    claude.pin(ref);
    write(claude.home.resolve("history.jsonl"), lines(note(ref)));
    write(claude.home.resolve("file-history/" + ref.id() + "/a@v1"), "before");
    Files.createDirectories(claude.home.resolve("session-env/" + other.id()));

    assertThat(control.delete(other).notices()).isEmpty();
    assertThat(control.delete(ref).notices())
        .allMatch(notice -> notice.code().equals(Notice.COPY_REMAINS))
        .map(
            notice ->
                notice.message().replace(File.separatorChar, '/').replaceFirst(".*/\\.claude/", ""))
        .containsExactly("file-history/" + ref.id() + ".", "history.jsonl.", "jobs/job1.");
  }

  @Test
  void pinsThatCannotBeReadAreUnknownAndStopADeleteButNoRename() throws IOException {
    SessionRef ref = claude.create("one");
    write(claude.home.resolve("jobs/pins.json"), "[\"cut");

    assertThat(listed(ref).pinned()).isEmpty();
    assertThat(page().problems()).singleElement().asString().contains("pins.json");
    failure(Reason.STORE_UNREADABLE, () -> control.delete(ref));
    assertThat(control.rename(ref, "renamed").changed()).isTrue();

    write(claude.home.resolve("jobs/pins.json"), "[\"job\"]");
    write(claude.home.resolve("jobs/job/state.json"), "{\"sessionId\":");
    failure(Reason.STORE_UNREADABLE, () -> control.delete(ref));
  }

  @Test
  void aResumeWarnsOfOtherConversationsPastThirtyDaysUnlessTheyAreKeptLonger() throws IOException {
    SessionRef old = claude.create("old");
    SessionRef recent = claude.create("recent");
    Files.setLastModifiedTime(
        claude.transcript(old), FileTime.from(Instant.now().minus(Duration.ofDays(31))));

    assertThat(control.resumeCommand(old).notices()).isEmpty();
    assertThat(control.resumeCommand(recent).notices())
        .singleElement()
        .asString()
        .contains("will_expire", "1 conversation ", "30 days");
    write(claude.home.resolve("settings.json"), "{\"cleanupPeriodDays\":32}");
    assertThat(control.resumeCommand(recent).notices()).isEmpty();
  }

  /** Returns what the probe says of versions, having checked that a plan says the same. */
  private List<Notice> untested(SessionRef ref) {
    List<Notice> notices = control.harnesses().get(0).notices();
    assertThat(notices).allMatch(notice -> notice.code().equals(Notice.UNTESTED_VERSION));
    assertThat(control.plan(SessionVerb.DELETE, SessionMutation.of(ref)).notices())
        .isEqualTo(notices);
    return notices;
  }

  private List<String> openVerbs() {
    HarnessInfo info = control.harnesses().get(0);
    return Stream.of(SessionVerb.values())
        .filter(verb -> info.availability(verb).isAvailable())
        .map(SessionVerb::wireName)
        .toList();
  }

  private Activity activity(SessionRef ref) {
    return control.plan(SessionVerb.DELETE, SessionMutation.of(ref)).activity();
  }

  private static ObjectNode note(SessionRef ref) {
    return Json.object().put("sessionId", ref.id()).put("status", "idle");
  }

  private void register(long pid, JsonNode entry) throws IOException {
    write(claude.home.resolve("sessions/" + pid + ".json"), Json.write(entry));
  }
}
