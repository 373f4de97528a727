package dev.sessioncontrol.kimi;

import static dev.sessioncontrol.kimi.FakeKimi.answer;
import static dev.sessioncontrol.kimi.FakeKimi.event;
import static dev.sessioncontrol.kimi.FakeKimi.line;
import static dev.sessioncontrol.kimi.FakeKimi.message;
import static dev.sessioncontrol.kimi.FakeKimi.prompt;
import static dev.sessioncontrol.kimi.FakeKimi.undo;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.testkit.PlainSearch;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class KimiReadingTest extends OnFakeKimi {
  private static final String USAGE =
      "'usage':{'inputOther':9,'output':7,'inputCacheRead':3,'inputCacheCreation':1}";

  @Test
  void anUndoDropsWholeTurnsAndSparesInjectionsOnPagesOfAnySize() throws IOException {
    String reminders = message("{'kind':'injection'}", "date").repeat(1500);
    SessionRef ref =
        kimi.createWith(
            prompt("kept"),
            answer("1"),
            message("{'kind':'injection','ownerPromptId':'m'}", "caption"),
            prompt("first undone"),
            reminders,
            answer("2"),
            message("{'kind':'user','inTurn':true}", "steer"),
            prompt("second undone"),
            undo(1),
            undo(1),
            prompt("new"));

    assertThat(shown(ref))
        .hasSize(1503)
        .containsOnly("USER kept", "ASSISTANT 1", "CONTEXT date", "USER new");
  }

  @Test
  void anUndoEndsAtACompaction() throws IOException {
    SessionRef ref =
        kimi.createWith(
            prompt("kept"),
            line(
                "{'type':'context.apply_compaction','summary':{'content':[{'type':'text','text':'old"
                    + " form'}]}}"),
            prompt("undone"),
            undo(5));

    assertThat(shown(ref)).containsExactly("USER kept", "COMPACTION old form");
  }

  @Test
  void onlyWhatWasTypedIsTheUsers() throws IOException {
    SessionRef ref =
        kimi.createWith(
            message(
                "{'kind':'skill_activation','trigger':'user-slash','skillName':'review','skillArgs':'a.c'}",
                "skill"),
            message(
                "{'kind':'plugin_command','trigger':'user-slash','pluginId':'p','commandName':'go'}",
                "plugin"),
            message("{'kind':'cron_job'}", "scheduled"),
            line(
                "{'type':'context.append_message','message':{'role':'user','origin':{'kind':'user','skillActivations':[{}]},'content':[{'type':'text','text':'named'},{'type':'text','text':'typed'},{'type':'image_url'}]}}"),
            event("'type':'content.part','part':{'type':'think','think':'secret','hidden':true}"));

    assertThat(shown(ref))
        .containsExactly(
            "USER /review a.c",
            "CONTEXT skill",
            "USER /p:go",
            "CONTEXT plugin",
            "CONTEXT scheduled",
            "CONTEXT named",
            "USER typed",
            "CONTEXT [image]");
    PlainSearch plain = PlainSearch.of(control, HarnessId.KIMI);
    List.of("/review a.c", "/p:go").forEach(phrase -> plain.assertFinds(control, phrase));
  }

  @Test
  void aMigratedSessionHasWholeMessages() throws IOException {
    SessionRef ref =
        kimi.createWith(
            line(
                "{'type':'context.append_message','message':{'role':'user','content':[{'type':'text','text':'hi'}]}}"),
            line(
                "{'type':'context.append_message','message':{'role':'assistant','content':[{'type':'think','think':'hm'},{'type':'text','text':'look'}],'toolCalls':[{'id':'c','function':{'name':'Shell','arguments':'{}'}}]}}"),
            line(
                "{'type':'context.append_message','message':{'role':'tool','toolCallId':'c','content':[{'type':'text','text':'out'}]}}"));
    Files.writeString(
        kimi.folder(ref).resolve("state.json"),
        line("{'workDir':'/old','customTitle':'old title','updatedAt':'2026-03-01T11:00:00Z'}"));

    assertThat(shown(ref))
        .containsExactly(
            "USER hi", "REASONING hm", "ASSISTANT look", "TOOL_CALL {}", "TOOL_RESULT out");
    assertThat(entries(ref).get(4).tool()).contains("Shell");
    SessionRow row = control.find(ref).orElseThrow();
    assertThat(List.of(row.cwd(), row.title()))
        .containsExactly(Optional.of("/old"), Optional.of("old title"));
  }

  @Test
  void aStepsTokensAreOnItsLastEntryAndItsCallCountsOnce() throws IOException {
    String step =
        event("'type':'step.begin'")
            + line("{'type':'llm.request','model':'k3','modelAlias':'mine'}")
            + line("{'type':'usage.record','model':'mine','time':1798624535048," + USAGE + "}")
            + answer("look")
            + event("'type':'tool.call','toolCallId':'c','name':'Bash','args':{'command':'ls'}")
            + event("'type':'tool.result','toolCallId':'c','result':{'output':'out'}")
            + event("'type':'step.end'," + USAGE);
    SessionRef ref = kimi.createWith(step);
    kimi.createWith(step);
    Path subagent = Files.createDirectories(kimi.folder(ref).resolve("agents/agent-0"));
    Files.writeString(subagent.resolve("wire.jsonl"), step);

    assertThat(entries(ref)).map(entry -> entry.model().orElse("")).containsExactly("k3", "k3", "");
    assertThat(entries(ref))
        .map(entry -> entry.tokens().orElse(null))
        .containsExactly(null, TokenCounts.of(9L, 7L, 3L, 1L), null);
    assertThat(control.usage(SessionQuery.builder().build(), UsageReport.By.MODEL).total().tokens())
        .isEqualTo(TokenCounts.of(18L, 14L, 6L, 2L));
  }

  @Test
  void filesSavedOnWindowsAreReadAndDamageIsNamed() throws IOException {
    SessionRef ref =
        kimi.createWith(prompt("é"), "{broken\n\n", answer("ok"), "{\"type\":\"context.app");
    for (Path file : List.of(kimi.log(ref), kimi.folder(ref).resolve("state.json"))) {
      Files.writeString(file, "\uFEFF" + Files.readString(file).replace("\n", "\r\n"));
    }

    assertThat(shown(ref)).hasSize(3).startsWith("USER é").endsWith("ASSISTANT ok");
    assertThat(entries(ref).get(1).notice().orElseThrow().code()).isEqualTo(Notice.UNREADABLE);
  }

  @Test
  void aLogOfALaterFormatOrInAnotherEncodingIsUnreadable() throws IOException {
    SessionRef ref = kimi.create("title");
    String log = Files.readString(kimi.log(ref));

    Files.writeString(kimi.log(ref), log.replace("1.5", "2.0"));
    failure(Reason.STORE_UNREADABLE, () -> entries(ref));
    Files.writeString(kimi.log(ref), log, StandardCharsets.UTF_16);
    failure(Reason.STORE_UNREADABLE, () -> entries(ref));
  }

  @Test
  void aDamagedStateIsAProblemAndKimiCodesOwnFilesAreNone() throws IOException {
    SessionRef sound = kimi.create("sound");
    Files.delete(kimi.log(sound));
    Files.writeString(kimi.folder(kimi.create("damaged")).resolve("state.json"), "{\"id\":");
    Path marks = Files.createDirectories(kimi.home.resolve("sessions/.index-dirty"));
    Files.createFile(marks.resolve(sound.id() + ".1798624537636"));

    SessionPage page = control.list(SessionQuery.builder().build());

    assertThat(page.sessions()).map(SessionRow::ref).containsExactly(sound);
    assertThat(page.problems()).hasSize(1);
    assertThat(entries(sound)).isEmpty();
  }

  @Test
  void aStateInItsOlderPlaceCountsUntilThereIsANewOne() throws IOException {
    SessionRef ref = kimi.create("older");
    Path state = kimi.folder(ref).resolve("state.json");
    Path older = Files.createDirectory(state.resolveSibling("session-meta")).resolve("state.json");
    Files.move(state, older);
    SessionQuery all = SessionQuery.builder().build();

    assertThat(control.list(all).sessions()).containsExactly(control.find(ref).orElseThrow());
    failure(Reason.BLOCKED, () -> control.rename(ref, "other"));

    Files.writeString(state, Files.readString(older).replace("older", "newer"));
    assertThat(control.list(all).sessions())
        .map(SessionRow::title)
        .containsExactly(Optional.of("newer"));
  }
}
