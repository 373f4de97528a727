package dev.sessioncontrol.it;

import static dev.sessioncontrol.it.Lab.failure;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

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
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClaudeCodeIT {
  private RealClaude claude;
  private Lab lab;
  private SessionControl control;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    claude = new RealClaude(folder);
    lab = claude.lab;
    control = claude.open();
  }

  @AfterEach
  void close() {
    control.close();
    claude.close();
  }

  @Test
  void rowsEqualThoseOfTheSdk() throws Exception {
    SessionRef resumed = claude.turn(lab.home.resolve("my app-v1.2"), "first\nprompt 日本");
    claude.turn(lab.project, "--resume", resumed.id(), "second prompt");
    SessionRef named = claude.turn(lab.home.resolve("deep/".repeat(45)), "hi", "-n", "named é");
    claude.turn(lab.project, "--resume", named.id(), "/clear");
    SessionRef renamed = claude.create("to be renamed");
    claude.turn(lab.project, "--resume", renamed.id(), "/rename by command");
    control.rename(claude.create("renamed by us"), "\"ours\" `$HOME` \\ 日本");
    control.archive(resumed);
    addVariantsOf(claude.create("the original"));

    assertThat(ClaudeSdkView.assertSameRows(claude, control)).hasSizeGreaterThan(12);
  }

  @Test
  void aLongFirstPromptHidesTheFolderFromTheSdkButNotFromUs() throws Exception {
    SessionRef ref = claude.create("x".repeat(70_000));
    assertThat(claude.ownListing().get(ref).has("cwd")).isFalse();
    assertThat(control.find(ref).flatMap(SessionRow::cwd)).contains(lab.project.toString());
  }

  @Test
  void theResumeCommandReopensAnArchivedConversationInAConfiguredHome() throws Exception {
    Path home = lab.home.resolve("other home");
    lab.environment.put("CLAUDE_CONFIG_DIR", home.toString());
    SessionRef ref = claude.turn(lab.home.resolve("it's here"), "remember the walrus");
    lab.environment.remove("CLAUDE_CONFIG_DIR");

    try (SessionControl configured = lab.control().home(HarnessId.CLAUDE_CODE, home).build()) {
      assertThat(configured.archive(ref).row().orElseThrow().archived()).isTrue();
      claude.model.requests.clear();
      assertThat(claude.turn(configured.resumeCommand(ref).toShellLine() + " again"))
          .isEqualTo(ref);

      assertThat(claude.model.requests.toString()).contains("remember the walrus");
      assertThat(configured.find(ref).orElseThrow().archived()).isFalse();
      claude.turn(configured.resumeCommand(ref).toShellLine() + " /compact");
      assertThat(configured.transcript(ref, null, 20).messages())
          .extracting(TranscriptMessage::text)
          .containsExactly(
              "/compact",
              MockAnthropic.ANSWER,
              "again",
              MockAnthropic.ANSWER,
              "remember the walrus");
    }
  }

  @Test
  void aRunningConversationIsInUseUntilItsProcessIsKilled() throws Exception {
    SessionRef ref = claude.create("running");
    Process running = claude.hold(ref);
    failure(Reason.IN_USE, Effect.NONE, () -> control.delete(ref));
    failure(Reason.IN_USE, Effect.NONE, () -> control.archive(ref));
    Lab.stop(running);

    assertThat(claude.registryEntry(running)).exists();
    assertThat(control.delete(ref).warnings()).isEmpty();
    assertThat(claude.stored(ref)).isEqualTo(HarnessFixture.Stored.ABSENT);
  }

  @Test
  void theSdkSeesARenameAfterAHalfWrittenLineAndDeletesEachCopy() throws Exception {
    SessionRef ref = claude.create("cut short");
    Path transcript = claude.transcript(ref);
    Files.writeString(transcript, "{\"parentUuid\":null,\"mess", StandardOpenOption.APPEND);
    control.rename(ref, "mended");
    assertThat(claude.ownListing().get(ref).path("summary").asText()).isEqualTo("mended");

    Path other = Files.createDirectory(claude.projects.resolve("-other"));
    Files.copy(transcript, other.resolve(transcript.getFileName()));
    control.archive(ref);
    failure(Reason.NOT_VERIFIED, Effect.PARTIAL, () -> control.delete(ref));
    control.delete(ref);
    assertThat(claude.stored(ref)).isEqualTo(HarnessFixture.Stored.ABSENT);
  }

  @Test
  void theProbeFindsTheProgramAndTheSdkAndLeavesTheHomeAlone() {
    HarnessInfo info =
        control.harnesses().stream()
            .filter(harness -> harness.id().equals(HarnessId.CLAUDE_CODE))
            .findAny()
            .orElseThrow();
    assertThat(info.version()).contains(RealClaude.VERSION);
    assertThat(info.availability(SessionVerb.ARCHIVE)).isEqualTo(Availability.available());
    assertThat(lab.home.resolve(".claude")).doesNotExist();
  }

  @Test
  void aTranscriptOfAGigabyteListsAndGivesItsFirstPageInASmallHeap() throws Exception {
    Path transcript = claude.transcript(claude.create("big"));
    String turn = Files.readString(transcript);
    List<String> ids = RealClaude.recordIds(turn);
    // Each copy of the turn goes on from the one before it, whose ids it uses again.
    byte[] next =
        turn.replace("\"parentUuid\":null", "\"parentUuid\":\"" + ids.get(ids.size() - 1) + "\"")
            .getBytes(UTF_8);
    try (OutputStream out = Files.newOutputStream(transcript, StandardOpenOption.APPEND)) {
      for (long size = 0; size < 1L << 30; size += next.length) {
        out.write(next);
      }
      // One line that is larger than the heap lies within the first page.
      out.write(
          "{\"type\":\"user\",\"message\":{\"content\":[{\"type\":\"tool_result\",\"content\":\""
              .getBytes(UTF_8));
      out.write("x".repeat(80 << 20).getBytes(UTF_8));
      out.write("\"}]}}\n".getBytes(UTF_8));
      out.write(next);
    }

    SmallHeap.Seen seen = SmallHeap.read(lab, HarnessId.CLAUDE_CODE);
    assertThat(seen.title()).isEqualTo("big");
    assertThat(seen.sizeBytes()).isEqualTo(Files.size(transcript));
    assertThat(String.join("\n", seen.messages()) + "\n")
        .isEqualTo((MockAnthropic.ANSWER + "\nbig\n").repeat(10));
  }

  @Test
  void aProcessOfAnotherMachineIsNeverTakenForGoneAndAReusedNumberIsNotRunning() throws Exception {
    SessionRef ref = claude.create("shared home");
    Process running = claude.hold(ref);
    Lab.stop(running);
    Path file = claude.registryEntry(running);
    ObjectNode entry = (ObjectNode) Lab.parse(Files.readString(file));
    String here = entry.path("pidDomain").asText();
    String anotherLinux = here.replaceFirst(":\\w*:", ":" + "0".repeat(32) + ":");

    for (String domain : List.of("darwin", "win32:desk", anotherLinux)) {
      Files.writeString(file, entry.put("pidDomain", domain).put("status", "idle").toString());
      assertThat(activity(ref)).as(domain).isEqualTo(Activity.UNKNOWN);
      Files.writeString(file, entry.put("status", "busy").toString());
      assertThat(activity(ref)).as(domain).isEqualTo(Activity.BUSY);
    }

    Files.delete(file);
    Path reused = file.resolveSibling(ProcessHandle.current().pid() + ".json");
    Files.writeString(reused, entry.put("pidDomain", here).toString());
    assertThat(activity(ref)).isEqualTo(Activity.IDLE);
    Files.writeString(reused, entry.put("startedAt", 1000).without("procStart").toString());
    assertThat(activity(ref)).as("with no start in clock ticks").isEqualTo(Activity.IDLE);
  }

  @Test
  void aDeleteNamesTheFileHistoryAndTheLogThatStay() throws Exception {
    lab.environment.put("CLAUDE_CODE_ENABLE_SDK_FILE_CHECKPOINTING", "1");
    Path edited = lab.project.resolve("notes.txt");
    claude.model.fileToWrite.set(edited);
    SessionRef ref = claude.turn(lab.project, "write", "--allowedTools=Write", "--debug");
    claude.model.fileToWrite.set(edited);
    claude.turn(lab.project, "again", "--allowedTools=Write", "--resume", ref.id());

    List<String> named = Lab.messages(control.delete(ref).notices(), Notice.COPY_REMAINS);

    Path history = claude.projects.resolveSibling("file-history/" + ref.id());
    Path log = claude.projects.resolveSibling("debug/" + ref.id() + ".txt");
    assertThat(history).isNotEmptyDirectory();
    assertThat(log).isNotEmptyFile();
    assertThat(named)
        .satisfiesExactlyInAnyOrder(
            text -> assertThat(text).contains(history.toString()),
            text -> assertThat(text).contains(log.toString()));
  }

  @Test
  void aRepeatFinishesADeleteThatEndedBeforeTheFolder() throws Exception {
    SessionRef ref = claude.create("half deleted");
    Path folder = claude.transcript(ref).resolveSibling(ref.id());
    control.delete(ref);
    // The SDK notes the delete, removes the transcript, and only then the folder.
    Files.writeString(
        Files.createDirectories(folder.resolve("subagents")).resolve("agent-1.jsonl"), "{}\n");

    assertThat(control.delete(ref).changed()).isTrue();
    assertThat(folder).doesNotExist();
  }

  @Test
  void aResumeCountsTheConversationsThatClaudeCodeThenRemoves() throws Exception {
    SessionRef ref = claude.create("resumed");
    Path transcript = claude.transcript(ref);
    String real = Files.readString(transcript);
    Path elsewhere = Files.createDirectory(claude.projects.resolve("-other"));
    Files.writeString(
        claude.projects.resolveSibling("settings.json"), "{\"cleanupPeriodDays\":100}");
    Files.writeString(
        Files.createDirectory(lab.project.resolve(".claude")).resolve("settings.local.json"),
        "{\"cleanupPeriodDays\":10}");
    Files.setLastModifiedTime(transcript, daysAgo(40));
    List<Path> going = List.of(copy(transcript.getParent(), real, 11), copy(elsewhere, real, 40));
    List<Path> staying =
        List.of(
            transcript,
            copy(elsewhere, real, 9),
            copy(elsewhere, real.replace("sdk-cli", "claude-desktop"), 40));

    // A first run that was slow has swept already, and the next would then not.
    Files.deleteIfExists(claude.projects.resolveSibling(".last-cleanup"));

    ResumeCommand resume = control.resumeCommand(ref);
    claude.hold(ref);
    Lab.await(
        "the sweep",
        () ->
            Files.exists(claude.projects.resolveSibling(".last-cleanup"))
                && going.stream().noneMatch(Files::exists));

    assertThat(staying).allMatch(Files::exists);
    assertThat(Lab.messages(resume.notices(), Notice.WILL_EXPIRE))
        .singleElement()
        .asString()
        .contains("remove " + going.size() + " conversations", "10 days", "settings.local.json");
  }

  private static Path copy(Path project, String transcript, int days) throws IOException {
    return Files.setLastModifiedTime(
        Files.writeString(project.resolve(UUID.randomUUID() + ".jsonl"), transcript),
        daysAgo(days));
  }

  private static FileTime daysAgo(int days) {
    return FileTime.from(Instant.now().minus(Duration.ofDays(days)));
  }

  private Activity activity(SessionRef ref) {
    return control.plan(SessionVerb.DELETE, SessionMutation.of(ref)).activity();
  }

  /** Adds the records that take a terminal, a real model or an older release to come about. */
  private void addVariantsOf(SessionRef original) throws IOException {
    Path transcript = claude.transcript(original);
    String real = Files.readString(transcript);
    String noLastPrompt = real.replaceAll("(?m)^\\{\"type\":\"last-prompt\".*\n", "");
    String generated = "{\"type\":\"ai-title\",\"aiTitle\":\"generated\"}\n";
    for (String variant :
        List.of(
            real + generated,
            generated + real,
            "{\"type\":\"custom-title\",\"customTitle\":\"chosen\"}\n" + real + generated,
            real + "{\"type\":\"relocated\",\"relocatedCwd\":\"/moved/日本\"}\n",
            real
                + "{\"type\":\"continued-in\",\"continuedInSessionId\":\""
                + original.id()
                + "\"}\n",
            real.replace("\n", "\r\n"),
            noLastPrompt,
            noLastPrompt + "{\"type\":\"summary\",\"summary\":\"summed up\"}\n",
            noLastPrompt.replace("the original", "<command-name>/init</command-name>"),
            noLastPrompt.replace("the original", "<bash-input>ls -l</bash-input>"),
            "{\"isSidechain\":true}\n" + real,
            "{\"type\":\"tag\",\"tag\":\"nothing else\"}\n",
            "")) {
      Files.writeString(transcript.resolveSibling(UUID.randomUUID() + ".jsonl"), variant);
    }
  }
}
