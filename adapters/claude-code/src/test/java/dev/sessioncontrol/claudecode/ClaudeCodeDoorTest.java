package dev.sessioncontrol.claudecode;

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
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@DisabledOnOs(OS.WINDOWS)
class ClaudeCodeDoorTest extends OnFakeClaude {
  private static final String SDK_VARIABLE = "SESSION_CONTROL_CLAUDE_CODE_SDK";

  @Test
  void aBatchSharesOneHelperAndAPlanStartsNone() throws IOException {
    List<SessionMutation> both =
        Stream.of(claude.create("one"), claude.create("two")).map(SessionMutation::of).toList();
    control.planAll(SessionVerb.DELETE, both);
    assertThat(claude.helpersStarted()).isEmpty();

    assertThat(control.mutateAll(SessionVerb.DELETE, both))
        .allMatch(result -> result.orElseThrow().changed());
    assertThat(claude.helpersStarted()).hasSize(1);
  }

  @Test
  void withoutTheSdkTheRefusalSaysWhatToInstall() throws IOException {
    SessionRef ref = claude.create("one");
    claude.environment.put("PATH", folder.resolve("nothing/bin").toString());
    reopen();

    assertThat(failure(Reason.NOT_INSTALLED, () -> control.delete(ref)))
        .hasMessageContainingAll("npm install -g", SDK_VARIABLE, "cleanupPeriodDays");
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
    claude.install("node", "#!/bin/sh\nprintf 'source\\nSyntaxError: old Node\\n' >&2; exit 1\n");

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
  void aRenameAfterAHalfWrittenLineIsReadBack() throws IOException {
    SessionRef ref = claude.create("one");
    claude.append(ref, "{\"parentUuid\":null,\"message\":{\"content\":\"cut");
    String title = "\"quoted\" $(x) \\ 日本";
    assertThat(control.rename(ref, title).row().flatMap(SessionRow::title)).contains(title);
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
        ResumeCommand.builder(claude.bin.resolve("claude").toString())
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
